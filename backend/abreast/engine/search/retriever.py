"""Keywords and vectors, fused by rank, boosted by what the passage is, then reranked."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import accumulate, chain
from statistics import median

import numpy as np
from numpy.typing import NDArray

from abreast.documents.library.index import DocumentIndex, ResultCache
from abreast.documents.passage import Passage
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.search.query import SearchQuery, text_query
from abreast.engine.search.shortlist import Scores, boost, keyword_parts, shortlist
from abreast.errors import Notice, UnavailableError
from abreast.platform.metrics import STAGE_SECONDS
from abreast.platform.models.inference import Embedder, Reranker
from abreast.platform.work import collect_fallbacks, current_work, fall_back
from abreast.text.words import terms

SHORTLIST = 20
TOP_RERANKED = 6
"""In a search of the whole library, or as many as fit in `TOP_RERANKED_CHARACTERS`."""
TOP_RERANKED_CHARACTERS = 4_000
# In the reranker's logits.
RANK_PENALTY = 0.15
"""For each place. The reranker alone does worse than the two orders together."""
SAME_PAGE_PENALTY = 4.0

RELEVANT = 0.0
"""The retriever's score from which a passage is about the aspect, and does not just mention it."""


@dataclass(frozen=True)
class PassageHit:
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
        self._vectors = ResultCache()

    def search(
        self, query: str, documents: Sequence[DocumentIndex], limit: int
    ) -> list[PassageHit]:
        """The best passages of all the documents together."""
        title = documents[0].title if len(documents) == 1 else ""
        hits = self.retrieve(self.query(query, title), documents, max(limit, SHORTLIST))
        return _other_pages_first(hits)[:limit]

    def query(self, text: str, title: str = "") -> SearchQuery:
        return text_query(text, self._glossary, title)

    @STAGE_SECONDS.labels("retrieve").time()
    def retrieve(
        self, query: SearchQuery, documents: Sequence[DocumentIndex], limit: int
    ) -> list[PassageHit]:
        return self.reranked(query, self.candidates(query, documents, limit))[:limit]

    def candidates(
        self, query: SearchQuery, documents: Sequence[DocumentIndex], limit: int
    ) -> list[PassageHit]:
        """The first half of `retrieve`, the likeliest first."""
        vector = self._vector(query) if any(d.vectors is not None for d in documents) else None
        fused = [
            hit
            for document in documents
            for hit in _fused(query, keyword_parts(query, document), vector, document, limit)
        ]
        if len(documents) > 1:
            return _across_documents(fused, query, vector)[: max(2 * SHORTLIST, limit)]
        return fused

    @STAGE_SECONDS.labels("retrieve").time()
    def rerank_top(
        self, query: SearchQuery, ranked: Sequence[PassageHit], name_scores: Mapping[str, float]
    ) -> list[PassageHit]:
        """A quicker second half: rank, boosts and `name_scores`, by document id, do the most."""
        plain = [
            replace(hit, score=boost(query, hit.passage) - RANK_PENALTY * rank)
            for rank, hit in enumerate(ranked)
        ]
        named = {h: replace(h, score=h.score + name_scores.get(h.document.id, 0.0)) for h in plain}
        # By turns, since one document may well speak of what another is named after.
        turns = zip(_other_pages_first(named.values()), _other_pages_first(plain), strict=True)
        hits = [named[hit] for hit in dict.fromkeys(chain.from_iterable(turns))]
        sizes = accumulate(len(query.text) + len(hit.passage.with_context) for hit in hits)
        count = max(TOP_RERANKED, sum(size <= TOP_RERANKED_CHARACTERS for size in sizes))
        best = self.reranked(query, hits[:count])
        # The rest count as middling, and so pass those that the reranker rejects.
        logit = median(hit.score - named[hit].score for hit in best) if best else 0.0
        rest = [replace(hit, score=hit.score + logit) for hit in hits[count:]]
        return _other_pages_first(best + rest)

    def shortlisted(
        self, query: SearchQuery, document: DocumentIndex, limit: int, parts: Sequence[Scores] = ()
    ) -> list[PassageHit]:
        """The first half of `retrieve`, for one document. `parts` are its `keyword_parts`."""
        vector = None if document.vectors is None else self._vector(query)
        return _fused(query, parts or keyword_parts(query, document), vector, document, limit)

    def reranked(self, query: SearchQuery, fused: list[PassageHit]) -> list[PassageHit]:
        try:
            pairs = [(query.text, hit.passage.with_context) for hit in fused]
            logits = self._reranker.score(pairs).tolist() if pairs else []
        except UnavailableError as error:
            fall_back("The reranker failed, so passages were ranked less carefully.", error)
            return fused
        hits = [
            replace(hit, score=hit.score + logit) for hit, logit in zip(fused, logits, strict=True)
        ]
        return sorted(hits, key=lambda hit: -hit.score)

    def _vector(self, query: SearchQuery) -> NDArray[np.float32] | None:
        try:
            # By digest, so that a question does not outlive its chat here.
            key = current_work().owner, sha256(query.text.encode(errors="replace")).digest()
            return self._vectors.get(key, lambda: self._embedder.embed_query(query.text))
        except UnavailableError as error:
            fall_back("The embedder failed, so passages were found by keywords alone.", error)
            return None


