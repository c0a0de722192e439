"""Grids, their cells and saved lists of aspects, in SQL."""

import builtins
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from uuid import uuid4

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from abreast.errors import NotFoundError
from abreast.platform.storage.columns import AspectList, GridColumn, columns_from, typed_json
from abreast.platform.storage.database import Database, Store, lock_existing
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing, newest_first
from abreast.platform.storage.tables import (
    AspectListRow,
    DocumentRow,
    GridCellRow,
    GridRow,
    PassageRow,
)

_BRIEF = (
    GridCellRow.document_id,
    GridCellRow.aspect,
    GridCellRow.reviewed,
    GridCellRow.warning,
    GridCellRow.brief,
)
_WHOLE = (*_BRIEF, GridCellRow.reading, GridCellRow.correction)


@dataclass(frozen=True)
class GridPlan:
    """What a grid is to hold."""

    title: str
    names: dict[str, str]
    """The name of each document, by its id, in the grid's order."""
    columns: tuple[GridColumn, ...]

    @cached_property
    def aspects(self) -> dict[str, GridColumn]:
        """The columns by name, in order."""
        return {column.name: column for column in self.columns}


@dataclass(frozen=True)
class StoredGrid:
    owner: str
    id: str
    plan: GridPlan
    version: int
    """Rises with every change to it or to a cell."""
    turn: int
    """The number of the one job that may go on reading it."""
    is_reading: bool
    created_at: datetime
    input_tokens: int
    output_tokens: int
    tokens_estimated: bool
    model_failures: int
    """On how many documents in a row the language model has failed."""


@dataclass(frozen=True)
class DocumentSize:
    passages: int
    characters: int


@dataclass(frozen=True)
class DocumentProgress:
    """A grid's document that still exists, and how many of its cells have been read."""

    status: str
    error: str | None
    cells: int


@dataclass(frozen=True)
class StoredCell:
    """The three forms of a cell are JSON text, which the store does not look into."""

    document_id: str
    aspect: str
    reviewed: bool
    warning: str | None
    brief: str
    """As it stands, without its sources: a large grid loads only these."""
    reading: str
    correction: str | None = None


Derive = Callable[[GridPlan, Mapping[str, StoredCell]], Iterable[StoredCell]]
"""From a document's cells, by aspect, to those of its formulas that are new or have changed."""


