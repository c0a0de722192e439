"""The job that reads a grid's cells, and an estimate of what it could ask of a language model."""

import logging
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import copy_context
from dataclasses import astuple
from math import ceil

from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.library import Library
from abreast.engine.compare.comparer import Comparer
from abreast.engine.operations.model_reader import (
    ASPECTS_AT_ONCE,
    MOST_CHARACTERS,
    MOST_STEPS,
    TAG_TOKENS,
    UNREAD,
)
from abreast.engine.reading.cell import Cell
from abreast.errors import ConflictError, NotFoundError, Notice, UnavailableError
from abreast.features.grids.cells import UNREADABLE, stored_cell
from abreast.platform.cores import give_way
from abreast.platform.jobs.queues import Jobs
from abreast.platform.jobs.turns import RECHECK_SECONDS, ResumableJob
from abreast.platform.llm.language import Estimate, LanguageModel, prompt_tokens
from abreast.platform.llm.prompts import cells_prompt
from abreast.platform.settings import Settings
from abreast.platform.storage.columns import GridColumn
from abreast.platform.storage.grids import DocumentSize, GridStore, StoredCell, StoredGrid
from abreast.platform.work import Cancelled, Usage, collect_fallbacks, counting, working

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

_CHARACTERS_A_TOKEN = 2
"""As in tables of figures. Prose has nearly twice as many."""
_LONG = DocumentSize(passages=40, characters=MOST_CHARACTERS)
"""About what one request holds. A document with more passages is not even measured."""

log = logging.getLogger(__name__)


class GridJob(ResumableJob[StoredGrid]):
    """Each turn is short, so a small grid passes a large one."""

    def __init__(
        self,
        store: GridStore,
        library: Library,
        comparer: Comparer,
        jobs: Jobs,
        model: LanguageModel | None,
        at_once: int,
    ) -> None:
        """`at_once` is how many documents are read together when there is a language model."""
        self._store = store
        self._library = library
        self._comparer = comparer
        self._model = model
        self._at_once = at_once
        super().__init__(jobs, "grid", concurrency=2)

    def start(self, grid: StoredGrid) -> None:
        """A job that is reading the grid already ends when it next saves."""
        if turn := self._store.next_turn(grid, is_reading=True, take_over=True):
            self.queue(grid, turn)

    def unfinished(self) -> Iterable[StoredGrid]:
        return self._store.being_read()

    def load(self, owner: str, id: str) -> StoredGrid:
        return self._store.get(owner, id)

    def end_turn(
        self, grid: StoredGrid, has_more: bool, failure: UnavailableError | None
    ) -> int | None:
        following = self._store.next_turn(grid, has_more, take_over=False)
        return following if has_more else None

    def work(self, grid: StoredGrid) -> bool:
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
            self.stopping.wait(RECHECK_SECONDS)
        return bool(unread)

    def _read_documents(self, grid: StoredGrid, ids: Sequence[str]) -> None:
        end = time.monotonic() + _TURN_SECONDS

        def read(document_id: str) -> None:
            if time.monotonic() < end and (now := self.current(grid)):
                # The document or the grid may be deleted at any moment. The next turn sees that.
                with suppress(NotFoundError, ConflictError, Cancelled):
                    self._read_document(now, document_id)

        with ThreadPoolExecutor(self._at_once if self._model else _AT_ONCE, "grid") as pool:
            readings = [pool.submit(copy_context().run, read, id) for id in ids]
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
                    if not self.current(grid):
                        return
        if was_asked:
            self._store.note_model(grid, has_failed=_MODEL_FAILED in failures)

    def _consult(
        self, grid: StoredGrid, document: DocumentIndex, aspects: list[GridColumn]
    ) -> bool:
        """Has the language model read those in doubt together. Whether it was asked anything."""
        if not self._model:
            return False
        give_way()
        with self._counting(grid), working(lane="job"):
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
            give_way()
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
            return stored_cell(column.name, failed, "Reading failed; the server's log says why.")
        warning = " ".join(note.text for note in lacking + fallbacks)
        return stored_cell(column.name, cell, warning or None)


class Estimator:
    """The most that cells could ask of the language model, from their documents' stored sizes."""

    def __init__(self, store: GridStore, model: LanguageModel | None, settings: Settings) -> None:
        self._store = store
        self._model = model
        self._settings = settings

    def estimate(self, owner: str, cells: Mapping[str, Sequence[str]]) -> Estimate:
        """`cells` are the aspects that are to be read, by document id."""
        if not self._model:
            return Estimate()
        room, requests, tokens = self._model.room, 0, 0
        prompts = {aspects: _prompts(aspects) for aspects in {*map(tuple, cells.values())}}
        for id, size in self._store.sizes(owner, [*cells], _LONG.passages).items():
            size = size if size and size.characters < MOST_CHARACTERS else _LONG
            passages = ceil(size.characters / _CHARACTERS_A_TOKEN) + size.passages * TAG_TOKENS
            for prompt in prompts[tuple(cells[id])]:
                # A model that has seen the whole document is not asked again.
                is_whole = size is not _LONG and prompt + passages <= room
                times = 1 if is_whole else 1 + MOST_STEPS
                requests += times
                tokens += times * min(prompt + passages, room)
        return Estimate(requests, tokens, requests * self._settings.llm_max_tokens)


def _asked(column: GridColumn) -> str | GridColumn:
    """A bare name is read just as a comparison reads it."""
    return column if column.type or column.question else column.name


def _prompts(aspects: Sequence[str]) -> list[int]:
    """The tokens of each request's instructions and aspects."""
    starts = range(0, len(aspects), ASPECTS_AT_ONCE)
    return [prompt_tokens(cells_prompt(aspects[n : n + ASPECTS_AT_ONCE], [])) for n in starts]
