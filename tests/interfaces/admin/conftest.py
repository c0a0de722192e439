import pytest

from tests.compatibility.make_folder import FOLDERS, unpack
from tests.postgres import Postgres


@pytest.fixture
def folder(tmp_path):
    """A library with three documents, of which one has failed, and a row in nearly every table."""
    unpack(max(FOLDERS.iterdir()), tmp_path / "library")
    return tmp_path / "library"


@pytest.fixture
def postgresql_url():
    with Postgres() as server:
        yield server.url
