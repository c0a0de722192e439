"""Abreast as a model, for clients of the OpenAI API: `/v1/models` and `/v1/chat/completions`."""

import json
import re
import textwrap
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from html import unescape
from typing import Annotated, Literal
from uuid import uuid4

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, JsonValue, TypeAdapter
from sse_starlette import ServerSentEvent

from abreast.app import App
from abreast.engine.answers.events import Event
from abreast.errors import AbreastError, InvalidError, NotFoundError, Notice
from abreast.features.chat.unsaved import TEXT
from abreast.interfaces.api.dependencies import NOT_TOO_MANY, AppDep, Label, Owner
from abreast.interfaces.api.errors import OpenAIRoute, openai_error
from abreast.interfaces.api.limits import in_thread
from abreast.interfaces.api.responses import EventStream, event_stream
from abreast.platform.storage.chats import StoredEvent
from abreast.platform.work import Usage

_DOCUMENTS_LINE = re.compile(r"^[ \t]*documents:[ \t]*(\S.*)$", re.I | re.M)
_FILES = re.compile(r"<attached_files>(.*?)</attached_files>", re.S)
_FILE_NAME = re.compile(r'\bname="([^"]*)"')
_NOT_READ = Notice(
    "attachment_ignored",
    "What was attached to the message was not read. The answer is from Abreast's library: add the "
    "file there.",
)

MODEL = "abreast"

_CHUNK = {"$ref": "#/components/schemas/CompletionChunk"}
_REPLY = {
    "description": "A chat completion. With `stream`, unnamed server-sent events instead: "
    "OpenAI's `chat.completion.chunk` objects, and then `[DONE]`.",
    "content": {EventStream.media_type: {"schema": _CHUNK}},
}

_UNNAMED = ""
_USAGE = TypeAdapter(Usage)

_TITLE_LENGTH = 50
_TASK_KEY = re.compile(r'"(title|tags|follow_ups|queries)"\s*:')
_FIRST_QUESTION = re.compile(r"^USER: *(.+)", re.M)

router = APIRouter(prefix="/v1", tags=["openai"], route_class=OpenAIRoute)


class ContentPart(BaseModel):
    type: str
    text: str = ""


class CompletionMessage(BaseModel):
    role: str
    content: str | list[ContentPart] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.type == "text")
        return self.content or ""

    @property
    def question(self) -> str:
        """Open WebUI puts instructions and extracts of attached files before the user's words."""
        if not self._is_wrapped:
            return _FILES.sub("", self.text).strip()
        rest = _FILES.sub("", self.text.rpartition("</context>")[2])
        if "<user_query>" in rest:
            return rest.partition("<user_query>")[2].partition("</user_query>")[0].strip()
        return rest.strip()

    @property
    def file_names(self) -> list[str]:
        return [
            unescape(name) for own in _FILES.findall(self.text) for name in _FILE_NAME.findall(own)
        ]

    @property
    def has_attachment(self) -> bool:
        parts = self.content if isinstance(self.content, list) else []
        return (
            self._is_wrapped or bool(self.file_names) or any(part.type != "text" for part in parts)
        )

    @property
    def _is_wrapped(self) -> bool:
        return "<context>" in self.text and "</context>" in self.text


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class CompletionRequest(BaseModel):
    """Other fields of OpenAI's request, such as `temperature` and `tools`, are ignored."""

    model: Label
    messages: Annotated[list[CompletionMessage], Field(min_length=1)]
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    documents: Annotated[list[Label] | None, NOT_TOO_MANY] = Field(
        None,
        min_length=1,
        description="Ids or file names. Without them, the question is about the whole library.",
    )
    grid: Label | None = Field(None, description="The id or title of a grid to answer from.")

    def questions(self) -> list[str]:
        """The last is the one to answer."""
        if self.messages[-1].role != "user":
            raise InvalidError(
                "The last message must be the user's. Ask a question.", "no_question"
            )
        return [message.question for message in self.messages if message.role == "user"]

    def references(self) -> list[str]:
        """A chat program cannot send `documents`, but has a system prompt to list them in."""
        lines = _DOCUMENTS_LINE.findall("\n".join(m.question for m in self._instructions()))
        names = (name for line in lines for name in line.split(";" if ";" in line else ","))
        return self.documents or [name.strip() for name in names if name.strip()]

    def attached(self) -> list[str]:
        """The files that Open WebUI lists before the user's words, on any turn."""
        return list(dict.fromkeys(name for own in self.messages for name in own.file_names))

    def notices(self) -> list[Notice]:
        is_attached = any(m.has_attachment for m in (*self._instructions(), self.messages[-1]))
        return [_NOT_READ] if is_attached else []

    def _instructions(self) -> list[CompletionMessage]:
        return [message for message in self.messages if message.role in ("system", "developer")]


class ModelCard(BaseModel):
    id: str = MODEL
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = MODEL
    name: str = "Abreast"


class ModelList(BaseModel):
    object: Literal["list"] = "list"
    data: list[ModelCard]


class TokenUsage(BaseModel):
    """The language model's tokens. Without one there are none."""

    prompt_tokens: int
    completion_tokens: int
    total_tokens: int


class AssistantMessage(BaseModel):
    role: Literal["assistant"] = "assistant"
    content: str


class CompletionChoice(BaseModel):
    index: int = 0
    message: AssistantMessage
    finish_reason: Literal["stop"] = "stop"


