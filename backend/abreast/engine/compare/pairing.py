"""Lining sections up by topic: pairs for two documents, clusters for more.

A score says how surely two sections are about the same thing, not that they agree on it.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from abreast.documents.facts.clauses import abridged
from abreast.engine.compare.comparison import Match
from abreast.engine.compare.sections import DocumentSection
from abreast.errors import UnavailableError
from abreast.platform.models.loading import Models
from abreast.platform.work import current_work, fall_back
from abreast.text.words import terms

Member = tuple[int, int]
"""A document's column, and a place in its sections."""

ALL_PAIRS_UP_TO = 4
"""With more documents, each is held against the first only, so that the work stays linear."""

PairScores = NDArray[np.float64]

NEAR_DUPLICATE = 0.7
"""Sections that share this much of their terms are one text, edited. No model need read them."""
NEAR_DUPLICATE_SCORE = 0.97
# Each signal removes its share of the remaining doubt. None is enough alone but the embedding: the
# cross-encoder gives 0.000 to a Delaware and an English governing-law clause.
HEADING_WEIGHT = 0.6
RERANKER_WEIGHT = 0.4
SAME_ROW_WEIGHT = 0.8
# Any two clauses of two contracts have a cosine near 0.45, any two of two memos near 0.25. So what
# counts is the lead over the usual cosine; at EVEN_LEAD, the embedding is half sure.
LEAST_USUAL_COSINE = 0.25
EVEN_LEAD = 0.2
STEEPNESS = 12
FEWEST_FOR_USUAL = 9
SHORTLIST = 4
"""Pairs that the cross-encoder reads, for each two documents."""
GIST_WORDS = 50
JACCARD_SCALE = 0.35
"""Two clauses on one subject share about a quarter of their terms, which should score 0.7."""


@dataclass(frozen=True)
class TopicCluster:
    sections: tuple[DocumentSection, ...]
    """At most one from each document, in column order."""
    similarity: float
    """Of its weakest link."""

    @property
    def topic(self) -> str:
        return next((section.topic for section in self.sections if section.topic), "")

    def match(self, topic: str = "") -> Match:
        subject = topic or self.topic or f"Page {self.sections[0].passage.page}"
        return Match(subject, self.similarity, tuple(s.cite() for s in self.sections))


class TopicSimilarity:
    """One for each comparison, since it keeps the vectors that it had to compute."""

    def __init__(self, models: Models, threshold: float) -> None:
        self.threshold = threshold
        self._models = models
        self._known: dict[DocumentSection, NDArray[np.float32]] = {}

    def scores(
        self, first: Sequence[DocumentSection], second: Sequence[DocumentSection]
    ) -> PairScores:
        """From 0 to 1, for each of the first against each of the second."""
        current_work().cancellation.check()
        shared = _jaccard([s.terms for s in first], [s.terms for s in second])
        duplicates = shared >= NEAR_DUPLICATE
        scores = np.where(
            duplicates, np.interp(shared, [NEAR_DUPLICATE, 1], [NEAR_DUPLICATE_SCORE, 1]), 0
        )
        rows, columns = (
            np.flatnonzero(~duplicates.any(axis=1)),
            np.flatnonzero(~duplicates.any(axis=0)),
        )
        if rows.size and columns.size:
            left, right = [first[int(n)] for n in rows], [second[int(n)] for n in columns]
            scores[np.ix_(rows, columns)] = 1 - self._doubt(left, right)
        return scores

    def _doubt(
        self, first: Sequence[DocumentSection], second: Sequence[DocumentSection]
    ) -> PairScores:
        try:
            doubt = _doubt_by_heading(first, second) * self._doubt_by_meaning(first, second)
            return self._reranked(first, second, doubt)
        except UnavailableError as error:
            fall_back("A model failed, so passages were paired by the words they share.", error)
            return _doubt_by_words(first, second)

    def _doubt_by_meaning(
        self, first: Sequence[DocumentSection], second: Sequence[DocumentSection]
    ) -> PairScores:
        vectors = self._vectors([*first, *second])
        cosines = vectors[: len(first)] @ vectors[len(first) :].T
        usual = float(np.median(cosines)) if cosines.size >= FEWEST_FOR_USUAL else 0
        lead = cosines - max(usual, LEAST_USUAL_COSINE)
        return np.asarray(1 / (1 + np.exp(STEEPNESS * (lead - EVEN_LEAD))), np.float64)

    def _vectors(self, sections: Sequence[DocumentSection]) -> NDArray[np.float32]:
        """Of the text that indexing embeds, so that a score does not change with the index."""
        for section in sections:
            if section.document.vectors is not None and not section.span:
                self._known[section] = section.document.vectors[section.positions[0]]
        if new := [section for section in sections if section not in self._known]:
            texts = [s.text if s.span else s.passage.to_embed for s in new]
            self._known.update(zip(new, self._models.embedder.embed(texts), strict=True))
        return np.array([self._known[section] for section in sections])

    def _reranked(
        self, first: Sequence[DocumentSection], second: Sequence[DocumentSection], doubt: PairScores
    ) -> PairScores:
        """The cross-encoder reads only the best partners that it could lift over the threshold."""
        allowed = 1 - self.threshold
        open_pairs = [
            (row, int(column))
            for row, column in enumerate(doubt.argmin(axis=1))
            if doubt[:, column].argmin() == row
            and allowed < doubt[row, column] < allowed / (1 - RERANKER_WEIGHT)
        ]
        if shortlist := sorted(open_pairs, key=lambda pair: doubt[pair])[:SHORTLIST]:
            texts = [
                (_opening_of(first[row]), _opening_of(second[column])) for row, column in shortlist
            ]
            for pair, logit in zip(shortlist, self._models.reranker.score(texts), strict=True):
                doubt[pair] *= 1 - RERANKER_WEIGHT / (1 + np.exp(-logit))
        return doubt


