"""One aspect, asked of one document: all that can be found without a model, each part once."""

import numpy as np

from abreast.compare.cells.candidate import Candidate
from abreast.compare.cells.names import NameFinder
from abreast.compare.cells.prose import ProseReader
from abreast.compare.cells.rows import row_candidates
from abreast.compare.cells.source import source_of
from abreast.compare.cells.wanted import Wanted
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.query import aspect_query
from abreast.retrieval.search import Search
from abreast.retrieval.shortlist import keyword_parts

KEYWORD_PASSAGES = 30
"""Looking at wording is cheap, so it goes beyond the retriever's few."""


class Inquiry:
    """Without a `search`, it goes by labels and wording alone."""

    def __init__(
        self, wanted: Wanted, document: DocumentIndex, names: NameFinder, search: Search | None
    ) -> None:
        self.wanted = wanted
        self.document = document
        self.search = search
        self.source = source_of(document)
        self.prose = ProseReader(wanted, self.source, names)
        self._names = names

    def rows(self) -> list[Candidate]:
        key = row_candidates, self._names, self.wanted.aspect
        rows = self.document.memo.get(
            key, lambda: row_candidates(self.wanted, self.source, self._names)
        )
        return list(rows)

    def worded(self, most: int = KEYWORD_PASSAGES) -> list[int]:
        """The passages that have the aspect's words or may fit one of its cues, likeliest first."""
        wanted, document = self.wanted, self.document
        if self.search:
            parts = self.search.keywords()
        else:
            parts = keyword_parts(aspect_query(wanted.aspect), document)
        scores = sum(parts, np.zeros(len(document.passages)))
        best = [int(at) for at in np.argsort(-scores, kind="stable")[:most] if scores[at] > 0]
        keywords = document.keywords
        cued = {at for cue in wanted.cues for at in keywords.containing_one_of_each(cue.needs)}
        more = sorted(cued.difference(best), key=lambda at: -scores[at])[:most]
        return [*best, *more, *(self.source.opening if wanted.aspect.opening else ())]

    def shortlisted(self) -> list[int]:
        return [hit.position for hit in self.search.shortlist()] if self.search else []

    def hits(self) -> dict[int, float]:
        """The retriever's scores by position, best first. This runs the reranker."""
        return {hit.position: hit.score for hit in self.search.hits()} if self.search else {}