class ChunkChoice(BaseModel):
    index: int = 0
    delta: dict[Literal["role", "content"], str]
    finish_reason: Literal["stop"] | None = None


class _CompletionHeader(BaseModel):
    id: str = Field(default_factory=lambda: f"chatcmpl-{uuid4().hex}")
    created: int = Field(default_factory=lambda: int(time.time()))
    model: str = MODEL


class ChatCompletion(_CompletionHeader):
    object: Literal["chat.completion"] = "chat.completion"
    choices: list[CompletionChoice]
    usage: TokenUsage
    events: list[StoredEvent] = Field(description="As in a chat: cells, citations and warnings.")


class CompletionChunk(_CompletionHeader):
    object: Literal["chat.completion.chunk"] = "chat.completion.chunk"
    choices: list[ChunkChoice] = []
    usage: TokenUsage | None = None


@router.get("/models")
def list_models() -> ModelList:
    """For OpenAI's clients. There is one model, `abreast`."""
    return ModelList(data=[ModelCard()])


@router.get("/models/{model:path}")
def get_model(model: str) -> ModelCard:
    """Describes the model `abreast`."""
    if model != MODEL:
        raise NotFoundError(f"There is no model “{model}”. Ask for “{MODEL}”.", "model_not_found")
    return ModelCard()


@router.post("/chat/completions", response_model=ChatCompletion, responses={200: _REPLY})
async def complete(app: AppDep, owner: Owner, body: CompletionRequest) -> ChatCompletion | Response:
    """Answers the last message from the library, as OpenAI's API would. Nothing is saved."""
    get_model(body.model)
    events = await in_thread(_answer, app, owner, body)
    if not body.stream:
        return await in_thread(_completion, events)
    with_usage = bool(body.stream_options and body.stream_options.include_usage)
    return event_stream(chunks(events, with_usage), _encode_unnamed)


def chunks(events: Generator[Event, None, None], with_usage: bool) -> Generator[Event, None, None]:
    """Each event's data is ready to send, as `_encode_unnamed` does."""
    with closing(events):
        try:
            for chunk in _chunks_of(events, with_usage):
                yield Event(_UNNAMED, chunk.model_dump_json())
        except AbreastError as error:
            yield Event(_UNNAMED, json.dumps(openai_error(error.message, error.code, 500)))
    yield Event(_UNNAMED, "[DONE]")


def _answer(app: App, owner: str, body: CompletionRequest) -> Generator[Event, None, None]:
    *earlier, question = body.questions()
    if reply := _background_task_reply(body.messages[-1].text):
        return (Event(TEXT, text) for text in [reply])
    return app.unsaved.ask(
        owner, question, body.references(), earlier, body.notices(), body.attached(), body.grid
    )


def _completion(events: Iterable[Event]) -> ChatCompletion:
    happened = [event for event in events if event.name != "progress"]
    return ChatCompletion(
        choices=[CompletionChoice(message=AssistantMessage(content="".join(map(_text, happened))))],
        usage=_usage(happened),
        events=[StoredEvent(event.name, event.data) for event in happened if event.name != TEXT],
    )


def _encode_unnamed(chunk: Event) -> ServerSentEvent:
    return ServerSentEvent(chunk.data, sep="\n")


def _chunks_of(events: Iterable[Event], with_usage: bool) -> Iterator[CompletionChunk]:
    blank, happened = CompletionChunk(), []

    def chunk(choice: ChunkChoice) -> CompletionChunk:
        return blank.model_copy(update={"choices": [choice]})

    yield chunk(ChunkChoice(delta={"role": "assistant", "content": ""}))
    for event in events:
        happened.append(event)
        if text := _text(event):
            yield chunk(ChunkChoice(delta={"content": text}))
    yield chunk(ChunkChoice(delta={}, finish_reason="stop"))
    if with_usage:
        yield blank.model_copy(update={"usage": _usage(happened)})


def _text(event: Event) -> str:
    return str(event.data) if event.name == TEXT else ""


def _usage(events: Iterable[Event]) -> TokenUsage:
    used = next((_USAGE.validate_python(e.data) for e in events if e.name == "usage"), Usage())
    return TokenUsage(
        prompt_tokens=used.input_tokens,
        completion_tokens=used.output_tokens,
        total_tokens=used.input_tokens + used.output_tokens,
    )


def _background_task_reply(prompt: str) -> str | None:
    """Open WebUI also asks its model for each chat's title, tags and follow-up questions.

    Those prompts want JSON with one key. None if this is not one of them.
    """
    instructions, opening, history = prompt.partition("<chat_history>")
    if "</context>" in prompt and "<context>" in instructions:
        return None  # A question, after an attached file that may say anything.
    if prompt.startswith("### Task:") and "</text>" in prompt and "<type>" in prompt:
        return json.dumps({"text": ""})  # Completing what the user is typing.
    if not (opening and "</chat_history>" in history):
        return None
    question = _FIRST_QUESTION.search(history)
    title = textwrap.shorten(question[1], _TITLE_LENGTH, placeholder="…") if question else "Abreast"
    replies: dict[str, JsonValue] = {"title": title, "tags": [], "follow_ups": [], "queries": []}
    keys = _TASK_KEY.findall(instructions) or replies
    return json.dumps({key: replies[key] for key in keys}, ensure_ascii=False)
