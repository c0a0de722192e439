"""The library's documents and folders, and the files on disk that are added to them."""

import builtins
import hashlib
import json
import os
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from abreast.documents.library.names import (
    SHORT_ID,
    find_document,
    has_words,
    is_clutter,
    is_document_name,
)
from abreast.errors import (
    AbreastError,
    InvalidError,
    NotFoundError,
    UnauthorizedError,
    UnavailableError,
)
from abreast.interfaces.client.connection import Connection
from abreast.interfaces.client.results import Document, Folder

_POLL_SECONDS = 0.25
_PAGE_SIZE = 1_000
_SENT, _READ = 0.1, 0.3
"""Roughly how far a file has come by then: embedding takes the longest."""

_IDS_PER_REQUEST = 200
"""Well within what a server takes."""

Progress = Callable[[float], object]
"""Is told the share of the work that is done, from 0 to 1."""


@dataclass(frozen=True)
class _DocumentListing:
    items: list[Document]
    next: str | None


_DOCUMENT, _LISTING = TypeAdapter(Document), TypeAdapter(_DocumentListing)


def list_documents(connection: Connection, **only: str) -> list[Document]:
    """The oldest first: all, or those of one `folder_id`."""
    listing, documents = _DocumentListing([], ""), list[Document]()
    while listing.next is not None:
        query = {"limit": _PAGE_SIZE, "cursor": listing.next, **only}
        listing = _LISTING.validate_json(connection.request("GET", "/v1/documents", params=query))
        documents += listing.items
    return documents[::-1]


def find_documents(folders: "FolderClient", words: str, folder: str | None) -> list[Document]:
    """Those of a folder, or of the whole library, whose name or title has these words."""
    among = folders.get(folder).documents if folder else list_documents(folders.connection)
    return [own for own in among if has_words(f"{own.name} {own.title}", words)]


def add_files(
    connection: Connection,
    files: Sequence[Path],
    embed: bool,
    progress: Progress,
    folder_id: str | None = None,
) -> tuple[list[Document], list[AbreastError]]:
    """The usable documents, each once, and what is wrong with the other files."""
    paths: dict[str, Path] = {}
    errors = []
    for done, path in enumerate(files, 1):
        try:
            if is_archive(path):
                unpacked = json.loads(_send(connection, "/v1/archives", path, None, folder_id))
                for file in unpacked["files"]:
                    paths.setdefault(file["document"]["id"], path / file["name"])
                errors += [
                    AbreastError(f"{path / own['name']} was left out. {own['detail']}", own["code"])
                    for own in unpacked["refused"]
                ]
            else:
                paths.setdefault(send_file(connection, path, None, folder_id).id, path)
        except (UnauthorizedError, UnavailableError):
            raise
        except AbreastError as error:
            errors.append(error)
        progress(_SENT * done / len(files))
    documents = _wait_until_read(connection, list(paths), embed, progress)
    errors += [
        AbreastError(f"{paths[d.id]} could not be read. {d.error}", d.error_code or "damaged")
        for d in documents
        if d.status == "failed"
    ]
    return [document for document in documents if document.status != "failed"], errors


def send_file(
    connection: Connection, path: Path, name: str | None = None, folder_id: str | None = None
) -> Document:
    return _DOCUMENT.validate_json(_send(connection, "/v1/documents", path, name, folder_id))


