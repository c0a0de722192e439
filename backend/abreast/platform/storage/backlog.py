"""The work that each owner has waiting, counted in SQL so that every server sees the same."""

from typing import Literal

from sqlalchemy import ColumnElement, and_, func, select

from abreast.errors import BusyError
from abreast.platform.settings import Settings
from abreast.platform.storage.constants import UNFINISHED
from abreast.platform.storage.database import Database
from abreast.platform.storage.tables import BaseRow, DocumentRow, GraphRow, GridRow, ReportRow

Work = Literal["documents", "grids", "reports", "graphs"]

RETRY_SECONDS = 10
"""About what a report or a long document takes."""

_UNFINISHED: dict[Work, tuple[type[BaseRow], ColumnElement[bool]]] = {
    "documents": (
        DocumentRow,
        and_(DocumentRow.status.in_(("queued", "searchable")), DocumentRow.error.is_(None)),
    ),
    "grids": (GridRow, GridRow.is_reading.is_(True)),
    "reports": (ReportRow, ReportRow.status.in_(UNFINISHED)),
    "graphs": (GraphRow, GraphRow.is_updating.is_(True)),
}


class Backlog:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings

    def check_room(self, owner: str, work: Work, besides: str = "") -> None:
        """For work on the id `besides`, which needs no second place if it has one.

        Requests that come at the same moment may all find the last place free.
        """
        setting = "max_queued_documents" if work == "documents" else "max_queued_jobs"
        table, is_unfinished = _UNFINISHED[work]
        query = select(func.count()).select_from(table).where(table.owner == owner, is_unfinished)
        query = query.where(table.__table__.c.id != besides)
        with self._database.transaction() as session:
            waiting = session.execute(query).scalar_one()
        if waiting >= getattr(self._settings, setting):
            raise BusyError(
                f"You already have {waiting:,} {work} in progress. "
                f"Wait until some have finished, or raise ABREAST_{setting.upper()}.",
                "queue_full",
                RETRY_SECONDS,
            )
