"""A grid as data, and as the rows of a comparison.

The classes are also its JSON: add fields, never rename or remove.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from abreast.engine.compare.columns import tags_of
from abreast.engine.compare.comparison import Column, Comparison, Difference, Row, Spread
from abreast.engine.compare.rows import make_row
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.magnitudes import in_common_units
from abreast.engine.operations.standards import standing
from abreast.engine.reading.cell import Cell
from abreast.errors import Notice
from abreast.platform.storage.columns import GridColumn, Standing
from abreast.platform.storage.grids import DocumentProgress, StoredGrid
from abreast.platform.work import Usage
from abreast.text.values.value import Number

Cells = Mapping[tuple[str, str], Cell]
"""By document id and aspect."""

_MISSING = {"failed": "Document could not be read", "deleted": "Document deleted"}


@dataclass(frozen=True)
class GridDocument:
    id: str
    name: str
    status: Literal["queued", "ready", "failed", "deleted"]
    error: str | None = None

    @property
    def is_usable(self) -> bool:
        return self.status in ("queued", "ready")


@dataclass(frozen=True)
class Grid:
    id: str
    title: str
    status: Literal["running", "done"]
    cells_read: int
    cells_total: int
    """Documents that failed or were deleted have no cells to count."""
    documents: tuple[GridDocument, ...]
    aspects: tuple[str, ...]
    warnings: tuple[Notice, ...]
    created_at: datetime
    usage: Usage | None = None
    """The tokens that a language model has spent on it so far, if any."""
    columns: tuple[GridColumn, ...] = ()
    """The aspects in full."""
    version: int = 0
    """Rises with every change to it or to a cell."""
    folder_id: str | None = None
    """The folder that it follows."""


@dataclass(frozen=True)
class GridCell:
    aspect: str
    cell: Cell
    """As it stands: the correction, if there is one."""
    reviewed: bool = False
    warning: str | None = None
    reading: Cell | None = None
    """As it was read, with its candidates. Only a cell that is asked for alone has this."""
    standing: Standing | None = None
    """Against its column's standard, if that has one."""


@dataclass(frozen=True)
class Summary:
    """How the documents compare on one aspect."""

    aspect: str
    difference: Difference | None
    spread: Spread | None
    notes: tuple[str, ...]
    magnitudes: tuple[Number | None, ...]
    """To sort by: each document's value in one unit, or None where it compares with no other."""


@dataclass(frozen=True)
class Update:
    """A grid, and those of its cells and summaries that are new to whoever gets this."""

    grid: Grid
    cells: tuple[GridCell, ...]
    summaries: tuple[Summary, ...]
    is_whole: bool
    """True when these are all the cells, and replace any that were sent before."""


def describe(
    stored: StoredGrid, sources: dict[str, DocumentProgress], cell_warnings: dict[str, int]
) -> Grid:
    plan = stored.plan
    documents = tuple(_document(id, name, sources.get(id)) for id, name in plan.names.items())
    usable = [document.id for document in documents if document.is_usable]
    read, total = sum(sources[id].cells for id in usable), len(usable) * len(plan.aspects)
    warnings = [_warning(document) for document in documents if not document.is_usable]
    warnings += [
        Notice("cells_failed", f"{text} This affects {count:,} of the cells.")
        for text, count in cell_warnings.items()
    ]
    usage = Usage(stored.input_tokens, stored.output_tokens, stored.tokens_estimated)
    return Grid(
        stored.id,
        plan.title,
        "running" if read < total else "done",
        read,
        total,
        documents,
        tuple(plan.aspects),
        tuple(warnings),
        stored.created_at,
        None if usage == Usage() else usage,
        plan.columns,
        stored.version,
    )


def as_comparison(grid: Grid, cells: Cells, glossary: Glossary) -> Comparison:
    tags = tags_of([d.name for d in grid.documents])
    columns = tuple(Column(d.id, d.name, tag) for d, tag in zip(grid.documents, tags, strict=True))
    unfinished = Notice(
        "unfinished", f"Only {grid.cells_read:,} of {grid.cells_total:,} cells have been read."
    )
    return Comparison(
        tuple(document.id for document in grid.documents),
        columns,
        tuple(_judged(_row(grid, own.name, cells), own, glossary) for own in grid.columns),
        warnings=(*grid.warnings, unfinished) if grid.status == "running" else grid.warnings,
    )


def summary(grid: Grid, aspect: str, cells: Cells) -> Summary:
    row = _row(grid, aspect, cells)
    magnitudes = tuple(in_common_units(row.cells))
    return Summary(aspect, row.difference, row.spread, row.notes, magnitudes)


def _document(id: str, name: str, source: DocumentProgress | None) -> GridDocument:
    if source is None:
        return GridDocument(id, name, "deleted")
    if source.status == "failed":
        return GridDocument(id, name, "failed", source.error)
    return GridDocument(id, name, "queued" if source.status == "queued" else "ready")


def _warning(document: GridDocument) -> Notice:
    if document.status == "deleted":
        return Notice("document_deleted", f"“{document.name}” was deleted, and its cells with it.")
    return Notice("document_failed", f"“{document.name}” could not be read. {document.error}")


def _row(grid: Grid, aspect: str, cells: Cells) -> Row:
    return make_row(aspect, [cells.get((d.id, aspect)) or _missing(d) for d in grid.documents])


def _judged(row: Row, column: GridColumn, glossary: Glossary) -> Row:
    standings = tuple(own for cell in row.cells if (own := standing(column, cell, glossary)))
    return replace(row, standard=column.standard, fallback=column.fallback, standings=standings)


def _missing(document: GridDocument) -> Cell:
    """Unsure, because nobody has looked: "not stated" would be a claim about the document."""
    return Cell(document.id, "unsure", _MISSING.get(document.status, "Not read yet"))
