"""Lining passages up by topic: pairs for two documents, clusters for more."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from abreast.compare.similarity import Similarity
from abreast.retrieval.retriever import Hit

Member = tuple[int, int]
"""A document's column, and a place in its hits."""

ALL_PAIRS_UP_TO = 4
"""With more documents, each is held against the first only, so that the work stays linear."""


@dataclass(frozen=True)
class Cluster:
    hits: tuple[Hit, ...]
    """At most one from each document, in column order."""
    similarity: float


def cluster(
    hits: Sequence[Sequence[Hit]],
    rows: Mapping[Hit, set[str]],
    similarity: Similarity,
    threshold: float,
) -> tuple[list[Cluster], list[Hit]]:
    """Greedily, surest pair first. Gives the clusters and the passages left with no partner.

    `hits` has a list for each document; `rows` names the rows that a passage gave a cell to.
    """
    groups: dict[Member, list[Member]] = {}
    weakest: dict[Member, float] = {}
    links = _links(hits, rows, similarity, threshold)
    for score, a, b in links:
        one, other = groups.get(a, [a]), groups.get(b, [b])
        if {column for column, _ in one}.isdisjoint(column for column, _ in other):
            merged = sorted(one + other)
            groups |= dict.fromkeys(merged, merged)
            weakest[merged[0]] = score
    clusters = [
        Cluster(tuple(hits[column][n] for column, n in members), round(weakest[first], 3))
        for first, members in groups.items()
        if first == members[0]
    ]
    # A passage whose partner was taken by a closer one is not in one document only.
    partnered = {member for _, a, b in links for member in (a, b)}
    alone = [
        hit
        for column, own in enumerate(hits)
        for n, hit in enumerate(own)
        if (column, n) not in partnered
    ]
    return clusters, alone


def _links(
    hits: Sequence[Sequence[Hit]],
    rows: Mapping[Hit, set[str]],
    similarity: Similarity,
    threshold: float,
) -> list[tuple[float, Member, Member]]:
    columns = [column for column, own in enumerate(hits) if own]
    links = []
    for a, b in combinations(columns, 2):
        if len(columns) > ALL_PAIRS_UP_TO and a != columns[0]:
            break
        same_row = np.array(
            [
                [float(bool(rows.get(x, set()) & rows.get(y, set()))) for y in hits[b]]
                for x in hits[a]
            ]
        )
        scores = similarity.scores(hits[a], hits[b], same_row)
        links += [
            (float(scores[x, y]), (a, int(x)), (b, int(y)))
            for x, y in np.argwhere(scores >= threshold)
        ]
    return sorted(links, reverse=True)
