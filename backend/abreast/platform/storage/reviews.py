"""The repetition filter's decisions, in SQL. Those that flag or skip wait there for review."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Literal
from uuid import uuid4

from pydantic import JsonValue, TypeAdapter
from sqlalchemy import Integer, cast, func, select, update
from sqlalchemy.exc import IntegrityError

from abreast.errors import NotFoundError
from abreast.platform.storage.database import Store
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing, newest_first
from abreast.platform.storage.tables import DecisionRow, now

ReviewStatus = Literal["pending", "kept", "dropped"]
Resolver = Literal["user", "automatic"]


@dataclass(frozen=True)
class DecisionSource:
    """The text that some paragraphs are part of."""

    kind: str
    id: str
    chat_id: str | None = None
    """Deleting this chat deletes the decisions."""


@dataclass(frozen=True)
class NewDecision:
    position: int
    """Where the paragraph stands, in whatever way its source counts."""
    section: str | None
    depth: int | None
    action: str
    similarity: float
    seconds: float
    details: dict[str, JsonValue]
    status: ReviewStatus | None
    """None for a decision that is only counted."""


@dataclass(frozen=True)
class StoredDecision(NewDecision):
    id: str
    source: DecisionSource
    resolved_by: Resolver | None
    created_at: datetime


@dataclass(frozen=True)
class Tally:
    """The decisions that share an action, a status and a band of similarity."""

    action: str
    status: ReviewStatus | None
    band: int
    count: int
    seconds: float
    longest: float


_STORED = TypeAdapter(StoredDecision)
_TALLY = TypeAdapter(Tally)


class ReviewStore(Store):
    def exclusive(self, owner: str) -> AbstractContextManager[None]:
        """For a ruling, which changes a text and then its entry."""
        return self._database.exclusive(f"rulings {owner}")

    def add(self, owner: str, source: DecisionSource, decisions: Sequence[NewDecision]) -> None:
        place = {"kind": source.kind, "source_id": source.id, "chat_id": source.chat_id}
        # The decisions share one time, so their ids carry their order.
        batch, shared = uuid4().hex[:24], {"owner": owner, "created_at": now(), **place}
        rows = [
            DecisionRow(id=f"{batch}{index:08x}", **shared, **vars(decision))
            for index, decision in enumerate(decisions)
        ]
        try:
            with self._database.transaction() as session:
                session.add_all(rows)
        except IntegrityError as error:
            raise NotFoundError("The chat was deleted.", "chat_not_found") from error

    def get(self, owner: str, id: str) -> StoredDecision:
        query = select(DecisionRow).filter_by(owner=owner, id=id)
        row = self._database.value(query.where(DecisionRow.status.is_not(None)))
        if row is None:
            raise NotFoundError(
                "There is no such entry to review. Its chat may have been deleted.",
                "review_not_found",
            )
        return _stored(row)

    def set_status(self, owner: str, id: str, status: ReviewStatus, by: Resolver | None) -> None:
        change = update(DecisionRow).filter_by(owner=owner, id=id)
        self._database.execute(change.values(status=status, resolved_by=by))

    def tally(self, owner: str, bands: int) -> list[Tally]:
        """Band 0 starts at similarity 0, and band `bands` holds similarity 1 alone."""
        band = cast(func.floor(DecisionRow.similarity * bands), Integer)
        groups = (DecisionRow.action, DecisionRow.status, band)
        sums = (func.count(), func.sum(DecisionRow.seconds), func.max(DecisionRow.seconds))
        query = select(*groups, *sums).where(DecisionRow.owner == owner).group_by(*groups)
        rows = self._database.rows(query)
        names = [field.name for field in fields(Tally)]
        return [_TALLY.validate_python(dict(zip(names, row, strict=True))) for row in rows]

    def list(
        self,
        owner: str,
        status: ReviewStatus | None = None,
        cursor: str | None = None,
        limit: int = DEFAULT_LIMIT,
    ) -> Listing[StoredDecision]:
        only = DecisionRow.status == status if status else DecisionRow.status.is_not(None)
        return newest_first(
            self._database,
            DecisionRow,
            DecisionRow.created_at,
            _stored,
            owner=owner,
            cursor=cursor,
            limit=limit,
            only=[only],
        )


def _stored(row: DecisionRow) -> StoredDecision:
    source = DecisionSource(row.kind, row.source_id, row.chat_id)
    return _STORED.validate_python({**vars(row), "source": source})
