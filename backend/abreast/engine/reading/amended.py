"""An agreement as its amendments leave it: the later value stands, and the earlier one is noted."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from abreast.documents.facts.amendments import Amendment, Provision, section_at
from abreast.documents.facts.clauses import abridged
from abreast.documents.facts.fact import Fact, Relation, Sentence
from abreast.engine.reading.candidates import PASSAGES_SEARCHED, Candidate, Pool
from abreast.engine.reading.scoring import Judgement
from abreast.text.values.display import show

NAMED = 0.9
"""The share of an aspect's words from which a provision is about it."""
QUOTED_WORDS = 30

Keep = Callable[[Candidate], bool]
Judge = Callable[[Keep, Sequence[int] | None], Judgement]
"""Of the candidates that are kept, in those passages or in the likeliest."""

_POINTS = re.compile(
    r"\b(?:section|clause|amount|sum|figure|number|words?|reference|agreement|\w+ing)\b", re.I
)
_EVERYWHERE = re.compile(r"\b(?:wherever|throughout|(?:all|each|every) (?:reference|place))", re.I)


def as_amended(pool: Pool, judge: Judge) -> Judgement:
    """The agreement and each amendment are judged apart, as they are no rivals."""
    amendments = pool.structure.amendments

    def is_original(candidate: Candidate) -> bool:
        return not any(own.holds(candidate.fact.places[0]) for own in amendments)

    if pool.asks_earlier:
        standing = judge(lambda c: is_original(c) or c.fact.is_replaced, None)
    else:
        standing = judge(is_original, None)
        for amendment in amendments:
            standing = _after(amendment, standing, pool, judge)
    return standing if standing.is_found else judge(lambda _: True, None)


def as_last_written(pool: Pool, judge: Judge) -> Judgement:
    """An e-mail's own value goes before another in the earlier e-mails that it quotes."""
    edge, whole = pool.structure.quoted_from, judge(lambda _: True, None)
    if not edge or pool.asks_earlier:
        return whole
    own = judge(lambda c: c.fact.places[0] < edge, None)
    quoted = judge(lambda c: c.fact.places[0] >= edge, None)
    if not (own.ranked and quoted.is_found and own.ranked[0].value):
        return whole
    latest, earlier = own.ranked[0], quoted.ranked[0]
    if not own.is_found:
        is_other = _is_alike(latest.fact, earlier) and not latest.agrees_with(earlier)
        if is_other and latest.match.recall >= NAMED:
            earlier.doubt = f"It is quoted from an earlier e-mail. The reply has “{latest.text}”."
        return quoted if earlier.doubt else whole
    if latest.match.recall < NAMED * earlier.match.recall:
        return quoted
    return whole if _is_step(latest.fact) else own


def _after(amendment: Amendment, standing: Judgement, pool: Pool, judge: Judge) -> Judgement:
    earlier = standing.ranked[0] if standing.is_found else None

    def is_set(candidate: Candidate) -> bool:
        """A bare statement in an addendum must have the very name that is asked for."""
        is_plain = amendment.is_plain or amendment.changes(candidate.fact)
        is_named = earlier and candidate.match.fit > NAMED
        return bool(is_plain or is_named) and amendment.sets(candidate.fact)

    positions = sorted(amendment.positions, key=lambda at: -pool.keyword_scores[at])
    own = None
    if any(pool.keyword_scores[at] or at in pool.cued for at in positions):
        own = judge(is_set, positions[:PASSAGES_SEARCHED])
    if own and own.is_found and not (earlier and _is_vaguer(own.ranked[0], earlier)):
        if earlier and earlier.agrees_with(own.ranked[0]):
            return standing
        if earlier and amendment.has_subject and not amendment.changes(own.ranked[0].fact):
            earlier.doubt = _doubt_from(own.ranked[0].fact.sentence)
            return standing
        own.ranked[0].earlier = earlier
        return own
    if not earlier:
        return standing
    section = section_at(pool.document.passages, _first(earlier).fact.places[0])
    facts = [fact for at in amendment.positions for fact in pool.facts.values(at)]
    later = [*_swapped(amendment, facts, earlier, section, pool)] or [
        fact
        for provision in amendment.provisions
        if provision.rewrites and provision.names(section)
        for fact in _rewritten(provision, facts, earlier, pool)
    ]
    if later and _may_be_meant(later[-1], earlier, section, pool):
        return replace(standing, ranked=[_in_place_of(earlier, pool.read(later[-1]))])
    doubts = [fact.sentence for fact in later if not _has_other_subject(fact, pool)] or [
        provision.sentences[0]
        for provision in amendment.provisions
        if _may_change(provision, facts, earlier, section, pool)
    ]
    doubts += [c.fact.sentence for c in (own.ranked if own else ()) if _may_rival(c, earlier)]
    if doubts:
        earlier.doubt = _doubt_from(doubts[0])
    return standing


def _doubt_from(sentence: Sentence) -> str:
    said = abridged(_printed(sentence), QUOTED_WORDS)
    return f"An amendment on page {sentence.passage.page} may change it: “{said}”"


def _first(candidate: Candidate) -> Candidate:
    """As the agreement had it, before any amendment."""
    return _first(candidate.earlier) if candidate.earlier else candidate


def _printed(sentence: Sentence) -> str:
    return sentence.passage.text[sentence.place.start : sentence.place.end]


def _has_other_subject(fact: Fact, pool: Pool) -> bool:
    """Its sentence says what it is, in none of the aspect's words."""
    subjects = (label.text for label in fact.labels if label.relation is Relation.BEFORE)
    is_named = any(not _POINTS.search(subject) for subject in subjects)
    return is_named and not pool.matcher.found(fact.sentence.text)


