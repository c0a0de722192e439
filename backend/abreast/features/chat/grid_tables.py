"""A grid as the chat asks it: its cells as they stand now, corrections included."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import chain

from abreast.documents.library.names import SHORT_ID
from abreast.engine.compare.columns import tags_of
from abreast.engine.compare.comparison import Column
from abreast.engine.operations.query import CellTable
from abreast.errors import InvalidError, NotFoundError, Notice
from abreast.features.grids.grid import Grid
from abreast.features.grids.grids import Grids


@dataclass(frozen=True)
class GridTable:
    table: CellTable
    """Of the documents that are still there."""
    deleted: Mapping[str, str] = field(default_factory=dict)
    """The names of the others, by id."""
    warnings: tuple[Notice, ...] = ()

    def columns(self, ids: list[str]) -> tuple[Column, ...]:
        names = [self.table.names[id] for id in ids]
        return tuple(map(Column, ids, names, tags_of(names)))


class GridTables:
    def __init__(self, grids: Callable[[], Grids]) -> None:
        self._grids = grids

    def document_ids(self, owner: str, grid_id: str) -> list[str]:
        documents = self._grids().get(owner, grid_id).documents
        return [document.id for document in documents if document.status != "deleted"]

    def get(self, owner: str, grid_id: str) -> GridTable:
        grids = self._grids()
        grid, comparison = grids.get(owner, grid_id), grids.comparison(owner, grid_id)
        rows = [row for row in comparison.rows if row.aspect in grid.aspects]
        table = CellTable(
            grids.glossary,
            {column.name: column for column in grid.columns},
            {own.id: own.name for own in grid.documents if own.status != "deleted"},
            {(cell.document_id, row.aspect): cell for row in rows for cell in row.cells},
            grids.reviewed(owner, grid_id),
            {(id, row.aspect) for row in rows if row.spread for id in row.spread.outliers},
        )
        deleted = {own.id: own.name for own in grid.documents if own.status == "deleted"}
        warnings = (own for own in comparison.warnings if own.code != "document_deleted")
        return GridTable(table, deleted, tuple(warnings))

    def find(self, owner: str, reference: str) -> str:
        """The id of the grid with that title, or that id."""
        pages = [self._grids().list(owner)]
        while pages[-1].next:
            pages.append(self._grids().list(owner, pages[-1].next))
        grids = list(chain.from_iterable(page.items for page in pages))
        is_id = len(reference) >= SHORT_ID
        found = [grid for grid in grids if is_id and grid.id.startswith(reference)]
        found = found or [own for own in grids if own.title.casefold() == reference.casefold()]
        if len(found) > 1:
            said = f"Several grids are called “{reference}”. Give one's id: {_listed(found)}."
            raise InvalidError(said, "ambiguous_name")
        if not found:
            newest = f" The newest are: {_listed(grids[:5])}." * bool(grids)
            raise NotFoundError(f"There is no grid “{reference}”.{newest}", "grid_not_found")
        return found[0].id


def _listed(grids: list[Grid]) -> str:
    return ", ".join(f"{grid.id[:SHORT_ID]} ({grid.title})" for grid in grids)
