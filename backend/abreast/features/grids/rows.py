"""From a grid's cells to the rows of a comparison."""

from collections.abc import Mapping
from dataclasses import replace

from abreast.engine.compare.columns import tags_of
from abreast.engine.compare.comparison import Column, Comparison, Row
from abreast.engine.compare.rows import make_row
from abreast.engine.magnitudes import in_common_units
from abreast.engine.operations.standards import standing
from abreast.engine.reading.cell import Cell
from abreast.errors import Notice
from abreast.features.grids.grid import Grid, GridDocument, Summary
from abreast.platform.storage.columns import GridColumn

Cells = Mapping[tuple[str, str], Cell]
"""By document id and aspect."""

_MISSING = {"failed": "Document could not be read", "deleted": "Document deleted"}


def as_comparison(grid: Grid, cells: Cells) -> Comparison:
    tags = tags_of([d.name for d in grid.documents])
    columns = tuple(Column(d.id, d.name, tag) for d, tag in zip(grid.documents, tags, strict=True))
    unfinished = Notice(
        "unfinished", f"Only {grid.cells_read:,} of {grid.cells_total:,} cells have been read."
    )
    return Comparison(
        tuple(document.id for document in grid.documents),
        columns,
        tuple(_judged(_row(grid, own.name, cells), own) for own in grid.columns),
        warnings=(*grid.warnings, unfinished) if grid.status == "running" else grid.warnings,
    )


def summary(grid: Grid, aspect: str, cells: Cells) -> Summary:
    row = _row(grid, aspect, cells)
    magnitudes = tuple(in_common_units(row.cells))
    return Summary(aspect, row.difference, row.spread, row.notes, magnitudes)


def _row(grid: Grid, aspect: str, cells: Cells) -> Row:
    return make_row(aspect, [cells.get((d.id, aspect)) or _missing(d) for d in grid.documents])


def _judged(row: Row, column: GridColumn) -> Row:
    standings = tuple(own for cell in row.cells if (own := standing(column, cell)))
    return replace(row, standard=column.standard, fallback=column.fallback, standings=standings)


def _missing(document: GridDocument) -> Cell:
    """Unsure, because nobody has looked: "not stated" would be a claim about the document."""
    return Cell(document.id, "unsure", _MISSING.get(document.status, "Not read yet"))
