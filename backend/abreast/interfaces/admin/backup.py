"""Writes a library to one file, while servers go on using it.

The SQL is taken first, at one moment. A file is stored before its row and never changes, so the
only thing that can happen to it afterwards is that its document is deleted.
"""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from sqlalchemy import select

from abreast.errors import ConflictError, UnavailableError
from abreast.interfaces.admin.archive import DATABASE, ArchiveWriter, is_backup, writing
from abreast.platform.settings import Settings
from abreast.platform.storage.data_folder import (
    check_folder,
    check_library,
    database_file,
    files_folder,
)
from abreast.platform.storage.database import Database, copy_tables, open_database
from abreast.platform.storage.files import FileStore, sync
from abreast.platform.storage.tables import DocumentRow

_WORK = "abreast-unfinished-backup-"
"""In plain sight, for a backup that is killed leaves this folder until the next one."""
_EARLIER_WORK = ".abreast-????????"
"""What earlier releases called it."""
_DRAFT, _LOCK = "draft", "lock"

_Key = tuple[str, str]
"""A document's owner and id."""


@dataclass(frozen=True)
class BackedUp:
    documents: int
    without_file: tuple[str, ...]
    """The ids of documents whose file the data folder has lost. Their text is in the backup."""


def back_up(settings: Settings, path: Path, progress: Callable[[float], None]) -> BackedUp:
    check_library(settings.data_dir)
    check_folder(settings.data_dir, settings.is_shared)
    if path.exists() and not is_backup(path):
        raise ConflictError(
            f"{path} exists and is not a backup. Choose another name.", "file_exists"
        )
    with _reporting_faults(path), _work_folder(path.parent) as work:
        draft, snapshot = work / _DRAFT, work / DATABASE
        draft.touch(0o600)
        _take_snapshot(settings, snapshot)
        with draft.open("wb") as file, writing(file) as archive:
            outcome = _add_files(settings, snapshot, archive, progress)
            archive.add(DATABASE, snapshot)
        sync(draft)
        draft.replace(path)
        sync(path.parent)
    return outcome


@contextmanager
def _work_folder(parent: Path) -> Iterator[Path]:
    """First removes those of backups that were killed: they have contents, and a free lock."""
    for folder in (*parent.glob(f"{_WORK}*"), *parent.glob(_EARLIER_WORK)):
        with suppress(OSError):  # It is in use, or another user's.
            names = {path.name for path in folder.iterdir()} - {_LOCK}
            if names and all(name.startswith((_DRAFT, DATABASE)) for name in names):
                with FileLock(folder / _LOCK, blocking=False):
                    shutil.rmtree(folder)
    with TemporaryDirectory(prefix=_WORK, dir=parent) as work, FileLock(Path(work, _LOCK)):
        yield Path(work)


def _take_snapshot(settings: Settings, path: Path) -> None:
    if settings.is_shared:
        with closing(open_database(settings)) as source, closing(Database(path)) as target:
            copy_tables(source, target)
        return
    # Not through `Database`, which would migrate the library that is to be saved first.
    with closing(sqlite3.connect(database_file(settings.data_dir))) as connection:
        connection.execute("VACUUM INTO ?", [os.fspath(path.resolve())])


def _add_files(
    settings: Settings, snapshot: Path, archive: ArchiveWriter, progress: Callable[[float], None]
) -> BackedUp:
    files, lacking = FileStore(files_folder(settings.data_dir)), set()
    documents = _documents_in(snapshot)
    for done, (owner, id) in enumerate(sorted(documents), 1):
        for path in files.all(owner, id):
            with suppress(FileNotFoundError):
                archive.add(f"files/{owner}/{id}/{path.name}", path)
        if f"files/{owner}/{id}/{files.original(owner, id).name}" not in archive.members:
            lacking.add((owner, id))
        progress(done / len(documents))
    deleted = documents - _documents_now(settings)
    _leave_out(snapshot, deleted)
    return BackedUp(len(documents - deleted), tuple(sorted(id for _, id in lacking - deleted)))


def _documents_in(path: Path) -> set[_Key]:
    with closing(sqlite3.connect(path)) as connection:
        return set(connection.execute("SELECT owner, id FROM documents"))


def _documents_now(settings: Settings) -> set[_Key]:
    if not settings.is_shared:
        return _documents_in(database_file(settings.data_dir))
    with closing(open_database(settings)) as database, database.transaction() as session:
        return {(row.owner, row.id) for row in session.execute(select(DocumentRow.__table__))}


def _leave_out(snapshot: Path, deleted: set[_Key]) -> None:
    """As leftovers, so that the first start removes any of their files that were copied."""
    with closing(sqlite3.connect(snapshot)) as connection, connection:
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        connection.executemany("DELETE FROM documents WHERE owner = ? AND id = ?", deleted)
        connection.executemany("INSERT INTO leftovers (owner, document_id) VALUES (?, ?)", deleted)


@contextmanager
def _reporting_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise UnavailableError(
            f"No backup was written to {path}: {cause}. "
            "Check that folder, its free space and the data folder.",
            "backup_failed",
        ) from error
