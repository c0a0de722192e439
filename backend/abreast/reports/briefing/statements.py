"""The sentences of a document that can be quoted on their own, and how much each tells."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

from abreast.compare.cells.periods import years_in
from abreast.compare.cells.source import source_of
from abreast.documents.outline import SEPARATOR, topic
from abreast.documents.passage import Citation, Passage
from abreast.reports.briefing.catalogue import Phrase, catalogue, phrase, phrases, phrases_in
from abreast.retrieval.index import DocumentIndex
from abreast.text import Span, sentence_spans, sentences, terms

# In words.
SHORTEST = 7
EASY = 45
LONGEST = 110
LONGEST_JOINED = 75
SUBJECT_WORDS = 8
"""What a sentence is about is mostly among its first words."""
DEPTH = 1.2
"""What the last page of a long document loses: the story comes first, and the notes last."""
RISK_PAGE = 1.0
"""Hedges in a hundred words. A page of risk factors has about two, other pages hardly any."""

_OPENING = re.compile(
    r"(?:[•●▪◦*·–—\uf000-\uf8ff-]\s*|\(\w{1,4}\)\s*|\d{1,2}(?:\.\d+)*[.)]\s+|\d+(?:\.\d+)+\s+(?=[A-Z]))*"
    r"(?P<link>(?:In addition|Additionally|Also|Further(?:more)?|Moreover|Finally|Lastly), )?"
)
_DANGLING = re.compile(
    r"(?:This (?![A-Z]|agreement|plan|policy|lease|contract)|Th(?:at|ose|ey|eir|ere(?:fore|after))\b"
    r"|(?:It|Its|He|She|His|Her|Both|However|But|And|Or|Yet|Thus|Accordingly|Consequently|Instead"
    r"|Similarly|Likewise|Otherwise|Nevertheless|Nonetheless|Specifically|Conversely|Includes?"
    r"|Represents?|Reflects?|Consists?|Excludes?|Relates?|Amounts?|Primarily|Partially|Others?)\b"
    r"|As a result,|For (?:example|instance)|In (?:particular|turn|doing so|th(?:is|at) )|As such"
    r"|Since then|Of th(?:is|at|e total)|(?:(?:For|In) (?:fiscal )?\d{4}, t|T)he (?:\w+ )?(?:increase|decrease|decline|change|growth|gain|loss"
    r"|charge|improvement|amount|remainder|rest|latter|former)s?(?: in (?:fiscal )?\d{4})? "
    r"(?:was|were|is|are|reflect|result|primarily|also|include)"
    r"|(?:\S+ ){0,5}(?:[Tt]hese|[Ss]uch(?! as)|foregoing|aforementioned)\b)"
)
_EXPLAINS = re.compile(r"\b(?:due to|driven by|because|reflect\w*|result\w* (?:of|from)|offset)\b")
_LEANS = re.compile(
    r"\b(?:these|those(?! (?:who|that|which|of|in|for|with)\b)|that goal|may then"
    r"|th(?:is|e) (?:measure|divestiture|transaction|acquisition|sale|indemnity)(?! of| and))\b"
)
_UNNAMED_PART = re.compile(
    r"(?:The |Our )?(?:[Bb]usiness )?[Ss]egment(?:’s)? (?:operating|net|sales)"
)
_VERB = re.compile(r"\b(?:is|are|was|were|ha[sd]|have|will|shall|must|may|can|[a-z]{3,}ed)\b")
_MOVES = re.compile(r"\b(?:increased|decreased|grew|declined|driven by|[Gg]rowth was)\b")
_POINTS_BACK = re.compile(
    r"\b(?:such(?! as| that)|also|this (?![A-Z]|agreement)|the same|the remaining)\b"
)
_FIGURE = re.compile(
    r"[$€£]\s?\d|\d\s?(?:%|percent|million|billion|basis point)|\d,\d{3}"
    r"|\d\)?[ -](?:business |calendar )?(?:day|month|year|store|countrie|unit|employee)s?\b"
)
_WARNS = re.compile(
    r"\b(?:could|may|might|would|can)\b.*\b(?:advers|harm|negativ|unable|suffer|damag|disrupt|fail"
    r"|not be (?:able|success))|\b(?:advers|harm|fail|unable|risk)\w*\b.*\b(?:could|may|might)\b"
    r"|^If we\b|\brisks\b"
)
_HEDGES = re.compile(r"\b(?:could|may|might)\b")
_STRAY_SPACE = re.compile(r" (?=[,.;)](?: |$)|%)|(?<=[$(]) (?=\d)")
_DEBRIS = re.compile(
    r"\b(?:above|below)[.,)]|_{3}|\.{4}|\*{3}|\[\s*\*|/s/|[☐☒|•]|https?:|www\.|\$ \d.*\$ \d.*\$ \d"
)


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence, with the next one if that only completes it."""

    document_id: str
    passage: Passage
    position: int
    span: Span
    text: str
    first: str
    """Its first sentence, by which it is compared with others."""
    terms: frozenset[str]
    """Of that sentence, without its figures."""
    worth: float
    """From about −4 to 4, whatever the topic."""
    warns: bool
    """It tells what could go wrong, not what is so."""

    @property
    def citation(self) -> Citation:
        return self.passage.cite(self.document_id, *self.span)

    @property
    def length(self) -> int:
        return self.text.count(" ") + 1


