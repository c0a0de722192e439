"""Lining sections up by topic: pairs for two documents, clusters for more."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from abreast.engine.compare.comparison import Match
from abreast.engine.compare.sections import Section
from abreast.engine.compare.similarity import Similarity

Member = tuple[int, int]
"""A document's column, and a place in its sections."""

ALL_PAIRS_UP_TO = 4
"""With more documents, each is held against the first only, so that the work stays linear."""


@dataclass(frozen=True)
class Cluster:
    sections: tuple[Section, ...]
    """At most one from each document, in column order."""
    similarity: float
    """Of its weakest link."""

    @property
    def topic(self) -> str:
        return next((section.topic for section in self.sections if section.topic), "")

    def match(self, topic: str = "") -> Match:
        subject = topic or self.topic or f"Page {self.sections[0].passage.page}"
        return Match(subject, self.similarity, tuple(s.cite() for s in self.sections))


def cluster(
    sections: Sequence[Sequence[Section]], similarity: Similarity
) -> tuple[list[Cluster], list[Section]]:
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
        Cluster(tuple(sections[column][n] for column, n in members), round(weakest[first], 3))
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


def _links(
    sections: Sequence[Sequence[Section]], similarity: Similarity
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
