"""Keeps a folder of the library in step with one on disk.

The disk is polled, since network drives send no events. What has been done is kept by the server,
as each document's digest and path, so a watch has no state of its own to lose.
"""

import json
import os
from collections.abc import Callable
from pathlib import Path
from stat import S_ISREG
from typing import Any

from pydantic import TypeAdapter

from abreast.documents.library.names import distinct_names, names_from
from abreast.errors import AbreastError
from abreast.interfaces.client.connection import Connection
from abreast.interfaces.client.library import (
    FolderClient,
    cannot_open,
    digest_of,
    documents_under,
    list_documents,
    send_file,
)
from abreast.platform.storage.folders import FolderFile

Stamp = tuple[int, int, int]
"""A file's size, and the times at which it was last written and last changed in any way."""

_REFUSALS = "bad_file", "empty", "too_large"
"""The faults that are a file's own. After any other, the whole step is tried again."""
_BROKEN = "damaged", "not_pdf", "unsupported"
"""How half of a file fails. It is not worth keeping, unlike one that is only locked or large."""
_FILES = TypeAdapter(list[FolderFile])


class FolderWatcher:
    """Call `step` again and again. A file counts once two steps in a row have seen it the same."""

    def __init__(
        self,
        connection: Connection,
        directory: Path,
        folder: str | None,
        *,
        delete: bool,
        on_change: Callable[[str], object],
        on_problem: Callable[[str], object],
    ) -> None:
        """With `delete`, a document that leaves is deleted, unless somebody still needs it."""
        self._connection = connection
        self._directory = directory
        self._root = f"{_text(directory).rstrip('/')}/./"
        """The dot marks the watched directory in a stored path, as it does for rsync."""
        self._delete = delete
        self._on_change, self._on_problem = on_change, on_problem
        self._seen: dict[Path, Stamp] | None = None
        self._synced: tuple[dict[Path, Stamp], set[Path]] | None = None
        self._digests: dict[Path, tuple[Stamp, str | None]] = {}
        """None for a file that was refused. It is tried again when it changes."""
        self._unread: set[str] = set()
        self._problems: set[str] = set()
        self._earlier_problems: set[str] = set()
        name = folder or self._earlier_folder() or _text(Path(directory.name))
        self.folder = FolderClient(connection).create(name, exist_ok=True)
        self._path = f"/v1/folders/{self.folder.id}"

    @property
    def is_settled(self) -> bool:
        """Whether the disk has been compared, and all that was sent has been read."""
        return self._synced is not None and not self._unread

    def step(self) -> None:
        self._earlier_problems, self._problems = self._problems, set()
        before, (now, unreadable) = self._seen, self._scan()
        self._seen = now
        if before is None:
            return
        steady = {path: stamp for path, stamp in now.items() if before.get(path) == stamp}
        undecided = ({*before, *now} - {*steady}) | unreadable
        if (steady, undecided) != self._synced:
            self._sync(steady, undecided)
            self._synced = steady, undecided
        self._report_failures()

    def _scan(self) -> tuple[dict[Path, Stamp], set[Path]]:
        stamps, unreadable = {}, set()

        def note(path: Path, error: AbreastError) -> None:
            unreadable.add(path)
            self._problem(f"{error} What came from there is kept.")

        def note_folder(error: OSError) -> None:
            note(Path(error.filename), cannot_open(error.filename, error))

        for path in documents_under(self._directory, note_folder):
            try:
                if stamp := _stamp(path):
                    stamps[path] = stamp
            except AbreastError as error:
                note(path, error)
        return stamps, unreadable

    def _sync(self, steady: dict[Path, Stamp], undecided: set[Path]) -> None:
        held = {file.sha256: file for file in self._files(self._path)}
        own = {file.path: file for file in held.values() if self._is_own(file)}
        self._digests = {p: self._digest(p, stamp) for p, stamp in sorted(steady.items())}
        wanted: dict[str, Path] = {}
        for path, (_, digest) in self._digests.items():
            # Of several copies, the one that the folder knows counts, and else the first.
            if digest and (digest not in wanted or self._is_at(held.get(digest), path)):
                wanted[digest] = path
        names = distinct_names(path.relative_to(self._directory) for path in wanted.values())
        leaving = {f.sha256: f for f in held.values() if self._is_own(f) and f.sha256 not in wanted}
        for digest, path in wanted.items():
            name, known = names[path.relative_to(self._directory)], held.get(digest)
            old = own.get(self._place(path))
            old = old if old and old.sha256 in leaving else None
            if known is None:
                if self._add(path, name, old) and old:
                    del leaving[old.sha256]
            elif not self._is_at(known, path):
                self._note_move(known, path, name)
        refused = {path for path, (_, digest) in self._digests.items() if digest is None}
        kept = {Path(_text(path)) for path in undecided | refused}
        places = ((own, Path(own.path or "")) for own in leaving.values())
        gone = [own for own, place in places if kept.isdisjoint([place, *place.parents])]
        if gone and not self._seen:
            self._problem(
                f"{self._directory} has no documents now, as when a drive is not mounted. "
                "The folder is left as it is."
            )
            return
        for file in gone:
            self._request("PATCH", self._path, json={"remove_documents": [file.document_id]})
            self._on_change(f"Removed {self._shown(file.path)}{self._dispose(file)}")

    def _digest(self, path: Path, stamp: Stamp) -> tuple[Stamp, str | None]:
        if (known := self._digests.get(path)) and known[0] == stamp:
            return known
        try:
            return stamp, digest_of(path)
        except AbreastError as error:
            self._problem(error.message)
            return stamp, None

    def _add(self, path: Path, name: str, old: FolderFile | None) -> bool:
        """A new version comes and the old one goes in one change, so its row keeps its name."""
        stamp = self._digests[path][0]
        if _stamp(path) != stamp:  # Its writer has gone on, and a later step takes it.
            self._digests[path] = stamp, None
            return False
        try:
            document = send_file(self._connection, path, name)
        except AbreastError as error:
            if error.code not in _REFUSALS:
                raise
            self._digests[path] = stamp, None
            self._problem(error.message)
            return False
        self._put(document.id, path, [old.document_id] if old else [])
        self._unread.add(document.id)
        shown = self._shown(self._place(path))
        self._on_change(f"Changed {shown}{self._dispose(old)}" if old else f"Added {shown}")
        return True

    def _note_move(self, file: FolderFile, path: Path, name: str) -> None:
        """The document takes the file's new name, unless a person has given it another."""
        if file.path and file.name != name and file.name in names_from(Path(file.path)):
            self._request("PATCH", f"/v1/documents/{file.document_id}", json={"name": name})
        self._put(file.document_id, path, [])
        if self._is_own(file):
            self._on_change(f"Renamed {self._shown(file.path)} to {self._shown(self._place(path))}")

    def _put(self, document_id: str, path: Path, remove: list[str]) -> None:
        add = [{"document_id": document_id, "path": self._place(path)}]
        self._request("PATCH", self._path, json={"add_files": add, "remove_documents": remove})

    def _dispose(self, file: FolderFile) -> str:
        """Says what became of a document that has left."""
        path = f"/v1/documents/{file.document_id}"
        if not self._delete and self._request("GET", path)["error_code"] not in _BROKEN:
            return " (the old document stays in the library)"
        if self._request("GET", f"{path}/checks")["items"]:
            return " (the old document stays, for its corrections and ticks)"
        folders = self._request("GET", "/v1/folders")["items"]
        if any(file.document_id in folder["document_ids"] for folder in folders):
            return " (the old document stays in another folder)"
        self._connection.request("DELETE", path)
        return " (the old document is deleted)"

    def _report_failures(self) -> None:
        if not self._unread:
            return
        listed = list_documents(self._connection, folder_id=self.folder.id)
        documents = [document for document in listed if document.id in self._unread]
        self._unread = {document.id for document in documents if document.status == "queued"}
        for document in documents:
            if document.status == "failed":
                self._problem(f"{document.name} could not be read. {document.error}")

    def _earlier_folder(self) -> str | None:
        """The one that this directory was watched into before, whatever it is called now."""
        for folder in self._request("GET", "/v1/folders")["items"]:
            files = self._files(f"/v1/folders/{folder['id']}") if folder["watched"] else []
            if any(map(self._is_own, files)):
                return str(folder["id"])
        return None

    def _is_own(self, file: FolderFile) -> bool:
        return (file.path or "").startswith(self._root)

    def _is_at(self, file: FolderFile | None, path: Path) -> bool:
        return file is not None and file.path == self._place(path)

    def _place(self, path: Path) -> str:
        return self._root + _text(path.relative_to(self._directory))

    def _shown(self, place: str | None) -> str:
        return (place or "").removeprefix(self._root)

    def _files(self, folder_path: str) -> list[FolderFile]:
        return _FILES.validate_python(self._request("GET", f"{folder_path}/files")["items"])

    def _request(self, method: str, path: str, **parts: Any) -> Any:
        return json.loads(self._connection.request(method, path, **parts))

    def _problem(self, text: str) -> None:
        """One that lasts is told once."""
        if text not in self._earlier_problems | self._problems:
            self._on_problem(text)
        self._problems.add(text)


def _stamp(path: Path) -> Stamp | None:
    """None for what is no ordinary file, or is gone."""
    try:
        facts = path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise cannot_open(path, error) from error
    return (facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns) if S_ISREG(facts.st_mode) else None


def _text(path: Path) -> str:
    """A path need not be valid UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")
