"""Which topic each statement belongs to. It has one, so that sections do not repeat each other."""

from collections import defaultdict
from collections.abc import Mapping
from weakref import WeakKeyDictionary

from abreast.compare.cells.source import source_of
from abreast.documents.outline import SEPARATOR
from abreast.reports.briefing.catalogue import Kind, Topic, phrase, phrases, phrases_in
from abreast.reports.briefing.statements import (
    Statement,
    content_terms,
    heading_of,
    heading_phrases,
    rarity,
    statements_of,
)
from abreast.retrieval.index import DocumentIndex

Fits = Mapping[Statement, float]

SUBJECT_WORDS = 8
"""What a sentence is about is mostly among its first words."""
LEAST_FIT = 1.0
LEAST_FIT_IF_LONG = 1.6
"""A long document mentions nearly everything in passing, so one late word is not enough."""
LEAST_WORTH_IF_LONG = -1.0

_sorted: WeakKeyDictionary[DocumentIndex, dict[Kind, dict[str, Fits]]] = WeakKeyDictionary()


def on_topic(document: DocumentIndex, kind: Kind | None, query: str) -> Fits:
    """The statements on a topic of the catalogue, or on any other words, and how well they fit."""
    if kind is None or all(topic.query != query for topic in kind.topics):
        return _on_words(document, query)
    by_kind = _sorted.setdefault(document, {})
    if kind not in by_kind:
        by_kind[kind] = _sort(document, kind)
    return by_kind[kind].get(query, {})


def _sort(document: DocumentIndex, kind: Kind) -> dict[str, Fits]:
    is_long = source_of(document).is_long
    topics = [(topic, phrases(topic.words)) for topic in kind.topics]
    sorted_: dict[str, dict[Statement, float]] = defaultdict(dict)
    for statement in _worth_sorting(document):
        said = phrase(statement.text)
        anywhere, early = phrases_in(said), phrases_in(said[:SUBJECT_WORDS])
        fits = [
            (_fit(topic, statement, len(own & anywhere), bool(own & early)), topic.query)
            for topic, own in topics
            if topic.warns in (None, statement.warns)
        ]
        fit, query = max(fits, key=lambda pair: pair[0])
        if fit >= (LEAST_FIT_IF_LONG if is_long else LEAST_FIT):
            sorted_[query][statement] = fit
    return dict(sorted_)


def _worth_sorting(document: DocumentIndex) -> list[Statement]:
    is_long = source_of(document).is_long
    return [s for s in statements_of(document) if not is_long or s.worth >= LEAST_WORTH_IF_LONG]


def _fit(topic: Topic, statement: Statement, matches: int, is_subject: bool) -> float:
    heading, wanted = statement.passage.heading, phrases(topic.headings)
    fit = (0.4 + 0.6 * min(matches, 3) + 0.8 * is_subject) if matches else 0
    if wanted & heading_phrases(heading):
        fit += 1.7 if wanted & heading_phrases(heading.rpartition(SEPARATOR)[2]) else 1.0
    return fit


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