def _is_vaguer(later: Candidate, earlier: Candidate) -> bool:
    """With no rival in a short amendment, a value that has half the words may look right."""
    own, other = (c.features.get("context.words_in_heading", 0) for c in (later, earlier))
    is_other_kind = bool(later.value) != bool(earlier.value) or _is_step(later.fact)
    return is_other_kind or (own < NAMED * other and not later.features.get("cue.rank"))


def _is_step(fact: Fact) -> bool:
    """The $200 of "is increased by $200"."""
    before = fact.sentence.text[: fact.span[0]]
    return re.search(r"(?<!replaced)(?<!substituted) by (?:an? \w+ )?$", before) is not None


def _is_alike(fact: Fact, earlier: Candidate) -> bool:
    return fact.kind is earlier.fact.kind and not fact.is_replaced


def _swapped(
    amendment: Amendment, facts: Sequence[Fact], earlier: Candidate, section: str | None, pool: Pool
) -> Iterator[Fact]:
    """What is put in place of the same value, unless it is another section's or aspect's."""
    for old in facts:
        is_same = old.is_replaced and pool.read(old).answer == earlier.answer
        if not (is_same and amendment.holds(old.places[0])):
            continue
        named = [own for own in amendment.provisions if own.sections and own.holds(old.places[0])]
        if not (named and section) or named[0].names(section):
            new = (f for f in facts if f.replaces == old.text and f.position == old.position)
            nearest = sorted(new, key=lambda f: abs(f.places[0].start - old.places[0].start))
            yield from (fact for fact in nearest[:1] if not _is_anothers(fact, pool))


def _rewritten(
    provision: Provision, facts: Sequence[Fact], earlier: Candidate, pool: Pool
) -> list[Fact]:
    """The one value of its kind in a section's new wording, if no other name is given to it."""
    own = [f for f in facts if provision.holds(f.places[0]) and _is_alike(f, earlier) and f.value]
    if len(own) != 1 or own[0].replaces or _is_step(own[0]):
        return []
    return own if len(_in_section(earlier, pool)) == 1 and not _is_anothers(own[0], pool) else []


def _in_section(earlier: Candidate, pool: Pool) -> list[Fact]:
    """The values of its kind in its section."""
    earlier = _first(earlier)
    passages, at = pool.document.passages, earlier.fact.position
    section = section_at(passages, earlier.fact.places[0])
    near = (
        fact
        for n in range(max(at - 2, 0), min(at + 3, len(passages)))
        for fact in pool.facts.values(n)
    )
    own = (f for f in near if f.kind is earlier.fact.kind and f.value)
    appended = pool.structure.amendments
    return [
        fact
        for fact in own
        if section_at(passages, fact.places[0]) == section
        and not any(amendment.holds(fact.places[0]) for amendment in appended)
    ]


def _is_anothers(fact: Fact, pool: Pool) -> bool:
    return any(
        pool.matcher.is_another(label.text) for label in fact.labels
    ) and not pool.matcher.found(fact.sentence.text)


def _may_be_meant(later: Fact, earlier: Candidate, section: str | None, pool: Pool) -> bool:
    """Where the earlier value is printed for several things, only words can say which is meant."""
    if not later.replaces or _EVERYWHERE.search(_printed(later.sentence)):
        return True
    amendments, passages = pool.structure.amendments, pool.document.passages
    is_named = any(
        own.names(section) and own.holds(later.places[0])
        for amendment in amendments
        for own in amendment.provisions
    )
    if is_named:
        return (
            sum(fact.text == _first(earlier).fact.text for fact in _in_section(earlier, pool)) < 2
        )
    inside = {at for amendment in amendments for at in amendment.positions} - {
        earlier.fact.position
    }
    printed = re.compile(rf"(?<![\d.,]){re.escape(earlier.fact.text)}(?![.,]?\d)")
    return (
        sum(len(printed.findall(p.text)) for at, p in enumerate(passages) if at not in inside) < 2
    )


def _in_place_of(earlier: Candidate, later: Candidate) -> Candidate:
    """The earlier value's label and basis hold for the later one."""
    value = later.value
    if value and earlier.value and not value.per:
        value = replace(value, per=earlier.value.per)
    text = show(value) if value else later.text
    return replace(
        earlier, fact=later.fact, text=text, value=value, doubt=later.doubt, earlier=earlier
    )


def _may_change(
    provision: Provision, facts: Sequence[Fact], earlier: Candidate, section: str | None, pool: Pool
) -> bool:
    """It takes away the value's section or names the aspect, and does not repeat the value."""
    own = [fact for fact in facts if provision.holds(fact.places[0])]
    if provision.holds(earlier.fact.places[0]) or earlier.fact.text in provision.text:
        return False
    is_named = pool.matcher.recall(pool.matcher.found(provision.sentences[0].text)) >= NAMED
    is_gone = provision.rewrites and provision.names(section) and not any(f.replaces for f in own)
    is_its_kind = any(_is_alike(fact, earlier) or _is_step(fact) for fact in own)
    return is_gone or (is_named and (is_its_kind or provision.rewrites))


def _may_rival(later: Candidate, earlier: Candidate) -> bool:
    """Its label has some of the aspect's words and no others: "the fee" for the annual fee."""
    is_named = later.match.recall > 0 and not later.match.extra
    return (
        is_named
        and _is_alike(later.fact, earlier)
        and bool(later.value)
        and not later.agrees_with(earlier)
    )
