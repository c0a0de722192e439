"""Puts a backup into an empty library.

The files go first and the rows last, in one transaction. So a restore that is cut short leaves a
library that is still empty, and can be run again.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import func, select, update

from abreast.errors import ConflictError, UnavailableError
from abreast.interfaces.admin.archive import DATABASE, ArchiveReader, too_new
from abreast.platform.settings import Settings
from abreast.platform.storage.data_folder import DataFolder
from abreast.platform.storage.database import Database, copy_tables, open_database, used_tables
from abreast.platform.storage.files import FileStore
from abreast.platform.storage.tables import DocumentRow


def restore(settings: Settings, path: Path, progress: Callable[[float], None]) -> int:
    """Gives the number of documents. Their vectors are made at the next start."""
    with _reporting_faults(path), closing(ArchiveReader(path)) as archive:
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
                documents = _disown_vectors(source)
                try:
                    _put_files(archive, FileStore(folder.files), progress)
                    copy_tables(source, target)
                except BaseException:
                    # An interruption may come just after the commit, and then the files are needed.
                    if not used_tables(target):
                        shutil.rmtree(folder.files, ignore_errors=True)
                    raise
    return documents


def _check_empty(database: Database, files: Path, archive: ArchiveReader) -> None:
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
def _unpacked(archive: ArchiveReader, path: Path, work: Path) -> Iterator[Database]:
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
                raise too_new(path, archive.manifest.abreast) from error
            raise
        with closing(database):
            yield database
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _disown_vectors(database: Database) -> int:
    """Whatever Chroma holds at the target, it is not these documents' vectors."""
    with database.transaction() as session:
        session.execute(update(DocumentRow).values(embedder_id=None))
        return session.scalar(select(func.count(DocumentRow.id))) or 0


def _put_files(archive: ArchiveReader, files: FileStore, progress: Callable[[float], None]) -> None:
    names = sorted(archive.manifest.members.keys() - {DATABASE})
    for done, name in enumerate(names, 1):
        with files.new_file(*name.split("/")[1:]) as file:
            archive.verify(name, file)
        progress((1 + done / len(names)) / 2)


@contextmanager
def _reporting_faults(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnavailableError(
            f"{path} was not restored: {error.strerror}. "
            "Check the file, the data folder and its free space.",
            "restore_failed",
        ) from error
