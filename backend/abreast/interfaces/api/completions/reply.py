"""An answer's events as one chat completion, or as its chunks."""

import json
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from pydantic import TypeAdapter
from sse_starlette import ServerSentEvent

from abreast.errors import AbreastError
from abreast.features.chat.events import Event
from abreast.features.chat.unsaved import TEXT
from abreast.interfaces.api.completions.errors import error_body
from abreast.interfaces.api.completions.shapes import (
    Choice,
    ChunkChoice,
    Completion,
    CompletionChunk,
    Said,
    TokenUsage,
)
from abreast.platform.storage.chats import StoredEvent
from abreast.platform.work import Usage

_UNNAMED = ""
_USAGE = TypeAdapter(Usage)


def completion(events: Iterable[Event]) -> Completion:
    happened = [event for event in events if event.name != "progress"]
    return Completion(
        choices=[Choice(message=Said(content="".join(map(_text, happened))))],
        usage=_usage(happened),
        events=[StoredEvent(event.name, event.data) for event in happened if event.name != TEXT],
    )


def chunks(events: Generator[Event, None, None], with_usage: bool) -> Generator[Event, None, None]:
    """Each event's data is ready to send, as `encoded` does."""
    with closing(events):
        try:
            for chunk in _chunks(events, with_usage):
                yield Event(_UNNAMED, chunk.model_dump_json())
        except AbreastError as error:
            yield Event(_UNNAMED, json.dumps(error_body(error.message, error.code, 500)))
    yield Event(_UNNAMED, "[DONE]")


def encoded(chunk: Event) -> ServerSentEvent:
    return ServerSentEvent(chunk.data, sep="\n")


def _chunks(events: Iterable[Event], with_usage: bool) -> Iterator[CompletionChunk]:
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
