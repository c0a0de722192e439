"""How surely two passages are about the same thing."""

import logging
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from abreast.documents.outline import topic
from abreast.errors import UnavailableError
from abreast.models.embedder import Embedder
from abreast.models.reranker import Reranker
from abreast.retrieval.retriever import Hit
from abreast.text import terms

log = logging.getLogger(__name__)

Scores = NDArray[np.float64]

# Each signal removes its share of the remaining doubt. None is enough alone but the embedding: the
# cross-encoder gives 0.000 to a Delaware and an English governing-law clause.
UNRELATED_COSINE = 0.2
HEADING_WEIGHT = 0.5
RERANKER_WEIGHT = 0.3
SAME_ROW_WEIGHT = 0.55
SHORTLIST = 6
"""Pairs that the cross-encoder reads, for each two documents."""
JACCARD_SCALE = 0.35
"""Two clauses on one subject share about a quarter of their terms, which should score 0.7."""


class Similarity:
    def __init__(self, embedder: Embedder, reranker: Reranker) -> None:
        self._embedder = embedder
        self._reranker = reranker

    def scores(self, first: Sequence[Hit], second: Sequence[Hit], same_row: Scores) -> Scores:
        """From 0 to 1. `same_row` is 1 for two passages that each gave a cell of one row."""
        headings = _jaccard(
            [topic(hit.passage.heading) for hit in first],
            [topic(hit.passage.heading) for hit in second],
        )
        doubt = (1 - HEADING_WEIGHT * headings) * (1 - SAME_ROW_WEIGHT * same_row)
        try:
            cosines = self._vectors(first) @ self._vectors(second).T
            by_meaning = doubt * (
                1 - np.clip((cosines - UNRELATED_COSINE) / (1 - UNRELATED_COSINE), 0, 1)
            )
            return np.asarray(
                1 - by_meaning * self._doubt_after_reranking(first, second, by_meaning)
            )
        except UnavailableError as error:
            log.warning("Pairing by shared words, because a model failed: %s", error)
            shared = _jaccard(
                [hit.passage.text for hit in first], [hit.passage.text for hit in second]
            )
            return np.asarray(1 - doubt * (1 - np.clip(shared / JACCARD_SCALE, 0, 1)))

    def _vectors(self, hits: Sequence[Hit]) -> NDArray[np.float32]:
        stored = hits[0].document.vectors
        if stored is not None:
            return stored[[hit.position for hit in hits]]
        return self._embedder.embed([hit.passage.with_context for hit in hits])

    def _doubt_after_reranking(
        self, first: Sequence[Hit], second: Sequence[Hit], doubt: Scores
    ) -> Scores:
        """The shortlist is the likeliest pairs that are still in some doubt."""
        partners = [(row, int(column)) for row, column in enumerate(doubt.argmin(axis=1))]
        open_pairs = [pair for pair in partners if 0.25 < doubt[pair] < 0.6]
        shortlist = sorted(open_pairs, key=lambda pair: doubt[pair])[:SHORTLIST]
        factors = np.ones_like(doubt)
        if shortlist:
            texts = [(first[a].passage.text, second[b].passage.text) for a, b in shortlist]
            for pair, logit in zip(shortlist, self._reranker.score(texts), strict=True):
                factors[pair] -= RERANKER_WEIGHT / (1 + np.exp(-logit))
        return factors


def _jaccard(first: Sequence[str], second: Sequence[str]) -> Scores:
    left, right = ([set(terms(text)) for text in texts] for texts in (first, second))
    return np.array([[len(a & b) / (len(a | b) or 1) for b in right] for a in left])
