from contextlib import closing
from types import SimpleNamespace

from abreast.engine.reading.cell import Cell
from abreast.errors import UnavailableError
from abreast.features.grids.corrections import Correction
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.grids import GridStore
from abreast.platform.work import fall_back
from tests.features.grids.in_process import grids_with


def test_a_cell_that_fails_spares_the_others_and_can_be_read_again(tmp_path, glossary, settings):
    asked = []

    def read(document, aspect):
        asked.append(aspect)
        if asked == ["rent"]:
            raise MemoryError
        return Cell(document.id, "found", f"The {aspect}")

    with closing(Database(tmp_path / "test.sqlite3")) as database:
        documents, store = DocumentStore(database), GridStore(database)
        documents.save_progress(documents.add("me", "lease", "Lease.pdf", "sha"), 0)
        library = SimpleNamespace(get=documents.get, open=documents.get)
        grids = grids_with(store, library, SimpleNamespace(cell=read), glossary, settings)

        id = grids.create("me", ["lease"], ["rent", "pets"]).id
        assert [warning.code for warning in grids.wait("me", id).warnings] == ["cells_failed"]
        assert grids.cell("me", id, "lease", "rent").cell.status == "unsure"

        grids.amend("me", id, "lease", "rent", Correction("$900"))
        assert grids.get("me", id).warnings == ()
        grids.amend("me", id, "lease", "rent", Correction())

        grids.retry("me", id)
        assert grids.wait("me", id).warnings == ()
        assert grids.cell("me", id, "lease", "rent").cell.text == "The rent"
        assert asked == ["rent", "pets", "rent"]
        assert grids.list("someone else").items == ()


def test_cells_that_were_read_without_their_vectors_say_so(tmp_path, glossary, settings):
    def open_by_keywords(owner, id):
        fall_back("No vectors.", UnavailableError("Chroma is down.", "vectors_unavailable"))
        return documents.get(owner, id)

    with closing(Database(tmp_path / "test.sqlite3")) as database:
        documents, store = DocumentStore(database), GridStore(database)
        documents.save_progress(documents.add("me", "lease", "Lease.pdf", "sha"), 0)
        library = SimpleNamespace(get=documents.get, open=open_by_keywords)
        comparer = SimpleNamespace(cell=lambda document, aspect: Cell("lease", "found", aspect))
        grids = grids_with(store, library, comparer, glossary, settings)

        (warning,) = grids.wait("me", grids.create("me", ["lease"], ["rent", "pets"]).id).warnings
        assert warning.text == "No vectors. This affects 2 of the cells."
