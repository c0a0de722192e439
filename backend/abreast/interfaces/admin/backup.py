"""Backing up and restoring.

A backup is a ZIP of an SQLite database, the stored files, and a manifest of both.
"""

import hashlib
import os
import re
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from filelock import FileLock
from pydantic import BaseModel, ValidationError
from sqlalchemy import func, select, update

from abreast.errors import ConflictError, UnavailableError, UnreadableError
from abreast.platform.settings import Settings
from abreast.platform.storage.data_folder import (
    DataFolder,
    check_folder,
    check_library,
    database_file,
    files_folder,
)
from abreast.platform.storage.database import Database, copy_tables, open_database, used_tables
from abreast.platform.storage.files import FileStore, sync
from abreast.platform.storage.tables import DocumentRow

FORMAT = 1
"""Raise it when an older release could not restore the file. The SQL schema has its own number."""
DATABASE = "abreast.sqlite3"

_MANIFEST = "manifest.json"
_STORED_FILE = re.compile(r"files(/\w[\w.@-]*){3}")
"""Owner, document and file. No part can be `..`, so no name leads out of the folder."""
_BLOCK = 2**20

_WORK = "abreast-unfinished-backup-"
"""In plain sight, for a backup that is killed leaves this folder until the next one."""
_EARLIER_WORK = ".abreast-????????"
"""What earlier releases called it."""
_DRAFT, _LOCK = "draft", "lock"

_Key = tuple[str, str]
"""A document's owner and id."""


class BackupEntry(BaseModel):
    size: int
    sha256: str


class _BackupVersion(BaseModel):
    format: int
    abreast: str


class BackupManifest(_BackupVersion):
    created_at: datetime
    members: dict[str, BackupEntry]


@dataclass(frozen=True)
class BackupSummary:
    documents: int
    without_file: tuple[str, ...]
    """The ids of documents whose file the data folder has lost. Their text is in the backup."""


def back_up(settings: Settings, path: Path, progress: Callable[[float], None]) -> BackupSummary:
    """Writes a library to one file, while servers go on using it.

    The SQL is taken first, at one moment. A file is stored before its row and never changes, so the
    only thing that can happen to it afterwards is that its document is deleted.
    """
    check_library(settings.data_dir)
    check_folder(settings.data_dir, settings.is_shared)
    if path.exists() and not _is_backup(path):
        raise ConflictError(
            f"{path} exists and is not a backup. Choose another name.", "file_exists"
        )
    with _backup_errors(path), _work_folder(path.parent) as work:
        draft, snapshot = work / _DRAFT, work / DATABASE
        draft.touch(0o600)
        _take_snapshot(settings, snapshot)
        with draft.open("wb") as file, _new_archive(file) as archive:
            outcome = _add_files(settings, snapshot, archive, progress)
            archive.add(DATABASE, snapshot)
        sync(draft)
        draft.replace(path)
        sync(path.parent)
    return outcome


def restore(settings: Settings, path: Path, progress: Callable[[float], None]) -> int:
    """Fills an empty library, and gives the number of documents. The next start makes the vectors.

    The files go first and the rows last, in one transaction. So a restore that is cut short leaves
    a library that is still empty, and can be run again.
    """
    with _restore_errors(path), closing(_ArchiveReader(path)) as archive:
        for done, name in enumerate(archive.manifest.members, 1):
            archive.verify(name)
            progress(done / len(archive.manifest.members) / 2)
        with (
            closing(DataFolder(settings.data_dir, settings.is_shared)) as folder,
            closing(open_database(settings)) as target,
            target.exclusive("restore"),
        ):
            _check_empty(target, folder.files, archive)
            with _unpacked(archive, path, folder.files.with_name("restoring")) as source:
                documents = _mark_vectors_outdated(source)
                try:
                    _put_files(archive, FileStore(folder.files), progress)
                    copy_tables(source, target)
                except BaseException:
                    # An interruption may come just after the commit, and then the files are needed.
                    if not used_tables(target):
                        shutil.rmtree(folder.files, ignore_errors=True)
                    raise
    return documents


class _ArchiveWriter:
    def __init__(self, package: zipfile.ZipFile) -> None:
        self._package = package
        self.members: dict[str, BackupEntry] = {}

    def add(self, name: str, path: Path) -> None:
        with path.open("rb") as source, self._package.open(name, "w", force_zip64=True) as target:
            self.members[name] = _copy(source, target)


@contextmanager
def _new_archive(file: IO[bytes]) -> Iterator[_ArchiveWriter]:
    # Most of a library is PDFs, which no effort makes smaller.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        writer = _ArchiveWriter(package)
        yield writer
        manifest = BackupManifest(
            format=FORMAT,
            abreast=version("abreast"),
            created_at=datetime.now(UTC),
            members=writer.members,
        )
        package.writestr(_MANIFEST, manifest.model_dump_json(indent=1))


