"""Keywords and vectors, fused by rank, boosted by what the passage is, then reranked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from abreast.documents.passage import Passage
from abreast.errors import UnavailableError
from abreast.glossary.glossary import Glossary
from abreast.models.embedder import Embedder
from abreast.models.fallbacks import fall_back
from abreast.models.reranker import Reranker
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.query import Phrase, Query, text_query
from abreast.text import terms

SHORTLIST = 20
RRF_K = 60
"""The constant from the paper that introduced reciprocal rank fusion."""
# In the reranker's logits. Where a passage stands should break near ties, and no more.
HEADING_BOOST = 2.0
ROW_BOOST = 2.0
PERIOD_BOOST = 0.5


@dataclass(frozen=True)
class Hit:
    document: DocumentIndex
    position: int
    score: float = field(compare=False)
    """The reranker's logit plus the boosts. Two hits on one passage are equal whatever it is."""

    @property
    def passage(self) -> Passage:
        return self.document.passages[self.position]


class Retriever:
    def __init__(self, embedder: Embedder, reranker: Reranker, glossary: Glossary) -> None:
        self._embedder = embedder
        self._reranker = reranker
        self._glossary = glossary

    def search(self, query: str, documents: Sequence[DocumentIndex], limit: int) -> list[Hit]:
        """The best passages of all the documents together."""
        return self.retrieve(text_query(query, self._glossary), documents, limit)

    def retrieve(self, query: Query, documents: Sequence[DocumentIndex], limit: int) -> list[Hit]:
        size = max(SHORTLIST, limit)
        vector = self._vector(query) if any(d.vectors is not None for d in documents) else None
        fused = [hit for document in documents for hit in _fuse(query, vector, document, size)]
        if len(documents) > 1:
            fused = _across_documents(fused, query, vector)[: max(2 * SHORTLIST, limit)]
        try:
            pairs = [(query.text, hit.passage.with_context) for hit in fused]
            logits = self._reranker.score(pairs).tolist() if pairs else []
        except UnavailableError as error:
            fall_back("The reranker failed, so passages were ranked less carefully.", error)
            return fused[:limit]
        hits = [
            Hit(hit.document, hit.position, logit + _boost(query, hit.passage))
            for hit, logit in zip(fused, logits, strict=True)
        ]
        return sorted(hits, key=lambda hit: -hit.score)[:limit]

    def _vector(self, query: Query) -> NDArray[np.float32] | None:
        try:
            return self._embedder.embed_query(query.text)
        except UnavailableError as error:
            fall_back("The embedder failed, so passages were found by keywords alone.", error)
            return None


def keyword_scores(query: Query, document: DocumentIndex) -> NDArray[np.float64]:
    """A synonym counts in place of another, so that long lists of them do not swamp the query."""
    scores = document.keywords.scores(dict.fromkeys(terms(query.text), 1.0))
    for ways in (*query.wanted, query.sections):
        if ways:
            scores += np.max([_phrase_scores(phrase, document) for phrase in ways], axis=0)
    return scores


def _phrase_scores(phrase: Phrase, document: DocumentIndex) -> NDArray[np.float64]:
    scores = np.zeros(len(document.passages))
    if whole := document.keywords.containing(phrase):
        scores[whole] = document.keywords.scores(dict.fromkeys(phrase, 1.0))[whole]
    return scores


def _fuse(
    query: Query, vector: NDArray[np.float32] | None, document: DocumentIndex, size: int
) -> list[Hit]:
    keywords = keyword_scores(query, document)
    rankings = [[n for n in np.argsort(-keywords, kind="stable")[: 3 * size] if keywords[n] > 0]]
    if vector is not None and document.vectors is not None:
        rankings.append(list(np.argsort(-(document.vectors @ vector), kind="stable")[: 3 * size]))
    elif len(document.passages) <= size:
        rankings.append(list(np.arange(len(document.passages))))
    fused: dict[int, float] = {}
    for ranking in rankings:
        for rank, position in enumerate(map(int, ranking), 1):
            fused[position] = fused.get(position, 0) + 1 / (RRF_K + rank)
    for position in fused:
        fused[position] *= 1 + 0.1 * _boost(query, document.passages[position])
    best = sorted(fused, key=lambda position: -fused[position])[:size]
    return [Hit(document, position, fused[position]) for position in best]


def _across_documents(
    hits: list[Hit], query: Query, vector: NDArray[np.float32] | None
) -> list[Hit]:
    """Ranks and BM25 scores hold only within a document; cosines and shared terms hold across."""
    found = {hit: set(terms(query.text)) & set(terms(hit.passage.with_context)) for hit in hits}
    spread = Counter(term for shared in found.values() for term in shared)
    weights = {term: float(np.log(1 + len(hits) / count)) for term, count in spread.items()}

    def worth(hit: Hit) -> float:
        share = sum(weights[term] for term in found[hit]) / (sum(weights.values()) or 1)
        if vector is None or hit.document.vectors is None:
            return 1.5 * share
        return share + float(hit.document.vectors[hit.position] @ vector)

    return sorted(hits, key=worth, reverse=True)


def _boost(query: Query, passage: Passage) -> float:
    named = [set(phrase) for ways in query.wanted[:1] for phrase in ways]
    heading = set(terms(passage.heading))
    rows = passage.table.rows if passage.table else ()
    labels = [set(terms(row.label)) for row in rows]
    in_heading = any(heading.issuperset(phrase) for phrase in (*named, *query.sections))
    in_row = any(label == phrase for label in labels for phrase in named)
    in_period = any(year in passage.with_context for year in query.years)
    return HEADING_BOOST * in_heading + ROW_BOOST * in_row + PERIOD_BOOST * in_period
