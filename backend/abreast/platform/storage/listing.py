"""Lists that come a part at a time, newest first."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Generic, TypeVar

from sqlalchemy import ColumnElement, select, tuple_
from sqlalchemy.orm import InstrumentedAttribute

from abreast.errors import InvalidError
from abreast.platform.storage.database import Database
from abreast.platform.storage.tables import (
    ChatRow,
    DecisionRow,
    DocumentRow,
    GraphRow,
    GridRow,
    ReportRow,
)

DEFAULT_LIMIT = 100

Item = TypeVar("Item")
Listed = TypeVar("Listed", ChatRow, DecisionRow, DocumentRow, GraphRow, GridRow, ReportRow)


@dataclass(frozen=True)
class Listing(Generic[Item]):
    items: tuple[Item, ...]
    next: str | None = None
    """The cursor of the next part, or None at the end."""


def newest_first(
    database: Database,
    table: type[Listed],
    time: InstrumentedAttribute[datetime],
    as_item: Callable[[Listed], Item],
    *,
    owner: str,
    cursor: str | None,
    limit: int,
    only: Sequence[ColumnElement[bool]] = (),
) -> Listing[Item]:
    """The cursor holds the last row's time and id, so rows that come or go shift nothing."""
    query = select(table).where(table.owner == owner, *only).order_by(time.desc(), table.id.desc())
    if cursor:
        query = query.where(tuple_(time, table.id) < _place(cursor))
    rows = database.values(query.limit(limit + 1))
    items = tuple(as_item(row) for row in rows[:limit])
    if len(rows) <= limit:
        return Listing(items)
    last = rows[limit - 1]
    place = f"{getattr(last, time.key).isoformat()} {last.id}"
    return Listing(items, urlsafe_b64encode(place.encode()).decode())


def _place(cursor: str) -> tuple[datetime, str]:
    try:
        time, row_id = urlsafe_b64decode(cursor).decode().split(" ")
        return datetime.fromisoformat(time).astimezone(UTC), row_id
    except (ValueError, OverflowError) as error:
        raise InvalidError(
            "The cursor is not valid. Pass the `next` of the previous answer.", "bad_cursor"
        ) from error