class _ArchiveReader:
    """Only what the manifest names is ever read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._reporting_damage():
            self._package = zipfile.ZipFile(path)
        try:
            self.manifest = self._read_manifest()
        except UnreadableError:
            self.close()
            raise

    def verify(self, name: str, target: IO[bytes] | None = None) -> None:
        """Check a member against the manifest, and copy it to `target` on the way."""
        expected = self.manifest.members[name]
        with self._reporting_damage(), self._package.open(name) as source:
            if self._package.getinfo(name).file_size != expected.size:
                raise self._damaged(f"{name} has the wrong size")
            if _copy(source, target) != expected:
                raise self._damaged(f"{name} does not match its checksum")

    def close(self) -> None:
        self._package.close()

    def _read_manifest(self) -> BackupManifest:
        with self._reporting_damage():
            text = self._package.read(_MANIFEST)
            if (made := _BackupVersion.model_validate_json(text)).format > FORMAT:
                raise _too_new(self._path, made.abreast)
            manifest = BackupManifest.model_validate_json(text)
        if DATABASE not in manifest.members:
            raise self._damaged("it has no database")
        for name in manifest.members:
            if name != DATABASE and not _STORED_FILE.fullmatch(name):
                raise self._damaged(f"{name!r} is no place for a stored file")
        return manifest

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            raise self._damaged("its manifest cannot be read") from error
        # RuntimeError is what an encrypted member or an unknown compression raises.
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError) as error:
            raise self._damaged(str(*error.args[:1]) or "it ends too early") from error

    def _damaged(self, cause: str) -> UnreadableError:
        return UnreadableError(
            f"{self._path} is damaged, or is not a backup of Abreast: {cause}.", "bad_backup"
        )


def _too_new(path: Path, release: str) -> UnreadableError:
    return UnreadableError(
        f"{path} was made by a newer Abreast ({release}). Upgrade to restore it.", "backup_too_new"
    )


def _is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as package:
            return {_MANIFEST, DATABASE} <= set(package.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def _copy(source: IO[bytes], target: IO[bytes] | None) -> BackupEntry:
    digest, size = hashlib.sha256(), 0
    while block := source.read(_BLOCK):
        digest.update(block)
        size += len(block)
        if target:
            target.write(block)
    return BackupEntry(size=size, sha256=digest.hexdigest())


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
    settings: Settings, snapshot: Path, archive: _ArchiveWriter, progress: Callable[[float], None]
) -> BackupSummary:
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
    return BackupSummary(len(documents - deleted), tuple(sorted(id for _, id in lacking - deleted)))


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
def _backup_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise UnavailableError(
            f"No backup was written to {path}: {cause}. "
            "Check that folder, its free space and the data folder.",
            "backup_failed",
        ) from error


def _check_empty(database: Database, files: Path, archive: _ArchiveReader) -> None:
    """Files of this very backup are allowed: a restore that was killed leaves them."""
    documents = {Path(name).parent for name in archive.manifest.members}
    has_others = any(path.relative_to(files.parent) not in documents for path in files.glob("*/*"))
    if found := used_tables(database) or ["stored files"] * has_others:
        raise ConflictError(
            f"The library in {files.parent} is not empty: it has {found[0].replace('_', ' ')}. "
            "Restore into a new folder with --data-dir, and with PostgreSQL into a new database.",
            "library_not_empty",
        )


@contextmanager
def _unpacked(archive: _ArchiveReader, path: Path, work: Path) -> Iterator[Database]:
    """The backup's database, with today's schema."""
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(mode=0o700)
    try:
        with (work / DATABASE).open("wb") as file:
            archive.verify(DATABASE, file)
        try:
            database = Database(work / DATABASE)
        except UnavailableError as error:
            if error.code == "database_too_new":
                raise _too_new(path, archive.manifest.abreast) from error
            raise
        with closing(database):
            yield database
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _mark_vectors_outdated(database: Database) -> int:
    """Whatever Chroma holds at the target, it is not these documents' vectors."""
    with database.transaction() as session:
        session.execute(update(DocumentRow).values(embedder_id=None))
        return session.scalar(select(func.count(DocumentRow.id))) or 0


def _put_files(
    archive: _ArchiveReader, files: FileStore, progress: Callable[[float], None]
) -> None:
    names = sorted(archive.manifest.members.keys() - {DATABASE})
    for done, name in enumerate(names, 1):
        with files.new_file(*name.split("/")[1:]) as file:
            archive.verify(name, file)
        progress((1 + done / len(names)) / 2)


@contextmanager
def _restore_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnavailableError(
            f"{path} was not restored: {error.strerror}. "
            "Check the file, the data folder and its free space.",
            "restore_failed",
        ) from error
