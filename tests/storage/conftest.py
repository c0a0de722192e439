from contextlib import closing

import pytest

from abreast.storage.database import Database


@pytest.fixture
def database(tmp_path):
    with closing(Database(tmp_path / "test.sqlite3")) as database:
        yield database
