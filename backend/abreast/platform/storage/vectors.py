"""Passage vectors in Chroma. It holds no text, and can be rebuilt from SQL."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from abreast.platform.storage.chroma import Chroma
from abreast.platform.storage.documents import PassageKey

_PREFIX = "passages-"
_PART = 5_000
"""Ids to a request: Chroma's limit for a batch is 5,461."""
_SPARE = 4
"""Neighbours asked for, for each one wanted."""


class VectorStore:
    """One collection for each embedding model, so that two models' vectors never meet."""

    def __init__(self, location: Path | str, embedder_id: str) -> None:
        """`location` is a folder, or a server's URL. Neither is opened before it is needed."""
        self._name = _PREFIX + sha256(embedder_id.encode()).hexdigest()[:16]
        self._chroma = Chroma(location, self._name)

    @property
    def is_failing(self) -> bool:
        """Whether its last use failed."""
        return self._chroma.fault is not None

    def open(self) -> None:
        """Raises if it cannot be used."""
        self.count()

    def save(self, owner: str, document_id: str, start: int, vectors: NDArray[np.float32]) -> None:
        """Store the vectors of the passages from `start` on. Doing it twice changes nothing."""
        with self._chroma.collection() as collection:
            collection.upsert(
                ids=[_id(owner, document_id, start + n) for n in range(len(vectors))],
                embeddings=vectors,
                metadatas=[{"owner": owner, "document_id": document_id}] * len(vectors),
            )

    def load(self, owner: str, document_id: str, count: int) -> NDArray[np.float32] | None:
        """The vectors of all `count` passages in order, or None if any is missing."""
        places = [(document_id, position) for position in range(count)]
        found = self.at(owner, places)
        return np.array([found[place] for place in places]) if len(found) == count else None

    def at(self, owner: str, places: Sequence[PassageKey]) -> dict[PassageKey, NDArray[np.float32]]:
        """The vectors of those places that have one."""
        by_id = {_id(owner, *place): place for place in places}
        ids = list(by_id)
        found: dict[PassageKey, NDArray[np.float32]] = {}
        for start in range(0, len(ids), _PART):
            with self._chroma.collection() as collection:
                part = collection.get(ids[start : start + _PART], include=["embeddings"])
            vectors = np.asarray(part["embeddings"], np.float32)
            found.update(zip(map(by_id.__getitem__, part["ids"]), vectors, strict=True))
        return found

    def nearest(self, owner: str, vector: NDArray[np.float32], most: int) -> list[PassageKey]:
        """The owner's alone, the nearest first. Approximate.

        Chroma's own filter lists all of an owner's vectors, which for 100,000 takes a second. So
        it is used only where others' vectors crowd out the owner's, who then has fewer.
        """
        places = self._nearest(owner, vector, _SPARE * most, is_filtered=False)
        if len(places) < most:
            places = self._nearest(owner, vector, most, is_filtered=True)
        return places[:most]

    def delete(self, owner: str, document_id: str) -> None:
        with self._chroma.collection() as collection:
            # A filter on the owner would make Chroma list all of that owner's vectors.
            found = collection.get(where={"document_id": document_id}, include=[])["ids"]
            ids = [id for id in found if id.startswith(f"{owner}/{document_id}/")]
            for start in range(0, len(ids), _PART):
                collection.delete(ids[start : start + _PART])

    def count(self) -> int:
        with self._chroma.collection() as collection:
            return collection.count()

    def drop_other_models(self) -> None:
        self._chroma.drop_collections(lambda name: name.startswith(_PREFIX) and name != self._name)

    def close(self) -> None:
        self._chroma.close()

    def _nearest(
        self, owner: str, vector: NDArray[np.float32], most: int, is_filtered: bool
    ) -> list[PassageKey]:
        with self._chroma.collection() as collection:
            found = collection.query(
                vector, n_results=most, where={"owner": owner} if is_filtered else None, include=[]
            )
        parts = (id.rsplit("/", 2) for id in found["ids"][0])
        return [(document_id, int(position)) for of, document_id, position in parts if of == owner]


def _id(owner: str, document_id: str, position: int) -> str:
    return f"{owner}/{document_id}/{position}"
