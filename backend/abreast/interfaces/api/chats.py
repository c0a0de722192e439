"""Chats, and the stream that answers a question."""

from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field
from sse_starlette import EventSourceResponse

from abreast.interfaces.api.answer_events import ANSWER_EVENTS
from abreast.interfaces.api.parameters import Cursor, Id, Ids, Label, Limit, Owner, Text, TheApp
from abreast.interfaces.api.reference import EventStream, stream_responses
from abreast.interfaces.api.sse import event_stream, slowly
from abreast.platform.storage.chats import Chat, StoredMessage
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing

router = APIRouter(prefix="/v1/chats", tags=["chats"])


class NewChat(BaseModel):
    document_ids: Ids = []
    folder_id: Id | None = Field(None, description="Adds the documents that it holds now.")
    user_id: Id | None = None
    grid_id: Id | None = Field(
        None, description="A grid to answer from. Its documents join the chat."
    )


class ChatChange(BaseModel):
    title: Label | None = None
    document_ids: Ids | None = None
    folder_id: Id | None = None


class NewMessage(BaseModel):
    text: Text
    operation: (
        Literal["read", "compare", "judge", "select", "series", "explain", "list", "summarize"]
        | None
    ) = Field(None, description="What to do with it, where the plan of an answer was wrong.")


@dataclass(frozen=True)
class ChatWithMessages(Chat):
    messages: list[StoredMessage]


@router.post("", status_code=201)
def create_chat(app: TheApp, owner: Owner, body: NewChat) -> Chat:
    """Starts a chat about documents or a grid. `user_id` chooses whose memory is used."""
    ids = app.folders.scope(owner, body.document_ids, body.folder_id)
    return app.chats.create(owner, ids, body.user_id, body.grid_id)


@router.get("")
def list_chats(
    app: TheApp, owner: Owner, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Listing[Chat]:
    """The latest activity first."""
    return app.chat_store.list(owner, cursor, limit)


@router.get("/{chat_id}")
def get_chat(app: TheApp, owner: Owner, chat_id: str) -> ChatWithMessages:
    """The chat with its messages. An answer keeps the events that were streamed."""
    chat = app.chat_store.get(owner, chat_id)
    return ChatWithMessages(**vars(chat), messages=app.chat_store.messages(owner, chat_id))


@router.patch("/{chat_id}")
def update_chat(app: TheApp, owner: Owner, chat_id: str, body: ChatChange) -> Chat:
    """Renames the chat, or replaces its documents."""
    ids = body.document_ids
    if body.folder_id is not None:
        ids = app.folders.scope(owner, ids or (), body.folder_id)
    return app.chats.update(owner, chat_id, body.title, ids)


@router.delete("/{chat_id}", status_code=204)
def delete_chat(app: TheApp, owner: Owner, chat_id: str) -> None:
    """Deletes the chat and its messages. Its documents stay."""
    app.chat_store.delete(owner, chat_id)


@router.post(
    "/{chat_id}/messages",
    responses=stream_responses("Answer", ANSWER_EVENTS),
    response_class=EventStream,
    status_code=200,
)
async def ask(app: TheApp, owner: Owner, chat_id: str, body: NewMessage) -> EventSourceResponse:
    """Streams the answer. Close the connection to stop it: what was written so far is kept."""
    return event_stream(await slowly(app.chats.ask, owner, chat_id, body.text, body.operation))
