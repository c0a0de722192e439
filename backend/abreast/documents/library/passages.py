"""Passages to their stored form and back, and their vectors."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from pydantic import TypeAdapter

from abreast.documents.passage import Passage
from abreast.platform.metrics import STAGE_SECONDS
from abreast.platform.models.inference import Embedder
from abreast.platform.models.network import Floats
from abreast.platform.storage.documents import DocumentStore, StoredPassage
from abreast.platform.storage.vectors import VectorStore
from abreast.platform.work import working

_PASSAGE = TypeAdapter(Passage)
_COLUMNS = {"page", "heading", "text", "word_boxes"}


def to_stored(passage: Passage) -> StoredPassage:
    details = _PASSAGE.dump_python(passage, mode="json", exclude=_COLUMNS)
    digest = _digest(passage.to_embed)
    return StoredPassage(
        passage.page, passage.heading, passage.text, passage.word_boxes, details, digest
    )


def from_stored(row: StoredPassage) -> Passage:
    """A field that was added since the row was stored gets its default."""
    return _PASSAGE.validate_python(row.details | {name: getattr(row, name) for name in _COLUMNS})


class PassageEmbedder:
    """A text that the owner's library already has is not embedded again."""

    def __init__(self, documents: DocumentStore, vectors: VectorStore, embedder: Embedder) -> None:
        self._documents = documents
        self._vectors = vectors
        self._embedder = embedder

    @STAGE_SECONDS.labels("embed").time()
    def embed(self, owner: str, rows: Sequence[StoredPassage]) -> Floats:
        texts = [from_stored(row).to_embed for row in rows]
        digests = [_digest(text) for text in texts]
        places = self._documents.embedded_places(owner, self._embedder.id, digests)
        stored = self._vectors.at(owner, list(places.values()))
        known = {digest: stored[place] for digest, place in places.items() if place in stored}
        new = {d: text for d, text in zip(digests, texts, strict=True) if d not in known}
        if new:
            with working(lane="indexing"):
                embedded = self._embedder.embed(list(new.values()))
            known.update(zip(new, embedded, strict=True))
        return np.array([known[digest] for digest in digests])


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=16).digest()
