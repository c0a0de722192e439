"""A document's new name, in the grids that have a row for it."""

from contextlib import suppress
from dataclasses import replace

from abreast.errors import NotFoundError, TooLargeError
from abreast.features.grids.plans import Change, GridPlanner
from abreast.platform.storage.documents import StoredDocument
from abreast.platform.storage.folders import FolderStore
from abreast.platform.storage.grids import GridPlan, GridStore


def rename_rows(
    grids: GridStore, folders: FolderStore, planner: GridPlanner, document: StoredDocument
) -> None:
    def renamed(plan: GridPlan) -> tuple[GridPlan, dict[str, str]]:
        """The row gets the name that it would get if it were added now, and keeps its place."""
        names = planner.changed(plan, Change(remove_documents=[document.id]), [document]).names
        return replace(plan, names={id: names[id] for id in plan.names}), Change().new_names(plan)

    for grid_id in folders.grids_with(document.owner, document.id):
        with suppress(
            NotFoundError, TooLargeError
        ):  # It is gone, or past a limit that was lowered.
            grids.change(document.owner, grid_id, renamed)
