"""Folders of documents and the grids that follow them, in SQL."""

import builtins
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from uuid import uuid4

from sqlalchemy import ColumnElement, case, delete, func, or_, select, update
from sqlalchemy.orm import Session

from abreast.errors import ConflictError, NotFoundError
from abreast.platform.storage.database import Store, lock_existing
from abreast.platform.storage.documents import no_such_document
from abreast.platform.storage.tables import (
    DocumentRow,
    FolderDocumentRow,
    FolderGridRow,
    FolderRow,
    GridCellRow,
    GridRow,
)


@dataclass(frozen=True)
class StoredFolder:
    id: str
    name: str
    document_ids: tuple[str, ...]
    """The oldest first."""
    watched: bool
    """Whether `abreast watch` put any of them there."""
    version: int
    """Rises whenever it is changed."""
    created_at: datetime


@dataclass(frozen=True)
class FolderFile:
    document_id: str
    name: str
    sha256: str
    path: str | None
    """Where a watch last saw it. None for a document that a person put in the folder."""


@dataclass(frozen=True)
class GridLink:
    owner: str
    grid_id: str
    folder_id: str
    given: tuple[str, ...]
    """The documents that the folder gave it. One that has no row was taken out by a person."""
    version: int
    """The folder's, when the grid last followed it."""
    is_full: bool


@dataclass(frozen=True)
class Checks:
    """What people have done to one document's cells in one grid."""

    grid_id: str
    title: str
    document_id: str
    corrections: int
    ticks: int


