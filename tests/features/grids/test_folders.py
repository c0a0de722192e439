"""The rows of a grid on a folder. No cell is read."""

from contextlib import closing
from functools import partial
from unittest.mock import Mock

from abreast.features.grids.folders import FolderGrids, with_folder
from abreast.features.grids.grids import Grids
from abreast.features.grids.plans import GridPlanner, PlanChange
from abreast.platform.settings import Settings
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.folders import FolderStore
from abreast.platform.storage.grids import GridStore


def test_a_full_grid_warns_and_takes_the_next_document_once_there_is_room(tmp_path, glossary):
    with closing(Database(tmp_path / "test.sqlite3")) as database:
        documents, folders = DocumentStore(database), FolderStore(database)
        planner = GridPlanner(glossary, Settings(grid_max_documents=2))
        linked = partial(with_folder, folders, 2)
        grids = Grids(GridStore(database), documents, planner, Mock(), Mock(), linked)
        folder_grids = FolderGrids(database, grids, 2)
        for id in "abcd":
            documents.add("ann", id, f"{id}.pdf", id)
        folder = folders.create("ann", "Leases", ["a"]).id
        id = folder_grids.create("ann", folder, [], ["rent"]).id

        def state():
            folder_grids.catch_up()
            grid = grids.get("ann", id)
            return "".join(d.id for d in grid.documents), [own.code for own in grid.warnings]

        folders.change("ann", folder, dict.fromkeys("bcd"))
        assert state() == ("ab", ["grid_full"])
        grid = grids.get("ann", id)
        assert "leaves out 2 of the folder “Leases”" in grid.warnings[0].text
        assert state() == ("ab", ["grid_full"]) and grids.get("ann", id).version == grid.version

        grids.change("ann", id, PlanChange(remove_documents=["a"]))
        assert state() == ("bc", ["grid_full"])
        folders.change("ann", folder, {}, ["a", "b"])
        assert state() == ("cd", [])
        folders.change("ann", folder, {}, ["c", "d"])
        assert state() == ("c", ["left_folder"])
        folders.change("ann", folder, dict.fromkeys("ab"))
        assert state() == ("b", [])
