"""The jobs that read a grid's cells.

Each job reads for a moment and queues the next, so grids take turns and a small one is never stuck
behind a large one. SQL says which cells are missing, so a crash loses only those not yet saved.
"""

import logging
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import astuple

from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.library import Library
from abreast.engine.compare.comparer import Comparer
from abreast.engine.operations.consulting import ASPECTS_AT_ONCE, UNREAD
from abreast.engine.reading.cell import Cell
from abreast.errors import ConflictError, NotFoundError, Notice, UnavailableError
from abreast.features.grids.cells import UNREADABLE, stored
from abreast.platform.jobs.queues import Jobs
from abreast.platform.llm.language import LanguageModel
from abreast.platform.llm.tokens import Usage, counting
from abreast.platform.models.cancellation import Cancellation, Cancelled
from abreast.platform.models.fallbacks import collect_fallbacks
from abreast.platform.models.priority import Priority, patiently
from abreast.platform.storage.columns import GridColumn
from abreast.platform.storage.grids import GridStore, StoredCell, StoredGrid
from abreast.platform.storage.owner import working_for

_WAIT_SECONDS = 0.5
"""Before looking again whether a document is still queued, or the grid still wanted."""
_TURN_SECONDS = 2.0
"""No document is begun after this. Handing over costs as much as several cells."""
_SAVE_SECONDS = 0.5
"""Cells are saved together at least this often. Saving one costs about as much as reading it."""
_AT_ONCE = 2
"""Documents. While one waits for a model or the disk, the other has the interpreter."""
_CONSULTED_TOGETHER = 3 * ASPECTS_AT_ONCE
"""Aspects. Only those in doubt are sent, so more make fuller requests, but later first cells."""
_MOST_FAILURES = 3
"""Documents in a row. Then the fault is the model's, and the rest of the grid goes without it."""
_MODEL_FAILED = Notice("model_failed", UNREAD)

log = logging.getLogger(__name__)