class GridStore(Store):
    def __init__(self, database: Database, derive: Derive = lambda plan, cells: ()) -> None:
        """Formulas are derived in the transaction that changes their figures, so none is stale."""
        super().__init__(database)
        self._derive = derive

    def create(self, owner: str, plan: GridPlan) -> StoredGrid:
        row = GridRow(id=uuid4().hex, owner=owner)
        _apply(plan, row)
        with self._database.transaction() as session:
            session.add(row)
        return _grid(row)

    def get(self, owner: str, id: str) -> StoredGrid:
        return _grid(_found(self._database.value(select(GridRow).filter_by(owner=owner, id=id))))

    def list(
        self, owner: str, cursor: str | None = None, limit: int = DEFAULT_LIMIT
    ) -> Listing[StoredGrid]:
        return newest_first(
            self._database,
            GridRow,
            GridRow.created_at,
            _grid,
            owner=owner,
            cursor=cursor,
            limit=limit,
        )

    def being_read(self) -> builtins.list[StoredGrid]:
        """Everyone's."""
        return [*map(_grid, self._database.values(select(GridRow).filter_by(is_reading=True)))]

    def change(
        self, owner: str, id: str, change: Callable[[GridPlan], tuple[GridPlan, Mapping[str, str]]]
    ) -> StoredGrid:
        """`change` also gives the new names of the columns that stay. Cells go with their document
        or column, and when their question changes unless they were corrected or ticked."""
        cells = delete(GridCellRow).filter_by(grid_id=id)
        with self._database.transaction() as session:
            row = _touch(session, owner, id)
            old = _grid(row).plan
            new, names = change(old)
            _apply(new, row)
            if gone := old.names.keys() - new.names.keys():
                session.execute(cells.where(GridCellRow.document_id.in_(gone)))
            again = old.aspects.keys() & new.aspects.keys() - {*names.values()}
            names = {name: name for name in again} | {**names}
            if gone := old.aspects.keys() - names.keys():
                session.execute(cells.where(GridCellRow.aspect.in_(gone)))
            for was, now in names.items():
                if not old.aspects[was].reads_like(new.aspects[now]):
                    session.execute(cells.filter_by(aspect=was, correction=None, reviewed=False))
            _rename(session, row, {was: now for was, now in names.items() if was != now})
            if old.columns != new.columns:
                self._derive_rows(session, row, new, new.names)
        return _grid(row)

    def delete(self, owner: str, id: str) -> None:
        with self._database.deletion() as session:
            session.delete(_touch(session, owner, id))

    def next_turn(self, grid: StoredGrid, is_reading: bool, *, take_over: bool) -> int | None:
        """None if the grid is gone or, unless taking over, another job has had a turn since."""
        query = update(GridRow).filter_by(owner=grid.owner, id=grid.id)
        query = query.values(model_failures=0) if take_over else query.filter_by(turn=grid.turn)
        query = query.values(turn=GridRow.turn + 1, is_reading=is_reading)
        return self._database.value(query.returning(GridRow.turn))

    def add_tokens(self, grid: StoredGrid, inputs: int, outputs: int, estimated: bool) -> None:
        with self._database.transaction() as session:
            row = _touch(session, grid.owner, grid.id)
            row.input_tokens += inputs
            row.output_tokens += outputs
            row.tokens_estimated |= estimated

    def note_model(self, grid: StoredGrid, has_failed: bool) -> None:
        """How the language model did on one document, unless another job has taken over."""
        query = update(GridRow).filter_by(owner=grid.owner, id=grid.id, turn=grid.turn)
        failures = GridRow.model_failures + 1 if has_failed else 0
        self._database.execute(query.values(model_failures=failures))

    def sizes(
        self, owner: str, ids: Sequence[str], most_passages: int
    ) -> dict[str, DocumentSize | None]:
        """Of those documents that can have cells. None for one that is queued or has more."""
        documents = select(DocumentRow.id).where(
            DocumentRow.owner == owner, DocumentRow.id.in_(ids), DocumentRow.status != "failed"
        )
        short = documents.where(
            DocumentRow.status != "queued", DocumentRow.passages <= most_passages
        )
        length = func.length(PassageRow.heading) + func.length(PassageRow.text)
        query = select(PassageRow.document_id, func.count(), func.sum(length))
        query = query.where(PassageRow.document_id.in_(short)).group_by(PassageRow.document_id)
        with self._database.transaction() as session:
            known = {id: DocumentSize(*size) for id, *size in session.execute(query)}
            return {id: known.get(id) for id in session.scalars(documents)}

    def sources(self, grid: StoredGrid) -> dict[str, DocumentProgress]:
        counts = select(GridCellRow.document_id, func.count()).filter_by(grid_id=grid.id)
        documents = select(DocumentRow.id, DocumentRow.status, DocumentRow.error).where(
            DocumentRow.owner == grid.owner, DocumentRow.id.in_(grid.plan.names)
        )
        with self._database.transaction() as session:
            counted = session.execute(counts.group_by(GridCellRow.document_id))
            read = {row[0]: row[1] for row in counted}
            return {
                id: DocumentProgress(status, error, read.get(id, 0))
                for id, status, error in session.execute(documents)
            }

    def warnings(self, grid: StoredGrid) -> dict[str, int]:
        """How many cells have each warning, and have been neither corrected nor reviewed."""
        query = select(GridCellRow.warning, func.count())
        query = query.filter_by(grid_id=grid.id, correction=None, reviewed=False)
        query = query.where(GridCellRow.warning.is_not(None)).group_by(GridCellRow.warning)
        return {str(warning): count for warning, count in self._database.rows(query)}

    def briefs(self, grid: StoredGrid, after_version: int = -1) -> builtins.list[StoredCell]:
        """The cells that changed since that version, with only their brief form."""
        query = select(*_BRIEF).filter_by(grid_id=grid.id)
        rows = self._database.rows(query.where(GridCellRow.version > after_version))
        return [StoredCell(*columns, reading="") for columns in rows]

    def cells(self, grid: StoredGrid, **only: str) -> builtins.list[StoredCell]:
        """All of them, or those of one `document_id` or `aspect`."""
        query = select(*_WHOLE).filter_by(grid_id=grid.id, **only)
        query = query.order_by(GridCellRow.document_id, GridCellRow.aspect)
        return [StoredCell(*columns) for columns in self._database.rows(query)]

    def add_cells(self, grid: StoredGrid, cells: Sequence[StoredCell]) -> None:
        """Leaves out one that is there already, or whose document or question has gone since."""
        with self._database.transaction() as session:
            row = _touch(session, grid.owner, grid.id)
            plan = _grid(row).plan
            for cell in cells:
                if (
                    cell.document_id in plan.names
                    and cell.aspect in plan.aspects
                    and plan.aspects[cell.aspect].reads_like(grid.plan.aspects[cell.aspect])
                    and lock_existing(session, DocumentRow, row.owner, [cell.document_id])
                    and not session.get(GridCellRow, (row.id, cell.document_id, cell.aspect))
                ):
                    keys = {"owner": row.owner, "grid_id": row.id, "version": row.version}
                    session.add(GridCellRow(**keys, **vars(cell)))
            self._derive_rows(session, row, plan, {cell.document_id for cell in cells})

    def amend_cell(
        self,
        grid: StoredGrid,
        document_id: str,
        aspect: str,
        amend: Callable[[StoredCell], StoredCell],
    ) -> StoredCell | None:
        """None if there is no such cell."""
        key = {"grid_id": grid.id, "document_id": document_id, "aspect": aspect}
        with self._database.transaction() as session:
            row = _touch(session, grid.owner, grid.id)
            if not (columns := session.execute(select(*_WHOLE).filter_by(**key)).first()):
                return None
            cell = amend(StoredCell(*columns))
            query = update(GridCellRow).filter_by(**key)
            session.execute(query.values(version=row.version, **vars(cell)))
            self._derive_rows(session, row, _grid(row).plan, [document_id])
            return cell

    def drop_cells_with_warnings(self, grid: StoredGrid) -> None:
        """Except those that a person has corrected or reviewed."""
        query = delete(GridCellRow).filter_by(grid_id=grid.id, correction=None, reviewed=False)
        with self._database.transaction() as session:
            _touch(session, grid.owner, grid.id)
            session.execute(query.where(GridCellRow.warning.is_not(None)))

    def _derive_rows(
        self, session: Session, row: GridRow, plan: GridPlan, ids: Iterable[str]
    ) -> None:
        if not any(column.formula for column in plan.columns):
            return
        keys = {"owner": row.owner, "grid_id": row.id, "version": row.version}
        for id in ids:
            found = session.execute(select(*_WHOLE).filter_by(grid_id=row.id, document_id=id))
            cells = {own.aspect: StoredCell(*own) for own in found}
            if cells and lock_existing(session, DocumentRow, row.owner, [id]):
                for cell in self._derive(plan, cells):
                    session.merge(GridCellRow(**keys, **vars(cell)))


