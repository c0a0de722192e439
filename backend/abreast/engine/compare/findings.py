"""Reading one aspect from every document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import passage_cited
from abreast.engine.compare.comparison import Row
from abreast.engine.compare.evident import evident_clause
from abreast.engine.compare.restatement import restatements
from abreast.engine.compare.rows import make_row
from abreast.engine.compare.sections import Section, passage_section
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.operations.cells import Cells
from abreast.engine.reading.verdict import Verdict
from abreast.engine.search.query import phrases
from abreast.engine.search.retriever import RELEVANT, DocumentSearch, PassageHit
from abreast.platform.work import current_work
from abreast.text.values.value import Kind


@dataclass(frozen=True)
class Finding:
    row: Row
    cited: tuple[Section, ...]
    """The passage behind each found cell."""
    searches: tuple[DocumentSearch, ...] = ()

    def hits(self) -> list[PassageHit]:
        """The relevant passages of every document. This may have to run the reranker."""
        return [hit for search in self.searches for hit in search.hits() if hit.score > RELEVANT]


class Finder:
    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._reader = cells.reader

    def search(self, aspect: Aspect, documents: Sequence[DocumentIndex]) -> Finding:
        """Each document is searched on its own, so that a long one cannot crowd out a short one."""
        searches = tuple(self._cells.search(aspect, document) for document in documents)
        return replace(self._read(aspect, documents, searches), searches=searches)

    def skim(self, aspect: Aspect, documents: Sequence[DocumentIndex]) -> Finding:
        """By labels and wording alone, for an aspect that the documents state prominently."""
        return self._read(aspect, documents, [None] * len(documents))

    def evident(self, aspect: Aspect, documents: Sequence[DocumentIndex]) -> Finding:
        """For a clause that nobody asked for. Where it is not evident, the reader may still
        suspect it, and then the cell is unsure."""
        clauses = [evident_clause(aspect, document) for document in documents]
        cells = []
        for document, clause in zip(documents, clauses, strict=True):
            current_work().cancellation.check()
            cell = clause.cell() if clause else self._reader.read(aspect, document).cell
            is_guess = not clause and cell.status == "found"
            cells.append(replace(cell, status="unsure") if is_guess else cell)
        return Finding(make_row(aspect.title, cells), tuple(c.section for c in clauses if c))

    def stated_in(self, aspect: Aspect, documents: Sequence[DocumentIndex]) -> int:
        """How many of the documents plainly set out to state it."""
        current_work().cancellation.check()
        if aspect.kinds == (Kind.CLAUSE,) and aspect.cues:
            return sum(evident_clause(aspect, document) is not None for document in documents)
        return sum(self._reader.is_prominent(aspect, document) for document in documents)

    def _read(
        self,
        aspect: Aspect,
        documents: Sequence[DocumentIndex],
        searches: Sequence[DocumentSearch | None],
    ) -> Finding:
        cells, cited = [], []
        for document, search in zip(documents, searches, strict=True):
            current_work().cancellation.check()
            read = partial(self._cells.read, search=search) if search else self._reader.read
            verdict = read(aspect, document)
            cells.append(verdict.cell)
            cited += _passage_of(verdict, document, aspect.labels if search else ())
        row = make_row(aspect.title, cells)
        restated = restatements(
            documents, cells, lambda d, year: self._reader.read(replace(aspect, year=year), d).cell
        )
        return Finding(replace(row, notes=(*row.notes, *restated)), tuple(cited))


def _passage_of(verdict: Verdict, document: DocumentIndex, labels: Sequence[str]) -> list[Section]:
    """For a value from a table, prose on its page that repeats it under one of the labels: that
    tells what it rests on."""
    cell, home, passages = verdict.cell, verdict.passage, document.passages
    if cell.status != "found" or not cell.citation:
        return []
    home = home or passage_cited(cell.citation, passages)
    if home and home.table:
        named = (n for label in phrases(labels) for n in document.keywords.containing(label))
        for n in named:
            other = passages[n]
            if other.page == home.page and not other.table and cell.text in other.text:
                return [passage_section(document, n)]
    return [passage_section(document, n) for n, other in enumerate(passages) if other is home][:1]
