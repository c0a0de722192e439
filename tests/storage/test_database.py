import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_mock_engine

from abreast.errors import UnavailableError
from abreast.storage.database import Database
from abreast.storage.tables import Row


def test_the_migrations_build_the_schema_that_the_models_describe(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Row.metadata) == []


def test_every_table_has_an_owner():
    assert all(not table.c.owner.nullable for table in Row.metadata.sorted_tables)


def test_the_schema_can_be_written_for_postgresql():
    statements = []
    engine = create_mock_engine(
        "postgresql://", lambda sql, _: statements.append(str(sql.compile(dialect=engine.dialect)))
    )
    Row.metadata.create_all(engine, checkfirst=False)
    assert sum("CREATE TABLE" in sql for sql in statements) == len(Row.metadata.tables)


def test_readers_do_not_block_the_writer(database):
    with database.engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_a_database_from_a_newer_release_is_refused(database, tmp_path):
    with database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UnavailableError, match="newer Abreast"):
        Database(tmp_path / "test.sqlite3")


def test_a_file_that_is_no_database_is_reported_and_left_alone(tmp_path):
    path = tmp_path / "notes"
    path.write_text("shopping list " * 100)
    with pytest.raises(UnavailableError, match="not a database"):
        Database(path)
    assert path.read_text() == "shopping list " * 100
