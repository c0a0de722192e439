"""Teaching a grid's column: a cell is set from words on its page, and the others are read again."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from abreast.documents.library.library import Library
from abreast.engine.compare.comparer import Comparer
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.typed_cells import KINDS, as_choice, named_choices, of_type
from abreast.engine.operations.yes_no import is_yes_no
from abreast.engine.reading.cell import Cell
from abreast.engine.teaching.lesson import MOST_EXAMPLES, Example, Lesson, LikeliestMark
from abreast.engine.teaching.marks import Mark, Marks
from abreast.engine.teaching.selection import Part, places_in, places_of
from abreast.errors import ConflictError, InvalidError, NotFoundError
from abreast.features.grids.cells import (
    cell_not_found,
    effective_cell,
    full_cell,
    reading_of,
    with_correction,
)
from abreast.features.grids.corrections import Correction, fitted
from abreast.features.grids.grid import GridCell
from abreast.features.grids.offers import Approved, Offer, TeachingProgress
from abreast.platform.cores import give_way
from abreast.platform.storage.columns import GridColumn
from abreast.platform.storage.grids import GridStore, StoredCell, StoredGrid

MOST_WORDS = 2_000
"""In one selection."""

_NEGATION = re.compile(r"\b(?:not?|neither|nor|never|nothing|cannot)\b", re.I)


@dataclass(frozen=True)
class Selection:
    """Boxes on pages, or a quote."""

    parts: Sequence[Part] = ()
    quote: str = ""
    page: int | None = None
    text: str | None = None
    """What the words come to, where they do not say so themselves: "Yes", or a choice."""


@dataclass(frozen=True)
class Approval:
    document_id: str
    key: str
    text: str


class Teaching:
    def __init__(
        self, store: GridStore, library: Library, comparer: Comparer, glossary: Glossary
    ) -> None:
        self._store = store
        self._library = library
        self._comparer = comparer
        self._glossary = glossary

    def select(
        self, owner: str, grid_id: str, document_id: str, aspect: str, selection: Selection
    ) -> GridCell:
        """Sets a cell, as a correction that cites the selected words."""
        grid, column = self.column(owner, grid_id, aspect)
        if not (found := self._store.cells(grid, document_id=document_id, aspect=aspect)):
            raise cell_not_found()
        marks = self._marks(grid, column, document_id)
        cell = _selected(column, reading_of(found[0]), marks, selection, self._glossary)

        def amend(stored: StoredCell) -> StoredCell:
            stays = stored.reviewed and effective_cell(stored).text == cell.text
            return replace(with_correction(stored, cell), reviewed=stays)

        amended = self._store.amend_cell(grid, document_id, aspect, amend)
        return full_cell(grid.plan, amended, self._glossary)

    def offers(
        self, owner: str, grid_id: str, aspect: str
    ) -> Generator[TeachingProgress, None, None]:
        """A step for each row that is open to change. Nothing is saved."""
        grid, column = self.column(owner, grid_id, aspect)
        stored = {own.document_id: own for own in self._store.cells(grid, aspect=aspect)}
        rows = [stored[id] for id in grid.plan.names if id in stored]
        lesson = Lesson([*islice(self._examples(grid, column, rows), MOST_EXAMPLES)])
        rows = [own for own in rows if lesson.examples and _is_open(own)]
        yield (step := TeachingProgress(len(lesson.examples), 0, len(rows)))
        for number, row in enumerate(rows, 1):
            give_way()
            offer = None
            with suppress(NotFoundError, ConflictError):  # The document may have gone since.
                marks = self._marks(grid, column, row.document_id)
                if finding := lesson.find(marks, reading_of(row)):
                    name = grid.plan.names[row.document_id]
                    offer = _offer(column, row, finding, name, self._glossary)
            yield replace(step, rows_read=number, offer=offer)

    def approve(
        self, owner: str, grid_id: str, aspect: str, approvals: Sequence[Approval]
    ) -> Approved:
        grid, column = self.column(owner, grid_id, aspect)
        done = {own.document_id: self._approve(grid, column, own) for own in approvals}
        return Approved(*(tuple(id for id in done if done[id] is own) for own in (True, False)))

    def column(self, owner: str, grid_id: str, aspect: str) -> tuple[StoredGrid, GridColumn]:
        """One that can be taught."""
        grid = self._store.get(owner, grid_id)
        if not (column := grid.plan.aspects.get(aspect)):
            raise NotFoundError(f"The grid has no column “{aspect}”.", "cell_not_found")
        if column.formula:
            raise InvalidError(f"“{aspect}” is computed. Teach the columns in it.", "bad_value")
        return grid, column

    def _approve(self, grid: StoredGrid, column: GridColumn, approval: Approval) -> bool:
        """The cell is made anew from the document's words, so that its citation is the page's."""
        id, cell = approval.document_id, None
        found = self._store.cells(grid, document_id=id, aspect=column.name)
        with suppress(NotFoundError, ConflictError):
            if found and (mark := self._marks(grid, column, id).named(approval.key)):
                cell = _taught(column, reading_of(found[0]), mark, approval.text, self._glossary)
        if not cell or cell.text != approval.text:
            return False

        def amend(stored: StoredCell) -> StoredCell:
            return with_correction(stored, cell) if _is_open(stored) else stored

        stored = self._store.amend_cell(grid, id, column.name, amend)
        return bool(stored and _is_open(stored))

    def _examples(
        self, grid: StoredGrid, column: GridColumn, rows: Sequence[StoredCell]
    ) -> Iterator[Example]:
        """Corrections first, then ticks. An approved offer is only one once it has been ticked."""
        settled = [(effective_cell(row), row) for row in rows if not _is_open(row)]
        for cell, row in sorted(settled, key=lambda pair: pair[0].origin != "edited"):
            if cell.status == "found" and cell.citation:
                with suppress(NotFoundError, ConflictError):
                    marks = self._marks(grid, column, row.document_id)
                    if mark := marks.cited(cell, is_clause=column.type == "clause"):
                        yield Example(mark, cell, reading_of(row))

    def _marks(self, grid: StoredGrid, column: GridColumn, document_id: str) -> Marks:
        document = self._library.open(grid.owner, document_id)
        aspect = self._comparer.typed.aspect(column, document)
        return Marks(self._comparer.cells.reader.pool(aspect, document, None))


def _is_open(stored: StoredCell) -> bool:
    return not stored.reviewed and effective_cell(stored).origin != "edited"


def _asks_yes_no(column: GridColumn, reading: Cell) -> bool:
    is_untyped = not column.type and (reading.answer or is_yes_no(column.asked))
    return column.type == "yes_no" or bool(is_untyped)


def _selected(
    column: GridColumn, reading: Cell, marks: Marks, selection: Selection, glossary: Glossary
) -> Cell:
    passages, text = marks.document.passages, selection.text
    if not (places := places_in(passages, selection.parts)):
        places = places_of(passages, selection.quote, selection.page)
    if not places:
        raise InvalidError(
            "The document does not have those words there. Check them against its page.", "no_words"
        )
    whole = marks.clause(places)
    if len(whole.fact.text.split()) > MOST_WORDS:
        raise InvalidError(f"Select at most {MOST_WORDS:,} words.", "too_long")
    mark = marks.selected(places, KINDS.get(column.type or "", ()))
    if text is not None:
        cited = whole.selection(places)
        typed = Correction(text).of(reading, mark.read.value if mark else None)
        if not typed or typed.status != "found":
            raise InvalidError("Words on the page cannot stand for “not stated”.", "bad_value")
        typed = fitted(column, typed, reading, glossary)
        return replace(typed, citation=cited.citation, continued=cited.continued, why=())
    if column.type == "clause":
        return replace(whole.selection(places), text=whole.fact.text)
    cell = (mark or marks.words(places)).selection(places)
    if _asks_yes_no(column, reading) and cell.text.casefold() not in ("yes", "no"):
        raise InvalidError("Say whether these words mean yes or no.", "value_needed")
    if column.choices and not named_choices(column, cell, glossary):
        raise InvalidError("Say which of the column's choices these words mean.", "value_needed")
    if not mark and (cell.value is not None or of_type(column, cell) != cell):
        wanted = "amount" if column.type == "money" else column.type
        raise InvalidError(f"These words hold no one {wanted}. Say which is meant.", "value_needed")
    return fitted(column, cell, reading, glossary)


def _offer(
    column: GridColumn, row: StoredCell, finding: LikeliestMark, name: str, glossary: Glossary
) -> Offer | None:
    """A yes, a no or a choice that the words do not state is that of the nearest example."""
    mark, example, now = finding.mark, finding.example, effective_cell(row)
    negated = {bool(_NEGATION.search(own.fact.text)) for own in (mark, example.mark)}
    is_alike = len(negated) == 1 if mark.family == "clause" else mark.says(example.mark.cell)
    cell = _taught(column, reading_of(row), mark, example.cell.text if is_alike else None, glossary)
    if not cell:
        return None
    is_same = cell.text == now.text or (not (cell.answer or column.choices) and mark.says(now))
    if not finding.improves(now, is_same):
        return None
    offered = replace(cell, confidence=round(finding.probability, 2))
    return Offer(mark.key, name, replace(now, candidates=()), offered)


def _taught(
    column: GridColumn, reading: Cell, mark: Mark, answer: str | None, glossary: Glossary
) -> Cell | None:
    """In the form of its column, if it can take that."""
    why = ("It stands where the column's examples do, or is worded like them.", *mark.cell.why)
    cell = replace(mark.cell, origin="taught", why=why)
    if _asks_yes_no(column, reading):
        said = cell.text.capitalize() if cell.text.casefold() in ("yes", "no") else answer
        yes_no = replace(column, type="yes_no")
        if said not in ("Yes", "No"):
            return None
        return fitted(yes_no, as_choice(cell, [said]), reading, glossary)
    if column.choices:
        given = [own for own in column.choices if own in [answer, *(answer or "").split("; ")]]
        named = named_choices(column, cell, glossary) or given
        return as_choice(cell, named) if named else None
    if column.type == "clause":
        return replace(cell, text=mark.fact.text) if cell.value is None else None
    return cell if of_type(column, cell) == cell else None
