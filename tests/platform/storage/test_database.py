from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from abreast.errors import InvalidError, UnavailableError
from abreast.platform.settings import load_settings
from abreast.platform.storage import postgres_watchdog
from abreast.platform.storage.chats import ChatStore, StoredEvent
from abreast.platform.storage.database import Database
from abreast.platform.storage.tables import BaseRow
from tests.server import free_port


def test_the_migrations_build_the_schema_that_the_models_describe(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), BaseRow.metadata) == []


def test_every_table_has_an_owner():
    assert all(not table.c.owner.nullable for table in BaseRow.metadata.sorted_tables)


def test_text_with_a_nul_is_stored_at_its_length(database):
    chats = ChatStore(database)
    chat = chats.create("ann", [])
    chats.add_message("ann", chat.id, "user", "a\0b", events=[StoredEvent("token", "c\0d")])
    [message] = chats.messages("ann", chat.id)
    assert message.text[::2] == "ab" and message.events[0].data == "c\0d"


def test_a_database_server_that_is_down_is_reported_without_its_password():
    with pytest.raises(UnavailableError, match="Check that PostgreSQL is running") as refusal:
        Database(f"postgresql://ann:secret@127.0.0.1:{free_port()}/abreast")
    assert "secret" not in refusal.value.message


def test_a_slow_statement_is_not_taken_for_a_silent_server(empty_postgres, monkeypatch):
    monkeypatch.setattr(postgres_watchdog, "QUIET_SECONDS", 0)
    with closing(Database(empty_postgres())) as database, database.transaction() as session:
        assert session.scalar(text("SELECT 7 FROM pg_sleep(0.4)")) == 7


@pytest.mark.parametrize(
    ("given", "remedy"),
    [
        ({"database_url": "postgresql://ann:secret@db/abreast"}, "set both"),
        ({"chroma_url": "http://chroma:8000"}, "set both"),
        ({"database_url": "mysql://ann:secret@db/abreast"}, "write it as postgresql"),
        ({"chroma_url": "chroma:8000"}, "write it as http"),
        ({"run_jobs": False}, "set database_url"),
    ],
)
def test_half_a_set_up_is_refused(given, remedy):
    with pytest.raises(InvalidError, match=remedy) as refusal:
        load_settings(**given)
    assert "secret" not in refusal.value.message


def test_readers_do_not_block_the_writer(tmp_path):
    with closing(Database(tmp_path / "db")) as database, database.engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_a_database_from_a_newer_release_is_refused(database, location):
    with database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UnavailableError, match="newer Abreast"):
        Database(location)


def test_a_file_that_is_no_database_is_reported_and_left_alone(tmp_path):
    path = tmp_path / "notes"
    path.write_text("shopping list " * 100)
    with pytest.raises(UnavailableError, match="not a database"):
        Database(path)
    assert path.read_text() == "shopping list " * 100
