"""Keeps files and vectors in step with SQL, after a crash, an outage or a change of model."""

from datetime import timedelta

from abreast.documents.library.indexer import Indexer
from abreast.documents.passage import READER_VERSION
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.vectors import VectorStore

LONGEST_UPLOAD = timedelta(hours=1)
"""A file that was begun longer ago, and is still no document, belongs to a server that died."""


class Housekeeper:
    """All of it is safe beside other servers and workers."""

    def __init__(
        self, documents: DocumentStore, vectors: VectorStore, indexer: Indexer, embedder_id: str
    ) -> None:
        self._documents = documents
        self._vectors = vectors
        self._indexer = indexer
        self._embedder_id = embedder_id
        self._checked: tuple[int, int] | None = None

    def prepare(self, is_alone: bool) -> None:
        """Before jobs start: disown what another reader or model made."""
        if is_alone:
            self._documents.abandon_uploads(timedelta(0))
        for owner, document_id in self._documents.leftovers():
            self._indexer.erase_files(owner, document_id)
        for document in self._documents.outdated(READER_VERSION, self._embedder_id):
            if document.reader_version != READER_VERSION:
                self._documents.read_again(document)
            else:
                self._documents.embed_again(document, self._embedder_id)

    def finish_deletions(self) -> None:
        self._documents.abandon_uploads(LONGEST_UPLOAD)
        for owner, document_id in self._documents.leftovers():
            self._indexer.erase(owner, document_id)

    def replace_lost_vectors(self) -> None:
        """Documents are looked at one by one only if Chroma has fewer vectors than it should."""
        counts = expected, found = self._documents.vector_count(), self._vectors.count()
        if self._checked is None:
            self._vectors.drop_other_models()
        if found < expected and counts != self._checked:
            for document in self._documents.with_vectors():
                self._indexer.replace_lost_vectors(document)
        self._checked = counts
