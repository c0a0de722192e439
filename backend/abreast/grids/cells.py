"""Cells on their way into the store and out of it."""

import json
from dataclasses import replace
from datetime import date
from decimal import Decimal

from pydantic import TypeAdapter

from abreast.engine.reading.cell import Cell
from abreast.grids.grid import GridCell
from abreast.storage.grids import StoredCell

_CELL = TypeAdapter(Cell)


def stored(aspect: str, reading: Cell, warning: str | None = None) -> StoredCell:
    return StoredCell(reading.document_id, aspect, False, warning, _brief(reading), _dump(reading))


def corrected(cell: StoredCell, correction: Cell | None) -> StoredCell:
    """With None, it goes back to what was read."""
    if correction is None:
        return replace(cell, brief=_brief(reading_of(cell)), correction=None)
    return replace(cell, brief=_brief(correction), correction=_dump(correction))


def reading_of(cell: StoredCell) -> Cell:
    return _CELL.validate_json(cell.reading)


def current(cell: StoredCell) -> Cell:
    return _CELL.validate_json(cell.correction or cell.reading)


def in_brief(cell: StoredCell) -> GridCell:
    return GridCell(cell.aspect, _CELL.validate_json(cell.brief), cell.reviewed, cell.warning)


def in_full(cell: StoredCell) -> GridCell:
    return GridCell(cell.aspect, current(cell), cell.reviewed, cell.warning, reading_of(cell))


def _brief(cell: Cell) -> str:
    cell = replace(cell, citation=None, continued=(), label=None, why=())
    return _dump(replace(cell, candidates=(), searched_pages=()))


def _dump(cell: Cell) -> str:
    """Not the cell's public JSON, whose floats would round a long number."""
    return json.dumps(_CELL.dump_python(cell, exclude_defaults=True), default=_exactly)


def _exactly(value: Decimal | date) -> str:
    return value.isoformat() if isinstance(value, date) else f"{value:f}"
