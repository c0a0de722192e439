"""The stored files: a folder for each document, named by ids and never by the user."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from abreast.errors import UnavailableError

_ORIGINAL = "original"
_WORKING_COPY = "working.pdf"
_DRAFT = "draft-"
_FINISHED = re.compile(rf"{_ORIGINAL}|{re.escape(_WORKING_COPY)}|ocr-\d+\.json")


class FileStore:
    def __init__(self, root: Path) -> None:
        self._root = root

    def original(self, owner: str, document_id: str) -> Path:
        return self._root / owner / document_id / _ORIGINAL

    def readable(self, owner: str, document_id: str) -> Path:
        """The PDF to read and show: the working copy if there is one, else the original."""
        original = self.original(owner, document_id)
        working_copy = original.with_name(_WORKING_COPY)
        return working_copy if working_copy.exists() else original

    def save_original(self, owner: str, document_id: str, content: BinaryIO) -> None:
        with self.new_file(owner, document_id, _ORIGINAL) as file:
            shutil.copyfileobj(content, file)

    @contextmanager
    def new_file(self, owner: str, document_id: str, name: str) -> Iterator[BinaryIO]:
        """It gets its name, durably, if the block ends well."""
        path = self.original(owner, document_id).with_name(name)
        with self._replacing(path) as draft:
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                yield file

    def all(self, owner: str, document_id: str) -> list[Path]:
        """A document's finished files, without what other programs have put beside them."""
        try:
            paths = sorted(self.original(owner, document_id).parent.iterdir())
        except FileNotFoundError:
            return []
        return [path for path in paths if _FINISHED.fullmatch(path.name)]

    @contextmanager
    def new_working_copy(self, owner: str, document_id: str) -> Iterator[Path]:
        """A path to write to. It becomes the working copy if the block ends well."""
        with self._replacing(self.original(owner, document_id).with_name(_WORKING_COPY)) as draft:
            yield draft

    def recognised(self, owner: str, document_id: str, page: int) -> bytes | None:
        """What OCR made of a page."""
        path = self._recognised(owner, document_id, page)
        return path.read_bytes() if path.exists() else None

    def save_recognised(self, owner: str, document_id: str, page: int, content: bytes) -> None:
        with self._replacing(self._recognised(owner, document_id, page)) as draft:
            draft.write_bytes(content)

    def delete(self, owner: str, document_id: str) -> None:
        folder = self.original(owner, document_id).parent
        shutil.rmtree(folder, ignore_errors=True)  # A job may add a file just then.
        with suppress(FileNotFoundError):
            shutil.rmtree(folder)

    def _recognised(self, owner: str, document_id: str, page: int) -> Path:
        return self.original(owner, document_id).with_name(f"ocr-{page}.json")

    @contextmanager
    def _replacing(self, path: Path) -> Iterator[Path]:
        draft = path.with_name(_DRAFT + uuid4().hex)
        try:
            yield draft
            sync(draft)
            draft.replace(path)
            # A new name is durable only once the folder that holds it is.
            for folder in (path.parent, path.parent.parent, self._root):
                sync(folder)
        except OSError as error:
            raise UnavailableError(
                f"The file could not be stored: {error.strerror}. "
                "Check the data folder and its free space.",
                "storage_unavailable",
            ) from error
        finally:
            with suppress(FileNotFoundError, NotADirectoryError):
                draft.unlink()


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
