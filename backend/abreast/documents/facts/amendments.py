"""What a document changes: "X is replaced by Y" in a sentence, and amendments as its parts."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from abreast.documents.facts.fact import Fact, Place, Relation, Sentence
from abreast.documents.passage import Passage
from abreast.text.sentences import sentences
from abreast.text.tokens import Span
from abreast.text.values.spelling import fold
from abreast.text.values.value import YEAR_UNIT, Kind

LONGEST_TITLE = 14
"""In words."""
REACH = 120
"""In characters, from a verb to the value that it changes."""

_MOVED = (
    "(?:(?:in|de)creased|reduced|raised|lowered|changed|extended|shortened|lengthened|amended"
    "|revised|adjusted|modified|varied|corrected|updated|moved|postponed)"
)
_SWAPPED = r"(?:replaced|substituted|superseded)(?: in (?:its|their) entirety)? (?:by|with)"
_REMOVED = r"(?:deleted|struck(?: out)?|stricken|removed|omitted)"
_IS = r"\b(?:is|are|has been|have been|be)(?: (?:hereby|now|further|each|and \w+ hereby))* "
_THE = (
    r"[ :,\"“”']*(?:(?:the|an?) (?:new )?(?:\w+ ){0,2}?"
    r"(?:sum|amount|figure|number|words?|date|period|rate|phrase|following|reference)(?: of| to)?)?"
    r"[ :,\"“”']*"
)
_BECOMES = (
    rf"(?:(?:{_REMOVED}(?: in (?:its|their) entirety)?,? and (?:is )?)?{_SWAPPED}"
    rf"|{_MOVED}(?: by [^ ]+(?: \w+)?)? to(?: be| read)?(?: as follows)?){_THE}"
)
# What stands between the earlier value and the later, and what must then stand before both.
_OLD_THEN_NEW = [
    (
        r"",
        rf"[^;]{{0,{REACH}}}?(?:{_IS}{_BECOMES}|\b(?:becomes|(?:is|are) now"
        rf"|(?:shall|will) (?:now be|(?:now )?(?:read|become))){_THE})",
    ),
    (r"", rf"[^;]{{0,{REACH}}}?{_IS}{_REMOVED}[^;]{{0,30}} and{_THE}(?=\Z)"),
    (rf"(?P<verb>{_MOVED},? from{_THE})\Z", rf"[^;]{{0,30}}?\bto{_THE}"),
    (
        rf"\b(?:(?:in|de)creas|reduc|rais|lower|chang|extend|shorten|amend|revis|adjust|ris)\w*"
        rf"[^;]*(?P<verb>\bfrom{_THE})\Z",
        rf"[^;]{{0,30}}?\bto{_THE}",
    ),
    (
        r"\b(?:replac|delet|strik|chang|remov|substitut)(?:e|ing|ion)\b[^;]*\Z",
        rf"[^;]{{0,60}}?\b(?:with|by|to|(?:substitut|insert)(?:e|ing)?(?: in \w+ \w+"
        rf"| therefor)?){_THE}",
    ),
]
_NEW_THEN_OLD = [
    (
        r"",
        r"[^;]{0,30}?\b(?:instead of|in (?:place|lieu) of|rather than|previously|formerly"
        rf"|(?:up|down) from|replaces|replacing|supersedes|(?:is|be) substituted for){_THE}",
    ),
    (rf"\bsubstitut\w+{_THE}\Z", rf"[\"”']? for{_THE}"),
    (rf"(?P<verb>{_MOVED} to{_THE})\Z", rf"[^;]{{0,20}}?\bfrom{_THE}"),
]
_WAYS = [
    (re.compile(before), re.compile(between), ways is _OLD_THEN_NEW)
    for ways in (_OLD_THEN_NEW, _NEW_THEN_OLD)
    for before, between in ways
]
_SET = re.compile(rf"(?:hereby )?{_BECOMES}\Z")
_QUOTED = re.compile(r"[“\"]([^“”\"]{1,80}?)[.,]?[”\"]")
_IS_DONE = re.compile(rf"\b(?:is|are|has been)(?: hereby| now)? (?:{_MOVED}|{_REMOVED}|replaced)\b")
_CONDITION = re.compile(r"\b(?:if|unless|in the event|should|whenever|when|may be)\b")
_FOR_SOME = re.compile(
    r"\bfor (?:\w+ ){1,3}(?:who|whose|that|with|aged)\b|\b(?:provided that|as long as|once)\b"
)
_NAMES_A_DATE = re.compile(r"\b(?:date|expir|deadline|end)")

_NTH = (
    r"(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|\w+(?:nth|fth)"
    r"|\d+(?:st|nd|rd|th))"
)
_KIND = (
    r"(?:(?P<plain>amendment|amending agreement|variation|modification|change order"
    r"|(?:notice of )?(?:rent|fee|price|rate) (?:increase|reduction|change)(?: notice| letter)?)"
    r"|addendum|rider|side letter|(?:extension|renewal|supplemental) agreement)"
)
_AGREEMENT = r"\b(?:agreement|lease|contract|tenancy|licen[cs]e|policy|order|terms|deed|sow|msa)\b"
_TITLE = re.compile(
    r"(?:(?:exhibit|annex|schedule|appendix) \w+\W+|(?:re|subject): )?"
    rf"(?P<lead>{_NTH} (?:\w+ )?|(?:\w+ ){{0,3}}{_AGREEMENT}(?: of |:? | ?[-—] ?))?{_KIND}"
    rf"(?P<number> (?:no\.? ?|number |# ?)?(?:\d+|[a-z]|one|two|three)\b)?"
    rf"(?P<rest>(?: agreement| letter)?(?: ?[-—:(,] ?| dated | to | of )?.*)"
)
_STEP_CLAUSE = re.compile(r"\w+ (?:increase|reduction|change)")
"""In the middle of a page it heads a clause on a step that is still to come."""
_OWN_SUBJECT = re.compile(rf" ?[-—:(] ?(?!.*(?:\d|{_AGREEMENT}))\w")
_AMENDS = re.compile(
    rf"{_IS}(?:{_MOVED}|{_REMOVED}|replaced|substituted|superseded|restated|waived)\b"
    r"|\b(?:shall|will) (?:now|henceforth|instead)\b|\b(?:now reads?|shall read|is now|becomes)\b"
    r"|\bagrees? to (?:increase|decrease|reduce|change|extend|replace|delete)\b"
    r"|\b(?:instead of|in place of)\b|\A\W*(?:\w{1,3}\W+)?(?:replace|delete)\b"
)
_HEREBY = re.compile(
    r"hereby (?:amended|deleted|replaced)|deleted (?:in its entirety )?and replaced", re.I
)
_REWRITES = re.compile(rf"\b(?:{_REMOVED}|replaced|restated|superseded|reads?|delete|replace)\b")
_INTRODUCES = re.compile(r"(?::|\bfollow(?:s|ing)\.?)\Z")
_ASIDE = re.compile(
    r"\W*(?:\w{1,3}\W+)?(?:whereas|all other|except as|save as|in witness|this "
    r"(?:\w+ ){0,2}(?:amendment|addendum))\b"
    r"|.*\b(?:currently|presently|originally|until now|at present|prior to this"
    r"|remains? (?:unchanged|in full))\b"
)
_BACKGROUND = re.compile(r"(?:recitals|background)\W*\Z", re.I)
_SECTION = re.compile(
    r"(?:\b(?:section|clause|article|paragraph|item)s? |§ ?)"
    r"(\d+(?:\.\d+)*)(?:(?:,| and) (\d+(?:\.\d+)*)\b)?"
)
_SUBJECT = re.compile(
    r"\d(?:\(\w\))?,? (?:\(|(?:en)?titled |headed )[“\"]?([A-Z][^()“”\"]{2,40})[”\")]"
    r"|[\d”\"] (?:in|for|as) the ([A-Za-z ]{3,40}?)(?: clause| section)? (?:is|are|shall|will)\b"
)
_EARLIER_LABEL = re.compile(
    r"(?:previous|old|original|current|existing|former|prior|from|before)\b", re.I
)
_LATER_LABEL = re.compile(r"(?:^|\s)(?:new|revised|amended|updated)\b|^(?:to|after)$", re.I)
_NEW = re.compile(r"\A(?:new|revised|amended|updated) (?=\w)", re.I)
_PAST = re.compile(r"\b(?:was|were|currently|presently|previously|originally)(?: \w+){0,2} \Z")
_FROM_NOW = re.compile(
    r"\W*(?:\w{1,3}\W+)?(?:with effect|effective|from|as of|beginning|starting|commencing) [^:]+\Z"
)
_HOW_TO_AMEND = re.compile(r"\b(?:writing|written|only|no|not)\b")
_NUMBERED = re.compile(
    r"^(?:(?:section|clause|article) (\d+(?:\.\d+)*)"
    r"|(\d\d?(?:\.\d+)+|\d\d?(?=[.)])))[.):]?(?: |$)",
    re.I | re.M,
)
_STARTING = re.compile(
    r"\b(?:effective|from|as of|beginning|starting|commencing|dated)(?: \w+){0,2} \Z"
)
_BESIDE = (Relation.BEFORE, Relation.LEFT, Relation.ROW)


@dataclass(frozen=True)
class Replacement:
    """Characters of a sentence."""

    old: Span | None
    new: Span
    wording: Span
    """What tells of the change. Without it the sentence states the new value plainly."""


def subject_of_change(text: str) -> str | None:
    """The "Rent" of "In clause 4 (Rent), …", or of "… in the Rent clause is replaced by …"."""
    found = _SUBJECT.search(text)
    return found[1] or found[2] if found else None


def changes_in(sentence: Sentence, in_amendment: bool) -> Iterator[Replacement]:
    """Outside an amendment only a change that the sentence itself makes counts: "rose from" tells
    of two periods, and "shall be increased" of a step that is still to come."""
    text = fold(sentence.text)
    is_made = in_amendment or (_IS_DONE.search(text) and not _FOR_SOME.search(text))
    if not is_made or _CONDITION.search(text):
        return
    items: list[tuple[Span, Kind | None]] = [
        ((m.start, m.end), m.value.kind if m.value.unit else None)
        for m in sentence.mentions
        if m.value.unit != YEAR_UNIT
    ]
    items += [
        (quoted.span(1), Kind.NAME)
        for quoted in _QUOTED.finditer(text)
        if not any(quoted.start() < start < quoted.end() for (start, _), _ in items)
    ]
    items.sort(key=lambda item: item[0])
    paired: set[Span] = set()
    for at, (first, kind) in enumerate(items):
        alike = (
            s
            for s, own in items[at + 1 : at + 4]
            if own is kind or (not kind and own is not Kind.DATE)
        )
        second = next(alike, None)
        if first in paired or not second or not (change := _change(text, first, second)):
            continue
        is_period = kind is Kind.DATE and "extended from" in text and not _NAMES_A_DATE.search(text)
        paired |= {first, second}
        yield from [] if is_period else [change]
    for span, _ in items:
        if span not in paired and (verb := _SET.search(text, max(span[0] - REACH, 0), span[0])):
            yield Replacement(None, span, verb.span())


def _change(text: str, first: Span, second: Span) -> Replacement | None:
    for before, between, is_forward in _WAYS:
        lead = before.search(text, max(first[0] - REACH, 0), first[0])
        if lead and between.fullmatch(text, first[1], second[0]):
            start = lead.start("verb") if lead.lastgroup else first[0]
            if is_forward:
                return Replacement(first, second, (start, second[0]))
            return Replacement(
                second, first, (start, first[0]) if lead.lastgroup else (first[1], second[1])
            )
    return None


@dataclass
class Provision:
    """A sentence that changes something, with the new wording that follows it."""

    sentences: list[Sentence]
    sections: tuple[str, ...]
    """The numbers of those that it names."""

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def rewrites(self) -> bool:
        """It takes away the wording that it names, and does not only add to it."""
        lead = fold(self.sentences[0].text)
        return bool(_REWRITES.search(lead)) and not re.search(
            r"\b(?:add|insert)(?:ing|ed)?\b", lead
        )

    def holds(self, place: Place) -> bool:
        return any(sentence.place.overlaps(place) for sentence in self.sentences)

    def names(self, section: str | None) -> bool:
        return any(f"{section}.".startswith(f"{own}.") for own in self.sections)


@dataclass
class Amendment:
    start: Place
    end: Place
    is_plain: bool
    """Its title says that it changes terms, where an addendum may only add others."""
    has_subject: bool = False
    """As "Rider A: Children" has. Its terms may be its own, whatever they are called."""
    provisions: list[Provision] = field(default_factory=list)
    asides: list[Place] = field(default_factory=list)
    """Its sentences about itself, and about how things stood."""

    @property
    def positions(self) -> range:
        return range(self.start.position, self.end.position + bool(self.end.start))

    def holds(self, place: Place) -> bool:
        return self.start[:2] <= place[:2] < self.end[:2]

    def marked(self, fact: Fact) -> Fact:
        """As replaced if it is labelled "Previous" beside a "New", and as doubtful if its sentence
        only says how things stood. A "New rent" is the rent."""
        if not fact.value or (fact.kind is Kind.DATE and not fact.around.peers[1:]):
            return fact
        names = [own.text for own in fact.labels if own.relation in _BESIDE]
        # A header's own words are its last: a title may stand over them.
        if any(map(_EARLIER_LABEL.match, [*names, *fact.around.header.split()[-2:]])):
            ends = [word for peer in fact.around.peers for word in peer.split()[-2:]]
            others = ends if fact.around.peers[1:] else [fact.passage.text]
            if any(map(_LATER_LABEL.search, others)):
                return replace(fact, is_replaced=True)
        if self.provisions and _PAST.search(fold(fact.sentence.text), 0, fact.span[0]):
            return replace(fact, doubt="The amendment gives it as the value until now.")
        labels = (own._replace(text=_NEW.sub("", own.text)) for own in fact.labels)
        return replace(fact, labels=tuple(labels))

    def changes(self, fact: Fact) -> bool:
        """Whether the fact stands in one of its provisions."""
        return any(own.holds(place) for own in self.provisions for place in fact.places)

    def sets(self, fact: Fact) -> bool:
        """Whether it states the fact as a term from now on. Its own date, parties and law are not
        the agreement's."""
        place = fact.places[0]
        if not self.holds(place):
            return False
        is_changed = fact.replaces or self.changes(fact)
        if fact.kind is Kind.DATE:
            is_start = _STARTING.search(fold(fact.sentence.text), 0, fact.span[0])
            return bool(is_changed and (fact.replaces or not is_start))
        is_term = fact.value and not any(map(place.overlaps, self.asides))
        return bool(is_changed or is_term)


