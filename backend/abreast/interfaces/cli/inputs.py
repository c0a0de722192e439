"""The documents that a command is given: files and folders, or documents of the library."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from abreast.documents.library.names import find_document
from abreast.errors import InvalidError, NotFoundError
from abreast.interfaces.cli.terminal import progress_bar, warn
from abreast.interfaces.client.client import Client
from abreast.interfaces.client.library import digest_of, files_in, is_archive
from abreast.interfaces.client.results import Document, Folder
from abreast.platform.settings import load_settings
from abreast.platform.storage.data_folder import has_library


class CommandInputs:
    """Files are read in a temporary folder, so that only `add` adds to the library."""

    def __init__(
        self, arguments: Sequence[str], data_dir: Path | None, folder: str | None = None
    ) -> None:
        """`folder` names one of the library, which stands in place of any arguments."""
        if folder and arguments:
            raise InvalidError("Give documents or --folder, not both.", "folder_and_documents")
        if folder and not may_have_library(data_dir):
            raise NotFoundError(
                f"The library {library_place(data_dir)} is empty.", "folder_not_found"
            )
        self._folder_name = folder
        self.folder: Folder | None = None
        """The one that was named, once this is opened."""
        self._data_dir = data_dir
        paths = [text for text in arguments if os.path.exists(text)]  # noqa: PTH110
        self._names = [text for text in arguments if text not in paths]
        if self._names and paths:
            raise InvalidError(
                f"{self._names[0]} is not a file or a folder. Check the path. To use documents of "
                "the library, give all of them by id, or by name without the extension.",
                "no_such_file",
            )
        if self._names and not may_have_library(data_dir):
            raise _unknown(self._names[0])
        self.files = files_in(paths)
        self._archives = sum(map(is_archive, self.files))
        self._has_folder = bool(self._archives) or any(Path(path).is_dir() for path in paths)

    def __len__(self) -> int:
        """Until it is unpacked, a ZIP counts as two documents: enough to compare."""
        return len(self.files or self._names) + self._archives

    def refuse_duplicates(self) -> None:
        """In a folder a copy is ordinary, and is only left out."""
        seen: dict[str, Path] = {}
        for path in () if self._has_folder else self.files:
            if (digest := digest_of(path)) in seen:
                raise InvalidError(
                    f"{path} has the same content as {seen[digest].name}. Give different files.",
                    "same_file",
                )
            seen[digest] = path

    @contextmanager
    def opened(self) -> Iterator[tuple[Client, list[Document]]]:
        with self._client() as client:
            if self._folder_name:
                yield client, self._in_folder(client, self._folder_name)
                return
            with progress_bar("Reading") as progress:
                # One bad file in a folder of forty should not cost the other thirty-nine.
                problems: list[Exception] = []
                documents = self._named(client) or client.add(
                    *self.files,
                    wait_for_vectors=False,
                    progress=progress,
                    on_error=problems.append if self._has_folder else None,
                )
            for problem in problems:
                warn(problem)
            copies = len(self.files) - len(documents) - len(problems)
            if copies > 0 and not self._archives:
                warn(f"Exact copies of other files are left out: {copies:,}.")
            warn_of(documents)
            if len(self) and not documents:
                raise InvalidError("None of the files could be read.", "no_documents")
            yield client, documents

    @contextmanager
    def _client(self) -> Iterator[Client]:
        with (
            TemporaryDirectory(prefix="abreast-") as folder,
            Client(folder, api_key="") if self.files else Client(self._data_dir) as client,
        ):
            yield client

    def _in_folder(self, client: Client, name: str) -> list[Document]:
        self.folder = folder = client.folders.get(name)
        warn_of(folder.documents)
        if documents := [*folder]:
            return documents
        raise InvalidError(f"The folder “{folder.name}” has nothing to read.", "empty_folder")

    def _named(self, client: Client) -> list[Document]:
        library = {document.id: document for document in client.documents()}
        known = [(document.id, document.name) for document in library.values()]
        documents = []
        for name in self._names:
            try:
                documents.append(library[find_document(name, known)])
            except NotFoundError as error:
                raise _unknown(name) from error
        return documents


def may_have_library(data_dir: Path | None) -> bool:
    """False spares starting a server, and making a data folder, only to find it empty."""
    settings = load_settings(data_dir=data_dir)
    is_remote = settings.server_url and not data_dir
    return bool(is_remote) or settings.is_shared or has_library(settings.data_dir)


def library_place(data_dir: Path | None) -> str:
    settings = load_settings(data_dir=data_dir)
    is_remote = settings.server_url and not data_dir
    return f"at {settings.server_url}" if is_remote else f"in {settings.data_dir}"


def warn_of(documents: Sequence[Document]) -> None:
    for document in documents:
        for warning in filter(None, (*document.warnings, document.error)):
            warn(f"{document.name}: {warning}")


def _unknown(name: str) -> InvalidError:
    return InvalidError(
        f"{name} is not a file, a folder or a document of the library. Check the path, or see "
        "`abreast list`.",
        "no_such_file",
    )
