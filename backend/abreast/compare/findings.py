"""Reading one aspect from every document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from abreast.compare.cells.reader import CellReader
from abreast.compare.comparison import Cell, Row
from abreast.compare.evident import evident_clause
from abreast.compare.restatement import restatements
from abreast.compare.rows import make_row
from abreast.compare.sections import Section, passage_section
from abreast.glossary.aspect import Aspect
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.query import aspect_query
from abreast.retrieval.retriever import Hit, Retriever
from abreast.values.value import Kind

RELEVANT = 0.0
"""The retriever's score from which a passage is about the aspect, and does not just mention it."""


@dataclass(frozen=True)
class Finding:
    row: Row
    cited: tuple[Section, ...]
    """The passage behind each found cell."""
    hits: tuple[Hit, ...] = ()
    """The relevant passages of every document."""


class Finder:
    def __init__(self, retriever: Retriever, cells: CellReader, hits_per_document: int) -> None:
        self._retriever = retriever
        self._cells = cells
        self._limit = hits_per_document

    def search(self, aspect: Aspect, documents: Sequence[DocumentIndex]) -> Finding:
        """Each document is searched on its own, so that a long one cannot crowd out a short one."""
        query = aspect_query(aspect)
        hits = [self._retriever.retrieve(query, [d], self._limit) for d in documents]
        return self._read(aspect, documents, hits)

    def skim(self, aspect: Aspect, documents: Sequence[DocumentIndex]) -> Finding:
        """By labels and wording alone, for an aspect that the documents state prominently."""
        return self._read(aspect, documents, [[] for _ in documents])

    def evident(self, aspect: Aspect, documents: Sequence[DocumentIndex]) -> Finding:
        """For a clause that nobody asked for. Where it is not evident, the reader may still
        suspect it, and then the cell is unsure."""
        clauses = [evident_clause(aspect, document) for document in documents]
        cells = []
        for document, clause in zip(documents, clauses, strict=True):
            cell = clause.cell() if clause else self._cells.read(aspect, document, [])
            is_guess = not clause and cell.status == "found"
            cells.append(replace(cell, status="unsure") if is_guess else cell)
        return Finding(make_row(aspect.title, cells), tuple(c.section for c in clauses if c))

    def stated_in(self, aspect: Aspect, documents: Sequence[DocumentIndex]) -> int:
        """How many of the documents plainly set out to state it."""
        if aspect.kinds == (Kind.CLAUSE,) and aspect.cues:
            return sum(evident_clause(aspect, document) is not None for document in documents)
        return sum(self._cells.is_prominent(aspect, document) for document in documents)

    def _read(
        self, aspect: Aspect, documents: Sequence[DocumentIndex], hits: Sequence[Sequence[Hit]]
    ) -> Finding:
        cells, cited, relevant = [], [], []
        for document, own in zip(documents, hits, strict=True):
            cells.append(cell := self._cells.read(aspect, document, own))
            cited += _passage_of(cell, document, own)
            relevant += [hit for hit in own if hit.score > RELEVANT]
        row = make_row(aspect.title, cells)
        restated = restatements(
            documents, cells, lambda d, year: self._cells.read(replace(aspect, year=year), d, [])
        )
        return Finding(replace(row, notes=(*row.notes, *restated)), tuple(cited), tuple(relevant))


def _passage_of(cell: Cell, document: DocumentIndex, hits: Sequence[Hit]) -> list[Section]:
    """For a value from a table, prose on its page that repeats it: that tells what it rests on."""
    if cell.status != "found" or not cell.citation:
        return []
    passages, citation = document.passages, cell.citation
    on_page = [n for n, passage in enumerate(passages) if passage.page == citation.page]
    quoted = [n for n in on_page if citation.quote in " ".join(passages[n].text.split())]
    if quoted and passages[quoted[0]].table:
        prose = (hit for hit in hits if hit.position in on_page and not hit.passage.table)
        quoted = [*(hit.position for hit in prose if cell.text in hit.passage.text), *quoted]
    return [passage_section(document, position) for position in quoted[:1]]
