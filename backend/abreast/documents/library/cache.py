"""The documents that are held in memory, ready to be searched."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Lock

from cachetools import LRUCache

from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.passages import from_stored
from abreast.documents.passage import Passage
from abreast.errors import UnavailableError
from abreast.platform.storage.documents import DocumentStore, StoredDocument
from abreast.platform.storage.vectors import VectorStore
from abreast.platform.work import fall_back
from abreast.text.words import forget_texts

PRELOAD_PASSAGES = 200
"""Fewer load in some tens of milliseconds, and would only push others out."""
FORGET_SECONDS = 600
"""For the words of a document that another process deletes when it is not open in this one."""
BY_KEYWORDS = "The vector store cannot be reached, so passages were found by keywords alone."


@dataclass
class _Slot:
    revision: int
    name: str
    size: int
    index: DocumentIndex | None = None
    loading: Lock = field(default_factory=Lock)


class IndexCache:
    """Holds at most `capacity` passages. The document that was used longest ago leaves first."""

    def __init__(self, documents: DocumentStore, vectors: VectorStore, capacity: int) -> None:
        self._documents = documents
        self._vectors = vectors
        self._slots: LRUCache[tuple[str, str], _Slot] = LRUCache(
            capacity, getsizeof=lambda slot: min(slot.size, capacity)
        )
        self._lock = Lock()
        self._forgot_at = time.monotonic()

    def get(self, document: StoredDocument) -> DocumentIndex:
        """Questions that arrive together load a document once, and hold up no other document."""
        key = document.owner, document.id
        slot = self._slot(document)
        with slot.loading:
            if slot.index is None:
                passages = [from_stored(row) for row in self._documents.passages(*key)]
                slot.index = DocumentIndex(document.id, document.name, document.title, passages)
            if slot.index.vectors is None and document.status == "indexed":
                try:
                    slot.index.vectors = self._vectors.load(*key, document.passages)
                except UnavailableError as error:
                    fall_back(BY_KEYWORDS, error, error.code)
            return slot.index

    def preload(self, document: StoredDocument, passages: Sequence[Passage]) -> None:
        """For one that was just read: a question is likely, and need not load it from SQL."""
        if len(passages) < PRELOAD_PASSAGES:
            return
        slot = self._slot(document)
        with slot.loading:
            if slot.index is None:
                slot.index = DocumentIndex(document.id, document.name, document.title, passages)
        if not self._documents.find(document.owner, document.id):  # It was deleted meanwhile.
            self.drop(document.owner, document.id)

    def drop(self, owner: str, document_id: str) -> None:
        with self._lock:
            self._slots.pop((owner, document_id), None)
        self._forget_texts()

    def drop_deleted(self) -> None:
        """Those that another process has deleted."""
        if time.monotonic() - self._forgot_at >= FORGET_SECONDS:
            self._forget_texts()
        with self._lock:
            owners = {document_id: owner for owner, document_id in self._slots}
        if owners:
            for document_id in owners.keys() - self._documents.existing([*owners]):
                self.drop(owners[document_id], document_id)

    def _forget_texts(self) -> None:
        self._forgot_at = time.monotonic()
        self._documents.forget_statements()
        forget_texts()

    def _slot(self, document: StoredDocument) -> _Slot:
        key = document.owner, document.id
        with self._lock:
            slot = self._slots.get(key)
            if slot is None or (slot.revision, slot.name) != (document.revision, document.name):
                slot = self._slots[key] = _Slot(document.revision, document.name, document.passages)
            return slot
