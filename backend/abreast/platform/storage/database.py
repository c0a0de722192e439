"""The SQL database: connecting, migrating and transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from weakref import WeakValueDictionary

from sqlalchemy import exc, inspect, text
from sqlalchemy.orm import Session

from abreast.errors import UnavailableError
from abreast.platform.settings import Settings
from abreast.platform.storage.backends import PostgreSQL, SQLite
from abreast.platform.storage.folder import check_folder, database_file

_MIGRATIONS = Path(__file__).parent / "migrations" / "versions"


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
        """A chore: clears away what deletions had to leave, and sets room aside for the next."""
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


def open_database(settings: Settings) -> Database:
    """Without the data folder's lock, so that it works beside a running server."""
    folder = check_folder(settings.data_dir, shared=settings.is_shared)
    url = settings.database_url
    return Database(url.get_secret_value() if url else database_file(folder))
