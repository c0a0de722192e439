"""The documents of each owner, and everything that can be done with them."""

import builtins
import hashlib
import logging
import os
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from abreast.documents.formats.registry import is_pdf, suffix_of
from abreast.documents.in_child import render_page, unlock_pdf
from abreast.documents.library.cache import IndexCache
from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.indexer import Indexer
from abreast.documents.library.names import has_words, is_document_name, tidy_name
from abreast.documents.limits import FileLimits
from abreast.documents.sandbox import Sandbox
from abreast.errors import (
    ConflictError,
    NotFoundError,
    TooLargeError,
    UnavailableError,
    UnreadableError,
)
from abreast.platform.settings import Settings
from abreast.platform.storage.documents import DocumentStore, StoredDocument
from abreast.platform.storage.files import FileStore
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing

_POLL_SECONDS = 0.1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Upload:
    document: StoredDocument
    is_new: bool
    """False when the owner already had the same bytes."""


class Library:
    def __init__(
        self,
        documents: DocumentStore,
        files: FileStore,
        indexer: Indexer,
        cache: IndexCache,
        sandbox: Sandbox,
        settings: Settings,
    ) -> None:
        self._documents = documents
        self._files = files
        self._indexer = indexer
        self._cache = cache
        self._sandbox = sandbox
        self._settings = settings
        self._drawing: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def add(self, owner: str, name: str, content: BinaryIO) -> Upload:
        """Store a file and queue it to be read. Once this returns, a crash cannot lose it."""
        name = tidy_name(name)
        self._check_size(name, content)
        sha256 = _digest(content)
        while not (existing := self._documents.find_content(owner, sha256)):
            if document := self._store(owner, name, sha256, content):
                self._indexer.schedule(document)
                return Upload(document, is_new=True)
        self._indexer.schedule(existing)  # In case its first upload ended before this line.
        return Upload(existing, is_new=False)

    def get(self, owner: str, document_id: str) -> StoredDocument:
        return self._documents.get(owner, document_id)

    def list(
        self,
        owner: str,
        cursor: str | None = None,
        limit: int = DEFAULT_LIMIT,
        name: str = "",
        among: Sequence[str] | None = None,
    ) -> Listing[StoredDocument]:
        """The newest first, of those `among` some ids whose name or title has those words."""
        if name.strip():
            names = self._documents.names(owner)
            among = [
                id
                for id in (names if among is None else among)
                if has_words(names.get(id, ""), name)
            ]
        return self._documents.list(owner, cursor, limit, among)

    def rename(self, owner: str, document_id: str, name: str) -> StoredDocument:
        """The ending says how a text is read, so only a document that has failed can change it."""
        document = self.get(owner, document_id)
        name, ending = tidy_name(name), suffix_of(document.name)
        is_new_kind = document.status == "failed" and is_document_name(name)
        if is_document_name(document.name) and suffix_of(name) != ending and not is_new_kind:
            name = tidy_name(name + ending)
        self._documents.rename(owner, document_id, name)
        return self.get(owner, document_id)

    def usable(self, owner: str) -> builtins.list[StoredDocument]:
        """All that have not failed, the oldest first."""
        return self._documents.usable(owner)

    def retry(self, owner: str, document_id: str, password: str | None = None) -> StoredDocument:
        """Read a failed document again. The password makes an unlocked copy and is not kept."""
        document = self.get(owner, document_id)
        if document.error is None:
            raise ConflictError(
                f"“{document.name}” has not failed, so there is nothing to retry.", "not_failed"
            )
        if password and self.is_pdf(owner, document_id):
            original = self._files.original(owner, document_id)
            with self._files.new_working_copy(owner, document_id) as target:
                self._sandbox.run(unlock_pdf, original, password, target)
        document = self._documents.read_again(document) or self.get(owner, document_id)
        self._indexer.schedule(document)
        return document

    def delete(self, owner: str, document_id: str) -> None:
        self.get(owner, document_id)
        self._documents.delete(owner, document_id)
        self._cache.drop(owner, document_id)
        self._indexer.erase(owner, document_id)

    def original(self, owner: str, document_id: str) -> Path:
        """The file exactly as it was uploaded."""
        return self._files.original(owner, self.get(owner, document_id).id)

    def is_pdf(self, owner: str, document_id: str) -> bool:
        return is_pdf(self.original(owner, document_id), self.get(owner, document_id).name)

    def page_image(self, owner: str, document_id: str, page: int) -> bytes:
        """A PNG. Pages start at 1."""
        self.check_page(owner, document_id, page)
        path, limits = self._files.readable(owner, document_id), FileLimits.of(self._settings)
        with self._drawing[owner]:  # One page of each owner stands in line, so they take turns.
            return self._sandbox.run(render_page, path, page, limits)

    def check_page(self, owner: str, document_id: str, page: int) -> None:
        document = self.readable(owner, document_id)
        if not 1 <= page <= (document.pages or 0):
            raise NotFoundError(
                f"“{document.name}” has no page {page}. Ask for 1 to {document.pages}.",
                "page_not_found",
            )

    def readable(self, owner: str, document_id: str) -> StoredDocument:
        """The document, once it has been read."""
        document = self._indexer.when_read(owner, document_id)
        if document.status == "failed":
            raise ConflictError(
                f"“{document.name}” could not be read. {document.error}", "document_failed"
            )
        return document

    def open(self, owner: str, document_id: str) -> DocumentIndex:
        """The document, ready to be searched. Waits for one that is queued."""
        document = self.readable(owner, document_id)
        index = self._cache.get(document)
        try:
            self.get(owner, document_id)
        except NotFoundError:  # It was deleted while it was loading.
            self._cache.drop(owner, document_id)
            raise
        if document.status == "indexed" and index.vectors is None:
            with suppress(UnavailableError):  # The cache has said that Chroma is failing.
                self._indexer.replace_lost_vectors(document)
        return index

    def wait_until_indexed(self, owner: str, document_id: str) -> None:
        while self.readable(owner, document_id).status != "indexed":
            time.sleep(_POLL_SECONDS)

    def _check_size(self, name: str, content: BinaryIO) -> None:
        size, limit = content.seek(0, os.SEEK_END), self._settings.max_upload_mb
        if size == 0:
            raise UnreadableError(f"“{name}” is empty. Check the file and try again.", "empty")
        if size > limit * 2**20:
            raise TooLargeError(
                f"“{name}” is larger than {limit} MB. Split it, or raise ABREAST_MAX_UPLOAD_MB.",
                "too_large",
            )

    def _store(
        self, owner: str, name: str, sha256: str, content: BinaryIO
    ) -> StoredDocument | None:
        """None if another upload of the same bytes got there first."""
        document_id, document = self._documents.reserve(owner), None
        try:
            content.seek(0)
            self._files.save_original(owner, document_id, content)
            document = self._documents.add(owner, document_id, name, sha256)
        finally:
            # A commit may have gone through although its connection broke.
            if document is None and not self._documents.find(owner, document_id):
                self._indexer.erase(owner, document_id)
        return document


def _digest(content: BinaryIO) -> str:
    content.seek(0)
    digest = hashlib.sha256()
    while block := content.read(2**20):
        digest.update(block)
    return digest.hexdigest()
