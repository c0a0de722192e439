"""Nodes as unit vectors whose dot product is their similarity under a goal."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from abreast.errors import UnavailableError
from abreast.features.proximity.anchors import Anchors, Weights
from abreast.features.proximity.graph import Measure
from abreast.platform.models.network import Floats
from abreast.platform.storage.graph_nodes import DescribedNode
from abreast.platform.work import fall_back

Rows = NDArray[np.intp]
Links = NDArray[np.void]

LINK = np.dtype([("position", "<i4"), ("score", "<f4"), ("kind", "u1"), ("parts", "<f4", 3)])
KINDS: tuple[Measure, ...] = "semantic", "methodological", "domain", "lexical"
BY_WORDS = (
    "The embedder failed, so items were compared by their words alone. "
    "The task `update_graph` tries it again."
)

# A field that is this much further in cosine counts e times less. Flatter profiles make all
# items look alike.
FIELD_STEP = 0.05
# Few of an item's few dozen terms collide in this many slots.
WORD_SLOTS = 1024


class Space:
    """The three parts lie side by side, each scaled by the root of its weight.

    Without anchors, or if a node has no vectors, nodes are compared by their words.
    """

    def __init__(
        self, nodes: Sequence[DescribedNode], anchors: Anchors | None, weights: Weights
    ) -> None:
        self.nodes = nodes
        self.weights = weights
        parts = _parts(nodes, anchors) if anchors else None
        self.is_lexical = parts is None
        if parts is None:
            self.vectors = _word_vectors(nodes)
        else:
            self._starts = np.cumsum([0, parts[0].shape[1], parts[1].shape[1]])
            self.vectors = np.hstack(parts)
            self.vectors *= np.repeat(np.sqrt(weights), [part.shape[1] for part in parts])
        self._positions = np.array([node.position for node in nodes])
        self._has_method = np.array([node.method is not None for node in nodes])

    def scores(self, row: int) -> Floats:
        """The similarity of one node to each, from 0 to 1."""
        scores: Floats = np.clip(self.vectors @ self.vectors[row], 0, 1)
        return scores

    def links(self, row: int, others: Rows) -> Links:
        products = self.vectors[others] * self.vectors[row]
        links = np.zeros(len(others), LINK)
        links["position"] = self._positions[others]
        links["score"] = np.clip(products.sum(axis=1), 0, 1)
        if self.is_lexical:
            links["kind"], links["parts"] = KINDS.index("lexical"), links["score"][:, None]
            return links
        shares = np.add.reduceat(products, self._starts, axis=1)
        links["parts"] = np.clip(shares / self.weights, 0, 1)
        # Where meaning stood in for a method, it is not the methods that are alike.
        stood_in = ~(self._has_method[others] & self._has_method[row])
        shares[stood_in, 0] += shares[stood_in, 1]
        shares[stood_in, 1] = 0
        links["kind"] = shares.argmax(axis=1)
        return links


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled


def packed(vector: Floats) -> bytes:
    return vector.astype("<f4").tobytes()


def _word_vectors(nodes: Sequence[DescribedNode]) -> Floats:
    """TF-IDF of the nodes' terms."""
    vectors = np.zeros((len(nodes), WORD_SLOTS), np.float32)
    for vector, node in zip(vectors, nodes, strict=True):
        for key, _, weight in node.terms:
            vector[crc32(key.encode()) % WORD_SLOTS] += weight
    vectors *= 1 + np.log((1 + len(nodes)) / (1 + np.count_nonzero(vectors, axis=0)))
    return unit(vectors)


def _parts(nodes: Sequence[DescribedNode], anchors: Anchors) -> list[Floats] | None:
    """None if there are not vectors for all: words and vectors cannot be compared."""
    meanings = [node.semantic for node in nodes if node.semantic]
    if len(meanings) < len(nodes):
        return None
    try:
        fields = anchors.fields
    except UnavailableError as error:
        fall_back(BY_WORDS, error)
        return None
    semantic = _unpacked(meanings)
    method = _unpacked([node.method or own for node, own in zip(nodes, meanings, strict=True)])
    closeness = semantic @ fields.T
    domain = np.exp((closeness - closeness.max(axis=1, keepdims=True)) / FIELD_STEP)
    return [semantic, method, unit(domain)]


def _unpacked(vectors: Sequence[bytes]) -> Floats:
    return np.frombuffer(b"".join(vectors), "<f4").reshape(len(vectors), -1)
