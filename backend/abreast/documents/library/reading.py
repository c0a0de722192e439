"""The steps from a stored file to its contents. Each is kept, so none is done twice."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from threading import Lock
from typing import BinaryIO

from pydantic import TypeAdapter

from abreast.documents.formats.registry import Kind, kind_of
from abreast.documents.in_child import (
    convert,
    count_pages,
    read_attachments,
    read_part,
    read_pdf,
    read_typeset,
    recognise_page,
    renew,
)
from abreast.documents.limits import FileLimits
from abreast.documents.passage import READER_VERSION, Contents
from abreast.documents.pdf.page import Page
from abreast.documents.sandbox import OUT_OF_MEMORY, Sandbox
from abreast.errors import UnreadableError
from abreast.platform.cores import usable_cores
from abreast.platform.metrics import STAGE_SECONDS
from abreast.platform.storage.documents import StoredDocument
from abreast.platform.storage.files import FileStore

MOST_FAILURES = 3
"""Pages in a row that OCR may crash or hang on before the fault is taken to be the file's."""
LEAST_PART = 20
"""Pages. Fewer are not worth opening the file again and sending their words."""
MOST_CORES = 4
"""For one file. With more, the third of the work that cannot be shared is most of the wait."""

_PAGE = TypeAdapter(Page)


def part_reader_count() -> int:
    return min(usable_cores(), MOST_CORES) - 1


class FileReader:
    def __init__(
        self,
        files: FileStore,
        sandbox: Sandbox,
        part_readers: Sandbox,
        limits: FileLimits,
        add: Callable[[str, str, BinaryIO], object],
    ) -> None:
        """`part_readers` share the pages of a long PDF. `add` is given the owner, name and
        content of each file attached to an e-mail."""
        self._files = files
        self._sandbox = sandbox
        self._part_readers = part_readers
        self._limits = limits
        self._add = add
        self._recognising = Lock()

    @STAGE_SECONDS.labels("read").time()
    def read(
        self, document: StoredDocument, recognised: Sequence[Page] = (), aside: bool = False
    ) -> Contents:
        """`aside` reads it in a child that the usual queue never uses."""
        run = self._sandbox.run_aside if aside else self._sandbox.run
        key = document.owner, document.id
        original = self._files.original(*key)
        kind = kind_of(original, document.name)
        working, warnings = self._files.readable(*key), []
        is_typeset = kind not in ("pdf", "image")
        if kind != "pdf" and working == original:
            self._keep(document, kind, run(convert, original, kind, self._limits), aside)
        elif is_typeset and document.reader_version not in (None, READER_VERSION):
            try:
                if content := run(renew, original, kind, working, self._limits):
                    self._keep(document, kind, content, aside)
            except UnreadableError as error:
                warnings.append(f"An earlier version's reading of the file is used. {error}")
        if not is_typeset:
            path = self._files.readable(*key)
            parts = () if aside else self._in_parts(path, recognised)
            return run(read_pdf, path, recognised, self._limits, parts)
        contents = run(read_typeset, self._files.readable(*key))
        return replace(contents, warnings=(*contents.warnings, *warnings))

    def recognise(self, document: StoredDocument, numbers: Sequence[int]) -> Iterator[Page]:
        """Each page is a task of its own, so the time limit is for a page and not for the scan."""
        failures = 0
        for number in numbers:
            try:
                page, failures = self._recognised(document, number, number == numbers[-1]), 0
            except UnreadableError as error:
                failures += 1
                if failures >= MOST_FAILURES or error.code == OUT_OF_MEMORY:
                    raise
                page = Page(number, 1, 1, [], (1, 0, 0, 1, 0, 0), ocr=True)
            yield page

    def _in_parts(self, path: Path, recognised: Sequence[Page]) -> list[bytes]:
        """The words of a long PDF, read on several cores. None for a short one."""
        pages = self._sandbox.run(count_pages, path, self._limits)
        count = min(pages // LEAST_PART, 1 + self._part_readers.size)
        if count < 2:
            return []
        ends = [1 + pages * n // count for n in range(count + 1)]
        sandboxes = [self._sandbox, *[self._part_readers] * (count - 1)]
        with ThreadPoolExecutor(count) as threads:
            parts = [
                threads.submit(own.run, read_part, path, range(*span), recognised, self._limits)
                for own, span in zip(sandboxes, pairwise(ends), strict=True)
            ]
        return [part.result() for part in parts]

    def _keep(self, document: StoredDocument, kind: Kind, content: bytes, aside: bool) -> None:
        """Attachments go first: so a crash loses none, and one that is deleted does not return."""
        run = self._sandbox.run_aside if aside else self._sandbox.run
        key = document.owner, document.id
        if kind in ("email", "compound"):
            for name, attached in run(read_attachments, self._files.original(*key), document.name):
                self._add(document.owner, name, BytesIO(attached))
        with self._files.new_working_copy(*key) as target:
            target.write_bytes(content)

    @STAGE_SECONDS.labels("ocr").time()
    def _recognised(self, document: StoredDocument, number: int, is_last: bool) -> Page:
        key = document.owner, document.id
        if saved := self._files.recognised(*key, number):
            return _PAGE.validate_json(saved)
        with self._recognising:  # One page takes every core, and the other child stays free.
            page = self._sandbox.run(recognise_page, self._files.readable(*key), number, is_last)
        self._files.save_recognised(*key, number, _PAGE.dump_json(page))
        return page