class FolderStore(Store):
    def create(self, owner: str, name: str, document_ids: Collection[str] = ()) -> StoredFolder:
        row = FolderRow(id=uuid4().hex, owner=owner, name=name)
        with self._database.exclusive(f"folders {owner}"), self._database.transaction() as session:
            _check_free(session, owner, name, row.id)
            session.add(row)
            session.flush()
            _put(session, row, dict.fromkeys(document_ids))
        return self.get(owner, row.id)

    def get(self, owner: str, id: str) -> StoredFolder:
        if found := self._where(FolderRow.owner == owner, FolderRow.id == id):
            return found[0]
        raise _no_such_folder()

    def list(self, owner: str) -> builtins.list[StoredFolder]:
        """By name."""
        return sorted(self._where(FolderRow.owner == owner), key=lambda own: own.name.casefold())

    def files(self, owner: str, id: str) -> builtins.list[FolderFile]:
        self.get(owner, id)
        query = select(DocumentRow.id, DocumentRow.name, DocumentRow.sha256, FolderDocumentRow.path)
        query = query.join(FolderDocumentRow).where(FolderDocumentRow.folder_id == id)
        rows = self._database.rows(query.order_by(DocumentRow.created_at))
        return [FolderFile(*columns) for columns in rows]

    def rename(self, owner: str, id: str, name: str) -> None:
        with self._database.exclusive(f"folders {owner}"), self._database.transaction() as session:
            row = _touch(session, owner, id)
            _check_free(session, owner, name, id)
            row.name = name

    def change(
        self, owner: str, id: str, add: Mapping[str, str | None], remove: Collection[str] = ()
    ) -> None:
        """`add` has the path of each document that a watch found, and None for any other."""
        gone = delete(FolderDocumentRow).filter_by(folder_id=id)
        with self._database.transaction() as session:
            row = _touch(session, owner, id)
            session.execute(gone.where(FolderDocumentRow.document_id.in_(remove)))
            _put(session, row, add)

    def delete(self, owner: str, id: str) -> None:
        with self._database.deletion() as session:
            session.delete(_touch(session, owner, id))

    def link(self, owner: str, grid_id: str) -> GridLink | None:
        row = self._database.value(select(FolderGridRow).filter_by(owner=owner, grid_id=grid_id))
        return _link(row) if row else None

    def links_behind(self, folder_id: str | None = None) -> builtins.list[GridLink]:
        """Those whose folder has changed, or has documents that wait for room. Everyone's."""
        is_behind = or_(FolderGridRow.version != FolderRow.version, FolderGridRow.is_full)
        query = select(FolderGridRow).join(FolderRow).where(is_behind)
        rows = self._database.values(query.where(FolderRow.id == folder_id) if folder_id else query)
        return [*map(_link, rows)]

    def save_link(self, link: GridLink) -> None:
        """Unless the grid or the folder has been deleted."""
        with self._database.transaction() as session:
            folder = lock_existing(session, FolderRow, link.owner, [link.folder_id])
            if folder and lock_existing(session, GridRow, link.owner, [link.grid_id]):
                session.merge(FolderGridRow(**vars(link)))

    def grids_with(self, owner: str, document_id: str) -> builtins.list[str]:
        query = select(GridCellRow.grid_id).filter_by(owner=owner, document_id=document_id)
        return self._database.values(query.distinct())

    def checks(self, owner: str, **only: str) -> builtins.list[Checks]:
        """Of one `document_id` or `grid_id`, where there are any."""
        cell = GridCellRow
        counts = func.count(cell.correction), func.count(case((cell.reviewed, 1)))
        query = (
            select(cell.grid_id, GridRow.title, cell.document_id, *counts)
            .join_from(cell, GridRow)
            .filter_by(**only)
            .where(cell.owner == owner, or_(cell.correction.is_not(None), cell.reviewed))
            .group_by(cell.grid_id, GridRow.title, cell.document_id)
            .order_by(GridRow.title)
        )
        return [Checks(*columns) for columns in self._database.rows(query)]

    def _where(self, *conditions: ColumnElement[bool]) -> builtins.list[StoredFolder]:
        member = FolderDocumentRow
        members = select(member.folder_id, member.document_id, member.path)
        members = members.join(FolderRow).join(DocumentRow).where(*conditions)
        paths: dict[str, dict[str, str | None]] = defaultdict(dict)
        with self._database.transaction() as session:
            # The version is read first, so that it is never newer than the documents.
            rows = session.scalars(select(FolderRow).where(*conditions)).all()
            for folder_id, id, path in session.execute(members.order_by(DocumentRow.created_at)):
                paths[folder_id][id] = path
        return [
            StoredFolder(
                r.id, r.name, (*paths[r.id],), any(paths[r.id].values()), r.version, r.created_at
            )
            for r in rows
        ]


def _put(session: Session, folder: FolderRow, paths: Mapping[str, str | None]) -> None:
    if lock_existing(session, DocumentRow, folder.owner, paths.keys()) != paths.keys():
        raise no_such_document()
    for id, path in paths.items():
        row = session.merge(
            FolderDocumentRow(owner=folder.owner, folder_id=folder.id, document_id=id)
        )
        row.path = path or row.path


def _touch(session: Session, owner: str, id: str) -> FolderRow:
    """Writing first locks the row, so that changes to one folder come one after another."""
    query = update(FolderRow).filter_by(owner=owner, id=id).values(version=FolderRow.version + 1)
    row: FolderRow | None = session.scalar(query.returning(FolderRow))
    if row:
        return row
    raise _no_such_folder()


def _check_free(session: Session, owner: str, name: str, own_id: str) -> None:
    others = select(FolderRow.name).where(FolderRow.owner == owner, FolderRow.id != own_id)
    if name.casefold() in map(str.casefold, session.scalars(others).all()):
        raise ConflictError(
            f"There is already a folder called “{name}”. Choose another name.", "folder_exists"
        )


def _link(row: FolderGridRow) -> GridLink:
    return GridLink(row.owner, row.grid_id, row.folder_id, (*row.given,), row.version, row.is_full)


def _no_such_folder() -> NotFoundError:
    return NotFoundError("There is no such folder. It may have been deleted.", "folder_not_found")
