"""The folders of each owner, and putting uploads in them."""

import builtins
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import BinaryIO

from abreast.documents.library.archives import Archive
from abreast.documents.library.library import Library, Upload
from abreast.documents.library.names import tidy_name
from abreast.errors import ConflictError, InvalidError, TooLargeError, UnreadableError
from abreast.platform.settings import Settings
from abreast.platform.storage.folders import Checks, FolderFile, FolderStore, StoredFolder


@dataclass(frozen=True)
class Refusal:
    name: str
    detail: str
    code: str


@dataclass(frozen=True)
class UnpackedArchive:
    folder: StoredFolder | None
    """None if no folder was given, and nothing came out that needed one."""
    uploads: tuple[tuple[str, Upload], ...]
    """Each with the name that it would have had, were its bytes new. Two may share one."""
    refused: tuple[Refusal, ...]


class LibraryFolders:
    def __init__(self, store: FolderStore, library: Library, settings: Settings) -> None:
        self._store = store
        self._library = library
        self._settings = settings

    def create(self, owner: str, name: str, document_ids: Sequence[str] = ()) -> StoredFolder:
        return self._store.create(owner, tidy_name(name), document_ids)

    def get(self, owner: str, folder_id: str) -> StoredFolder:
        return self._store.get(owner, folder_id)

    def list(self, owner: str) -> builtins.list[StoredFolder]:
        return self._store.list(owner)

    def files(self, owner: str, folder_id: str) -> builtins.list[FolderFile]:
        return self._store.files(owner, folder_id)

    def change(
        self,
        owner: str,
        folder_id: str,
        name: str | None,
        add: Mapping[str, str | None],
        remove: Sequence[str],
    ) -> StoredFolder:
        """`add` has the path of each document that a watch found, and None for any other."""
        for id in add:
            self._library.get(owner, id)
        if name is not None:
            self._store.rename(owner, folder_id, tidy_name(name))
        self._store.change(owner, folder_id, add, remove)
        return self.get(owner, folder_id)

    def delete(self, owner: str, folder_id: str) -> None:
        """Its documents and grids stay."""
        self._store.delete(owner, folder_id)

    def scope(
        self, owner: str, document_ids: Sequence[str], folder_id: str | None
    ) -> builtins.list[str]:
        """Those documents and, if there is a folder, the ones that it holds now."""
        if folder_id is None:
            return [*document_ids]
        return with_documents_of(self.get(owner, folder_id), document_ids)

    def searchable(
        self, owner: str, document_ids: Sequence[str], folder_id: str
    ) -> builtins.list[str]:
        """The scope without the folder's failed documents, one of which would refuse a search."""
        kept = {*document_ids, *(document.id for document in self._library.usable(owner))}
        return [id for id in self.scope(owner, document_ids, folder_id) if id in kept]

    def checks(self, owner: str, document_id: str) -> builtins.list[Checks]:
        """The corrections and ticks that deleting the document would erase, grid by grid."""
        return self._store.checks(owner, document_id=self._library.get(owner, document_id).id)

    def upload(self, owner: str, folder_id: str | None, name: str, content: BinaryIO) -> Upload:
        if folder_id is None:
            return self._library.add(owner, name, content)
        self.get(owner, folder_id)
        upload = self._library.add(owner, name, content)
        self._store.change(owner, folder_id, {upload.document.id: None})
        return upload

    def unpack(
        self, owner: str, folder_id: str | None, name: str, content: BinaryIO
    ) -> UnpackedArchive:
        """A ZIP's documents go into that folder, or into the one that is named after the ZIP."""
        folder = None if folder_id is None else self.get(owner, folder_id)
        archive, uploads, refused = Archive(name, content, self._settings), [], []
        if archive.is_document:
            uploads.append((name, self._library.add(owner, name, content)))
        for member in archive.members:
            try:
                with archive.unpacked(member) as unpacked:
                    uploads.append((member.name, self._library.add(owner, member.name, unpacked)))
            except (UnreadableError, TooLargeError) as error:
                refused.append(Refusal(member.path, error.message, error.code))
        if uploads and not archive.is_document:
            folder = folder or self._named(owner, tidy_name(PurePath(name).stem))
        if folder:
            ids = dict.fromkeys(upload.document.id for _, upload in uploads)
            self._store.change(owner, folder.id, ids)
        return UnpackedArchive(
            folder and self.get(owner, folder.id), tuple(uploads), tuple(refused)
        )

    def _named(self, owner: str, name: str) -> StoredFolder:
        try:
            return self._store.create(owner, name)
        except ConflictError:
            for folder in self.list(owner):
                if folder.name.casefold() == name.casefold():
                    return folder
            raise


def with_documents_of(folder: StoredFolder, document_ids: Sequence[str]) -> list[str]:
    if ids := [*dict.fromkeys([*document_ids, *folder.document_ids])]:
        return ids
    raise InvalidError(f"The folder “{folder.name}” is empty. Add documents first.", "empty_folder")