def cluster(
    sections: Sequence[Sequence[DocumentSection]], similarity: TopicSimilarity
) -> tuple[list[TopicCluster], list[DocumentSection]]:
    """Greedily, surest pair first. `sections` has a list for each document.

    Gives the clusters in reading order, and the sections that resemble none of another document.
    """
    groups: dict[Member, list[Member]] = {}
    weakest: dict[Member, float] = {}
    links = _links(sections, similarity)
    for score, a, b in links:
        one, other = groups.get(a, [a]), groups.get(b, [b])
        if {column for column, _ in one}.isdisjoint(column for column, _ in other):
            merged = sorted(one + other)
            groups |= dict.fromkeys(merged, merged)
            weakest[merged[0]] = score
    clusters = [
        TopicCluster(tuple(sections[column][n] for column, n in members), round(weakest[first], 3))
        for first, members in sorted(groups.items())
        if first == members[0]
    ]
    # A section whose partner was taken by a closer one is not in one document only.
    partnered = {member for _, a, b in links for member in (a, b)}
    alone = [
        section
        for column, own in enumerate(sections)
        for n, section in enumerate(own)
        if (column, n) not in partnered
    ]
    return clusters, alone


def same_row_score(sections: Sequence[DocumentSection]) -> float:
    """For passages that each gave a cell of one row. That says more than any model could."""
    doubt = _doubt_by_words(sections[:1], sections[1:]).max()
    return round(1 - (1 - SAME_ROW_WEIGHT) * float(doubt), 3)


def _links(
    sections: Sequence[Sequence[DocumentSection]], similarity: TopicSimilarity
) -> list[tuple[float, Member, Member]]:
    columns = [column for column, own in enumerate(sections) if own]
    links = []
    for a, b in combinations(columns, 2):
        if len(columns) > ALL_PAIRS_UP_TO and a != columns[0]:
            break
        scores = similarity.scores(sections[a], sections[b])
        links += [
            (float(scores[x, y]), (a, int(x)), (b, int(y)))
            for x, y in np.argwhere(scores >= similarity.threshold)
        ]
    return sorted(links, key=lambda link: -link[0])


def _opening_of(section: DocumentSection) -> str:
    opening = " ".join(sentence.text for sentence in section.body[:5]) or section.text
    return f"{section.topic}\n{abridged(opening, GIST_WORDS)}".strip()


def _doubt_by_heading(
    first: Sequence[DocumentSection], second: Sequence[DocumentSection]
) -> PairScores:
    left, right = ([set(terms(s.topic)) for s in side] for side in (first, second))
    return 1 - HEADING_WEIGHT * _jaccard(left, right)


def _doubt_by_words(
    first: Sequence[DocumentSection], second: Sequence[DocumentSection]
) -> PairScores:
    shared = _jaccard([s.terms for s in first], [s.terms for s in second])
    return _doubt_by_heading(first, second) * (1 - np.clip(shared / JACCARD_SCALE, 0, 1))


def _jaccard(first: Sequence[Set[str]], second: Sequence[Set[str]]) -> PairScores:
    return np.array([[len(a & b) / (len(a | b) or 1) for b in second] for a in first])
