"""Opening a report's documents, any of which may be unread, unreadable or deleted."""

from collections.abc import Iterator
from contextlib import suppress

from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.library import Library
from abreast.engine.compare.columns import columns_of
from abreast.engine.search.library_search import Shortlist
from abreast.errors import ConflictError, NotFoundError, Notice, UnavailableError
from abreast.features.reports.choice import choose
from abreast.features.reports.journal import Journal
from abreast.platform.models.inference import Embedder
from abreast.platform.work import current_work, fall_back

_WAIT_SECONDS = 0.3
_LOOKED_AT = 3
"""Documents of a large library that are opened for each one that may be chosen."""


class Shelf:
    def __init__(
        self,
        library: Library,
        shortlist: Shortlist,
        embedder: Embedder,
        journal: Journal,
        most: int,
    ) -> None:
        """`most` is how many documents may be chosen from the library."""
        self._library = library
        self._search = shortlist
        self._embedder = embedder
        self._journal = journal
        self._most = most
        self._owner = journal.report.owner
        self._held: dict[str, DocumentIndex] = {}

    def open(self) -> list[DocumentIndex]:
        """The report's documents that can be used now. It warns of the others."""
        columns = self._journal.record.columns
        ids = (
            [c.document_id for c in columns] or self._journal.report.document_ids or self._chosen()
        )
        documents = [document for id in ids if (document := self._opened(id))]
        if not documents:
            raise ConflictError(
                "None of the report's documents can be read: they were deleted, or failed. "
                "Add them again, or retry them.",
                "no_documents",
            )
        if not columns:
            self._journal.name(columns_of(documents))
        return documents

    def _opened(self, id: str) -> DocumentIndex | None:
        try:
            self._wait_for(id)
            # Held, so that documents too large for the cache together are still loaded once.
            self._held[id] = self._held.get(id) or self._library.open(self._owner, id)
        except NotFoundError:
            names = [f"“{c.name}”" for c in self._journal.record.columns if c.document_id == id]
            text = (
                f"{''.join(names) or 'A document'} was deleted, and the report went on without it."
            )
            self._journal.warn([Notice("document_deleted", text)])
        except ConflictError as error:
            self._journal.warn([Notice(error.code, error.message)])
        else:
            return self._held[id]
        return None

    def _wait_for(self, id: str) -> None:
        """The library would wait too, but could not be cancelled."""
        if (document := self._library.get(self._owner, id)).status == "queued":
            self._journal.say(f"Waiting for “{document.name}” to be read…")
        while self._library.get(self._owner, id).status == "queued":
            current_work().cancellation.sleep(_WAIT_SECONDS)

    def _chosen(self) -> list[str]:
        self._journal.say("Choosing documents from the library…")
        question, vector = self._journal.report.question, None
        try:
            vector = self._embedder.embed_query(question)
        except UnavailableError as error:
            fall_back("The embedder failed, so documents were chosen by keywords alone.", error)
        return choose(question, vector, self._shortlist(question), self._most)

    def _shortlist(self, question: str) -> Iterator[DocumentIndex]:
        for document in self._library.usable(self._owner):
            if document.status == "queued":
                with suppress(NotFoundError):
                    self._wait_for(document.id)
        for id in self._search(self._owner, [question], _LOOKED_AT * self._most):
            current_work().cancellation.check()
            with suppress(NotFoundError, ConflictError):  # Deleted or failed since it was listed.
                self._wait_for(id)
                yield self._library.open(self._owner, id)
