"""Choosing and opening a report's documents, any of which may be unread, unreadable or deleted."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePath

from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.library import Library
from abreast.engine.compare.columns import columns_of
from abreast.engine.search.library_search import Shortlist
from abreast.errors import ConflictError, NotFoundError, Notice, UnavailableError
from abreast.features.reports.saved import Journal
from abreast.platform.models.inference import Embedder
from abreast.platform.models.network import Floats
from abreast.platform.work import current_work, fall_back
from abreast.text.words import terms

_WAIT_SECONDS = 0.3
_LOOKED_AT = 3
"""Documents of a large library that are opened for each one that may be chosen."""

_NEAR_THE_BEST = 0.7
"""A document that scores under this share of the best one is about something else."""
_BEST_PASSAGES = 3


class ReportDocuments:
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
            self._journal.set_columns(columns_of(documents))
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
            self._journal.set_activity(f"Waiting for “{document.name}” to be read…")
        while self._library.get(self._owner, id).status == "queued":
            current_work().cancellation.sleep(_WAIT_SECONDS)

    def _chosen(self) -> list[str]:
        self._journal.set_activity("Choosing documents from the library…")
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


def choose(
    question: str, vector: Floats | None, documents: Iterable[DocumentIndex], most: int
) -> list[str]:
    """The ids of those that it names, or else of the most relevant, in the order given."""
    asked = frozenset(terms(question))
    matches = [_match(document, asked, vector) for document in documents]
    matches = [match for match in matches if match.is_named] or matches
    scores = _scores(matches)
    ranked = sorted(scores, key=lambda id: -scores[id])[:most]
    return [
        match.id
        for match in matches
        if match.id in ranked
        and (match.is_named or scores[match.id] >= _NEAR_THE_BEST * scores[ranked[0]])
    ]


@dataclass(frozen=True)
class _DocumentMatch:
    """All that is kept of a document, so that a large library need not fit in memory."""

    id: str
    is_named: bool
    in_name: frozenset[str]
    in_text: frozenset[str]
    cosine: float | None


def _match(document: DocumentIndex, asked: frozenset[str], vector: Floats | None) -> _DocumentMatch:
    name = set(terms(PurePath(document.name).stem))
    cosine = None
    if vector is not None and document.vectors is not None and len(document.vectors):
        best = sorted((document.vectors @ vector).tolist())[-_BEST_PASSAGES:]
        cosine = max(sum(best) / len(best), 0.0)
    return _DocumentMatch(
        document.id,
        # One word, such as "Lease", is a subject rather than a name.
        len(name) > 1 and name <= asked,
        asked & {*name, *terms(document.title)},
        frozenset(term for term in asked if document.keywords.containing([term])),
        cosine,
    )


def _scores(matches: list[_DocumentMatch]) -> dict[str, float]:
    """Rare words count most. Cosines count only if all have one, or new documents would lose."""
    spread = Counter(term for match in matches for term in match.in_text | match.in_name)
    weights = {term: math.log(1 + len(matches) / count) for term, count in spread.items()}
    total = sum(weights.values()) or 1.0
    has_cosines = all(match.cosine is not None for match in matches)
    return {
        match.id: sum(weights[term] for term in (*match.in_text, *match.in_name)) / total
        + has_cosines * (match.cosine or 0.0)
        for match in matches
    }
