"""Gives nodes their links, their cluster and their place."""

from dataclasses import replace

import numpy as np

from abreast.config import Settings
from abreast.errors import UnavailableError
from abreast.models.fallbacks import fall_back
from abreast.proximity.anchors import DEFAULT_WEIGHTS, Anchors, Weights
from abreast.proximity.clusters import (
    ALONE,
    FEW,
    find_clusters,
    join_clusters,
    renumbered,
    typicality,
)
from abreast.proximity.layout import Points, lay_out, place_among
from abreast.proximity.neighbours import nearest
from abreast.proximity.space import BY_WORDS, Rows, Space
from abreast.storage.graph_nodes import NodeStore, Place
from abreast.storage.graphs import Arrangement, StoredGraph

# All nodes are arranged afresh once this share has come or gone. That spreads the work evenly
# over the changes, however large the graph.
DRIFT = 0.1
# A node has more candidates than it may have edges, because some of them will be full.
CANDIDATES_PER_EDGE = 1.5
_NOTICEABLE = 0.001


class Arranger:
    def __init__(self, nodes: NodeStore, anchors: Anchors, settings: Settings) -> None:
        self._nodes = nodes
        self._anchors = anchors
        self._settings = settings

    def arrange(self, graph: StoredGraph) -> None:
        nodes, before = self._nodes.described(graph), graph.arrangement
        weights, is_lexical = self._weights(graph)
        after = Arrangement(graph.purpose, weights, is_lexical, before.round + 1, len(nodes))
        if not nodes:
            self._nodes.save_places(graph, after, [], {})
            return
        space = Space(nodes, None if is_lexical else self._anchors, weights)
        rows = np.flatnonzero([node.state != "placed" for node in nodes])
        gone = before.nodes - (len(nodes) - len(rows))
        after = replace(after, is_lexical=space.is_lexical, drift=before.drift + len(rows) + gone)
        labels = np.array([ALONE if node.cluster is None else node.cluster for node in nodes])
        points = np.array([(node.x, node.y) for node in nodes], np.float64)
        if _must_start_afresh(before, after):
            rows, after = np.arange(len(nodes)), replace(after, drift=0)
            labels = renumbered(find_clusters(space, graph.purpose.clustering), labels)
            points = lay_out(space.vectors, labels, points)
        else:
            labels[rows] = ALONE
            labels = join_clusters(space.vectors, labels, rows)
            points = place_among(space.vectors, labels, points, rows)
        self._save(graph, after, space, rows, labels, points)

    def _weights(self, graph: StoredGraph) -> tuple[Weights, bool]:
        """And whether the embedder failed."""
        before = graph.arrangement
        if before.purpose == graph.purpose and before.weights and not before.is_lexical:
            return before.weights, False
        try:
            return self._anchors.weights(graph.purpose), False
        except UnavailableError as error:
            fall_back(BY_WORDS, error)
            return DEFAULT_WEIGHTS, True

    def _save(
        self,
        graph: StoredGraph,
        arrangement: Arrangement,
        space: Space,
        rows: Rows,
        labels: Rows,
        points: Points,
    ) -> None:
        means = typicality(space.vectors, labels).tolist()
        places = [
            Place(
                space.nodes[row].id,
                links,
                arrangement.round,
                None if labels[row] == ALONE else int(labels[row]),
                means[row],
                *points[row].tolist(),
            )
            for row, links in zip(rows, self._links(space, rows), strict=True)
        ]
        shifted = {
            node.id: mean
            for node, mean in zip(space.nodes, means, strict=True)
            if len(rows) < len(means) and abs(node.typicality - mean) > _NOTICEABLE
        }
        self._nodes.save_places(graph, arrangement, places, shifted)

    def _links(self, space: Space, rows: Rows) -> list[bytes]:
        count = round(CANDIDATES_PER_EDGE * self._settings.proximity_max_edges)
        found = nearest(space.vectors, rows, count, self._settings.proximity_exact_items)
        return [space.links(row, others).tobytes() for row, others in zip(rows, found, strict=True)]


def _must_start_afresh(before: Arrangement, after: Arrangement) -> bool:
    is_other_measure = (before.purpose, before.is_lexical) != (after.purpose, after.is_lexical)
    return is_other_measure or after.nodes < FEW or after.drift >= DRIFT * after.nodes
