"""Keywords and vectors, fused by rank, boosted by what the passage is, then reranked."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import accumulate, chain
from statistics import median

import numpy as np
from numpy.typing import NDArray

from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.memo import Memo
from abreast.documents.passage import Passage
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.search.boosts import boost
from abreast.engine.search.query import Query, text_query
from abreast.engine.search.shortlist import Scores, keyword_parts, shortlist
from abreast.errors import UnavailableError
from abreast.platform.metrics import STAGE_SECONDS
from abreast.platform.models.embedder import Embedder
from abreast.platform.models.reranker import Reranker
from abreast.platform.work import current_work, fall_back
from abreast.text.words import terms

SHORTLIST = 20
SKIMMED = 6
"""Reranked in a search of the whole library, or as many as fit in `SKIMMED_CHARACTERS`."""
SKIMMED_CHARACTERS = 4_000
# In the reranker's logits.
LATER_IN_SHORTLIST = 0.15
"""For each place. The reranker alone does worse than the two orders together."""
SAME_PAGE = 4.0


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
        self._vectors = Memo()

    def search(self, query: str, documents: Sequence[DocumentIndex], limit: int) -> list[Hit]:
        """The best passages of all the documents together."""
        title = documents[0].title if len(documents) == 1 else ""
        hits = self.retrieve(self.query(query, title), documents, max(limit, SHORTLIST))
        return _other_pages_first(hits)[:limit]

    def query(self, text: str, title: str = "") -> Query:
        return text_query(text, self._glossary, title)

    @STAGE_SECONDS.labels("retrieve").time()
    def retrieve(self, query: Query, documents: Sequence[DocumentIndex], limit: int) -> list[Hit]:
        return self.reranked(query, self.candidates(query, documents, limit))[:limit]

    def candidates(self, query: Query, documents: Sequence[DocumentIndex], limit: int) -> list[Hit]:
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
    def skim(self, query: Query, ranked: Sequence[Hit], naming: Mapping[str, float]) -> list[Hit]:
        """A quicker second half: rank, boosts and `naming`, points by document id, do the most."""
        plain = [
            replace(hit, score=boost(query, hit.passage) - LATER_IN_SHORTLIST * rank)
            for rank, hit in enumerate(ranked)
        ]
        named = {h: replace(h, score=h.score + naming.get(h.document.id, 0.0)) for h in plain}
        # By turns, since one document may well speak of what another is named after.
        turns = zip(_other_pages_first(named.values()), _other_pages_first(plain), strict=True)
        hits = [named[hit] for hit in dict.fromkeys(chain.from_iterable(turns))]
        sizes = accumulate(len(query.text) + len(hit.passage.with_context) for hit in hits)
        count = max(SKIMMED, sum(size <= SKIMMED_CHARACTERS for size in sizes))
        best = self.reranked(query, hits[:count])
        # The rest count as middling, and so pass those that the reranker rejects.
        logit = median(hit.score - named[hit].score for hit in best) if best else 0.0
        rest = [replace(hit, score=hit.score + logit) for hit in hits[count:]]
        return _other_pages_first(best + rest)

    def shortlisted(
        self, query: Query, document: DocumentIndex, limit: int, parts: Sequence[Scores] = ()
    ) -> list[Hit]:
        """The first half of `retrieve`, for one document. `parts` are its `keyword_parts`."""
        vector = None if document.vectors is None else self._vector(query)
        return _fused(query, parts or keyword_parts(query, document), vector, document, limit)

    def reranked(self, query: Query, fused: list[Hit]) -> list[Hit]:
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

    def _vector(self, query: Query) -> NDArray[np.float32] | None:
        try:
            # By digest, so that a question does not outlive its chat here.
            key = current_work().owner, sha256(query.text.encode(errors="replace")).digest()
            return self._vectors.get(key, lambda: self._embedder.embed_query(query.text))
        except UnavailableError as error:
            fall_back("The embedder failed, so passages were found by keywords alone.", error)
            return None


def _fused(
    query: Query,
    parts: Sequence[Scores],
    vector: NDArray[np.float32] | None,
    document: DocumentIndex,
    limit: int,
) -> list[Hit]:
    boosts = shortlist(query, parts, vector, document, max(SHORTLIST, limit))
    return [
        Hit(document, position, points - LATER_IN_SHORTLIST * min(rank, SHORTLIST))
        for rank, (position, points) in enumerate(boosts.items())
    ]


def _across_documents(
    hits: list[Hit], query: Query, vector: NDArray[np.float32] | None
) -> list[Hit]:
    """Ranks and BM25 scores hold only within a document; cosines and shared terms hold across."""
    found = {hit: set(query.terms) & set(terms(hit.passage.with_context)) for hit in hits}
    spread = Counter(term for shared in found.values() for term in shared)
    weights = {term: float(np.log(1 + len(hits) / count)) for term, count in spread.items()}

    def worth(hit: Hit) -> float:
        share = sum(weights[term] for term in found[hit]) / (sum(weights.values()) or 1)
        if vector is None or hit.document.vectors is None:
            return 1.5 * share
        return share + float(hit.document.vectors[hit.position] @ vector)

    return sorted(hits, key=worth, reverse=True)


def _other_pages_first(hits: Iterable[Hit]) -> list[Hit]:
    """A second passage of a page must be clearly better than another page's first."""
    seen: Counter[tuple[str, int]] = Counter()

    def worth(hit: Hit) -> float:
        seen[page := (hit.document.id, hit.passage.page)] += 1
        return hit.score - SAME_PAGE * (seen[page] - 1)

    return sorted(sorted(hits, key=lambda hit: -hit.score), key=worth, reverse=True)
