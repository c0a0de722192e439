"""Cells on their way into the store and out of it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal

from pydantic import TypeAdapter

from abreast.engine.glossary.formulas import operands_of
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.standards import standing
from abreast.engine.reading.cell import COULD_NOT_TELL, Cell
from abreast.errors import NotFoundError
from abreast.features.grids.formulas import formula_cell, in_order
from abreast.features.grids.grid import GridCell
from abreast.platform.storage.grids import GridPlan, StoredCell

UNREADABLE = "Could not be read"

_CELL = TypeAdapter(Cell)


def stored_cell(aspect: str, reading: Cell, warning: str | None = None) -> StoredCell:
    return StoredCell(reading.document_id, aspect, False, warning, _brief(reading), _dump(reading))


def with_correction(cell: StoredCell, correction: Cell | None) -> StoredCell:
    """With None, it goes back to what was read."""
    if correction is None:
        return replace(cell, brief=_brief(reading_of(cell)), correction=None)
    return replace(cell, brief=_brief(correction), correction=_dump(correction))


def reading_of(cell: StoredCell) -> Cell:
    return _CELL.validate_json(cell.reading)


def effective_cell(cell: StoredCell) -> Cell:
    return _confirmed(_CELL.validate_json(cell.correction or cell.reading), cell)


def brief_cell(plan: GridPlan, cell: StoredCell, glossary: Glossary) -> GridCell:
    return _shown(plan, cell, _confirmed(_CELL.validate_json(cell.brief), cell), glossary)


def full_cell(plan: GridPlan, cell: StoredCell | None, glossary: Glossary) -> GridCell:
    if cell is None:
        raise cell_not_found()
    return replace(_shown(plan, cell, effective_cell(cell), glossary), reading=reading_of(cell))


def cell_not_found() -> NotFoundError:
    return NotFoundError(
        "The grid has no such cell, or has not read it yet. Check the document and the aspect.",
        "cell_not_found",
    )


def derived_cells(plan: GridPlan, row: Mapping[str, StoredCell]) -> Iterator[StoredCell]:
    """The cells of formulas that have changed. A tick was for the old value; a correction stays."""
    row = dict(row)
    for column in in_order(plan.columns):
        names = operands_of(column.formula or "")
        if not row.keys() >= {*names}:
            continue
        new = stored_cell(
            column.name, formula_cell(column, {n: effective_cell(row[n]) for n in names})
        )
        if old := row.get(column.name):
            is_same = old.correction or reading_of(old).worded == reading_of(new).worded
            brief = old.brief if old.correction else new.brief
            new = replace(
                old, brief=brief, reading=new.reading, reviewed=old.reviewed and bool(is_same)
            )
        if new != old:
            row[column.name] = new
            yield new


def _shown(plan: GridPlan, stored: StoredCell, cell: Cell, glossary: Glossary) -> GridCell:
    column = plan.aspects.get(stored.aspect)  # The plan may be a moment older than the cell.
    stands = standing(column, cell, glossary) if column else None
    return GridCell(stored.aspect, cell, stored.reviewed, stored.warning, standing=stands)


def _confirmed(cell: Cell, stored: StoredCell) -> Cell:
    """A guess that a person has ticked counts as found, for as long as the tick stays."""
    is_guess = cell.status == "unsure" and cell.text not in (COULD_NOT_TELL, UNREADABLE)
    return replace(cell, status="found") if is_guess and stored.reviewed else cell


def _brief(cell: Cell) -> str:
    cell = replace(cell, citation=None, continued=(), label=None, why=(), operands=())
    return _dump(replace(cell, candidates=(), searched_pages=()))


def _dump(cell: Cell) -> str:
    """Not the cell's public JSON, whose floats would round a long number."""
    return json.dumps(_CELL.dump_python(cell, exclude_defaults=True), default=_exactly)


def _exactly(value: Decimal | date) -> str:
    return value.isoformat() if isinstance(value, date) else f"{value:f}"