def amendments_in(
    passages: Sequence[Passage], sentences_at: Callable[[int], list[Sentence]], is_long: bool
) -> list[Amendment]:
    """In the order in which they stand. Those appended to a long report do not amend it."""
    opening = fold(" ".join(passage.text for passage in passages[:4]))
    if is_long and not re.search(r"\b(?:agreement|lease|contract)\b", opening):
        return []
    found = []
    edges = [*_edges(passages), (Place(len(passages), 0, 0), None)]
    for (start, is_plain), (end, _) in pairwise(edges):
        if is_plain is not None:
            title = _TITLE.fullmatch(fold(passages[start.position].text[start.start : start.end]))
            has_subject = bool(title and not is_plain and _OWN_SUBJECT.match(title["rest"]))
            amendment = Amendment(start, end, is_plain, has_subject)
            own = (s for at in amendment.positions for s in sentences_at(at))
            _read(amendment, [sentence for sentence in own if amendment.holds(sentence.place)])
            found.append(amendment)
    return found


def section_at(passages: Sequence[Passage], place: Place) -> str | None:
    """The number of the nearest numbered paragraph at or above a place."""
    for at in range(place.position, max(place.position - 8, -1), -1):
        text = passages[at].text
        numbers = _NUMBERED.findall(text, 0, place.start + 1 if at == place.position else len(text))
        if numbers:
            return "".join(numbers[-1])
    return None


