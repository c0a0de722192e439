"""One query in one document, taken only as far as someone needs it."""

from abreast.documents.library.index import DocumentIndex
from abreast.engine.search.query import Query
from abreast.engine.search.retriever import Hit, Retriever
from abreast.engine.search.shortlist import Scores, keyword_parts
from abreast.errors import Notice
from abreast.platform.work import collect_fallbacks

RELEVANT = 0.0
"""The retriever's score from which a passage is about the aspect, and does not just mention it."""


class Search:
    """Each step is taken when it is first read, and costs about ten times the one before."""

    def __init__(
        self, retriever: Retriever, query: Query, document: DocumentIndex, limit: int
    ) -> None:
        self._retriever = retriever
        self.query = query
        self._document = document
        self._limit = limit
        self.key = (retriever, query, limit, document.vectors is not None)
        """Equal for two searches of the document that must give the same hits."""
        self._keywords: list[Scores] | None = None
        self._shortlist: list[Hit] | None = None
        self._fallbacks: list[Notice] = []
        self._hits: list[Hit] | None = None

    def keywords(self) -> list[Scores]:
        if self._keywords is None:
            self._keywords = keyword_parts(self.query, self._document)
        return self._keywords

    def shortlist(self) -> list[Hit]:
        """The passages that the reranker would choose from."""
        if self._shortlist is None:
            with collect_fallbacks() as self._fallbacks:
                self._shortlist = self._retriever.shortlisted(
                    self.query, self._document, self._limit, self.keywords()
                )
        return self._shortlist

    def hits(self) -> list[Hit]:
        return self.ranked()[: self._limit]

    def ranked(self) -> list[Hit]:
        """The whole shortlist, as the reranker orders it."""
        if self._hits is None:
            # The memo cannot see that the embedder failed for a shortlist that is already made.
            memo = self._document.memo
            scores = self._reranked() if self._fallbacks else memo.get(self.key, self._reranked)
            self._hits = [Hit(self._document, position, score) for position, score in scores]
        return self._hits

    def _reranked(self) -> list[tuple[int, float]]:
        hits = self._retriever.reranked(self.query, self.shortlist())
        return [(hit.position, hit.score) for hit in hits]
