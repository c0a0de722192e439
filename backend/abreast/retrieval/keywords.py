"""BM25 over the passages of one document."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from rank_bm25 import BM25Okapi


class _PositiveBM25(BM25Okapi):  # type: ignore[misc]
    """Okapi with Lucene's IDF. The original is zero or negative in a very short document."""

    def _calc_idf(self, nd: Mapping[str, int]) -> None:
        for term, count in nd.items():
            self.idf[term] = math.log(1 + (self.corpus_size - count + 0.5) / (count + 0.5))


class KeywordIndex:
    """Scores texts, given as their `terms`, against a query."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        self._size = len(texts)
        self._bm25 = _PositiveBM25(texts) if any(texts) else None
        self._postings: dict[str, list[int]] = defaultdict(list)
        for position, counts in enumerate(self._bm25.doc_freqs if self._bm25 else ()):
            for term in counts:
                self._postings[term].append(position)

    def containing(self, terms: Iterable[str]) -> list[int]:
        """The positions of the texts that have every one of the terms."""
        postings = [set(self._postings.get(term, ())) for term in terms]
        return sorted(set.intersection(*postings)) if postings else []

    def containing_one_of_each(self, choices: Iterable[Iterable[str]]) -> list[int]:
        postings = [{at for term in c for at in self._postings.get(term, ())} for c in choices]
        return sorted(set.intersection(*postings)) if postings else []

    def scores(
        self, query: Mapping[str, float], among: Sequence[int] | None = None
    ) -> NDArray[np.float64]:
        """A score for each text, 0 when it shares no term. `query` gives each term's weight."""
        scores = np.zeros(self._size)
        for term, weight in query.items():
            if self._bm25 and (positions := list(among or self._postings.get(term, ()))):
                scores[positions] += weight * np.array(
                    self._bm25.get_batch_scores([term], positions)
                )
        return scores