def _edges(passages: Sequence[Passage]) -> Iterator[tuple[Place, bool | None]]:
    """Where each amendment starts and whether it is plain, and with None where one gives way to
    an agreement that is bound behind it."""
    is_inside, title = False, -1
    for at, passage in enumerate(passages):
        opens_page = not at or passages[at - 1].page != passage.page
        for line in re.finditer(r".+", passage.text):
            place, text = Place(at, *line.span()), line[0]
            is_short = len(text) < 12 * LONGEST_TITLE and len(text.split()) <= LONGEST_TITLE
            is_first = opens_page and not place.start
            is_title = is_short and not text.endswith((".", ",", ";")) and text[0].isupper()
            if (
                is_title
                and not (passage.table and place.start)
                and (is_first or not _STEP_CLAUSE.fullmatch(fold(text)))
                and (found := _TITLE.fullmatch(fold(text)))
            ):
                is_named = _is_amendment_title(found, is_first and not at)
                is_set_off = is_first or text.isupper() or text in passage.heading
                if (is_named and is_set_off) or _changes_follow(passages, place):
                    yield place, is_named and bool(found["plain"])
                    is_inside, title = True, at
            elif is_inside and is_title and is_first and text in passage.heading and at > title:
                if re.search(rf"{_AGREEMENT}\Z", fold(text)) and len(text.split()) > 1:
                    yield place, None
                    is_inside = False
            elif not is_inside and _HEREBY.search(text):
                yield place, False
                is_inside = True


