"""`Client.folders`."""

import builtins
import json
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from abreast.documents.library.names import SHORT_ID, find_document
from abreast.errors import NotFoundError
from abreast.interfaces.client.connection import Connection
from abreast.interfaces.client.documents import list_documents
from abreast.interfaces.client.shapes import Document, Folder

_AT_ONCE = 200
"""Ids in one request, well within what a server takes."""


class Folders:
    """Each method takes a folder, its id or its name."""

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
        for start in range(0, len(ids), _AT_ONCE):
            self.connection.request("PATCH", path, json={field: ids[start : start + _AT_ONCE]})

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


def _ids(documents: Iterable[Document | str], among: Iterable[Document]) -> list[str]:
    given = [documents] if isinstance(documents, str) else documents
    names = {document.id: document.name for document in among}
    references = (own if isinstance(own, str) else own.id for own in given)
    return [text if text in names else find_document(text, names.items()) for text in references]
