"""BM25 over all the passages of an owner, without opening any document."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from abreast.documents.library.index import idf, term_weight
from abreast.documents.library.passages import from_stored
from abreast.platform.storage.documents import DocumentStore, StoredDocument
from abreast.platform.storage.indexes import PostingStore
from abreast.text.words import terms

MOST_OPENED = 25
"""Documents. Opening each for a search costs about as much as asking the index."""
BUCKETS = 64
"""A term is found by reading one of them. A change needs a migration that empties the index."""
_ENTRY = np.dtype([("term", "<u4"), ("position", "<u4"), ("weight", "<f2")])
_USUAL_TERMS = 100
"""A fixed usual length keeps a document's entries free of the others'."""

Scores = NDArray[np.float32]
_Found = tuple[NDArray[np.int64], Scores]
"""The passages that have a term, counted through all the documents, and their scores for it."""


class Postings:
    def __init__(self, documents: DocumentStore, store: PostingStore, cached: int) -> None:
        """`cached` is how many passages can be open at once."""
        self._cached = cached
        self._documents = documents
        self._store = store
        self._filling = Lock()

    def is_large(self, documents: int, passages: int) -> bool:
        """A smaller library is searched by opening all of it, and needs no postings."""
        return documents > MOST_OPENED or passages > self._cached

    def pending(self, owner: str | None = None) -> list[tuple[str, str]]:
        """The owner and id of what is yet to be entered. Without an owner, everyone's."""
        large = [of for of, *size in self._store.libraries(owner) if self.is_large(*size)]
        return [(of, id) for of in large for id in self._store.lacking(of)]

    def fill(self, owner: str, document_id: str) -> None:
        """Enter a document, unless it is unread or is in already."""
        with self._filling:  # Searches that arrive together share the work.
            document = self._documents.find(owner, document_id)
            if document and self._store.lacks(document):
                rows = self._documents.passages(owner, document_id)
                self._store.save(document, _buckets(from_stored(row).with_context for row in rows))

    def scores(
        self,
        owner: str,
        choices: Sequence[Sequence[Sequence[str]]],
        documents: Sequence[StoredDocument],
    ) -> Scores:
        """One for each passage, document after document.

        Each choice is phrases, as terms, that count in place of each other.
        """
        for id in self._store.lacking(owner):
            self.fill(owner, id)
        asked = {term for ways in choices for phrase in ways for term in phrase}
        found = self._find(owner, asked, documents)
        total = np.zeros(sum(document.passages for document in documents), np.float32)
        for ways in choices:
            best = np.zeros_like(total)
            for phrase in ways:
                having, scores = _with_all([found[term] for term in phrase])
                best[having] = np.maximum(best[having], scores)
            total += best
        return total

    def _find(
        self, owner: str, asked: set[str], documents: Sequence[StoredDocument]
    ) -> dict[str, _Found]:
        starts, size = {}, 0
        for document in documents:
            starts[document.id, document.revision] = size
            size += document.passages
        digests = {term: _digest(term) for term in asked}
        found = {}
        for bucket in {digest % BUCKETS for digest in digests.values()}:
            rows = [row for row in self._store.bucket(owner, bucket) if row[:2] in starts]
            entries = np.frombuffer(b"".join(row[2] for row in rows), _ENTRY)
            offsets = np.repeat(
                np.array([starts[row[:2]] for row in rows], np.int64),
                [len(row[2]) // _ENTRY.itemsize for row in rows],
            )
            for term in (term for term in asked if digests[term] % BUCKETS == bucket):
                at = np.flatnonzero(entries["term"] == digests[term])
                weights = entries["weight"][at].astype(np.float32)
                found[term] = offsets[at] + entries["position"][at], idf(len(at), size) * weights
        return found


def _with_all(found: Sequence[_Found]) -> _Found:
    having, scores = found[0]
    for others, more in found[1:]:
        having, here, there = np.intersect1d(having, others, True, return_indices=True)
        scores = scores[here] + more[there]
    return having, scores


def _buckets(texts: Iterable[str]) -> list[bytes]:
    listed = []
    for position, text in enumerate(texts):
        counts = Counter(map(_digest, terms(text)))
        length = counts.total()
        listed += [
            (term, position, term_weight(n, length, _USUAL_TERMS)) for term, n in counts.items()
        ]
    entries = np.array(listed, _ENTRY)
    buckets = entries["term"] % BUCKETS
    return [entries[buckets == bucket].tobytes() for bucket in range(BUCKETS)]


def _digest(term: str) -> int:
    return zlib.crc32(term.encode(errors="replace"))
