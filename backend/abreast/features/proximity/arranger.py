"""Gives nodes their links, their cluster and their place."""

from dataclasses import replace
from functools import partial
from uuid import uuid4

import numpy as np

from abreast.errors import UnavailableError
from abreast.features.proximity.anchors import DEFAULT_WEIGHTS, Anchors, Weights
from abreast.features.proximity.clusters import (
    ALONE,
    FEW,
    find_clusters,
    join_clusters,
    renumbered,
    typicality,
)
from abreast.features.proximity.goals import TRIED_ON, is_much_the_same
from abreast.features.proximity.layout import Points, lay_out, place_among
from abreast.features.proximity.sorting import sort_nodes
from abreast.features.proximity.space import BY_WORDS, Rows, Space
from abreast.platform.models.network import Floats
from abreast.platform.settings import Settings
from abreast.platform.storage.graph_nodes import NodeStore, Placement
from abreast.platform.storage.graphs import Arrangement, Clustering, GroupBy, StoredGraph
from abreast.platform.work import fall_back

# All nodes are arranged afresh once this share has come or gone. That spreads the work evenly
# over the changes, however large the graph.
DRIFT = 0.1
# A node has more candidates than it may have edges, because some of them will be full.
CANDIDATES_PER_EDGE = 1.5
_NOTICEABLE = 0.001
_PART = 500
"""Vectors at a time, which bounds the memory of a search."""


