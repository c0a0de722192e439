"""The nodes that lie nearest to others: exactly, or from an HNSW index where that is less work."""

from uuid import uuid4

import numpy as np

from abreast.features.proximity.space import Rows
from abreast.platform.models.network import Floats

_PART = 500
"""Vectors at a time, which bounds the memory of a search."""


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
