"""The grids of each owner, and everything that can be done with them."""

import builtins
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace

from abreast.documents.library.library import Library
from abreast.engine.compare.comparison import Comparison
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.magnitudes import found_value
from abreast.engine.reading.cell import Cell
from abreast.features.grids.cells import (
    brief_cell,
    effective_cell,
    full_cell,
    reading_of,
    with_correction,
)
from abreast.features.grids.corrections import Correction, fitted
from abreast.features.grids.grid import (
    Grid,
    GridCell,
    Summary,
    Update,
    as_comparison,
    describe,
    summary,
)
from abreast.features.grids.job import Estimator, GridJob
from abreast.features.grids.plans import GridPlanner, PlanChange
from abreast.platform.llm.language import Estimate
from abreast.platform.storage.columns import GridColumn
from abreast.platform.storage.grids import GridPlan, GridStore, StoredCell, StoredGrid
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing
from abreast.text.values.value import Value

_EMPTY = GridPlan("", {}, ())

_SUMMARY_PAUSE = 20
"""Summaries of a running grid rest this many times as long as they took, so that reading wins."""


class Grids:
    def __init__(
        self,
        store: GridStore,
        library: Library,
        planner: GridPlanner,
        job: GridJob,
        estimator: Estimator,
        with_folder: Callable[[str, Grid], Grid] = lambda owner, grid: grid,
    ) -> None:
        self._store = store
        self._library = library
        self._planner = planner
        self.glossary = planner.glossary
        self._job = job
        self._estimator = estimator
        self._with_folder = with_folder

    def create(
        self,
        owner: str,
        document_ids: Sequence[str],
        aspects: Sequence[str | GridColumn],
        title: str | None = None,
    ) -> Grid:
        """Save a grid and start reading it. Once this returns, a crash cannot lose it."""
        documents = [self._library.get(owner, id) for id in document_ids]
        change = PlanChange(title, add_aspects=aspects)
        plan = self._planner.changed(_EMPTY, change, documents)
        return self._describe(self._store.create(owner, plan))

    def get(self, owner: str, grid_id: str) -> Grid:
        return self._describe(self._store.get(owner, grid_id))

    def version(self, owner: str, grid_id: str) -> int:
        return self._store.get(owner, grid_id).version

    def list(
        self, owner: str, cursor: str | None = None, limit: int = DEFAULT_LIMIT
    ) -> Listing[Grid]:
        """The newest first."""
        listing = self._store.list(owner, cursor, limit)
        return Listing(tuple(map(self._describe, listing.items)), listing.next)

    def change(self, owner: str, grid_id: str, change: PlanChange) -> Grid:
        """Only the cells that are new get read."""
        added = [self._library.get(owner, id) for id in change.add_documents]
        stored = self._store.change(
            owner,
            grid_id,
            lambda plan: (self._planner.changed(plan, change, added), change.new_names(plan)),
        )
        return self._describe(stored, restart=True)

    def estimate(self, owner: str, change: PlanChange, grid_id: str | None = None) -> Estimate:
        """For the cells that the change would add to that grid, or to an empty one."""
        old = _EMPTY if grid_id is None else self._store.get(owner, grid_id).plan
        added = [self._library.get(owner, id) for id in change.add_documents]
        new = self._planner.changed(old, change, added)
        before = {now: old.aspects[was] for was, now in change.new_names(old).items()}
        read = [own for own in new.columns if not own.formula]
        anew = [c for c in read if c.name not in before or not c.reads_like(before[c.name])]
        unread = {id: [c.asked for c in (anew if id in old.names else read)] for id in new.names}
        return self._estimator.estimate(owner, unread)

    def retry(self, owner: str, grid_id: str) -> Grid:
        """Read again the cells that were read while something was failing."""
        stored = self._store.get(owner, grid_id)
        self._store.drop_cells_with_warnings(stored)
        return self._describe(stored, restart=True)

    def delete(self, owner: str, grid_id: str) -> None:
        self._store.delete(owner, grid_id)

    def follow(self, owner: str, grid_id: str) -> Generator[Update, None, None]:
        """The whole grid at once, then what is new, until it is done."""
        tracker = _UpdateTracker(self._store, self.glossary)
        for _ in self._job.watching():
            stored = self._store.get(owner, grid_id)
            grid = self._describe(stored)
            yield from tracker.updates(stored, grid)
            if grid.status == "done":
                return

    def wait(self, owner: str, grid_id: str) -> Grid:
        """The grid, once it is done."""
        grids = (self.get(owner, grid_id) for _ in self._job.watching())
        return next(grid for grid in grids if grid.status == "done")

    def comparison(self, owner: str, grid_id: str) -> Comparison:
        """With corrections and citations. A cell that has not been read is unsure, and says so."""
        stored = self._store.get(owner, grid_id)
        grid = self._describe(stored)
        whole = {(c.document_id, c.aspect): effective_cell(c) for c in self._store.cells(stored)}
        return as_comparison(grid, whole, self.glossary)

    def reviewed(self, owner: str, grid_id: str) -> set[tuple[str, str]]:
        """The document id and aspect of each cell that is ticked."""
        briefs = self._store.briefs(self._store.get(owner, grid_id))
        return {(cell.document_id, cell.aspect) for cell in briefs if cell.reviewed}

    def review_order(self, owner: str, grid_id: str) -> builtins.list[GridCell]:
        """The cells that nobody has ticked or corrected, the least confident first."""
        stored = self._store.get(owner, grid_id)
        rows = {id: at for at, id in enumerate(stored.plan.names)}
        columns = {name: at for at, name in enumerate(stored.plan.aspects)}

        def doubt(own: GridCell) -> tuple[bool, float, int, int]:
            place = rows.get(own.cell.document_id, 0), columns.get(own.aspect, 0)
            return *own.cell.sureness, *place

        briefs = (brief_cell(stored.plan, own, self.glossary) for own in self._store.briefs(stored))
        return sorted(
            (c for c in briefs if not c.reviewed and c.cell.origin != "edited"), key=doubt
        )

    def summary(self, owner: str, grid_id: str, aspect: str) -> Summary:
        stored = self._store.get(owner, grid_id)
        column = self._store.cells(stored, aspect=aspect)
        whole = {(cell.document_id, aspect): effective_cell(cell) for cell in column}
        return summary(self._describe(stored), aspect, whole)

    def cell(self, owner: str, grid_id: str, document_id: str, aspect: str) -> GridCell:
        stored = self._store.get(owner, grid_id)
        found = self._store.cells(stored, document_id=document_id, aspect=aspect)
        return full_cell(stored.plan, found[0] if found else None, self.glossary)

    def amend(
        self,
        owner: str,
        grid_id: str,
        document_id: str,
        aspect: str,
        correction: Correction | None = None,
        reviewed: bool | None = None,
    ) -> GridCell:
        """A new value takes the tick off, which was for the old one, unless `reviewed` is given."""
        stored = self._store.get(owner, grid_id)
        usual = self._usual_value(stored, aspect) if correction else None

        def amend(cell: StoredCell) -> StoredCell:
            if correction:
                column, before = stored.plan.aspects.get(aspect), effective_cell(cell)
                reading = reading_of(cell)
                if (after := correction.of(reading, usual, before)) and column:
                    after = fitted(column, after, reading, self.glossary)
                stays = cell.reviewed and after is not None and after.text == before.text
                cell = replace(with_correction(cell, after), reviewed=stays)
            return cell if reviewed is None else replace(cell, reviewed=reviewed)

        amended = self._store.amend_cell(stored, document_id, aspect, amend)
        return full_cell(stored.plan, amended, self.glossary)

    def _usual_value(self, stored: StoredGrid, aspect: str) -> Value | None:
        """One in the unit that most of the aspect's cells have."""
        column = map(effective_cell, self._store.cells(stored, aspect=aspect))
        values = [value for cell in column if (value := found_value(cell))]
        counts = Counter((value.unit, value.per) for value in values)
        return max(values, key=lambda value: counts[value.unit, value.per], default=None)

    def _describe(self, stored: StoredGrid, restart: bool = False) -> Grid:
        """Also starts reading when cells are missing, as after a failed document's retry."""
        grid = describe(stored, self._store.sources(stored), self._store.warnings(stored))
        if grid.status == "running" and (restart or not stored.is_reading):
            self._job.start(stored)
        return self._with_folder(stored.owner, grid)


class _UpdateTracker:
    """What is new in a grid since someone last looked."""

    def __init__(self, store: GridStore, glossary: Glossary) -> None:
        self._store = store
        self._glossary = glossary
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
        changed = [brief_cell(stored.plan, cell, self._glossary) for cell in briefs]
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
            self._cells |= {(c.document_id, c.aspect): effective_cell(c) for c in whole}
        summaries = tuple(summary(grid, a, self._cells) for a in grid.aspects if a in self._stale)
        self._stale.clear()
        self._summaries_due = started + (time.monotonic() - started) * _SUMMARY_PAUSE
        return summaries


def _shape(grid: Grid) -> object:
    return grid.columns, [
        (document.id, document.status == "deleted") for document in grid.documents
    ]