_statements: WeakKeyDictionary[DocumentIndex, list[Statement]] = WeakKeyDictionary()


def statements_of(document: DocumentIndex) -> list[Statement]:
    """In reading order, each wording once. Kept while the library keeps the document open."""
    if document not in _statements:
        distinct: dict[str, Statement] = {}
        hedging = _hedging(document)
        for position, passage in enumerate(document.passages):
            for statement in _statements_in(document, position, hedging[passage.page]):
                distinct.setdefault(statement.text, statement)
        _statements[document] = list(distinct.values())
    return _statements[document]


def content_terms(text: str) -> frozenset[str]:
    return frozenset(term for term in terms(text) if term.isalpha())


def tidy(text: str) -> str:
    """Without the spaces that a PDF leaves around tagged figures: "$ 19.8 billion ,"."""
    return _STRAY_SPACE.sub("", " ".join(text.split()))


def has_figure(text: str) -> bool:
    return bool(_FIGURE.search(text))


def rarity(document: DocumentIndex, term: str) -> float:
    return math.log(1 + len(document.passages) / (1 + len(document.keywords.containing([term]))))


def heading_of(statement: Statement) -> str:
    return topic(statement.passage.heading)


@lru_cache(maxsize=1000)
def heading_phrases(heading: str) -> frozenset[Phrase]:
    return frozenset(phrases_in(phrase(heading)))


def _hedging(document: DocumentIndex) -> dict[int, float]:
    """For each page, how many words in a hundred are "could" or "may". Headings can be missed."""
    pages: dict[int, str] = defaultdict(str)
    for passage in document.passages:
        pages[passage.page] += f" {passage.text}"
    return {page: 100 * len(_HEDGES.findall(t)) / t.count(" ") for page, t in pages.items()}


def _statements_in(document: DocumentIndex, position: int, hedging: float) -> Iterator[Statement]:
    passage, listed, source = document.passages[position], catalogue(), source_of(document)
    above = heading_phrases(passage.heading)
    own = heading_phrases(passage.heading.rpartition(SEPARATOR)[2])
    if passage.table or own & phrases(listed.boilerplate_headings):
        return
    for span in _spans(passage, source.is_long):
        text = tidy(passage.text[slice(*span)])
        said = phrases_in(phrase(text))
        if not _is_prose(text) or said & phrases(listed.boilerplate):
            continue
        worth = _worth(text, said) + _timeliness(text, passage, source.year)
        worth -= DEPTH * source.is_long * position / len(document.passages)
        worth -= 1.5 * bool(above & phrases(listed.routine_headings))
        worth -= 3 * bool(_UNNAMED_PART.match(text) and ("segment",) not in own)
        is_among_risks = hedging >= RISK_PAGE or ("risk", "factor") in above
        is_fact = has_figure(text) and not _HEDGES.search(text)
        warns = bool(_WARNS.search(text)) or (is_among_risks and not is_fact)
        first = sentences(text)[0]
        yield Statement(
            document.id, passage, position, span, text, first, content_terms(first), worth, warns
        )