class Arranger:
    def __init__(self, nodes: NodeStore, anchors: Anchors, settings: Settings) -> None:
        self._nodes = nodes
        self._anchors = anchors
        self._settings = settings

    def arrange(self, graph: StoredGraph) -> None:
        nodes, before = self._nodes.described(graph), graph.arrangement
        weights, aim, is_lexical = self._read_goal(graph)
        after = Arrangement(
            graph.purpose, weights, is_lexical, before.round + 1, len(nodes), aim=aim
        )
        if not nodes:
            self._nodes.save_places(graph, after, [], {})
            return
        space = Space(nodes, None if is_lexical else self._anchors, weights)
        rows = np.flatnonzero([node.state != "placed" for node in nodes])
        gone = before.nodes - (len(nodes) - len(rows))
        after = replace(after, is_lexical=space.is_lexical, drift=before.drift + len(rows) + gone)
        labels = np.array([ALONE if node.cluster is None else node.cluster for node in nodes])
        points = np.array([(node.x, node.y) for node in nodes], np.float64)
        clustering = graph.purpose.clustering
        if not _must_start_afresh(before, after):
            joined, moved = _joined(space, aim, clustering, labels, rows)
            after = replace(after, drift=after.drift + len(moved))
        if _must_start_afresh(before, after):
            rows = np.arange(len(nodes))
            labels = renumbered(_clusters(space, aim, clustering), labels)
            points = lay_out(space.vectors, labels, points)
            after = replace(after, drift=0, is_goal_idle=self._is_idle(graph, space, aim, labels))
        else:
            labels, rows = joined, np.union1d(rows, moved)
            points = place_among(space.vectors, labels, points, rows)
            after = replace(after, is_goal_idle=before.is_goal_idle)
        self._save(graph, after, space, rows, labels, points)

    def _is_idle(self, graph: StoredGraph, space: Space, aim: GroupBy, labels: Rows) -> bool:
        """Whether the nodes would lie much the same without the graph's goal."""
        if not graph.purpose.goal or space.is_lexical:
            return False
        if aim in ("none", "kind") and np.allclose(space.weights, DEFAULT_WEIGHTS):
            return True
        clustering, nodes = graph.purpose.clustering, space.nodes
        if len(nodes) > TRIED_ON:
            sample = np.sort(np.random.default_rng(0).permutation(len(nodes))[:TRIED_ON])
            space = Space([nodes[row] for row in sample], self._anchors, space.weights)
            labels = _clusters(space, aim, clustering)
        plain = Space(space.nodes, self._anchors, DEFAULT_WEIGHTS)
        plain_labels = _clusters(plain, "none", clustering)
        return is_much_the_same(space.vectors, labels, plain.vectors, plain_labels)

    def _read_goal(self, graph: StoredGraph) -> tuple[Weights, GroupBy, bool]:
        """And whether the embedder failed."""
        before = graph.arrangement
        is_read = before.purpose == graph.purpose and not before.is_lexical
        if is_read and before.weights and before.aim:
            return before.weights, before.aim, False
        try:
            weights = self._anchors.weights(graph.purpose)
            return weights, self._anchors.aim(graph.purpose.goal, weights), False
        except UnavailableError as error:
            fall_back(BY_WORDS, error)
            return DEFAULT_WEIGHTS, "none", True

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
            Placement(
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


def _clusters(space: Space, aim: GroupBy, clustering: Clustering) -> Rows:
    divide = partial(find_clusters, space, clustering)
    if _is_sorted(space, clustering):
        return sort_nodes(space, aim, divide)
    return divide(np.arange(len(space.nodes)))


def _joined(
    space: Space, aim: GroupBy, clustering: Clustering, former: Rows, new: Rows
) -> tuple[Rows, Rows]:
    """The labels once `new` have joined, and the others that this gives another cluster."""
    labels = former.copy()
    labels[new] = ALONE
    if not _is_sorted(space, clustering):
        return join_clusters(space.vectors, labels, new), new[:0]

    def divide(rows: Rows) -> Rows:
        return join_clusters(space.vectors[rows], labels[rows], np.flatnonzero(np.isin(rows, new)))

    joined = renumbered(sort_nodes(space, aim, divide), labels)
    return joined, np.setdiff1d(np.flatnonzero(joined != labels), new)


def _is_sorted(space: Space, clustering: Clustering) -> bool:
    return clustering != "topic" and any(node.identity for node in space.nodes)


def _must_start_afresh(before: Arrangement, after: Arrangement) -> bool:
    is_other_measure = (before.purpose, before.is_lexical) != (after.purpose, after.is_lexical)
    return is_other_measure or after.nodes < FEW or after.drift >= DRIFT * after.nodes


def nearest(vectors: Floats, rows: Rows, count: int, exact_items: int) -> list[Rows]:
    """Up to `count` other rows for each of `rows`, in no order.

    The search is exact while it is no more work than comparing `exact_items` with each other.
    """
    search = _exact if len(rows) * len(vectors) <= exact_items**2 else _approximate
    found = search(vectors, rows, min(count + 1, len(vectors)))
    return [others[others != row][:count] for row, others in zip(rows, found, strict=True)]


def _exact(vectors: Floats, rows: Rows, count: int) -> list[Rows]:
    found: list[Rows] = []
    for start in range(0, len(rows), _PART):
        scores = vectors[rows[start : start + _PART]] @ vectors.T
        found.extend(np.argpartition(-scores, count - 1)[:, :count].copy())
    return found


def _approximate(vectors: Floats, rows: Rows, count: int) -> list[Rows]:
    """The index lives for one search only, because it is of no use under another goal."""
    import chromadb  # It would take a sixth of a start.
    from chromadb.config import Settings

    client = chromadb.EphemeralClient(Settings(anonymized_telemetry=False))
    index = client.create_collection(
        f"graph-{uuid4().hex}",
        configuration={"hnsw": {"space": "ip", "ef_construction": 64, "ef_search": 2 * count}},
        embedding_function=None,
    )
    try:
        for start in range(0, len(vectors), _PART):
            part = vectors[start : start + _PART]
            index.add([str(row) for row in range(start, start + len(part))], part)
        found: list[Rows] = []
        for start in range(0, len(rows), _PART):
            answer = index.query(vectors[rows[start : start + _PART]], n_results=count, include=[])
            found.extend(np.array(ids).astype(np.intp) for ids in answer["ids"])
        return found
    finally:
        client.delete_collection(index.name)
        client.close()  # type: ignore[attr-defined]
