from contextlib import closing
from io import BytesIO
from types import SimpleNamespace

import pytest

from abreast.documents.library.library import Library
from abreast.errors import UnavailableError
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.files import FileStore


@pytest.mark.parametrize("is_committed", [True, False])
def test_an_upload_that_loses_its_database_leaves_both_row_and_file_or_neither(
    tmp_path, settings, is_committed
):
    class CutOff(DocumentStore):
        def add(self, *fields):
            if is_committed:
                super().add(*fields)
            raise UnavailableError("The connection broke.", "database_unavailable")

    files = FileStore(tmp_path / "files")
    indexer = SimpleNamespace(erase=files.delete)
    with closing(Database(tmp_path / "test.sqlite3")) as database:
        library = Library(CutOff(database), files, indexer, None, None, settings)
        with pytest.raises(UnavailableError):
            library.add("ann", "Lease.txt", BytesIO(b"The rent is $700."))
        rows = library.list("ann").items
    assert len(rows) == len([*tmp_path.glob("files/*/*/original")]) == is_committed
