"""The few passages worth reranking: by keywords and by vectors, fused by rank."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from abreast.documents.library.index import DocumentIndex
from abreast.engine.search.boosts import boost
from abreast.engine.search.query import Phrase, Query

Scores = NDArray[np.float64]

RRF_K = 60
"""The constant from the paper that introduced reciprocal rank fusion."""
DEPTH = 60
BOOST_WEIGHT = 0.15
PER_PAGE = 2
"""More passages of one page would crowd out other pages."""


def shortlist(
    query: Query,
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
    fused: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, position in enumerate(ranking, 1):
            fused[position] += 1 / (RRF_K + rank)
    boosts = {position: boost(query, document.passages[position]) for position in fused}
    ranked = sorted(fused, key=lambda at: -fused[at] * (1 + BOOST_WEIGHT * boosts[at]))
    return {position: boosts[position] for position in _spread(ranked, document)[:size]}


def keyword_parts(query: Query, document: DocumentIndex) -> list[Scores]:
    """A synonym counts in place of another, so that long lists of them do not swamp the query."""
    parts = [document.keywords.scores([term]) for term in dict.fromkeys(query.terms)]
    for ways in filter(None, (*query.wanted, query.sections)):
        parts.append(np.max([_phrase_scores(phrase, document) for phrase in ways], axis=0))
    return parts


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
