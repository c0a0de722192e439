"""Chats, and the stream that answers a question."""

from dataclasses import dataclass, make_dataclass
from typing import TYPE_CHECKING, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field
from sse_starlette import EventSourceResponse

from abreast.documents.passage import Citation
from abreast.engine.answers.operations import OPERATIONS
from abreast.engine.answers.query import Selected
from abreast.engine.compare.comparison import Column, Comparison
from abreast.engine.overlap.decision import Decision
from abreast.engine.planning.plan import Plan
from abreast.engine.planning.scope.question import Route
from abreast.engine.writing.charts import Series
from abreast.engine.writing.markup import Paragraph
from abreast.errors import Notice
from abreast.features.memory.memories import Remembered
from abreast.features.redline.changes import Redline
from abreast.interfaces.api.dependencies import AppDep, Cursor, Id, Ids, Label, Limit, Owner, Text
from abreast.interfaces.api.errors import ErrorBody
from abreast.interfaces.api.limits import in_thread
from abreast.interfaces.api.responses import EventStream, event_stream, stream_responses
from abreast.platform.storage.chats import Chat, StoredMessage
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing
from abreast.platform.work import Usage

router = APIRouter(prefix="/v1/chats", tags=["chats"])

# The OpenAPI page lists the operations of the table, which a type checker cannot follow.
if TYPE_CHECKING:
    _Choice = str
    _Plan = Plan
else:
    _Choice = Literal[tuple(name for name, own in OPERATIONS.items() if own.user_may_choose)]
    _Plan = make_dataclass(
        "Plan", [("operation", Literal[tuple(OPERATIONS)])], bases=(Plan,), frozen=True
    )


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
    operation: _Choice | None = Field(
        None, description="What to do with it, where the plan of an answer was wrong."
    )


@dataclass(frozen=True)
class ChatWithMessages(Chat):
    messages: list[StoredMessage]


@dataclass(frozen=True)
class AnswerRoute(Route):
    """`columns` name the documents that are used; `attached` are all those of the chat, or with
    `in_library` of the library, and `unread` those of them that could not be read. `plan.text` says
    what was understood. `grid_id` is given if the answer is from a grid's cells."""

    columns: tuple[Column, ...] = ()
    attached: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    plan: _Plan | None = None
    in_library: bool = False
    grid_id: str | None = None


@dataclass(frozen=True)
class AnswerProgress:
    """A few words on what is being done."""

    text: str


@dataclass(frozen=True)
class AnswerParagraph(Paragraph):
    """Markdown with one citation for each mark. `doubts` say why it is not `verified`."""

    memory_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class SkippedParagraph(Decision):
    """A paragraph that repeats an earlier one, and the filter's decision on it."""

    text: str
    citations: tuple[Citation, ...] = ()
    verified: bool = True
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class WholeAnswer:
    """The answer as it was saved."""

    message_id: str
    markdown: str


# As the OpenAPI page shows them. A test holds real events to this.
_EVENTS: dict[str, tuple[object, str]] = {
    "route": (AnswerRoute, "First: whether it compares, and the documents used, in column order."),
    "warning": (Notice, "Something went less well than you may assume. `code` is stable."),
    "memory": (Remembered, "What the message added to memory."),
    "comparison": (Comparison, "The table, before any prose."),
    "redline": (Redline, "The changes, in place of a table, when two versions are compared."),
    "progress": (AnswerProgress, "While documents are read, or a model writes. It is not saved."),
    "paragraph": (AnswerParagraph, "One paragraph, cited as `[DocA:p5]`."),
    "skipped": (SkippedParagraph, "A paragraph that the repetition filter held back."),
    "series": (Series, "After its table: the figures by year or by part, for a chart."),
    "selection": (Selected, "After its table: which documents match."),
    "usage": (Usage, "The tokens spent, if a language model was used."),
    "done": (WholeAnswer, "Last, on success: the whole answer as Markdown, its table included."),
    "error": (ErrorBody, "Last, on failure. What came before it is saved."),
}


@router.post("", status_code=201)
def create_chat(app: AppDep, owner: Owner, body: NewChat) -> Chat:
    """Starts a chat about documents or a grid. `user_id` chooses whose memory is used."""
    ids = app.folders.scope(owner, body.document_ids, body.folder_id)
    return app.chats.create(owner, ids, body.user_id, body.grid_id)


@router.get("")
def list_chats(
    app: AppDep, owner: Owner, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Listing[Chat]:
    """The latest activity first."""
    return app.chat_store.list(owner, cursor, limit)


@router.get("/{chat_id}")
def get_chat(app: AppDep, owner: Owner, chat_id: str) -> ChatWithMessages:
    """The chat with its messages. An answer keeps the events that were streamed."""
    chat = app.chat_store.get(owner, chat_id)
    return ChatWithMessages(**vars(chat), messages=app.chat_store.messages(owner, chat_id))


@router.patch("/{chat_id}")
def update_chat(app: AppDep, owner: Owner, chat_id: str, body: ChatChange) -> Chat:
    """Renames the chat, or replaces its documents."""
    ids = body.document_ids
    if body.folder_id is not None:
        ids = app.folders.scope(owner, ids or (), body.folder_id)
    return app.chats.update(owner, chat_id, body.title, ids)


@router.delete("/{chat_id}", status_code=204)
def delete_chat(app: AppDep, owner: Owner, chat_id: str) -> None:
    """Deletes the chat and its messages. Its documents stay."""
    app.chat_store.delete(owner, chat_id)


@router.post(
    "/{chat_id}/messages",
    responses=stream_responses("Answer", _EVENTS),
    response_class=EventStream,
    status_code=200,
)
async def ask(app: AppDep, owner: Owner, chat_id: str, body: NewMessage) -> EventSourceResponse:
    """Streams the answer. Close the connection to stop it: what was written so far is kept."""
    return event_stream(await in_thread(app.chats.ask, owner, chat_id, body.text, body.operation))