def _spans(passage: Passage, is_long: bool) -> list[Span]:
    """Whole sentences. One that leans on the sentence before is joined to it, or left out."""
    text, spans, previous_end = passage.text, list[Span](), -1
    for start, end in sentence_spans(text)[bool(passage.lead_in) :]:
        opening = _OPENING.match(text, start, end)
        first = opening.end() if opening else start
        sentence = text[first:end]
        starts = not sentence[:1].islower() or bool(opening and opening["link"])
        dangles = _DANGLING.match(sentence[:1].upper() + sentence[1:])
        follows = bool(spans) and spans[-1][1] == previous_end
        leans = dangles or _LEANS.search(sentence)
        if leans and follows and _completes(text, spans[-1], end, is_long):
            spans[-1] = (spans[-1][0], end)
        elif starts and _ends(sentence) and not dangles:
            spans.append((first, end))
        previous_end = end
    return spans


def _completes(text: str, span: Span, end: int, is_long: bool) -> bool:
    """A long document has enough to choose from, so there the addition must tell something."""
    rest = text[span[1] : end]
    tells = not is_long or _EXPLAINS.search(rest) or _FIGURE.search(rest)
    fits = SHORTEST <= len(text[slice(*span)].split()) <= LONGEST_JOINED - len(rest.split())
    return bool(tells) and fits and "\n" not in rest and _ends(rest)


def _ends(sentence: str) -> bool:
    return sentence.rstrip("\"”’')").endswith((".", "!", "。"))


def _is_prose(text: str) -> bool:
    tokens = text.split()
    if not SHORTEST <= len(tokens) <= LONGEST or _DEBRIS.search(text):
        return False
    if text.count("(") < text.count(")") or text.count("“") != text.count("”"):
        return False
    if len(tokens) < 10 and text.isascii() and not (_VERB.search(text) or has_figure(text)):
        return False  # A caption.
    figures = sum(not any(map(str.isalpha, token)) for token in tokens)
    capitals = sum(token[0].isupper() for token in tokens)
    is_shouted = text.isupper() and len(tokens) > 2 * SHORTEST
    return figures < 0.4 * len(tokens) and (is_shouted or capitals < 0.65 * len(tokens))


def _worth(text: str, said: set[Phrase]) -> float:
    """Figures, causes and events count for a sentence; routine and length against it."""
    length, listed = text.count(" ") + 1, catalogue()
    figures = len(_FIGURE.findall(text))
    worth = 1.2 * bool(figures) + 0.3 * (figures > 1) - 0.25 * max(figures - 6, 0)
    worth += 0.7 * bool(_EXPLAINS.search(text))
    worth += 0.6 * min(len(said & phrases(listed.telling)), 2)
    worth -= 1.2 * min(len(said & phrases(listed.routine)), 3)
    worth -= 1.2 * bool(_POINTS_BACK.search(sentences(text)[0]))
    worth -= 2.0 * bool(_LEANS.search(sentences(text)[0]))
    worth -= 0.04 * max(length - EASY, 0) + 0.15 * max(14 - length, 0)
    return worth


def _timeliness(text: str, passage: Passage, year: int | None) -> float:
    """A report also retells earlier years, and a change with no date may be any period's."""
    if not year:
        return 0
    if years := years_in(text):
        return 0.5 - bool(re.search(r"\bquarter\b", text)) / 2 if max(years) >= year else -2
    if not (_MOVES.search(text) or "percent" in text):
        return 0
    around = years_in(f"{topic(passage.heading)} {passage.text}")
    return -0.8 - 1.5 * (max(around, default=year) < year or "quarter" in passage.text)
