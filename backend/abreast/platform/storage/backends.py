"""All that differs between SQLite, for one machine, and PostgreSQL, for several."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import URL, Connection, NullPool, create_engine, event, exc, func, make_url, select
from sqlalchemy.dialects import plugins

RESERVE_MB = 32
"""A deletion first writes all the rows that it overwrites to the log: about 1 MB to 100 pages."""
_SCRUB_TRIES, _SCRUB_PAUSE_SECONDS = 50, 0.02
"""Outlasts the readers of requests, but not a backup."""
_PATIENT = "busy_timeout = 30000"
_PRAGMAS = (
    _PATIENT,
    "journal_mode = WAL",
    "synchronous = FULL",  # What was acknowledged survives a power cut.
    "foreign_keys = ON",
    "secure_delete = ON",  # Deleted text is overwritten, not just unlinked.
)
_CONNECTIONS = 10
"""For each process. Transactions are short, and PostgreSQL allows 100 in all by default."""
_TIME_LIMITS = {
    "connect_timeout": "5",
    # Without these, a machine that vanishes is waited for a quarter of an hour or more.
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "20000",
    "plugin": "abreast_watchdog",
}
plugins.register("abreast_watchdog", "abreast.platform.storage.postgres_watchdog", "WatchdogPlugin")


class SQLite:
    remedy = "Check the data folder and its free space."

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        # Parameters hold document text, which must stay out of the logs.
        self.engine = create_engine(sqlite_url(path), max_overflow=-1, hide_parameters=True)
        event.listen(self.engine, "connect", _configure)
        self._reserve = path.with_name(f"{path.name}-reserve")
        self._using_reserve = Lock()

    def begin_migration(self, connection: Connection) -> None:
        # The driver starts no transaction for DDL, so a crash would leave half a schema.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    @contextmanager
    def among_processes(self, name: str) -> Iterator[None]:
        """The data folder's lock keeps other servers out already."""
        yield

    @contextmanager
    def deleting(self) -> Iterator[None]:
        """On a full disk the reserve lends its room, and takes it back before uploads can."""
        with ExitStack() as lent:
            if shutil.disk_usage(self._reserve.parent).free < RESERVE_MB * 2**20:
                lent.enter_context(self._using_reserve)
                lent.callback(self._fill_reserve)
                self._reserve.unlink(missing_ok=True)
            yield
            self._empty_log()

    def tidy(self) -> None:
        with self._using_reserve:
            self._empty_log()
            self._fill_reserve()

    def _empty_log(self) -> None:
        """Deleted rows would linger in it. SQLite's own wait for readers shuts out all writers."""
        # What fails here is left to the next `tidy`: the deletion itself has been committed.
        with suppress(exc.OperationalError), self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout = 0")
            try:
                for _ in range(_SCRUB_TRIES):
                    is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                    if not is_busy:
                        return
                    time.sleep(_SCRUB_PAUSE_SECONDS)
            finally:
                connection.exec_driver_sql(f"PRAGMA {_PATIENT}")

    def _fill_reserve(self) -> None:
        """As far as there is room. Zeros would take none on a disk that compresses."""
        with suppress(OSError), self._reserve.open("ab") as file:
            while file.tell() < RESERVE_MB * 2**20:
                file.write(os.urandom(2**20))


class PostgreSQL:
    name = "The database"
    remedy = "Check that PostgreSQL is running at ABREAST_DATABASE_URL, then try again."

    def __init__(self, url: str) -> None:
        self.engine = create_engine(
            postgresql_url(url),
            pool_size=_CONNECTIONS,
            max_overflow=0,
            pool_pre_ping=True,
            hide_parameters=True,
        )
        event.listen(self.engine, "before_cursor_execute", _replace_nul, retval=True)
        # Holders of locks could use up a pool, and then wait for it to do their work.
        self._for_locks = create_engine(postgresql_url(url), poolclass=NullPool)

    def begin_migration(self, connection: Connection) -> None:
        _lock(connection, "migration")

    @contextmanager
    def among_processes(self, name: str) -> Iterator[None]:
        with self._for_locks.begin() as connection:
            _lock(connection, name)
            yield

    @contextmanager
    def deleting(self) -> Iterator[None]:
        yield

    def tidy(self) -> None:
        """PostgreSQL reuses the space of deleted rows after its own vacuum."""


def sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def postgresql_url(url: str) -> URL:
    """With the driver, and the time limits that the URL does not set itself."""
    given = make_url(url)
    return given.set(drivername="postgresql+psycopg", query={**_TIME_LIMITS, **given.query})


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _lock(connection: Connection, name: str) -> None:
    """Until the transaction ends, or its process dies."""
    digest = sha256(f"abreast {name}".encode()).digest()
    connection.execute(select(func.pg_advisory_xact_lock(int.from_bytes(digest[:8], signed=True))))


def _replace_nul(
    _connection: object, _cursor: object, statement: str, parameters: Any, *_: object
) -> tuple[str, Any]:
    """PostgreSQL's text cannot hold NUL. One character takes its place, so offsets still hold."""
    return statement, _without_nul(parameters)


def _without_nul(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("\0", "\N{REPLACEMENT CHARACTER}")
    if isinstance(value, dict):
        return {name: _without_nul(one) for name, one in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nul(one) for one in value]
    return value
