"""The few passages worth reranking: by keywords and by vectors, fused by rank, then boosted."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from abreast.documents.headings import SEPARATOR
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Passage
from abreast.engine.search.query import Phrase, SearchQuery
from abreast.text.words import terms

Scores = NDArray[np.float64]
Key = TypeVar("Key", bound=Hashable)

RRF_K = 60
"""The constant from the paper that introduced reciprocal rank fusion."""
DEPTH = 60
BOOST_WEIGHT = 0.15
PER_PAGE = 2
"""More passages of one page would crowd out other pages."""

# In the reranker's logits. It was trained on prose, and underrates the table that holds a figure.
HEADING_BOOST = 2.0
ROW_BOOST = 2.0
STATEMENT_BOOST = 3.0
"""More, for the right row under the right heading."""
PERIOD_BOOST = 0.5
OTHER_WORDS = 3
"""In a heading that is the section's own, such as "Consolidated" and "(Unaudited)"."""

_TAIL = re.compile(r"\([^()]*\)|, net\b.*")


def shortlist(
    query: SearchQuery,
    parts: Sequence[Scores],
    vector: NDArray[np.float32] | None,
    document: DocumentIndex,
    size: int,
) -> dict[int, float]:
    """Positions, best first, each with its boost. `parts` are the query's `keyword_parts`."""
    keywords = sum(parts, np.zeros(len(document.passages)))
    depth = max(DEPTH, size)
    rankings = [_best(keywords, depth), _best(_by_page(parts, keywords, document), depth)]
    if vector is not None and document.vectors is not None:
        rankings.append(_best(2.0 + document.vectors @ vector, depth))
    elif len(document.passages) <= size:
        rankings.append(list(range(len(document.passages))))
    fused = fuse_ranks(rankings)
    boosts = {position: boost(query, document.passages[position]) for position in fused}
    ranked = sorted(fused, key=lambda at: -fused[at] * (1 + BOOST_WEIGHT * boosts[at]))
    return {position: boosts[position] for position in _spread(ranked, document)[:size]}


def fuse_ranks(rankings: Iterable[Iterable[Key]]) -> dict[Key, float]:
    """Reciprocal rank fusion: a score for all that any ranking holds, in the order first met."""
    fused: dict[Key, float] = defaultdict(float)
    for ranking in rankings:
        for rank, key in enumerate(ranking, 1):
            fused[key] += 1 / (RRF_K + rank)
    return fused


def keyword_parts(query: SearchQuery, document: DocumentIndex) -> list[Scores]:
    """A synonym counts in place of another, so that long lists of them do not swamp the query."""
    parts = [document.keywords.scores([term]) for term in dict.fromkeys(query.terms)]
    for ways in filter(None, (*query.phrasings, query.sections)):
        parts.append(np.max([_phrase_scores(phrase, document) for phrase in ways], axis=0))
    return parts


def boost(query: SearchQuery, passage: Passage) -> float:
    """Points for what a passage is: its heading, its rows and its period."""
    levels = [_terms(level) for level in passage.heading.split(SEPARATOR)]
    labels = (
        {_terms(_TAIL.sub("", r.label)) for r in passage.table.rows} if passage.table else set()
    )
    named = [label for ways in query.rows[:1] for label in ways]
    is_aside = any(level.issuperset(phrase) for level in levels for phrase in query.side_sections)
    in_section = not is_aside and any(
        level.issuperset(phrase) and len(level) <= len(phrase) + OTHER_WORDS
        for level in levels
        for phrase in query.sections
    )
    in_heading = in_section or any(level >= label for level in levels[-1:] for label in named)
    in_row = any(not labels.isdisjoint(ways) for ways in query.rows)
    in_period = any(year in passage.with_context for year in query.years)
    return (
        HEADING_BOOST * in_heading
        + ROW_BOOST * in_row
        + STATEMENT_BOOST * (in_section and in_row)
        + PERIOD_BOOST * in_period
    )


def _phrase_scores(phrase: Phrase, document: DocumentIndex) -> Scores:
    whole = document.keywords.containing(phrase)
    return document.keywords.scores(phrase if whole else (), whole)


def _by_page(parts: Iterable[Scores], keywords: Scores, document: DocumentIndex) -> Scores:
    """A page's score, at its best passage. What a question needs may be spread over a page."""
    starts = document.page_starts
    totals = sum((np.maximum.reduceat(part, starts) for part in parts), np.zeros(len(starts)))
    sizes = np.diff([*starts, len(keywords)])
    is_best = keywords == np.repeat(np.maximum.reduceat(keywords, starts), sizes)
    return np.asarray(np.repeat(totals, sizes) * is_best)


def _best(scores: NDArray[np.floating], most: int) -> list[int]:
    return [int(at) for at in np.argsort(-scores, kind="stable")[:most] if scores[at] > 0]


def _spread(positions: list[int], document: DocumentIndex) -> list[int]:
    seen: Counter[int] = Counter()

    def is_surplus(position: int) -> bool:
        seen[page := document.passages[position].page] += 1
        return seen[page] > PER_PAGE and len(document.page_starts) > DEPTH // 6

    return sorted(positions, key=is_surplus)


@lru_cache(maxsize=50_000)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(text))
