"""Passage vectors in Chroma. It holds no text, and can be rebuilt from SQL."""

from hashlib import sha256
from pathlib import Path

import chromadb
import numpy as np
from chromadb.config import Settings
from numpy.typing import NDArray

_PART = 5_000
"""Ids to a request: Chroma's limit for a batch is 5,461."""


class VectorStore:
    """One collection for each embedding model, so that two models' vectors never meet."""

    def __init__(self, path: Path, embedder_id: str) -> None:
        settings = Settings(anonymized_telemetry=False)
        self._client = chromadb.PersistentClient(path, settings)
        self._collection = self._client.get_or_create_collection(
            f"passages-{sha256(embedder_id.encode()).hexdigest()[:16]}",
            configuration={"hnsw": {"space": "cosine"}},
            embedding_function=None,
        )

    def save(self, owner: str, document_id: str, start: int, vectors: NDArray[np.float32]) -> None:
        """Store the vectors of the passages from `start` on. Doing it twice changes nothing."""
        self._collection.upsert(
            ids=_ids(owner, document_id, range(start, start + len(vectors))),
            embeddings=vectors,
            metadatas=[{"owner": owner, "document_id": document_id}] * len(vectors),
        )

    def load(self, owner: str, document_id: str, count: int) -> NDArray[np.float32] | None:
        """The vectors of all `count` passages in order, or None if any is missing."""
        ids = _ids(owner, document_id, range(count))
        found: dict[str, object] = {}
        for start in range(0, count, _PART):
            part = self._collection.get(ids[start : start + _PART], include=["embeddings"])
            if part["embeddings"] is not None:
                found.update(zip(part["ids"], part["embeddings"], strict=True))
        if len(found) < count:
            return None
        return np.array([found[id] for id in ids], dtype=np.float32)

    def delete(self, owner: str, document_id: str) -> None:
        self._collection.delete(where={"$and": [{"owner": owner}, {"document_id": document_id}]})

    def count(self) -> int:
        return self._collection.count()

    def drop_other_models(self) -> None:
        for collection in self._client.list_collections():
            if collection.name != self._collection.name:
                self._client.delete_collection(collection.name)

    def close(self) -> None:
        self._client.close()  # type: ignore[attr-defined]


def _ids(owner: str, document_id: str, positions: range) -> list[str]:
    return [f"{owner}/{document_id}/{position}" for position in positions]