class AspectListStore(Store):
    def all(self, owner: str) -> list[AspectList]:
        query = select(AspectListRow).filter_by(owner=owner).order_by(AspectListRow.name)
        return [
            AspectList.of(row.id, row.name, columns_from(row.aspects, row.typed))
            for row in self._database.values(query)
        ]

    def save(self, owner: str, name: str, columns: Sequence[GridColumn]) -> AspectList:
        """Replaces the owner's list of that name."""
        fields = {"aspects": [own.name for own in columns], "typed": typed_json(columns)}
        query = update(AspectListRow).filter_by(owner=owner, name=name).values(fields)
        with self._database.exclusive(f"lists {owner}"), self._database.transaction() as session:
            if not (id := session.scalar(query.returning(AspectListRow.id))):
                id = uuid4().hex
                session.add(AspectListRow(id=id, owner=owner, name=name, **fields))
        return AspectList.of(id, name, columns)

    def delete(self, owner: str, id: str) -> None:
        query = delete(AspectListRow).filter_by(owner=owner, id=id).returning(AspectListRow.id)
        with self._database.deletion() as session:
            if not session.scalar(query):
                raise NotFoundError(
                    "You have saved no such list. Starters cannot be deleted.", "list_not_found"
                )


def _rename(session: Session, row: GridRow, names: Mapping[str, str]) -> None:
    """By way of names that no column can have, since two may swap theirs."""
    query = update(GridCellRow).filter_by(grid_id=row.id)
    for was, now in names.items():
        session.execute(query.filter_by(aspect=was).values(aspect=f" {now}"))
    for now in names.values():
        session.execute(query.filter_by(aspect=f" {now}").values(aspect=now, version=row.version))


def _found(row: GridRow | None) -> GridRow:
    if row is None:
        raise NotFoundError("There is no such grid. It may have been deleted.", "grid_not_found")
    return row


def _touch(session: Session, owner: str, id: str) -> GridRow:
    """Writing first locks the row, so that changes to one grid come one after another."""
    query = update(GridRow).filter_by(owner=owner, id=id).values(version=GridRow.version + 1)
    return _found(session.scalar(query.returning(GridRow)))


def _apply(plan: GridPlan, row: GridRow) -> None:
    row.title, row.aspects, row.typed = plan.title, [*plan.aspects], typed_json(plan.columns)
    row.names = [[*pair] for pair in plan.names.items()]


def _grid(row: GridRow) -> StoredGrid:
    names = {pair[0]: pair[1] for pair in row.names}
    plan = GridPlan(row.title, names, columns_from(row.aspects, row.typed))
    return StoredGrid(
        row.owner,
        row.id,
        plan,
        row.version,
        row.turn,
        row.is_reading,
        row.created_at,
        row.input_tokens,
        row.output_tokens,
        row.tokens_estimated,
        row.model_failures,
    )
