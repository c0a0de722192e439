"""Narrows a library that is too large to open to the passages and documents worth a look."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np

from abreast.documents.library.cache import BY_KEYWORDS
from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.passages import restored
from abreast.documents.library.postings import Postings
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.search.query import Query, text_query
from abreast.engine.search.retriever import Hit
from abreast.engine.search.shortlist import RRF_K
from abreast.errors import UnavailableError
from abreast.platform.models.embedder import Embedder
from abreast.platform.models.fallbacks import fall_back
from abreast.platform.storage.documents import DocumentStore, PassageKey, StoredDocument
from abreast.platform.storage.vectors import VectorStore
from abreast.text.words import terms

DEPTH = 100
"""Passages by keywords, and as many by vectors."""
FETCHED = 40


class WideSearch:
    """Each method takes the read documents of one owner."""

    def __init__(
        self,
        documents: DocumentStore,
        postings: Postings,
        vectors: VectorStore,
        embedder: Embedder,
        glossary: Glossary,
    ) -> None:
        self._documents = documents
        self._postings = postings
        self._vectors = vectors
        self._embedder = embedder
        self._glossary = glossary

    def is_needed(self, documents: Sequence[StoredDocument]) -> bool:
        return self._postings.is_large(len(documents), sum(d.passages for d in documents))

    def candidates(
        self,
        query: Query,
        documents: Sequence[StoredDocument],
        naming: dict[str, float],
        limit: int,
    ) -> list[Hit]:
        """The likeliest first. Each hit's document is cut down to that one passage."""
        places = self._places(query, documents, naming)[: max(FETCHED, limit)]
        rows = self._documents.passages_at(documents[0].owner, places)
        by_id = {document.id: document for document in documents}
        found = ((by_id[place[0]], restored(rows[place])) for place in places if place in rows)
        return [Hit(DocumentIndex(d.id, d.name, d.title, [own]), 0, 0.0) for d, own in found]

    def documents(self, text: str, documents: Sequence[StoredDocument], most: int) -> set[str]:
        """Ids. Up to half go by name, the rest by their best passage, or else are the newest."""
        query, naming = text_query(text, self._glossary), names_in(text, documents)
        by_text = dict.fromkeys(id for id, _ in self._places(query, documents, naming))
        by_name = sorted(naming, key=lambda id: (-naming[id], id not in by_text))[: most // 2]
        newest = (document.id for document in reversed(documents))
        return set([*dict.fromkeys([*by_name, *by_text, *newest])][:most])

    def _places(
        self, query: Query, documents: Sequence[StoredDocument], naming: dict[str, float]
    ) -> list[PassageKey]:
        """The best first."""
        fused: dict[PassageKey, float] = defaultdict(float)
        for found in self._by_keywords(query, documents, naming), self._by_vector(query, documents):
            for rank, place in enumerate(found, 1):
                fused[place] += 1 / (RRF_K + rank)
        return sorted(fused, key=lambda place: -fused[place])

    def _by_keywords(
        self, query: Query, documents: Sequence[StoredDocument], naming: dict[str, float]
    ) -> list[PassageKey]:
        sizes = [document.passages for document in documents]
        scores = self._postings.scores(documents[0].owner, query, documents)
        having = np.flatnonzero(scores)
        starts = np.cumsum([0, *sizes])
        homes = np.searchsorted(starts, having, side="right") - 1
        # A passage seldom repeats whose report it is in.
        for_name = np.array([naming.get(document.id, 0.0) for document in documents])
        best = np.argsort(-(scores[having] + for_name[homes]), kind="stable")[:DEPTH]
        return [(documents[homes[at]].id, int(having[at] - starts[homes[at]])) for at in best]

    def _by_vector(self, query: Query, documents: Sequence[StoredDocument]) -> list[PassageKey]:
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


def names_in(text: str, documents: Sequence[StoredDocument]) -> dict[str, float]:
    """By id, how far the text names a document: by rare words, and by much of its name."""
    asked = set(terms(text))
    names = [
        (document.id, words)
        for document in documents
        for name in (PurePath(document.name).stem, document.title)
        if (words := set(terms(name))) & asked
    ]
    spread = Counter(term for _, words in names for term in words & asked)
    naming: dict[str, float] = {}
    for id, words in names:
        rarity = sum(math.log(1 + len(documents) / spread[term]) for term in words & asked)
        naming[id] = max(naming.get(id, 0.0), rarity * len(words & asked) / len(words))
    return naming
