"""The SQL database: connecting, migrating and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, create_engine, event, inspect, text
from sqlalchemy.exc import DatabaseError, OperationalError
from sqlalchemy.orm import Session

from abreast.errors import UnavailableError

_MIGRATIONS = Path(__file__).parent / "migrations" / "versions"
_PRAGMAS = (
    "busy_timeout = 30000",
    "journal_mode = WAL",
    "synchronous = FULL",  # What was acknowledged survives a power cut.
    "foreign_keys = ON",
    "secure_delete = ON",  # Deleted text is overwritten, not just unlinked.
)


class Database:
    """Opens the file, and brings its schema up to date."""

    def __init__(self, path: Path) -> None:
        url = URL.create("sqlite", database=str(path))
        # Parameters hold document text, which must stay out of the logs.
        self.engine = create_engine(url, max_overflow=-1, hide_parameters=True)
        event.listen(self.engine, "connect", _configure)
        try:
            if not self._is_current():
                self._migrate(path)
        except DatabaseError as error:
            raise _unavailable(error) from error

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        try:
            with Session(self.engine, expire_on_commit=False) as session, session.begin():
                yield session
        except OperationalError as error:
            raise _unavailable(error) from error

    def scrub(self) -> None:
        """Empty the write-ahead log, where deleted rows would linger."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()

    def _is_current(self) -> bool:
        """Asked without Alembic, which is slow to import. A migration is named by its number."""
        newest = max(file.name[:4] for file in _MIGRATIONS.glob("[0-9]*.py"))
        with self.engine.connect() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return False
            return bool(
                connection.scalar(text("SELECT version_num FROM alembic_version")) == newest
            )

    def _migrate(self, path: Path) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        config.set_main_option("script_location", "abreast.storage:migrations")
        with self.engine.begin() as connection:
            # The driver starts no transaction for DDL, so a crash would leave half a schema.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise UnavailableError(
                    f"{path} was written by a newer Abreast. "
                    "Upgrade, or choose another data folder.",
                    "database_too_new",
                ) from error


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _unavailable(error: DatabaseError) -> UnavailableError:
    return UnavailableError(
        f"The database cannot be used: {error.orig}. Check the data folder and its free space.",
        "database_unavailable",
    )
