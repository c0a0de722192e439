"""One document, ready to be searched: its passages, their BM25 index and its cached results."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from threading import Lock
from typing import TypeVar, cast

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi

from abreast.documents.passage import Passage
from abreast.platform.work import collect_fallbacks
from abreast.text.words import terms

T = TypeVar("T")

_K1, _B = 1.5, 0.75
"""The usual constants of BM25."""


MOST_RESULTS = 192
"""A cell takes up to four, so this holds a long chat or a wide grid."""
_MISSING = object()


class DocumentIndex:
    """A document's passages in reading order, with their keywords and, later, their vectors."""

    def __init__(self, id: str, name: str, title: str, passages: Sequence[Passage]) -> None:
        self.id = id
        self.name = name
        self.title = title
        self.passages = passages
        self.keywords = KeywordIndex([terms(passage.with_context) for passage in passages])
        self.page_starts = [
            at
            for at, passage in enumerate(passages)
            if not at or passages[at - 1].page != passage.page
        ]
        self.memo = ResultCache()
        self.vectors: NDArray[np.float32] | None = None
        """One unit vector for each passage. None until all are in: a part would skew results."""


def idf(count: int, size: int) -> float:
    """Lucene's, for a term in `count` of `size` texts. Okapi's can be zero or negative."""
    return math.log(1 + (size - count + 0.5) / (count + 0.5))


def term_weight(count: int, length: int, usual_length: float) -> float:
    """For a term that stands `count` times in a text of `length` terms."""
    return count * (_K1 + 1) / (count + _K1 * (1 - _B + _B * length / usual_length))


class _PositiveBM25(BM25Okapi):  # type: ignore[misc]
    def _initialize(self, corpus: Sequence[Sequence[str]]) -> Mapping[str, int]:
        """The same counts as the original's, without its loop over every word."""
        self.doc_freqs = [Counter(text) for text in corpus]
        self.doc_len = np.array([len(text) for text in corpus])
        self.corpus_size = len(corpus)
        self.avgdl = int(self.doc_len.sum()) / self.corpus_size
        return Counter(chain.from_iterable(self.doc_freqs))

    def _calc_idf(self, nd: Mapping[str, int]) -> None:
        for term, count in nd.items():
            self.idf[term] = idf(count, self.corpus_size)


class KeywordIndex:
    """Scores texts, given as their `terms`, against a query."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        self._size = len(texts)
        self._bm25 = _PositiveBM25(texts, k1=_K1, b=_B) if any(texts) else None
        self._postings: dict[str, list[int]] = {}

    def count(self, term: str) -> int:
        """How many of the texts have the term."""
        return len(self._having(term))

    def starting_with(self, letters: str) -> list[str]:
        return [term for term in self._bm25.idf if term.startswith(letters)] if self._bm25 else []

    def containing(self, terms: Iterable[str]) -> list[int]:
        """The positions of the texts that have every one of the terms."""
        return self.containing_one_of_each([term] for term in terms)

    def containing_one_of_each(self, choices: Iterable[Iterable[str]]) -> list[int]:
        postings = [{at for term in c for at in self._having(term)} for c in choices]
        return sorted(set.intersection(*postings)) if postings else []

    def scores(
        self, query: Iterable[str], among: Sequence[int] | None = None
    ) -> NDArray[np.float64]:
        """A score for each text, 0 when it shares no term."""
        scores = np.zeros(self._size)
        for term in dict.fromkeys(query):
            if self._bm25 and (positions := list(among or self._having(term))):
                scores[positions] += self._bm25.get_batch_scores([term], positions)
        return scores

    def _having(self, term: str) -> list[int]:
        """Listed when first asked for, since most of a document's terms never are."""
        if not self._bm25 or term not in self._bm25.idf:
            return []
        if term not in self._postings:
            counts = self._bm25.doc_freqs
            self._postings[term] = [at for at, own in enumerate(counts) if term in own]
        return self._postings[term]


class ResultCache:
    """Kept with an open document, it leaves memory with it.

    A result must not refer to its document, which would then outlive its deletion.
    """

    def __init__(self) -> None:
        self._results: LRUCache[Hashable, object] = LRUCache(MOST_RESULTS)
        self._lock = Lock()

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        """What came of a failed model is not kept: next time the model may be back."""
        with self._lock:
            known = self._results.get(key, _MISSING)
        if known is not _MISSING:
            return cast(T, known)
        with collect_fallbacks() as fallbacks:
            result = work()
        if not fallbacks:
            with self._lock:
                self._results[key] = result
        return result
