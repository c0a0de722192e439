"""The steps from a stored file to its contents. Each is kept, so none is done twice."""

from collections.abc import Iterator, Sequence
from threading import Lock

from pydantic import TypeAdapter

from abreast.documents.formats.kinds import kind_of
from abreast.documents.in_child import convert, read_pdf, read_typeset, recognise_page
from abreast.documents.limits import FileLimits
from abreast.documents.page import Page
from abreast.documents.passage import Contents
from abreast.documents.sandbox import OUT_OF_MEMORY, Sandbox
from abreast.errors import UnreadableError
from abreast.metrics import STAGE_SECONDS
from abreast.storage.documents import Document
from abreast.storage.files import FileStore

MOST_FAILURES = 3
"""Pages in a row that OCR may crash or hang on before the fault is taken to be the file's."""

_PAGE = TypeAdapter(Page)


class FileReader:
    def __init__(self, files: FileStore, sandbox: Sandbox, limits: FileLimits) -> None:
        self._files = files
        self._sandbox = sandbox
        self._limits = limits
        self._recognising = Lock()

    @STAGE_SECONDS.labels("read").time()
    def read(
        self, document: Document, recognised: Sequence[Page] = (), aside: bool = False
    ) -> Contents:
        """`aside` reads it in a child that the usual queue never uses."""
        run = self._sandbox.run_aside if aside else self._sandbox.run
        key = document.owner, document.id
        original = self._files.original(*key)
        kind = kind_of(original, document.name)
        if kind != "pdf" and self._files.readable(*key) == original:
            content = run(convert, original, kind, self._limits)
            with self._files.new_working_copy(*key) as target:
                target.write_bytes(content)
        if kind in ("pdf", "image"):
            return run(read_pdf, self._files.readable(*key), recognised, self._limits)
        return run(read_typeset, self._files.readable(*key))

    def recognise(self, document: Document, numbers: Sequence[int]) -> Iterator[Page]:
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

    @STAGE_SECONDS.labels("ocr").time()
    def _recognised(self, document: Document, number: int, is_last: bool) -> Page:
        key = document.owner, document.id
        if saved := self._files.recognised(*key, number):
            return _PAGE.validate_json(saved)
        with self._recognising:  # One page takes every core, and the other child stays free.
            page = self._sandbox.run(recognise_page, self._files.readable(*key), number, is_last)
        self._files.save_recognised(*key, number, _PAGE.dump_json(page))
        return page
