"""Reports and their sections, in SQL."""

import builtins
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from uuid import uuid4

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from abreast.errors import NotFoundError
from abreast.platform.storage.constants import UNFINISHED, ReportStatus
from abreast.platform.storage.database import Store
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing, newest_first
from abreast.platform.storage.tables import DecisionRow, ReportRow, ReportSectionRow

REPORT = "report"
"""The kind of source, in the review queue."""


@dataclass(frozen=True)
class StoredReport:
    owner: str
    id: str
    question: str
    document_ids: Sequence[str]
    """Empty while they are still to be chosen from the library."""
    structured: bool
    status: ReportStatus
    progress: float
    activity: str
    error: str | None
    turn: int
    """The number of the one job that may go on writing it."""
    version: int
    """Rises with every change to it or to a section."""
    record: str
    """JSON text, as is a section. The store does not look into either."""
    created_at: datetime


class ReportStore(Store):
    def create(
        self, owner: str, question: str, document_ids: Sequence[str], structured: bool
    ) -> StoredReport:
        row = ReportRow(
            id=uuid4().hex,
            owner=owner,
            question=question,
            document_ids=[*document_ids],
            structured=structured,
        )
        with self._database.transaction() as session:
            session.add(row)
        return _report(row)

    def get(self, owner: str, id: str) -> StoredReport:
        return _report(
            _found(self._database.value(select(ReportRow).filter_by(owner=owner, id=id)))
        )

    def list(
        self, owner: str, cursor: str | None = None, limit: int = DEFAULT_LIMIT
    ) -> Listing[StoredReport]:
        time = ReportRow.created_at
        return newest_first(
            self._database, ReportRow, time, _report, owner=owner, cursor=cursor, limit=limit
        )

    def unfinished(self) -> builtins.list[StoredReport]:
        """Everyone's, the oldest first."""
        query = select(ReportRow).where(ReportRow.status.in_(UNFINISHED))
        return [*map(_report, self._database.values(query.order_by(ReportRow.created_at)))]

    def sections(self, report: StoredReport, after_version: int = -1) -> dict[int, str]:
        """Those that changed since that version, by number, in the order of their changes."""
        query = select(ReportSectionRow).filter_by(owner=report.owner, report_id=report.id)
        query = query.where(ReportSectionRow.version > after_version)
        rows = self._database.values(query.order_by(ReportSectionRow.version))
        return {row.number: row.content for row in rows}

    def move(
        self, report: StoredReport, was: Sequence[ReportStatus], to: ReportStatus
    ) -> StoredReport | None:
        """Also ends the turn of the job that is on it. None unless its status is one of `was`."""
        values = {"status": to, "turn": ReportRow.turn + 1, "error": None, "activity": ""}
        with self._database.transaction() as session:
            row = _touch(session, report.owner, report.id, ReportRow.status.in_(was), **values)
            return _report(row) if row else None

    def save(
        self, report: StoredReport, section: tuple[int, str] | None = None, **values: object
    ) -> bool:
        """For its job. False, and nothing is saved, if the job's turn is over."""
        is_mine = (ReportRow.turn == report.turn) & ReportRow.status.in_(UNFINISHED)
        with self._database.transaction() as session:
            row = _touch(session, report.owner, report.id, is_mine, **values)
            if row and section:
                keys = {"owner": row.owner, "report_id": row.id, "version": row.version}
                session.add(ReportSectionRow(**keys, number=section[0], content=section[1]))
            return row is not None

    def amend_section(self, owner: str, id: str, number: int, amend: Callable[[str], str]) -> None:
        with self._database.transaction() as session:
            version = _found(_touch(session, owner, id)).version
            section = session.get_one(ReportSectionRow, (id, number))
            section.content, section.version = amend(section.content), version

    def delete(self, owner: str, id: str) -> None:
        """With its entries in the review queue. It may be gone already."""
        with self._database.deletion() as session:
            session.execute(delete(ReportRow).filter_by(owner=owner, id=id))
            session.execute(delete(DecisionRow).filter_by(owner=owner, kind=REPORT, source_id=id))


def _found(row: ReportRow | None) -> ReportRow:
    if row is None:
        raise NotFoundError(
            "There is no such report. It may have been deleted.", "report_not_found"
        )
    return row


def _touch(
    session: Session, owner: str, id: str, *only: ColumnElement[bool], **values: object
) -> ReportRow | None:
    """Writing first locks the row, so that changes to one report come one after another."""
    query = update(ReportRow).filter_by(owner=owner, id=id).where(*only)
    query = query.values(version=ReportRow.version + 1, **values)
    return session.scalar(query.returning(ReportRow))


def _report(row: ReportRow) -> StoredReport:
    return StoredReport(**{field.name: getattr(row, field.name) for field in fields(StoredReport)})
