"""Edges, chosen from the links that each node keeps to its nearest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from abreast.features.proximity.graph import Edge, Parts
from abreast.features.proximity.space import KINDS, LINK, Links, Rows
from abreast.platform.storage.graph_nodes import PlacedNode


@dataclass(frozen=True)
class Pairs:
    """Linked nodes by their rows, each two once, the most similar first."""

    first: Rows
    second: Rows
    links: Links

    def __getitem__(self, which: Rows) -> "Pairs":
        return Pairs(self.first[which], self.second[which], self.links[which])

    def at_least(self, score: float) -> "Pairs":
        return self[np.flatnonzero(self.links["score"].astype(float) >= score)]


def linked_pairs(nodes: Sequence[PlacedNode]) -> Pairs:
    """Without links to nodes that have since been deleted, or described anew."""
    links = np.frombuffer(b"".join(node.links for node in nodes), LINK)
    counts = np.array([len(node.links) // LINK.itemsize for node in nodes], np.intp)
    positions = np.array([node.position for node in nodes])
    rounds = np.array([node.round for node in nodes])
    mine = np.repeat(np.arange(len(nodes)), counts)
    theirs = np.minimum(np.searchsorted(positions, links["position"]), len(nodes) - 1)
    hold = (positions[theirs] == links["position"]) & (rounds[theirs] <= rounds[mine])
    pairs = Pairs(np.minimum(mine, theirs), np.maximum(mine, theirs), links)[np.flatnonzero(hold)]
    pairs = pairs[np.unique(pairs.first * len(nodes) + pairs.second, return_index=True)[1]]
    return pairs[np.argsort(-pairs.links["score"], kind="stable")]


def sparse(pairs: Pairs, nodes: int, most: int) -> Pairs:
    """The strongest pairs, such that no node is in more than `most`."""
    degrees, kept = [0] * nodes, []
    for at, (one, other) in enumerate(
        zip(pairs.first.tolist(), pairs.second.tolist(), strict=True)
    ):
        if degrees[one] < most and degrees[other] < most:
            degrees[one] += 1
            degrees[other] += 1
            kept.append(at)
    return pairs[np.array(kept, np.intp)]


def edges_of(pairs: Pairs, ids: Sequence[str]) -> tuple[Edge, ...]:
    columns = (
        pairs.first.tolist(),
        pairs.second.tolist(),
        pairs.links["score"].astype(float).round(4).tolist(),
        pairs.links["kind"].tolist(),
        pairs.links["parts"].astype(float).round(4).tolist(),
    )
    return tuple(
        Edge(ids[one], ids[other], score, KINDS[kind], Parts(*parts))
        for one, other, score, kind, parts in zip(*columns, strict=True)
    )


def largest_group(pairs: Pairs, nodes: int) -> int:
    """The most nodes that edges connect."""
    from scipy.sparse import coo_array, csgraph

    if not nodes:
        return 0
    joined = coo_array((np.ones(len(pairs.first)), (pairs.first, pairs.second)), (nodes, nodes))
    return int(np.bincount(csgraph.connected_components(joined, directed=False)[1]).max())
