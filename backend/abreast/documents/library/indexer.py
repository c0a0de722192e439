"""The jobs that take a document from queued to searchable, and on to indexed."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from threading import Condition

from abreast.documents.library.cache import IndexCache
from abreast.documents.library.passages import PassageEmbedder, to_stored
from abreast.documents.library.postings import Postings
from abreast.documents.library.reading import FileReader
from abreast.documents.passage import READER_VERSION, Contents
from abreast.errors import UnavailableError, UnreadableError, is_store_fault
from abreast.platform.cores import give_way, urgent, usable_cores
from abreast.platform.jobs.peers import Peers
from abreast.platform.jobs.queues import Jobs
from abreast.platform.models.inference import Embedder
from abreast.platform.storage.documents import DocumentStatus, DocumentStore, StoredDocument
from abreast.platform.storage.files import FileStore
from abreast.platform.storage.vectors import VectorStore
from abreast.platform.work import current_work

READERS = 2
"""Documents read at once: a comparison starts with two uploads."""
BATCH = 48
"""Passages embedded at a time: about a second on two cores, which is all that a crash loses."""
FIRST_QUESTION_SECONDS = 0.3
"""A question that waited for a long document arrives within this, and finds the cores free."""
_RECHECK_SECONDS = 0.5

LONGEST_UPLOAD = timedelta(hours=1)
"""A file that was begun longer ago, and is still no document, belongs to a server that died."""

log = logging.getLogger(__name__)


class Indexer:
    """Reading, OCR and embedding have a queue each, so a new upload waits behind neither."""

    def __init__(
        self,
        documents: DocumentStore,
        files: FileStore,
        vectors: VectorStore,
        postings: Postings,
        cache: IndexCache,
        embedder: Embedder,
        reader: FileReader,
        jobs: Jobs,
        peers: Peers | None = None,
    ) -> None:
        self._documents = documents
        self._files = files
        self._vectors = vectors
        self._postings = postings
        self._cache = cache
        self._embedder = embedder
        self._passages = PassageEmbedder(documents, vectors, embedder)
        self._reader = reader
        self._jobs = jobs
        self._peers = peers
        self._has_resumed = False
        self._held_up: dict[str, UnavailableError] = {}
        """By document, the fault of a store that its last reading met."""
        self._read_ended = Condition()
        # Twice what can run at once, so that the next job is always at hand. The two embedding
        # jobs take turns by the batch, which lets short documents pass a long one.
        self._reads = jobs.queue("read", self._read_job, concurrency=2 * READERS)
        # For those who find another account at the head of the line, whose files may all be slow.
        self._reads_aside = jobs.queue("read_aside", self._read_aside_job, concurrency=1)
        self._scans = jobs.queue("ocr", self._ocr_job, concurrency=2)
        self._embeds = jobs.queue("embed", self._embed_job, concurrency=2)
        self._backlog = jobs.queue("postings", self._postings_job, concurrency=1)

    def resume(self) -> None:
        """Queue whatever SQL says is unfinished. What was given up gets one more try a start."""
        queued = self._jobs.subjects()
        for document in self._documents.unfinished():
            is_queued = f"{document.owner}/{document.id}/{document.revision}" in queued
            is_given_up = document.error and self._has_resumed
            must_wait = document.status == "searchable" and self._vectors.is_failing
            if not (is_queued or is_given_up or must_wait):
                self.schedule(document)
        self._has_resumed = True
        if self._postings.pending():
            self._backlog.add(1)

    def schedule(self, document: StoredDocument) -> None:
        """Queue the next job that the document needs, if any."""
        key = document.owner, document.id, document.revision
        if document.status == "queued" and document.ocr_progress is not None:
            self._scans.add(self._turn_of(document), *key)
        elif document.status == "queued" and self._documents.is_behind_others(document.owner):
            self._reads_aside.add(self._turn_of(document), *key)
        elif document.status == "queued":
            self._reads.add(1 if document.reader_version is None else 2, *key)  # New ones first.
        elif document.status == "searchable":
            self._embeds.add(document.passages, *key)

    def when_read(self, owner: str, document_id: str) -> StoredDocument:
        """The document, once it is no longer queued."""
        while (document := self._documents.get(owner, document_id)).status == "queued":
            current_work().cancellation.check()
            if self._jobs.stopping.is_set():
                raise UnavailableError("The server is stopping. Try again shortly.", "stopping")
            if fault := self._held_up.get(document_id):
                raise UnavailableError(fault.message, fault.code)
            if self._peers:
                self._peers.require_worker()
            with self._read_ended:
                self._read_ended.wait(_RECHECK_SECONDS)
        return document

    def replace_lost_vectors(self, document: StoredDocument) -> None:
        is_lost = self._vectors.load(document.owner, document.id, document.embedded) is None
        if is_lost and (reset := self._documents.embed_again(document, self._embedder.id)):
            log.warning("Document %s has lost vectors, and will be embedded again", document.id)
            self.schedule(reset)

    def erase(self, owner: str, document_id: str) -> None:
        """Remove what is left of a document that SQL no longer has."""
        self.erase_files(owner, document_id)
        with suppress(UnavailableError):  # It stays a leftover, and the reconciler comes back.
            self._vectors.delete(owner, document_id)
            self._documents.forget(owner, document_id)

    def erase_files(self, owner: str, document_id: str) -> None:
        self._held_up.pop(document_id, None)
        self._files.delete(owner, document_id)

    def _turn_of(self, document: StoredDocument) -> int:
        """One account's first document goes before another's second."""
        return max(self._documents.count_queued(document.owner, until=document.created_at), 1)

    def _read_aside_job(self, owner: str, document_id: str, revision: int) -> None:
        self._read_job(owner, document_id, revision, aside=True)

    def _read_job(self, owner: str, document_id: str, revision: int, aside: bool = False) -> None:
        read = partial(self._read, aside=aside)
        if passages := self._attempt(read, "queued", owner, document_id, revision):
            self._embeds.add(passages, owner, document_id, revision)
        elif (found := self._documents.find(owner, document_id)) and found.ocr_progress is not None:
            self.schedule(found)

    def _ocr_job(self, owner: str, document_id: str, revision: int) -> None:
        if passages := self._attempt(self._read, "queued", owner, document_id, revision):
            self._embeds.add(passages, owner, document_id, revision)

    def _embed_job(self, owner: str, document_id: str, revision: int) -> None:
        while self._attempt(self._embed_batch, "searchable", owner, document_id, revision):
            pass
        self._postings_job(owner)

    def _postings_job(self, owner: str | None = None) -> None:
        """No step, and no hurry: a search enters whatever it finds lacking."""
        for key in self._postings.pending(owner):
            if self._jobs.stopping.is_set():
                return
            give_way()
            self._postings.fill(*key)

    def _attempt(
        self,
        work: Callable[[StoredDocument], None],
        status: DocumentStatus,
        owner: str,
        document_id: str,
        revision: int,
    ) -> int:
        """Do `work` as a step, if the document needs it. Gives the passages left to embed."""

        def current(status: DocumentStatus) -> StoredDocument | None:
            found = self._documents.find(owner, document_id)
            is_current = found and (found.revision, found.status) == (revision, status)
            return found if is_current and not self._jobs.stopping.is_set() else None

        def advance() -> int:
            if document := current(status):
                work(document)
            after = current("searchable")
            return after.passages - after.embedded if after else 0

        try:
            return self._jobs.step(advance)
        except UnavailableError as error:
            log.exception("Gave up on document %s", document_id)
            if document := current(status):
                self._documents.save_error(document, error)
            return 0

    def _read(self, document: StoredDocument, aside: bool = False) -> None:
        self._held_up.pop(document.id, None)
        try:
            with urgent("reading"):
                contents = self._reader.read(document, aside=aside)
                if not contents.scans:
                    self._save(document, contents)
            if contents.scans and document.ocr_progress is None:
                self._documents.save_ocr_progress(document, 0)  # It moves to the other queue.
            elif contents.scans:
                self._read_scans(document, contents.scans)
        except UnreadableError as error:
            if not self._jobs.stopping.is_set():
                log.info("Document %s failed: %s", document.id, error.code)
                self._documents.save_error(document, error)
        except UnavailableError as error:
            if is_store_fault(error):
                self._held_up[document.id] = error
            raise
        with self._read_ended:
            self._read_ended.notify_all()

    def _read_scans(self, document: StoredDocument, numbers: tuple[int, ...]) -> None:
        pages = []
        for page in self._reader.recognise(document, numbers):
            pages.append(page)
            is_wanted = self._documents.save_ocr_progress(document, len(pages) / len(numbers))
            if not is_wanted or self._jobs.stopping.is_set():
                return
        self._save(document, self._reader.read(document, pages))

    def _save(self, document: StoredDocument, contents: Contents) -> None:
        if document.reader_version is not None:
            self._vectors.delete(document.owner, document.id)
        saved = self._documents.save_reading(
            document,
            [to_stored(passage) for passage in contents.passages],
            title=contents.title,
            pages=contents.pages,
            warnings=contents.warnings,
            reader_version=READER_VERSION,
            embedder_id=self._embedder.id,
        )
        log.info("Document %s is searchable: %d pages", document.id, contents.pages)
        if saved:
            self._cache.preload(saved, contents.passages)

    def _embed_batch(self, document: StoredDocument) -> None:
        owner, start = document.owner, document.embedded
        if document.passages > BATCH:
            if usable_cores() <= 2 * READERS:
                give_way("reading")
            self._jobs.stopping.wait(0 if start else FIRST_QUESTION_SECONDS)
        give_way()
        rows = self._documents.passages(owner, document.id, start, BATCH)
        if not rows:
            return
        vectors = self._passages.embed(owner, rows)
        self._vectors.save(owner, document.id, start, vectors)
        saved = self._documents.save_progress(document, start + len(rows))
        if not saved and not self._documents.find(owner, document.id):
            self._vectors.delete(owner, document.id)  # It was deleted during this batch.


class Reconciler:
    """Keeps files and vectors in step with SQL, after a crash, an outage or a change of model.

    All of it is safe beside other servers and workers.
    """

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
