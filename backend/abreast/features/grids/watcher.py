"""What is new in a grid since someone last looked."""

import time
from collections.abc import Iterator, Sequence

from abreast.engine.reading.cell import Cell
from abreast.features.grids import cells
from abreast.features.grids.grid import Grid, GridCell, Summary, Update
from abreast.features.grids.rows import summary
from abreast.platform.storage.grids import GridStore, StoredGrid

_REST = 20
"""Summaries of a running grid rest this many times as long as they took, so that reading wins."""


class Watcher:
    def __init__(self, store: GridStore) -> None:
        self._store = store
        self._last: Grid | None = None
        self._version = -1
        self._cells: dict[tuple[str, str], Cell] = {}
        self._stale: set[str] = set()
        self._summaries_due = 0.0

    def updates(self, stored: StoredGrid, grid: Grid) -> Iterator[Update]:
        """The first is the whole grid. Cells go ahead of their summaries, which take longer."""
        last, self._last = self._last, grid
        is_whole = last is None or _shape(last) != _shape(grid) or grid.cells_read < last.cells_read
        if is_whole:
            self._version, self._cells, self._stale = -1, {}, {*grid.aspects}
        briefs = self._store.briefs(stored, self._version)
        changed = [cells.in_brief(stored.plan, cell) for cell in briefs]
        self._version = stored.version
        self._note(changed)
        if changed or grid != last:
            yield Update(grid, tuple(changed), (), is_whole)
        is_due = is_whole or grid.status == "done" or time.monotonic() >= self._summaries_due
        if is_due and (summaries := self._summaries(stored, grid)):
            yield Update(grid, (), summaries, is_whole=False)

    def _note(self, changed: Sequence[GridCell]) -> None:
        for one in changed:
            self._cells[one.cell.document_id, one.aspect] = one.cell
            self._stale.add(one.aspect)

    def _summaries(self, stored: StoredGrid, grid: Grid) -> tuple[Summary, ...]:
        started = time.monotonic()
        if len(grid.documents) == 2:  # Two clauses are compared by their whole quotes.
            whole = self._store.cells(stored) if self._stale else []
            self._cells |= {(c.document_id, c.aspect): cells.current(c) for c in whole}
        summaries = tuple(summary(grid, a, self._cells) for a in grid.aspects if a in self._stale)
        self._stale.clear()
        self._summaries_due = started + (time.monotonic() - started) * _REST
        return summaries


def _shape(grid: Grid) -> object:
    return grid.columns, [
        (document.id, document.status == "deleted") for document in grid.documents
    ]
