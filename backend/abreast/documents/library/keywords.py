"""BM25 over the passages of one document."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi


class _PositiveBM25(BM25Okapi):  # type: ignore[misc]
    """Okapi with Lucene's IDF. The original is zero or negative in a very short document."""

    def _initialize(self, corpus: Sequence[Sequence[str]]) -> Mapping[str, int]:
        """The same counts as the original's, without its loop over every word."""
        self.doc_freqs = [Counter(text) for text in corpus]
        self.doc_len = np.array([len(text) for text in corpus])
        self.corpus_size = len(corpus)
        self.avgdl = int(self.doc_len.sum()) / self.corpus_size
        return Counter(chain.from_iterable(self.doc_freqs))

    def _calc_idf(self, nd: Mapping[str, int]) -> None:
        for term, count in nd.items():
            self.idf[term] = math.log(1 + (self.corpus_size - count + 0.5) / (count + 0.5))


class KeywordIndex:
    """Scores texts, given as their `terms`, against a query."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        self._size = len(texts)
        self._bm25 = _PositiveBM25(texts) if any(texts) else None
        self._postings: dict[str, list[int]] = {}

    def count(self, term: str) -> int:
        """How many of the texts have the term."""
        return len(self._having(term))

    def starting_with(self, letters: str) -> list[str]:
        return [term for term in self._bm25.idf if term.startswith(letters)] if self._bm25 else []

    def containing(self, terms: Iterable[str]) -> list[int]:
        """The positions of the texts that have every one of the terms."""
        postings = [set(self._having(term)) for term in terms]
        return sorted(set.intersection(*postings)) if postings else []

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
