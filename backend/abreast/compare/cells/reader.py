"""Reading a cell from a document's tables, sentences and clauses."""

from collections.abc import Sequence

import numpy as np

from abreast.compare.cells.candidate import Candidate
from abreast.compare.cells.clauses import clause_candidates
from abreast.compare.cells.names import NameFinder
from abreast.compare.cells.prose import opening, prose_candidates, prose_options
from abreast.compare.cells.rows import row_candidates
from abreast.compare.cells.source import source_of
from abreast.compare.cells.verdict import FOUND, decide
from abreast.compare.cells.wanted import Wanted
from abreast.compare.comparison import Cell
from abreast.glossary.aspect import Aspect
from abreast.glossary.glossary import Glossary
from abreast.models.reader import Reader
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.query import aspect_query
from abreast.retrieval.retriever import Hit, keyword_scores
from abreast.values.value import Kind

KEYWORD_PASSAGES = 30
"""Looking at wording is cheap, so it goes beyond the retriever's few."""
SETTLED = 9.0
"""No sentence can outweigh a row with these points, so the reader model is not asked."""
PAGES_NAMED = 5
SHORT_DOCUMENT = 40
"""In pages. A longer one mentions nearly everything in passing."""


class CellReader:
    def __init__(self, reader: Reader, glossary: Glossary) -> None:
        self._reader = reader
        self._glossary = glossary
        self._names = NameFinder(glossary)

    def read(self, aspect: Aspect, document: DocumentIndex, hits: Sequence[Hit]) -> Cell:
        wanted, source = Wanted(aspect, self._glossary), source_of(document)
        relevance = {hit.position: hit.score for hit in hits}
        positions = list(dict.fromkeys([*relevance, *self._worded(aspect, document)]))
        candidates = list(row_candidates(wanted, source, self._names))
        is_clause = aspect.kinds == (Kind.CLAUSE,)
        if not is_clause and _best(candidates) < SETTLED:
            options = prose_options(wanted, source, positions, self._names)
            candidates += prose_candidates(wanted, source, options, self._reader)
        if is_clause or (not aspect.kinds and _best(candidates) < FOUND):
            floor = min(relevance.values(), default=0)
            scores = {position: relevance.get(position, floor) for position in positions}
            candidates += clause_candidates(wanted, source, scores)
            is_clause = True
        pages = dict.fromkeys(document.passages[position].page for position in positions)
        return decide(document.id, candidates, sorted(list(pages)[:PAGES_NAMED]), is_clause)

    def is_prominent(self, aspect: Aspect, document: DocumentIndex) -> bool:
        """Whether the document plainly sets out to state it. Uses no model, so it is quick."""
        wanted, source = Wanted(aspect, self._glossary), source_of(document)
        if not any(map(document.keywords.containing, wanted.labels + wanted.cues)):
            return False
        is_short = document.passages[-1].page <= SHORT_DOCUMENT
        if _best(list(row_candidates(wanted, source, self._names))) >= (
            FOUND + 1 if is_short else SETTLED - 0.5
        ):
            return True
        positions = self._worded(aspect, document)[: KEYWORD_PASSAGES // 3]
        if aspect.kinds == (Kind.CLAUSE,):
            clauses = clause_candidates(wanted, source, dict.fromkeys(positions, 0))
            return is_short and _best(list(clauses)) > FOUND + 1
        options = prose_options(wanted, source, [*positions, *opening(source)], self._names)
        return bool(options) and options[0].points >= (FOUND - 1.7 if is_short else FOUND)

    def _worded(self, aspect: Aspect, document: DocumentIndex) -> list[int]:
        scores = keyword_scores(aspect_query(aspect), document)
        best = np.argsort(-scores, kind="stable")[:KEYWORD_PASSAGES]
        first = opening(source_of(document)) if aspect.opening else ()
        return [*(int(position) for position in best if scores[position] > 0), *first]


def _best(candidates: Sequence[Candidate]) -> float:
    return max((candidate.points for candidate in candidates), default=0)