class Filler:
    def __init__(
        self,
        store: GridStore,
        library: Library,
        comparer: Comparer,
        priority: Priority,
        jobs: Jobs,
        model: LanguageModel | None,
        at_once: int,
    ) -> None:
        """`at_once` is how many documents are read together when there is a language model."""
        self._store = store
        self._library = library
        self._comparer = comparer
        self._priority = priority
        self._jobs = jobs
        self._model = model
        self._at_once = at_once
        self.stopping = jobs.stopping
        self._turns = jobs.queue("grid", self._job, concurrency=2)

    def resume(self) -> None:
        """Queue the grids that are being read, in case their jobs have ended early."""
        for grid in self._store.being_read():
            self._turns.add(1, grid.owner, grid.id, grid.turn)

    def start(self, grid: StoredGrid) -> None:
        """A job that is reading the grid already ends when it next saves."""
        if turn := self._store.next_turn(grid, is_reading=True, take_over=True):
            self._turns.add(1, grid.owner, grid.id, turn)

    def _job(self, owner: str, grid_id: str, turn: int) -> None:
        try:
            is_unfinished = self._jobs.step(self._take_turn, owner, grid_id, turn)
        except UnavailableError:
            log.exception("Gave up on grid %s, until it is opened again", grid_id)
            is_unfinished = False
        if grid := self._current(owner, grid_id, turn):
            following = self._store.next_turn(grid, is_unfinished, take_over=False)
            if following and is_unfinished:
                self._turns.add(1, owner, grid_id, following)

    def _current(self, owner: str, grid_id: str, turn: int) -> StoredGrid | None:
        """The grid, if this job is still the one to read it."""
        try:
            grid = self._store.get(owner, grid_id)
        except NotFoundError:
            return None
        return grid if grid.turn == turn and not self.stopping.is_set() else None

    def _take_turn(self, owner: str, grid_id: str, turn: int) -> bool:
        """Whether there was anything left to read."""
        if not (grid := self._current(owner, grid_id, turn)):
            return False
        sources = self._store.sources(grid)
        unread = {
            id: source.status
            for id in grid.plan.names
            if (source := sources.get(id))
            and source.status != "failed"
            and source.cells < len(grid.plan.aspects)
        }
        if ready := [id for id, status in unread.items() if status != "queued"]:
            self._read_documents(grid, ready)
        elif unread:
            self.stopping.wait(_WAIT_SECONDS)
        return bool(unread)

    def _read_documents(self, grid: StoredGrid, ids: Sequence[str]) -> None:
        end, cancellation = time.monotonic() + _TURN_SECONDS, Cancellation()

        def read(document_id: str) -> None:
            if time.monotonic() < end and (now := self._current(grid.owner, grid.id, grid.turn)):
                # The document or the grid may be deleted at any moment. The next turn sees that.
                with (
                    suppress(NotFoundError, ConflictError, Cancelled),
                    working_for(grid.owner),
                    cancellation.applied(),
                ):
                    self._read_document(now, document_id)

        with ThreadPoolExecutor(self._at_once if self._model else _AT_ONCE, "grid") as pool:
            readings = [pool.submit(read, id) for id in ids]
            try:
                while wait(readings, _WAIT_SECONDS).not_done:
                    if not self._current(grid.owner, grid.id, grid.turn):
                        break
            finally:
                cancellation.cancel()  # Hangs up on a model that is still at work.
        for reading in readings:
            reading.result()

    def _read_document(self, grid: StoredGrid, document_id: str) -> None:
        with collect_fallbacks() as lacking:
            document = self._library.open(grid.owner, document_id)
        done = {cell.aspect for cell in self._store.cells(grid, document_id=document_id)}
        missing = [own for own in grid.plan.columns if own.name not in done and not own.formula]
        was_asked = False
        # Once this holds the model's failure, a cell in doubt is marked without asking it.
        with collect_fallbacks() as failures:
            if grid.model_failures >= _MOST_FAILURES:
                failures.append(_MODEL_FAILED)
            size = _CONSULTED_TOGETHER if self._model else len(grid.plan.aspects)
            for start in range(0, len(missing), size):
                aspects = missing[start : start + size]
                was_asked |= self._consult(grid, document, aspects)
                for cells in self._batches(grid, document, aspects, lacking):
                    self._store.add_cells(grid, cells)
                    if not self._current(grid.owner, grid.id, grid.turn):
                        return
        if was_asked:
            self._store.note_model(grid, has_failed=_MODEL_FAILED in failures)

    def _consult(
        self, grid: StoredGrid, document: DocumentIndex, aspects: list[GridColumn]
    ) -> bool:
        """Has the language model read those in doubt together. Whether it was asked anything."""
        if not self._model:
            return False
        self._priority.give_way()
        with self._counting(grid), patiently():
            try:
                return bool([*self._comparer.consulting([document], [*map(_asked, aspects)])])
            except Exception:
                # Each cell is then read by itself, and the one at fault says so.
                log.exception("Cells of document %s could not be read together", document.id)
                return False

    def _batches(
        self,
        grid: StoredGrid,
        document: DocumentIndex,
        aspects: list[GridColumn],
        lacking: list[Notice],
    ) -> Iterator[list[StoredCell]]:
        cells, due = [], time.monotonic() + _SAVE_SECONDS
        for aspect in aspects:
            self._priority.give_way()
            with self._counting(grid):
                cells.append(self._read_cell(document, aspect, lacking))
            if self.stopping.is_set():  # A model that is closing fails for no real reason.
                raise Cancelled
            if aspect == aspects[-1] or time.monotonic() >= due:
                yield cells
                cells, due = [], time.monotonic() + _SAVE_SECONDS

    @contextmanager
    def _counting(self, grid: StoredGrid) -> Iterator[None]:
        """Tokens are saved ahead of their cells, and also when the work is cut short."""
        usage = Usage()
        try:
            with counting(usage):
                yield
        finally:
            if usage != Usage():
                self._store.add_tokens(grid, *astuple(usage))

    def _read_cell(
        self, document: DocumentIndex, column: GridColumn, lacking: list[Notice]
    ) -> StoredCell:
        """`lacking` is what the document had to be opened without."""
        try:
            with collect_fallbacks() as fallbacks:
                cell = self._comparer.cell(document, _asked(column))
        except Exception:
            # One cell must not cost the thousands after it.
            log.exception("A cell of document %s could not be read", document.id)
            failed = Cell(document.id, "unsure", UNREADABLE)
            return stored(column.name, failed, "Reading failed; the server's log says why.")
        warning = " ".join(note.text for note in lacking + fallbacks)
        return stored(column.name, cell, warning or None)


def _asked(column: GridColumn) -> str | GridColumn:
    """A bare name is read just as a comparison reads it."""
    return column if column.type or column.question else column.name
