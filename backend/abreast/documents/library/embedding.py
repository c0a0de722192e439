"""Vectors for passages. A text that the owner's library already has is not embedded again."""

from collections.abc import Sequence

import numpy as np

from abreast.documents.library.passages import digest_of, restored
from abreast.platform.metrics import STAGE_SECONDS
from abreast.platform.models.embedder import Embedder
from abreast.platform.models.network import Floats
from abreast.platform.storage.documents import DocumentStore, StoredPassage
from abreast.platform.storage.vectors import VectorStore
from abreast.platform.work import working


class PassageEmbedder:
    def __init__(self, documents: DocumentStore, vectors: VectorStore, embedder: Embedder) -> None:
        self._documents = documents
        self._vectors = vectors
        self._embedder = embedder

    @STAGE_SECONDS.labels("embed").time()
    def embed(self, owner: str, rows: Sequence[StoredPassage]) -> Floats:
        texts = [restored(row).to_embed for row in rows]
        digests = [digest_of(text) for text in texts]
        places = self._documents.embedded_places(owner, self._embedder.id, digests)
        stored = self._vectors.at(owner, list(places.values()))
        known = {digest: stored[place] for digest, place in places.items() if place in stored}
        new = {d: text for d, text in zip(digests, texts, strict=True) if d not in known}
        if new:
            with working(lane="indexing"):
                embedded = self._embedder.embed(list(new.values()))
            known.update(zip(new, embedded, strict=True))
        return np.array([known[digest] for digest in digests])
