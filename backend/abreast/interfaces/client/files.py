"""The files that some paths stand for."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from abreast.documents.library.names import is_clutter, is_document_name
from abreast.errors import InvalidError


def files_in(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    """A file stands for itself, and a folder for the documents in and under it, by name."""
    files = []
    for path in (Path(path).expanduser() for path in paths):
        if os.path.isfile(path):  # noqa: PTH113  Unlike Path's, this takes a name of any length.
            files.append(path)
        elif not os.path.isdir(path):  # noqa: PTH112
            raise InvalidError(f"{path} is not a file or a folder. Check the path.", "no_such_file")
        elif found := sorted(documents_under(path, _refuse)):
            files += found
        else:
            raise InvalidError(f"The folder {path} has no documents. Check the path.", "no_files")
    return files


def cannot_open(path: str | Path, error: OSError) -> InvalidError:
    return InvalidError(f"{path} cannot be opened: {error.strerror}.", "bad_file")


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def digest_of(path: Path) -> str:
    try:
        with path.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError as error:
        raise cannot_open(path, error) from error


def documents_under(folder: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """`on_error` is told of each folder that cannot be listed."""
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = [name for name in folders if not is_clutter(name)]
        yield from (Path(parent, n) for n in names if is_document_name(n) and not is_clutter(n))


def _refuse(error: OSError) -> None:
    raise cannot_open(error.filename, error) from error
