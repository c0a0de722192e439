"""Searching a library. One that is too large to open is narrowed by its postings and vectors."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import PurePath

import numpy as np

from abreast.documents.library.cache import BY_KEYWORDS
from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.library import Library
from abreast.documents.library.passages import from_stored
from abreast.documents.library.postings import Postings
from abreast.engine.search.query import Phrase, SearchQuery
from abreast.engine.search.retriever import PassageHit, Retriever
from abreast.engine.search.shortlist import fuse_ranks
from abreast.errors import ConflictError, NotFoundError, UnavailableError, check_length
from abreast.platform.cores import urgent
from abreast.platform.models.inference import Embedder
from abreast.platform.settings import Settings
from abreast.platform.storage.documents import DocumentStore, PassageKey, StoredDocument
from abreast.platform.storage.vectors import VectorStore
from abreast.platform.work import fall_back
from abreast.text.words import terms

Shortlist = Callable[[str, Sequence[str], int], list[str]]
"""`LibrarySearch.shortlist`."""

DEPTH = 100
"""Passages by keywords, and as many by vectors."""
CANDIDATES = 40


class LibrarySearch:
    def __init__(
        self,
        library: Library,
        documents: DocumentStore,
        postings: Postings,
        vectors: VectorStore,
        embedder: Embedder,
        retriever: Retriever,
        settings: Settings,
    ) -> None:
        self._library = library
        self._documents = documents
        self._postings = postings
        self._vectors = vectors
        self._embedder = embedder
        self._retriever = retriever
        self._settings = settings

    def search(
        self, owner: str, text: str, document_ids: Sequence[str] | None, limit: int
    ) -> list[PassageHit]:
        """The best passages of those documents or, given None, of every usable one."""
        check_length("text", text, self._settings.max_message_length)
        with urgent():
            if document_ids is None:
                return self._search_all(owner, text, limit)
            indexes = [self._library.open(owner, id) for id in dict.fromkeys(document_ids)]
            return self._retriever.search(text, indexes, limit) if indexes else []

    def shortlist(self, owner: str, questions: Sequence[str], most: int) -> list[str]:
        """Ids, oldest first: all of a small library, else the best `most` for each question."""
        if not self._is_large(documents := self._library.usable(owner)):
            return [document.id for document in documents]
        if not (documents := self._wait_until_read(documents)):
            return []
        with urgent():
            ids = {id for text in questions for id in self._best(text, documents, most)}
        return [document.id for document in documents if document.id in ids]

    def _search_all(self, owner: str, text: str, limit: int) -> list[PassageHit]:
        documents = self._wait_until_read(self._library.usable(owner))
        query, name_scores = self._retriever.query(text), _name_scores(text, documents)
        if self._is_large(documents):
            ranked = self._candidates(query, documents, name_scores, limit)
        else:
            ranked = self._retriever.candidates(query, self._opened(documents), limit)
        return self._retriever.rerank_top(query, ranked, name_scores)[:limit]

    def _is_large(self, documents: Sequence[StoredDocument]) -> bool:
        return self._postings.is_large(len(documents), sum(d.passages for d in documents))

    def _wait_until_read(self, documents: Sequence[StoredDocument]) -> list[StoredDocument]:
        read = []
        for document in documents:
            with suppress(NotFoundError, ConflictError):  # Deleted or failed since it was listed.
                is_read = document.status != "queued"
                read.append(
                    document if is_read else self._library.readable(document.owner, document.id)
                )
        return read

    def _opened(self, documents: Sequence[StoredDocument]) -> list[DocumentIndex]:
        indexes = []
        for document in documents:
            with suppress(NotFoundError, ConflictError):
                indexes.append(self._library.open(document.owner, document.id))
        return indexes

    def _candidates(
        self,
        query: SearchQuery,
        documents: Sequence[StoredDocument],
        name_scores: dict[str, float],
        limit: int,
    ) -> list[PassageHit]:
        """The likeliest first. Each hit's document is cut down to that one passage."""
        places = self._fused(query, documents, name_scores)[: max(CANDIDATES, limit)]
        rows = self._documents.passages_at(documents[0].owner, places)
        by_id = {document.id: document for document in documents}
        found = ((by_id[place[0]], from_stored(rows[place])) for place in places if place in rows)
        return [PassageHit(DocumentIndex(d.id, d.name, d.title, [own]), 0, 0.0) for d, own in found]

    def _best(self, text: str, documents: Sequence[StoredDocument], most: int) -> set[str]:
        """Ids. Up to half go by name, the rest by their best passage, or else are the newest."""
        query, name_scores = self._retriever.query(text), _name_scores(text, documents)
        by_text = dict.fromkeys(id for id, _ in self._fused(query, documents, name_scores))
        by_name = sorted(name_scores, key=lambda id: (-name_scores[id], id not in by_text))[
            : most // 2
        ]
        newest = (document.id for document in reversed(documents))
        return set([*dict.fromkeys([*by_name, *by_text, *newest])][:most])

    def _fused(
        self, query: SearchQuery, documents: Sequence[StoredDocument], name_scores: dict[str, float]
    ) -> list[PassageKey]:
        """The best first."""
        rankings = (
            self._by_keywords(query, documents, name_scores),
            self._by_vector(query, documents),
        )
        fused = fuse_ranks(rankings)
        return sorted(fused, key=lambda place: -fused[place])

    def _by_keywords(
        self, query: SearchQuery, documents: Sequence[StoredDocument], name_scores: dict[str, float]
    ) -> list[PassageKey]:
        sizes = [document.passages for document in documents]
        choices: list[Sequence[Phrase]] = [[(term,)] for term in dict.fromkeys(query.terms)]
        choices += filter(None, (*query.phrasings, query.sections))
        scores = self._postings.scores(documents[0].owner, choices, documents)
        having = np.flatnonzero(scores)
        starts = np.cumsum([0, *sizes])
        homes = np.searchsorted(starts, having, side="right") - 1
        # A passage seldom repeats whose report it is in.
        for_name = np.array([name_scores.get(document.id, 0.0) for document in documents])
        best = np.argsort(-(scores[having] + for_name[homes]), kind="stable")[:DEPTH]
        return [(documents[homes[at]].id, int(having[at] - starts[homes[at]])) for at in best]

    def _by_vector(
        self, query: SearchQuery, documents: Sequence[StoredDocument]
    ) -> list[PassageKey]:
        try:
            vector = self._embedder.embed_query(query.text)
        except UnavailableError as error:
            fall_back("The search by meaning failed, so the library was searched by words.", error)
            return []
        try:
            nearest = self._vectors.nearest(documents[0].owner, vector, DEPTH)
        except UnavailableError as error:
            fall_back(BY_KEYWORDS, error, error.code)
            return []
        ids = {document.id for document in documents}
        return [place for place in nearest if place[0] in ids]


def _name_scores(text: str, documents: Sequence[StoredDocument]) -> dict[str, float]:
    """By id, how far the text names a document: by rare words, and by much of its name."""
    asked = set(terms(text))
    names = [
        (document.id, words)
        for document in documents
        for name in (PurePath(document.name).stem, document.title)
        if (words := set(terms(name))) & asked
    ]
    spread = Counter(term for _, words in names for term in words & asked)
    name_scores: dict[str, float] = {}
    for id, words in names:
        rarity = sum(math.log(1 + len(documents) / spread[term]) for term in words & asked)
        name_scores[id] = max(name_scores.get(id, 0.0), rarity * len(words & asked) / len(words))
    return name_scores
