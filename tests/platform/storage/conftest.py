"""A test that takes `database` or `location` runs on SQLite and on PostgreSQL."""

from contextlib import closing

import pytest
from sqlalchemy import text

from abreast.platform.storage.database import Database
from abreast.platform.storage.tables import BaseRow
from tests.postgres import Postgres


@pytest.fixture(scope="session")
def empty_postgres():
    """Empties one database and gives its URL. A new one for each test would take seconds."""
    with Postgres() as server, closing(Database(server.url)) as database:
        with database.transaction() as session:
            newest = session.scalar(text("SELECT version_num FROM alembic_version"))

        def empty():
            with database.transaction() as session:
                for table in reversed(BaseRow.metadata.sorted_tables):
                    session.execute(table.delete())
                session.execute(text("UPDATE alembic_version SET version_num = :n"), {"n": newest})
            return server.url

        yield empty


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    if request.param == "sqlite":
        return tmp_path / "test.sqlite3"
    return request.getfixturevalue("empty_postgres")()


@pytest.fixture
def database(location):
    with closing(Database(location)) as database:
        yield database
