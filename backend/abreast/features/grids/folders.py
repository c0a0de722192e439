"""A grid on a folder: it gains a row for each document that joins, and loses nobody's work."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from abreast.documents.library.folders import with_documents_of
from abreast.errors import NotFoundError, Notice, TooLargeError
from abreast.features.grids.grid import Grid
from abreast.features.grids.grids import Grids
from abreast.features.grids.plans import PlanChange
from abreast.platform.storage.columns import GridColumn
from abreast.platform.storage.database import Database
from abreast.platform.storage.folders import FolderStore, GridLink, StoredFolder

_NAMED = 3
"""Documents that one warning names."""


class FolderGrids:
    def __init__(self, database: Database, grids: Grids, most_documents: int) -> None:
        self._database = database
        self._store = FolderStore(database)
        self._grids = grids
        self._most = most_documents

    def create(
        self,
        owner: str,
        folder_id: str | None,
        document_ids: Sequence[str],
        aspects: Sequence[str | GridColumn],
        title: str | None = None,
    ) -> Grid:
        """With no folder, it is an ordinary grid."""
        if folder_id is None:
            return self._grids.create(owner, document_ids, aspects, title)
        folder = self._store.get(owner, folder_id)
        grid = self._grids.create(owner, with_documents_of(folder, document_ids), aspects, title)
        link = GridLink(owner, grid.id, folder.id, folder.document_ids, folder.version, False)
        self._store.save_link(link)
        return replace(grid, folder_id=folder.id)

    def catch_up(self, folder_id: str | None = None) -> None:
        """The grids of that folder, or of all. What fails here is tried again in the next round."""
        for behind in self._store.links_behind(folder_id):
            with (
                suppress(NotFoundError, TooLargeError),  # A person changed something meanwhile.
                self._database.exclusive(f"following {behind.grid_id}"),
            ):
                if link := self._store.link(behind.owner, behind.grid_id):
                    self._follow(link)

    def _follow(self, link: GridLink) -> None:
        owner = link.owner
        folder, grid = self._store.get(owner, link.folder_id), self._grids.get(owner, link.grid_id)
        checked = {own.document_id for own in self._store.checks(owner, grid_id=grid.id)}
        gone = [id for id in _left(grid, link, folder) if id not in checked]
        waiting = _waiting(grid, link, folder)
        if len(gone) == len(grid.documents) and not waiting:
            gone = gone[1:]  # A grid cannot be empty.
        new = waiting[: max(0, self._most - len(grid.documents) + len(gone))]
        unplaced = {*waiting[len(new) :], *gone}
        given = (
            id for id in dict.fromkeys([*link.given, *folder.document_ids]) if id not in unplaced
        )
        after = replace(
            link, given=(*given,), version=folder.version, is_full=len(new) < len(waiting)
        )
        if after != link:
            # Even with no rows to change, this has an open page fetch the new warnings.
            self._grids.change(owner, grid.id, PlanChange(add_documents=new, remove_documents=gone))
            self._store.save_link(after)


def with_folder(store: FolderStore, most_documents: int, owner: str, grid: Grid) -> Grid:
    """The grid with its folder's id, and warnings of where the two differ."""
    if not (link := store.link(owner, grid.id)):
        return grid
    try:
        folder = store.get(owner, link.folder_id)
    except NotFoundError:
        return grid
    warnings = [*grid.warnings]
    if len(grid.documents) >= most_documents and (waiting := _waiting(grid, link, folder)):
        text = (
            f"A grid takes at most {most_documents:,} documents, so this one leaves out "
            f"{len(waiting):,} of the folder “{folder.name}”. Remove rows, or raise "
            "ABREAST_GRID_MAX_DOCUMENTS."
        )
        warnings.append(Notice("grid_full", text))
    if left := [*_left(grid, link, folder).values()]:
        names = ", ".join(f"“{name}”" for name in left[:_NAMED])
        names += f" and {len(left) - _NAMED:,} more" if len(left) > _NAMED else ""
        text = (
            f"No longer in the folder “{folder.name}”: {names}. A row with corrections or ticks, "
            "or the last row, stays until you remove it."
        )
        warnings.append(Notice("left_folder", text))
    return replace(grid, folder_id=folder.id, warnings=tuple(warnings))


def _waiting(grid: Grid, link: GridLink, folder: StoredFolder) -> list[str]:
    known = {*link.given, *(document.id for document in grid.documents)}
    return [id for id in folder.document_ids if id not in known]


def _left(grid: Grid, link: GridLink, folder: StoredFolder) -> dict[str, str]:
    """The names of the rows whose documents have left the folder. A deleted one is marked so."""
    ids = {*link.given} - {*folder.document_ids}
    return {d.id: d.name for d in grid.documents if d.id in ids and d.status != "deleted"}