class FolderClient:
    """`Client.folders`. Each method takes a folder, its id or its name."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def list(self) -> builtins.list[Folder]:
        """By name."""
        listed, library = self._listed(), {d.id: d for d in list_documents(self.connection)}
        return [
            Folder(
                f["id"], f["name"], (*(library[id] for id in f["document_ids"] if id in library),)
            )
            for f in listed
        ]

    def get(self, folder: Folder | str) -> Folder:
        """With the documents that it holds now. Pass it wherever the client takes documents."""
        found = self._found(folder)
        documents = list_documents(self.connection, folder_id=found["id"])
        return Folder(found["id"], found["name"], tuple(documents))

    def create(self, name: str, *, exist_ok: bool = False) -> Folder:
        if exist_ok:
            with suppress(NotFoundError):
                return self.get(name)
        made = self.connection.request("POST", "/v1/folders", json={"name": name}, repeatable=False)
        return self.get(json.loads(made)["id"])

    def rename(self, folder: Folder | str, name: str) -> None:
        self.connection.request("PATCH", self._path(folder), json={"name": name})

    def delete(self, folder: Folder | str) -> None:
        """Its documents and grids stay."""
        self.connection.request("DELETE", self._path(folder), repeatable=False)

    def add(self, folder: Folder | str, documents: Iterable[Document | str]) -> None:
        """Documents of the library, which stay in any other folder too."""
        self._change(folder, "add_documents", documents, list_documents(self.connection))

    def remove(self, folder: Folder | str, documents: Iterable[Document | str]) -> None:
        """They stay in the library."""
        self._change(folder, "remove_documents", documents, self.get(folder).documents)

    def move(
        self, source: Folder | str, target: Folder | str, documents: Iterable[Document | str]
    ) -> None:
        source, target = self.get(source), self.get(target)
        ids = _ids(documents, source.documents)
        if source.id != target.id:
            self.add(target, ids)
            self.remove(source, ids)

    def _change(
        self,
        folder: Folder | str,
        field: str,
        documents: Iterable[Document | str],
        among: Iterable[Document],
    ) -> None:
        path, ids = self._path(folder), _ids(documents, among)
        for start in range(0, len(ids), _IDS_PER_REQUEST):
            self.connection.request(
                "PATCH", path, json={field: ids[start : start + _IDS_PER_REQUEST]}
            )

    def _path(self, folder: Folder | str) -> str:
        return f"/v1/folders/{self._found(folder)['id']}"

    def _listed(self) -> Any:
        return json.loads(self.connection.request("GET", "/v1/folders"))["items"]

    def _found(self, folder: Folder | str) -> Any:
        text, listed = folder.id if isinstance(folder, Folder) else folder, self._listed()
        name = unicodedata.normalize("NFC", text).strip().casefold()
        found = [own for own in listed if own["name"].casefold() == name]
        found += [own for own in listed if len(text) >= SHORT_ID and own["id"].startswith(text)]
        if not found:
            raise NotFoundError(
                f"The library has no folder “{text}”. See `abreast folders list`.",
                "folder_not_found",
            )
        return found[0]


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


def _send(
    connection: Connection, route: str, path: Path, name: str | None, folder_id: str | None
) -> bytes:
    name = name or path.name.encode(errors="replace").decode()  # It need not be valid UTF-8.
    data = {"folder_id": folder_id} if folder_id else None
    try:
        with path.open("rb") as content:
            return connection.request("POST", route, data=data, files={"file": (name, content)})
    except OSError as error:
        raise cannot_open(path, error) from error
    except UnavailableError:
        raise
    except AbreastError as error:
        raise AbreastError(f"{path} was refused. {error}", error.code) from error


def _wait_until_read(
    connection: Connection, ids: Sequence[str], embed: bool, progress: Progress
) -> list[Document]:
    while True:
        library = {document.id: document for document in list_documents(connection)}
        documents = [library[id] for id in ids if id in library]
        shares = [_progress_of(document, embed) for document in documents]
        if all(share is None for share in shares):
            progress(1.0)
            return documents
        progress(sum(1 if share is None else share for share in shares) / len(shares))
        time.sleep(_POLL_SECONDS)


def _progress_of(document: Document, embed: bool) -> float | None:
    """None once there is nothing more to wait for."""
    if document.status == "queued":
        return _SENT + document.progress * ((_READ if embed else 1) - _SENT)
    if embed and document.status == "searchable" and not document.error:
        return _READ + document.progress * (1 - _READ)
    return None


def _ids(documents: Iterable[Document | str], among: Iterable[Document]) -> list[str]:
    given = [documents] if isinstance(documents, str) else documents
    names = {document.id: document.name for document in among}
    references = (own if isinstance(own, str) else own.id for own in given)
    return [text if text in names else find_document(text, names.items()) for text in references]


def _refuse(error: OSError) -> None:
    raise cannot_open(error.filename, error) from error
