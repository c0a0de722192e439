"""Which topic each statement belongs to. It has one, so that sections do not repeat each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from abreast.compare.sections import is_long
from abreast.documents.outline import SEPARATOR
from abreast.reports.briefing.catalogue import Kind, Topic, catalogue, phrase, phrases, phrases_in
from abreast.reports.briefing.statements import (
    SUBJECT_WORDS,
    Statement,
    content_terms,
    heading_of,
    heading_phrases,
    rarity,
    statements_of,
)
from abreast.retrieval.index import DocumentIndex
from abreast.text import terms

Fits = Mapping[Statement, float]

LEAST_FIT = 1.0
LEAST_FIT_IF_LONG = 1.6
"""A long document mentions nearly everything in passing, so one late word is not enough."""
LEAST_WORTH_IF_LONG = -1.4
OTHER_VOICE = 1.3
"""What a warning loses under a topic of facts."""
NEARLY_AS_FITTING = 0.6
ENOUGH_WORDS = 600
NEEDED = 14
"""About as many statements as one section quotes."""


@dataclass(frozen=True)
class _Sorted:
    """By the query of each topic."""

    owned: Mapping[str, Fits]
    spare: Mapping[str, Fits]


_sorted: WeakKeyDictionary[DocumentIndex, dict[Kind, _Sorted]] = WeakKeyDictionary()


def on_topic(document: DocumentIndex, kind: Kind | None, query: str) -> Fits:
    """The statements on a topic of the catalogue, or on any other words, and how well they fit."""
    owned = _sorted_as(document, kind).owned if kind else {}
    return owned[query] if query in owned else _on_words(document, query)


def spare_on_topic(document: DocumentIndex, kind: Kind | None, query: str) -> Fits:
    """Those that fit it too, and are far down the list of the topic that they belong to."""
    return _sorted_as(document, kind).spare.get(query, {}) if kind else {}


def _sorted_as(document: DocumentIndex, kind: Kind) -> _Sorted:
    by_kind = _sorted.setdefault(document, {})
    if kind not in by_kind:
        by_kind[kind] = _sort(document, kind)
    return by_kind[kind]


def _sort(document: DocumentIndex, kind: Kind) -> _Sorted:
    least = LEAST_FIT_IF_LONG if is_long(document) else LEAST_FIT
    topics = [(topic, phrases(topic.words)) for topic in kind.topics]
    owned: dict[str, dict[Statement, float]] = {topic.query: {} for topic in kind.topics}
    offers = []
    end = _end(document, kind)
    for statement in (s for s in _worth_sorting(document) if s.position < end):
        said = phrase(statement.text)
        anywhere, early = phrases_in(said), phrases_in(said[:SUBJECT_WORDS])
        fits = {
            topic.query: _fit(topic, statement, len(own & anywhere), bool(own & early))
            - OTHER_VOICE * (topic.warns not in (None, statement.warns))
            for topic, own in topics
            if statement.warns or not topic.warns
        }
        best = max(fits, key=lambda query: fits[query])
        if fits[best] >= least:
            owned[best][statement] = fits[best]
        offers += [(fit, statement, query, best) for query, fit in fits.items() if fit >= LEAST_FIT]
    _even_out(owned, offers)
    needed = {s for fits in owned.values() for s in _best(fits)}
    spare: dict[str, dict[Statement, float]] = {query: {} for query in owned}
    for fit, statement, query, _ in offers:
        if statement not in needed:
            spare[query][statement] = fit
    return _Sorted(owned, spare)


def _best(fits: Fits) -> list[Statement]:
    return sorted(fits, key=lambda statement: -fits[statement] - statement.worth)[:NEEDED]


def _end(document: DocumentIndex, kind: Kind) -> int:
    """Where the exhibits begin."""
    passages = document.passages
    found = document.keywords.containing(terms(kind.ends))
    return next((at for at in found if kind.ends in passages[at].text.lower()), len(passages))


def _even_out(
    owned: dict[str, dict[Statement, float]], offers: list[tuple[float, Statement, str, str]]
) -> None:
    """A thin topic takes what fits it, if that has no topic or its own has far too much."""
    sizes = {query: sum(s.length for s in fits) for query, fits in owned.items()}
    moved = set()
    for fit, statement, query, best in sorted(offers, key=lambda o: -o[0] - o[1].worth):
        is_owned = statement in owned[best]
        is_spare = not is_owned or (
            sizes[best] > 2 * ENOUGH_WORDS and owned[best][statement] - fit <= NEARLY_AS_FITTING
        )
        if sizes[query] < ENOUGH_WORDS and is_spare and statement not in moved:
            sizes[best] -= statement.length * is_owned
            owned[best].pop(statement, None)
            owned[query][statement] = fit
            sizes[query] += statement.length
            moved.add(statement)


def _worth_sorting(document: DocumentIndex) -> list[Statement]:
    statements = statements_of(document)
    if not is_long(document):
        return statements
    return [statement for statement in statements if statement.worth >= LEAST_WORTH_IF_LONG]


def _fit(topic: Topic, statement: Statement, matches: int, is_subject: bool) -> float:
    heading, wanted = statement.passage.heading, phrases(topic.headings)
    fit = (0.4 + 0.6 * min(matches, 3) + 0.8 * is_subject) if matches else 0
    above = wanted & heading_phrases(heading)
    own = above & heading_phrases(heading.rpartition(SEPARATOR)[2])
    broad = phrases(catalogue().broad_headings)
    if own:
        return fit + (2.2 if own - broad else 0.9)
    return fit + (1.0 if above - broad else 0.3 * bool(above))


def _on_words(document: DocumentIndex, query: str) -> Fits:
    """Under a heading that says just that, or with most of the words, by their rarity."""
    weights = {term: rarity(document, term) for term in content_terms(query)}
    total, fits = sum(weights.values()) or 1, {}
    for statement in _worth_sorting(document):
        share = sum(weights[term] for term in statement.terms & weights.keys()) / total
        is_under = phrase(query) == phrase(heading_of(statement))
        if is_under or share >= (0.75 if len(weights) <= 3 else 0.3):
            fits[statement] = 2 * share + 2 * is_under
    return fits
