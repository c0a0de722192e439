"""Reading one aspect from every document into a row, with the passages behind its cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import passage_cited
from abreast.engine.compare.comparison import Row
from abreast.engine.compare.restated_figures import restatement_notes
from abreast.engine.compare.rows import make_row
from abreast.engine.compare.sections import DocumentSection, is_long, passage_section
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.glossary.cue import Cue, parse_cue
from abreast.engine.operations.cells import Cells
from abreast.engine.reading.cell import Cell
from abreast.engine.reading.verdict import Verdict
from abreast.engine.search.query import phrases
from abreast.engine.search.retriever import RELEVANT, DocumentSearch, PassageHit
from abreast.platform.work import current_work
from abreast.text.sentences import sentences
from abreast.text.values.value import Kind
from abreast.text.words import stem, terms, words

TITLED = 1.5
"""In points, of which each matching cue gives one."""
OPENS_PASSAGE = 0.3


@dataclass(frozen=True)
class Finding:
    row: Row
    cited: tuple[DocumentSection, ...]
    """The passage behind each found cell."""
    searches: tuple[DocumentSearch, ...] = ()

    def hits(self) -> list[PassageHit]:
        """The relevant passages of every document. This may have to run the reranker."""
        return [hit for search in self.searches for hit in search.hits() if hit.score > RELEVANT]


class RowFinder:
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

    def locate(self, aspect: Aspect, documents: Sequence[DocumentIndex]) -> Finding:
        """For a clause that nobody asked for, by its title or its customary wording. The cell
        reader's best guess is not enough, or "exclusive jurisdiction" would be shown as
        exclusivity. Such a guess makes the cell unsure."""
        clauses = [_locate_clause(aspect, document) for document in documents]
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
            return sum(_locate_clause(aspect, document) is not None for document in documents)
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
        restated = restatement_notes(
            documents, cells, lambda d, year: self._reader.read(replace(aspect, year=year), d).cell
        )
        return Finding(replace(row, notes=(*row.notes, *restated)), tuple(cited))


@dataclass(frozen=True)
class _LocatedClause:
    points: float
    section: DocumentSection
    start: int
    """The sentence of the section with which the clause begins."""

    def cell(self) -> Cell:
        return self.section.cell(self.start)


def _passage_of(
    verdict: Verdict, document: DocumentIndex, labels: Sequence[str]
) -> list[DocumentSection]:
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


def _locate_clause(aspect: Aspect, document: DocumentIndex) -> _LocatedClause | None:
    cues = [parse_cue(text) for text in aspect.cues]
    labels = {tuple(terms(label)) for label in aspect.labels}
    keywords = document.keywords
    positions = {n for cue in cues for n in keywords.containing_one_of_each(cue.needs)}
    positions.update(n for label in labels for n in keywords.containing(label))
    options = [_weigh(passage_section(document, n), cues, labels) for n in sorted(positions)]
    # Somewhere in a long document, any one cue is met by chance.
    least = TITLED * is_long(document)
    likely = (option for option in options if option and option.points >= least)
    return max(likely, key=lambda option: option.points, default=None)


def _weigh(
    section: DocumentSection, cues: list[Cue], labels: set[tuple[str, ...]]
) -> _LocatedClause | None:
    stems = [[stem(word) for word in words(sentence.text)] for sentence in section.body]
    matched = [{cue for cue in cues if cue.find(own) is not None} for own in stems]
    titles = sentences(section.text) if section.positions[0] else ()  # Not the document's own.
    is_titled = any(tuple(terms(topic(title))) in labels for title in titles)
    if not stems or not (is_titled or any(matched)):
        return None
    start = next((n for n, found in enumerate(matched) if found), 0)
    points = len(set().union(*matched)) + TITLED * is_titled + OPENS_PASSAGE * (start == 0)
    return _LocatedClause(points, section, start)
