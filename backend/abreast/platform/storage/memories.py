"""Memories and their histories, in SQL."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import uuid4

from pydantic import TypeAdapter
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from abreast.errors import NotFoundError
from abreast.platform.storage.database import Store
from abreast.platform.storage.tables import MemoryRow, MemorySwitchRow, now

Ending = Literal["superseded", "edited", "merged"]


@dataclass(frozen=True)
class Profile:
    """Whose memories: one person, or one of their roles, inside an owner's account."""

    owner: str
    user_id: str | None = None


@dataclass(frozen=True)
class MemoryVersion:
    """A wording that a memory has taken the place of."""

    text: str
    ending: Ending
    ended_at: datetime


@dataclass(frozen=True)
class Memory:
    id: str
    text: str
    created_at: datetime
    history: tuple[MemoryVersion, ...] = ()
    """The latest first."""


_MEMORY = TypeAdapter(Memory)
_HISTORY = TypeAdapter(list[MemoryVersion])


class MemoryStore(Store):
    def exclusive(self, profile: Profile) -> AbstractContextManager[None]:
        """For whoever looks at the memories to decide how to change them."""
        return self._database.exclusive(f"memories {_key(profile)}")

    def current(self, profile: Profile) -> list[Memory]:
        """The newest first."""
        query = select(MemoryRow).filter_by(**_key(profile)).order_by(MemoryRow.created_at.desc())
        return [_memory(row) for row in self._database.values(query)]

    def texts(self, profile: Profile) -> dict[str, str]:
        """By id, the newest first. Far quicker than `current`."""
        query = select(MemoryRow.id, MemoryRow.text).filter_by(**_key(profile))
        with self._database.transaction() as session:
            rows = session.connection().execute(query.order_by(MemoryRow.created_at.desc()))
            return dict(rows.all())

    def among(self, profile: Profile, ids: Sequence[str]) -> list[Memory]:
        """Those that still exist, in that order."""
        query = select(MemoryRow).where(MemoryRow.id.in_(ids))
        rows = {row.id: row for row in self._database.values(query) if row.owner == profile.owner}
        return [_memory(rows[id]) for id in ids if id in rows]

    def count(self, profile: Profile) -> int:
        query = select(func.count()).select_from(MemoryRow).filter_by(**_key(profile))
        with self._database.transaction() as session:
            return session.execute(query).scalar_one()

    def add(self, profile: Profile, text: str, supersedes: Sequence[str] = ()) -> Memory:
        row = MemoryRow(id=uuid4().hex, text=text, history=[], **_key(profile))
        with self._database.transaction() as session:
            session.add(row)
            _absorb(session, row, supersedes, "superseded")
        return _memory(row)

    def edit(self, owner: str, id: str, text: str) -> Memory:
        with self._database.transaction() as session:
            row = _locked(session, owner, id)
            if text != row.text:
                _extend_history(row, [MemoryVersion(row.text, "edited", now())])
                row.text = text
        return _memory(row)

    def merge(self, profile: Profile, kept: Memory, duplicate: Memory) -> bool:
        """False if either has been edited, replaced or deleted since it was seen."""
        with (
            suppress(NotFoundError),
            self.exclusive(profile),
            self._database.transaction() as session,
        ):
            survivor, other = (_locked(session, profile.owner, own.id) for own in (kept, duplicate))
            if (survivor.text, other.text) == (kept.text, duplicate.text):
                _absorb(session, survivor, [other.id], "merged")
                return True
        return False

    def delete(self, owner: str, id: str) -> None:
        with self._database.deletion() as session:
            session.delete(_locked(session, owner, id))

    def clear(self, profile: Profile) -> None:
        with self._database.deletion() as session:
            session.execute(delete(MemoryRow).filter_by(**_key(profile)))

    def is_enabled(self, profile: Profile) -> bool:
        with self._database.transaction() as session:
            switch = session.get(MemorySwitchRow, _key(profile))
            return switch is None or switch.enabled

    def switch(self, profile: Profile, enabled: bool) -> None:
        with self.exclusive(profile), self._database.transaction() as session:
            session.execute(delete(MemorySwitchRow).filter_by(**_key(profile)))
            session.add(MemorySwitchRow(enabled=enabled, **_key(profile)))


def _key(profile: Profile) -> dict[str, str]:
    return {"owner": profile.owner, "user_id": profile.user_id or ""}


def _locked(session: Session, owner: str, id: str) -> MemoryRow:
    """Writing first locks the row, so that two changes cannot lose each other's history."""
    session.execute(update(MemoryRow).filter_by(owner=owner, id=id).values(id=id))
    row = session.scalar(select(MemoryRow).filter_by(owner=owner, id=id))
    if row is None:
        raise NotFoundError(
            "There is no such memory. It may have been replaced or deleted.", "memory_not_found"
        )
    return row


def _absorb(session: Session, survivor: MemoryRow, ids: Sequence[str], ending: Ending) -> None:
    """Other memories end, and live on in the survivor's history."""
    query = select(MemoryRow).filter_by(owner=survivor.owner).where(MemoryRow.id.in_(ids))
    for row in session.scalars(query.with_for_update()).all():
        _extend_history(survivor, [MemoryVersion(row.text, ending, now()), *_memory(row).history])
        session.delete(row)


def _extend_history(row: MemoryRow, versions: list[MemoryVersion]) -> None:
    history = [*versions, *_HISTORY.validate_python(row.history)]
    history.sort(key=lambda version: version.ended_at, reverse=True)
    row.history = _HISTORY.dump_python(history, mode="json")


def _memory(row: MemoryRow) -> Memory:
    return _MEMORY.validate_python(vars(row))
