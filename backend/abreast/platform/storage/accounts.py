"""Accounts, keys and browser sessions, in SQL. Of a secret it sees only the digest."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, delete, exists, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from abreast.errors import ConflictError, NotFoundError
from abreast.platform.storage.constants import LOCAL_OWNER
from abreast.platform.storage.database import Store
from abreast.platform.storage.tables import (
    AccountRow,
    BaseRow,
    BrowserSessionRow,
    DocumentRow,
    KeyRow,
    LeftoverRow,
    now,
)


@dataclass(frozen=True)
class Account:
    owner: str
    name: str | None
    """None for one that was removed, and whose library is kept."""
    documents: int
    keys: int
    created_at: datetime
    is_admin: bool


@dataclass(frozen=True)
class Key:
    id: str
    account: str
    label: str
    created_at: datetime


@dataclass(frozen=True)
class Caller:
    """Whom a key or a session stands for."""

    owner: str
    name: str
    key_id: str
    is_admin: bool = False


class AccountStore(Store):
    def add(self, name: str, owner: str) -> None:
        try:
            with self._database.transaction() as session:
                session.add(AccountRow(owner=owner, name=name))
        except IntegrityError as error:
            raise _name_taken(name) from error

    def take_over(self, name: str, owner: str) -> None:
        """Make an account for a library that has none: the local one, or a removed account's."""
        try:
            with self._database.transaction() as session:
                row = session.get(AccountRow, owner, with_for_update=True)
                if row is None and owner == LOCAL_OWNER:
                    session.add(AccountRow(owner=owner, name=name))
                elif row is None:
                    raise _no_such_library(owner)
                elif row.name:
                    raise ConflictError(f"That library belongs to {row.name}.", "library_taken")
                else:
                    row.name = name
        except IntegrityError as error:
            raise _name_taken(name) from error

    def all(self) -> list[Account]:
        row = AccountRow
        documents, keys = (
            select(func.count()).where(table.owner == row.owner).scalar_subquery()
            for table in (DocumentRow, KeyRow)
        )
        query = select(row.owner, row.name, documents, keys, row.created_at, row.is_admin)
        return [
            Account(*columns) for columns in self._database.rows(query.order_by(row.created_at))
        ]

    def any(self) -> bool:
        """A removed one counts, or removing the last would open its library to everyone."""
        return bool(self._database.value(select(exists(AccountRow))))

    def set_admin(self, name: str, is_admin: bool) -> None:
        with self._database.transaction() as session:
            account = update(AccountRow).filter_by(owner=_owner_of(session, name))
            session.execute(account.values(is_admin=is_admin))

    def remove(self, name: str) -> str:
        """Gives the owner of the library that stays behind."""
        with self._database.transaction() as session:
            owner = _owner_of(session, name)
            account = update(AccountRow).filter_by(owner=owner)
            session.execute(account.values(name=None, is_admin=False))
            session.execute(delete(KeyRow).filter_by(owner=owner))
        return owner

    def erase(self, owner: str) -> None:
        """Every row of a removed account. Its documents become leftovers, which a server clears."""
        removed = select(AccountRow).filter_by(owner=owner, name=None).with_for_update()
        with self._database.deletion() as session:
            if not session.scalar(removed):
                raise _no_such_library(owner)
            _erase(session, owner)
            if not session.scalar(select(exists(AccountRow))):  # `any` must stay true.
                session.add(AccountRow(owner=LOCAL_OWNER, name=None))

    def erase_late_writes(self, owner: str) -> None:
        """After a request of an account's: it may have been erased while the request ran."""
        if owner == LOCAL_OWNER:  # That one needs no account.
            return
        # The lock waits for an erasure that is under way.
        account = select(AccountRow.owner).filter_by(owner=owner).with_for_update(read=True)
        with self._database.transaction() as session:
            if session.scalar(account):
                return
        with self._database.deletion() as session:
            _erase(session, owner)

    def add_key(self, name: str, id: str, digest: str, label: str) -> None:
        with self._database.transaction() as session:
            session.add(KeyRow(owner=_owner_of(session, name), id=id, digest=digest, label=label))

    def list_keys(self, name: str | None = None) -> list[Key]:
        query = select(KeyRow.id, AccountRow.name, KeyRow.label, KeyRow.created_at)
        query = query.join_from(KeyRow, AccountRow).order_by(KeyRow.created_at)
        with self._database.transaction() as session:
            if name is not None:
                query = query.where(KeyRow.owner == _owner_of(session, name))
            rows = session.execute(query)
            return [Key(id, of, label, made) for id, of, label, made in rows if of]

    def revoke(self, id: str) -> None:
        """The sessions that were made with the key go with it."""
        with self._database.transaction() as session:
            if not session.scalar(delete(KeyRow).filter_by(id=id).returning(KeyRow.id)):
                raise NotFoundError(
                    "There is no key with that id. See `abreast keys list`.", "key_not_found"
                )

    def by_key(self, digest: str) -> Caller | None:
        return self._caller(KeyRow.digest == digest)

    def by_session(self, digest: str) -> Caller | None:
        row = BrowserSessionRow
        key = select(row.key_id).where(row.digest == digest, row.expires_at > now())
        return self._caller(KeyRow.id.in_(key))

    def add_session(self, caller: Caller, digest: str, expires_at: datetime) -> None:
        row = BrowserSessionRow
        try:
            with self._database.transaction() as session:
                session.execute(delete(row).where(row.expires_at <= now()))
                keys = {"owner": caller.owner, "key_id": caller.key_id}
                session.add(row(**keys, digest=digest, expires_at=expires_at))
        except IntegrityError as error:
            raise ConflictError("The key has just been revoked.", "key_revoked") from error

    def delete_session(self, digest: str) -> None:
        self._database.execute(delete(BrowserSessionRow).filter_by(digest=digest))

    def _caller(self, key: ColumnElement[bool]) -> Caller | None:
        query = select(KeyRow.owner, AccountRow.name, KeyRow.id, AccountRow.is_admin)
        with self._database.transaction() as session:
            found = session.execute(query.join_from(KeyRow, AccountRow).where(key)).first()
        if not (found and found.name):
            return None
        return Caller(found.owner, found.name, found.id, found.is_admin)


def _erase(session: Session, owner: str) -> None:
    ids = session.scalars(delete(DocumentRow).filter_by(owner=owner).returning(DocumentRow.id))
    session.add_all([LeftoverRow(owner=owner, document_id=id) for id in ids])
    for table in reversed(BaseRow.metadata.sorted_tables):
        if table not in (DocumentRow.__table__, LeftoverRow.__table__):
            session.execute(delete(table).where(table.c.owner == owner))


def _owner_of(session: Session, name: str) -> str:
    """Locks the row, so that no key is made for an account while it is being removed."""
    if owner := session.scalar(select(AccountRow.owner).filter_by(name=name).with_for_update()):
        return owner
    raise NotFoundError(
        f"There is no account “{name}”. See `abreast accounts list`.", "account_not_found"
    )


def _name_taken(name: str) -> ConflictError:
    return ConflictError(
        f"There is already an account “{name}”. For another key, run `abreast keys add {name}`.",
        "account_exists",
    )


def _no_such_library(owner: str) -> NotFoundError:
    return NotFoundError(
        f"No removed account has the library “{owner}”. See `abreast accounts list`.",
        "library_not_found",
    )
