"""Listing documents, and adding files to them."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from abreast.errors import AbreastError, UnauthorizedError, UnavailableError
from abreast.interfaces.client.connection import Connection
from abreast.interfaces.client.files import cannot_open, is_archive
from abreast.interfaces.client.shapes import Document

Progress = Callable[[float], object]
"""Is told the share of the work that is done, from 0 to 1."""

_POLL_SECONDS = 0.25
_PAGE_SIZE = 1_000
_SENT, _READ = 0.1, 0.3
"""Roughly how far a file has come by then: embedding takes the longest."""


@dataclass(frozen=True)
class _Listing:
    items: list[Document]
    next: str | None


_DOCUMENT, _LISTING = TypeAdapter(Document), TypeAdapter(_Listing)


def list_documents(connection: Connection, **only: str) -> list[Document]:
    """The oldest first: all, or those of one `folder_id`."""
    listing, documents = _Listing([], ""), list[Document]()
    while listing.next is not None:
        query = {"limit": _PAGE_SIZE, "cursor": listing.next, **only}
        listing = _LISTING.validate_json(connection.request("GET", "/v1/documents", params=query))
        documents += listing.items
    return documents[::-1]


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
    documents = _settled(connection, list(paths), embed, progress)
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


def _settled(
    connection: Connection, ids: Sequence[str], embed: bool, progress: Progress
) -> list[Document]:
    while True:
        library = {document.id: document for document in list_documents(connection)}
        documents = [library[id] for id in ids if id in library]
        shares = [_share(document, embed) for document in documents]
        if all(share is None for share in shares):
            progress(1.0)
            return documents
        progress(sum(1 if share is None else share for share in shares) / len(shares))
        time.sleep(_POLL_SECONDS)


def _share(document: Document, embed: bool) -> float | None:
    """None once there is nothing more to wait for."""
    if document.status == "queued":
        return _SENT + document.progress * ((_READ if embed else 1) - _SENT)
    if embed and document.status == "searchable" and not document.error:
        return _READ + document.progress * (1 - _READ)
    return None
