"""Chats and their messages, in SQL."""

import builtins
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Literal
from uuid import NAMESPACE_OID, uuid4, uuid5

from pydantic import JsonValue, TypeAdapter
from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from abreast.errors import NotFoundError
from abreast.platform.storage.database import Store
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing, newest_first
from abreast.platform.storage.tables import ChatRow, DocumentRow, MessageRow, now

TITLE_LENGTH = 80
"""Enough of a first question to tell chats apart in a list."""

Role = Literal["user", "assistant"]
MessageStatus = Literal["done", "stopped", "failed"]


@dataclass(frozen=True)
class Chat:
    id: str
    title: str
    document_ids: tuple[str, ...]
    user_id: str | None
    created_at: datetime
    updated_at: datetime
    grid_id: str | None = field(default=None, kw_only=True)
    """The grid that it is about, which may have been deleted since."""


@dataclass(frozen=True)
class StoredEvent:
    """An event as it was streamed, so that the answer can be shown again."""

    event: str
    data: JsonValue


@dataclass(frozen=True)
class StoredMessage:
    id: str
    role: Role
    text: str
    status: MessageStatus
    events: tuple[StoredEvent, ...]
    created_at: datetime


_MESSAGE = TypeAdapter(StoredMessage)


class ChatStore(Store):
    def create(
        self,
        owner: str,
        document_ids: Sequence[str],
        user_id: str | None = None,
        grid_id: str | None = None,
    ) -> Chat:
        row = ChatRow(id=uuid4().hex, owner=owner, user_id=user_id, grid_id=grid_id, names={})
        with self._database.transaction() as session:
            _attach(session, row, document_ids)
            session.add(row)
        return _chat(row)

    def get(self, owner: str, id: str) -> Chat:
        with self._database.transaction() as session:
            return _chat(_find(session, owner, id))

    def names(self, owner: str, id: str) -> dict[str, str]:
        """Of its documents when they were attached, by id."""
        with self._database.transaction() as session:
            return _find(session, owner, id).names

    def list(
        self, owner: str, cursor: str | None = None, limit: int = DEFAULT_LIMIT
    ) -> Listing[Chat]:
        """The latest activity first."""
        return newest_first(
            self._database,
            ChatRow,
            ChatRow.updated_at,
            _chat,
            owner=owner,
            cursor=cursor,
            limit=limit,
        )

    def update(
        self,
        owner: str,
        id: str,
        *,
        title: str | None = None,
        document_ids: Sequence[str] | None = None,
    ) -> Chat:
        with self._database.transaction() as session:
            row = _touch(session, owner, id)
            if title is not None:
                row.title = title
            if document_ids is not None:
                _attach(session, row, document_ids)
        return _chat(row)

    def delete(self, owner: str, id: str) -> None:
        with self._database.deletion() as session:
            _find(session, owner, id)
            session.execute(delete(ChatRow).filter_by(owner=owner, id=id))

    def messages(self, owner: str, chat_id: str) -> builtins.list[StoredMessage]:
        """The oldest first."""
        query = select(MessageRow).filter_by(owner=owner, chat_id=chat_id)
        with self._database.transaction() as session:
            _find(session, owner, chat_id)
            saved = [_message(row) for row in session.scalars(query.order_by(MessageRow.number))]
        # An answer that was stopped may be saved after the next question.
        places = {answer_id(own.id): at for at, own in enumerate(saved) if own.role == "user"}
        ordered = sorted(enumerate(saved), key=lambda pair: places.get(pair[1].id, pair[0]))
        return [message for _, message in ordered]

    def add_message(
        self,
        owner: str,
        chat_id: str,
        role: Role,
        text: str,
        *,
        events: Sequence[StoredEvent] = (),
        status: MessageStatus = "done",
        id: str | None = None,
    ) -> StoredMessage:
        """The first question also names a chat that has no title."""
        row = MessageRow(
            id=id or uuid4().hex,
            owner=owner,
            chat_id=chat_id,
            role=role,
            text=text,
            status=status,
            events=[asdict(event) for event in events],
        )
        with self._database.transaction() as session:
            chat = _touch(session, owner, chat_id)
            if role == "user" and not chat.title:
                chat.title = _title(text)
            session.add(row)
        return _message(row)

    def amend_message(
        self, owner: str, id: str, amend: Callable[[StoredMessage], StoredMessage]
    ) -> None:
        """Replace a saved message's text and events. The chat keeps its place in the list."""
        with self._database.transaction() as session:
            # Writing first locks the row, so that two amendments cannot undo each other.
            session.execute(update(MessageRow).filter_by(owner=owner, id=id).values(id=id))
            row = session.scalar(select(MessageRow).filter_by(owner=owner, id=id))
            if row is None:
                raise NotFoundError("The answer's chat was deleted.", "chat_not_found")
            amended = amend(_message(row))
            row.text, row.events = amended.text, [asdict(event) for event in amended.events]


def answer_id(question_id: str) -> str:
    return uuid5(NAMESPACE_OID, question_id).hex


def _find(session: Session, owner: str, id: str) -> ChatRow:
    row = session.scalar(select(ChatRow).filter_by(owner=owner, id=id))
    if row is None:
        raise NotFoundError("There is no such chat. Start a new one.", "chat_not_found")
    return row


def _touch(session: Session, owner: str, id: str) -> ChatRow:
    """Writing first locks the row, so the chat cannot be deleted under the caller."""
    session.execute(update(ChatRow).filter_by(owner=owner, id=id).values(updated_at=now()))
    return _find(session, owner, id)


def _attach(session: Session, row: ChatRow, ids: Sequence[str]) -> None:
    query = select(DocumentRow.id, DocumentRow.name).filter_by(owner=row.owner)
    found = session.execute(query.where(DocumentRow.id.in_(ids)))
    names = row.names | dict(found.all())
    row.document_ids, row.names = [*ids], {id: names[id] for id in ids if id in names}


def _title(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= TITLE_LENGTH else line[: TITLE_LENGTH - 1].rstrip() + "…"


def _chat(row: ChatRow) -> Chat:
    ids, moments = tuple(row.document_ids), (row.created_at, row.updated_at)
    return Chat(row.id, row.title, ids, row.user_id, *moments, grid_id=row.grid_id)


def _message(row: MessageRow) -> StoredMessage:
    return _MESSAGE.validate_python(vars(row))