class DocumentSearch:
    """One query in one document, taken only as far as someone needs it.

    Each step is taken when it is first read, and costs about ten times the one before.
    """

    def __init__(
        self, retriever: Retriever, query: SearchQuery, document: DocumentIndex, limit: int
    ) -> None:
        self._retriever = retriever
        self.query = query
        self._document = document
        self._limit = limit
        self.key = (retriever, query, limit, document.vectors is not None)
        """Equal for two searches of the document that must give the same hits."""
        self._keywords: list[Scores] | None = None
        self._shortlist: list[PassageHit] | None = None
        self._fallbacks: list[Notice] = []
        self._hits: list[PassageHit] | None = None

    def keywords(self) -> list[Scores]:
        if self._keywords is None:
            self._keywords = keyword_parts(self.query, self._document)
        return self._keywords

    def shortlist(self) -> list[PassageHit]:
        """The passages that the reranker would choose from."""
        if self._shortlist is None:
            with collect_fallbacks() as self._fallbacks:
                self._shortlist = self._retriever.shortlisted(
                    self.query, self._document, self._limit, self.keywords()
                )
        return self._shortlist

    def hits(self) -> list[PassageHit]:
        return self.ranked()[: self._limit]

    def ranked(self) -> list[PassageHit]:
        """The whole shortlist, as the reranker orders it."""
        if self._hits is None:
            # The memo cannot see that the embedder failed for a shortlist that is already made.
            memo = self._document.memo
            scores = self._reranked() if self._fallbacks else memo.get(self.key, self._reranked)
            self._hits = [PassageHit(self._document, position, score) for position, score in scores]
        return self._hits

    def _reranked(self) -> list[tuple[int, float]]:
        hits = self._retriever.reranked(self.query, self.shortlist())
        return [(hit.position, hit.score) for hit in hits]


def _fused(
    query: SearchQuery,
    parts: Sequence[Scores],
    vector: NDArray[np.float32] | None,
    document: DocumentIndex,
    limit: int,
) -> list[PassageHit]:
    boosts = shortlist(query, parts, vector, document, max(SHORTLIST, limit))
    return [
        PassageHit(document, position, points - RANK_PENALTY * min(rank, SHORTLIST))
        for rank, (position, points) in enumerate(boosts.items())
    ]


def _across_documents(
    hits: list[PassageHit], query: SearchQuery, vector: NDArray[np.float32] | None
) -> list[PassageHit]:
    """Ranks and BM25 scores hold only within a document; cosines and shared terms hold across."""
    found = {hit: set(query.terms) & set(terms(hit.passage.with_context)) for hit in hits}
    spread = Counter(term for shared in found.values() for term in shared)
    weights = {term: float(np.log(1 + len(hits) / count)) for term, count in spread.items()}

    def similarity(hit: PassageHit) -> float:
        share = sum(weights[term] for term in found[hit]) / (sum(weights.values()) or 1)
        if vector is None or hit.document.vectors is None:
            return 1.5 * share
        return share + float(hit.document.vectors[hit.position] @ vector)

    return sorted(hits, key=similarity, reverse=True)


def _other_pages_first(hits: Iterable[PassageHit]) -> list[PassageHit]:
    """A second passage of a page must be clearly better than another page's first."""
    seen: Counter[tuple[str, int]] = Counter()

    def discounted(hit: PassageHit) -> float:
        seen[page := (hit.document.id, hit.passage.page)] += 1
        return hit.score - SAME_PAGE_PENALTY * (seen[page] - 1)

    return sorted(sorted(hits, key=lambda hit: -hit.score), key=discounted, reverse=True)
