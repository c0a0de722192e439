"""The backup file: a ZIP of an SQLite database, the stored files, and a manifest of both."""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO

from pydantic import BaseModel, ValidationError

from abreast.errors import UnreadableError

FORMAT = 1
"""Raise it when an older release could not restore the file. The SQL schema has its own number."""
DATABASE = "abreast.sqlite3"

_MANIFEST = "manifest.json"
_STORED_FILE = re.compile(r"files(/\w[\w.@-]*){3}")
"""Owner, document and file. No part can be `..`, so no name leads out of the folder."""
_BLOCK = 2**20


class Member(BaseModel):
    size: int
    sha256: str


class _Version(BaseModel):
    format: int
    abreast: str


class Manifest(_Version):
    created_at: datetime
    members: dict[str, Member]


class ArchiveWriter:
    def __init__(self, package: zipfile.ZipFile) -> None:
        self._package = package
        self.members: dict[str, Member] = {}

    def add(self, name: str, path: Path) -> None:
        with path.open("rb") as source, self._package.open(name, "w", force_zip64=True) as target:
            self.members[name] = _copy(source, target)


@contextmanager
def writing(file: IO[bytes]) -> Iterator[ArchiveWriter]:
    # Most of a library is PDFs, which no effort makes smaller.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        writer = ArchiveWriter(package)
        yield writer
        manifest = Manifest(
            format=FORMAT,
            abreast=version("abreast"),
            created_at=datetime.now(UTC),
            members=writer.members,
        )
        package.writestr(_MANIFEST, manifest.model_dump_json(indent=1))


class ArchiveReader:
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

    def _read_manifest(self) -> Manifest:
        with self._reporting_damage():
            text = self._package.read(_MANIFEST)
            if (made := _Version.model_validate_json(text)).format > FORMAT:
                raise too_new(self._path, made.abreast)
            manifest = Manifest.model_validate_json(text)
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


def too_new(path: Path, release: str) -> UnreadableError:
    return UnreadableError(
        f"{path} was made by a newer Abreast ({release}). Upgrade to restore it.", "backup_too_new"
    )


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as package:
            return {_MANIFEST, DATABASE} <= set(package.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def _copy(source: IO[bytes], target: IO[bytes] | None) -> Member:
    digest, size = hashlib.sha256(), 0
    while block := source.read(_BLOCK):
        digest.update(block)
        size += len(block)
        if target:
            target.write(block)
    return Member(size=size, sha256=digest.hexdigest())