def _is_amendment_title(found: re.Match[str], opens_document: bool) -> bool:
    """A clause on how to amend is headed "Amendment", or "Amendment of this Agreement"."""
    rest = found["rest"]
    if found["lead"] or found["number"]:
        return not rest or bool(re.match(r" ?(?:[-—:(,]|dated|to|of|agreement|letter)", rest))
    is_named = re.match(rf" to (?!this).*{_AGREEMENT}| dated | (?:agreement|letter)\Z", rest)
    return bool(is_named) or (not rest and (opens_document or not found["plain"]))


def _changes_follow(passages: Sequence[Passage], title: Place) -> bool:
    """In the first sentences under a title that might as well be a clause's."""
    text = " ".join(p.text for p in passages[title.position : title.position + 2])[title.end :]
    first = list(map(fold, sentences(text)[:3]))
    is_clause = first and _HOW_TO_AMEND.search(first[0])
    return not is_clause and any(_AMENDS.search(own) or _FROM_NOW.match(own) for own in first)


def _read(amendment: Amendment, own: Sequence[Sentence]) -> None:
    taking: Provision | None = None
    named: tuple[str, ...] = ()
    for sentence in own:
        text = fold(sentence.text)
        sections = tuple(filter(None, (n for found in _SECTION.findall(text) for n in found)))
        is_background = _BACKGROUND.search(sentence.passage.heading)
        amends = _AMENDS.search(text) or _FROM_NOW.match(text) or any(changes_in(sentence, True))
        opens_item = taking and taking.sentences[1:] and re.match(r"\d\d?[.)] ", text)
        if amends and not (is_background or _CONDITION.search(text) or text.startswith("whereas")):
            amendment.provisions.append(Provision([sentence], sections or named))
            introduces = _INTRODUCES.search(text) and (sections or named or _REWRITES.search(text))
            taking = amendment.provisions[-1] if introduces else None
        elif is_background or _ASIDE.match(text):
            amendment.asides.append(sentence.place)
            taking = None
        elif taking and not opens_item:
            taking.sentences.append(sentence)
            taking = None if text.rstrip(".").endswith(('"', "”")) else taking
        else:
            taking = None
        named = sections if len(text.split()) <= LONGEST_TITLE // 2 and not amends else ()
