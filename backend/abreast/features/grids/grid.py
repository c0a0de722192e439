"""A grid as data. These classes are also its JSON: add fields, never rename or remove."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from abreast.engine.compare.comparison import Difference, Spread
from abreast.engine.reading.cell import Cell
from abreast.errors import Notice
from abreast.platform.storage.columns import GridColumn, Standing
from abreast.platform.storage.grids import DocumentProgress, StoredGrid
from abreast.platform.work import Usage
from abreast.text.values.value import Number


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
    stored: StoredGrid, sources: dict[str, DocumentProgress], troubles: dict[str, int]
) -> Grid:
    plan = stored.plan
    documents = tuple(_document(id, name, sources.get(id)) for id, name in plan.names.items())
    usable = [document.id for document in documents if document.is_usable]
    read, total = sum(sources[id].cells for id in usable), len(usable) * len(plan.aspects)
    warnings = [_warning(document) for document in documents if not document.is_usable]
    warnings += [
        Notice("cells_failed", f"{text} This affects {count:,} of the cells.")
        for text, count in troubles.items()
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
