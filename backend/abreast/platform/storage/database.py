"""The SQL database: connecting, migrating, transactions, and copying it to another."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from sqlalchemy import Connection, Executable, Row, Table, exc, func, insert, inspect, select, text
from sqlalchemy.orm import Session
from sqlalchemy.sql.selectable import TypedReturnsRows

from abreast.errors import UnavailableError
from abreast.platform.settings import Settings
from abreast.platform.storage.backends import PostgreSQL, SQLite
from abreast.platform.storage.data_folder import check_folder, database_file
from abreast.platform.storage.tables import BaseRow, DocumentRow, FolderRow, GridRow

T = TypeVar("T")
Columns = TypeVarTuple("Columns")

_MIGRATIONS = Path(__file__).parent / "migrations" / "versions"


_ROWS_AT_ONCE = 500


class Database:
    """Opens an SQLite file or a PostgreSQL URL, and brings its schema up to date."""

    def __init__(self, location: Path | str) -> None:
        self._backend = SQLite(location) if isinstance(location, Path) else PostgreSQL(location)
        self.engine = self._backend.engine
        self._locks: WeakValueDictionary[str, Lock] = WeakValueDictionary()
        self._finding_lock = Lock()
        try:
            if not self._is_current():
                self._migrate()
        except exc.DatabaseError as error:
            self.close()
            raise self._unavailable(error) from error

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        with (
            self._reporting_faults(),
            Session(self.engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    def value(self, query: TypedReturnsRows[T, *Columns]) -> T | None:
        """The first column of the first row. Like the next three, in a transaction of its own."""
        with self.transaction() as session:
            return session.execute(query).scalars().first()

    def values(self, query: TypedReturnsRows[T, *Columns]) -> list[T]:
        """The first column of every row."""
        with self.transaction() as session:
            return list(session.execute(query).scalars())

    def rows(self, query: TypedReturnsRows[*Columns]) -> Sequence[Row[*Columns]]:
        with self.transaction() as session:
            return session.execute(query).all()

    def execute(self, statement: Executable) -> None:
        with self.transaction() as session:
            session.execute(statement)

    @contextmanager
    def exclusive(self, name: str) -> Iterator[None]:
        """Blocks of one name run one at a time, in all servers and workers. They cannot nest."""
        with self._finding_lock:
            lock = self._locks.setdefault(name, Lock())
        with lock, self._reporting_faults(), self._backend.among_processes(name):
            yield

    @contextmanager
    def deletion(self) -> Iterator[Session]:
        """A transaction that works on a full disk and leaves no copy of the rows that it deletes,
        as far as the database allows."""
        with self._backend.deleting(), self.transaction() as session:
            yield session

    def tidy(self) -> None:
        """Run periodically: clears what deletions had to leave, and sets room aside for more."""
        self._backend.tidy()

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

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        config.set_main_option("script_location", "abreast.platform.storage:migrations")
        with self.engine.begin() as connection:
            self._backend.begin_migration(connection)
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise UnavailableError(
                    f"{self._backend.name} was written by a newer Abreast. "
                    "Upgrade, or choose another data folder.",
                    "database_too_new",
                ) from error

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except (exc.OperationalError, exc.InterfaceError, exc.TimeoutError) as error:
            raise self._unavailable(error) from error

    def _unavailable(self, error: exc.SQLAlchemyError) -> UnavailableError:
        cause = error.orig if isinstance(error, exc.DBAPIError) else "all connections are busy"
        first_line = str(cause).partition("\n")[0].rstrip(".")
        return UnavailableError(
            f"The database cannot be used: {first_line}. {self._backend.remedy}",
            "database_unavailable",
        )


class Store:
    """Keeps one subject's rows, and hands them out as frozen dataclasses."""

    def __init__(self, database: Database) -> None:
        self._database = database


def open_database(settings: Settings) -> Database:
    """Without the data folder's lock, so that it works beside a running server."""
    folder = check_folder(settings.data_dir, shared=settings.is_shared)
    url = settings.database_url
    return Database(url.get_secret_value() if url else database_file(folder))


def library_tables() -> list[Table]:
    """Each after those that it refers to. Who is running is no part of a library."""
    return [table for table in BaseRow.metadata.sorted_tables if table.name != "processes"]


def used_tables(database: Database) -> list[str]:
    return [table.name for table in library_tables() if database.rows(select(table).limit(1))]


def copy_tables(source: Database, target: Database) -> None:
    """The source as it is at one moment, into empty tables: all of it or nothing."""
    with source.transaction() as reading, target.transaction() as writing:
        level = "REPEATABLE READ" if _is_postgresql(source) else "SERIALIZABLE"
        reader = reading.connection(execution_options={"isolation_level": level})
        writer = writing.connection()
        for table in library_tables():
            query = select(table).execution_options(yield_per=_ROWS_AT_ONCE)
            for rows in reader.execute(query).mappings().partitions():
                writer.execute(insert(table), [dict(row) for row in rows])
            if _is_postgresql(target):
                _continue_numbering(writer, table)


def lock_existing(
    session: Session,
    table: type[DocumentRow | FolderRow | GridRow],
    owner: str,
    ids: Collection[str],
) -> set[str]:
    """Those that exist. They cannot be deleted before the transaction ends."""
    query = select(table.id).where(table.owner == owner, table.id.in_(ids))
    return set(session.scalars(query.with_for_update(read=True, key_share=True)))


def _is_postgresql(database: Database) -> bool:
    return database.engine.dialect.name == "postgresql"


def _continue_numbering(connection: Connection, table: Table) -> None:
    """PostgreSQL's counter does not notice rows that bring their own number."""
    if (column := table.autoincrement_column) is not None:
        counter = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(counter, func.max(column))))
