"""Responses that are not JSON: event streams and downloads, and what OpenAPI says of each."""

import json
import re
import threading
import unicodedata
from collections.abc import Callable, Generator, Iterator, Mapping
from functools import reduce
from operator import or_
from typing import Any, Literal, Self
from urllib.parse import quote

import anyio
from anyio import CapacityLimiter, to_thread
from fastapi import Response
from pydantic import create_model
from sse_starlette import EventSourceResponse, ServerSentEvent

from abreast.engine.answers.events import Event, event
from abreast.errors import AbreastError
from abreast.features.export.exported import MEDIA_TYPES, Exported
from abreast.interfaces.api.limits import current_request
from abreast.interfaces.api.listening import STOP_SECONDS
from abreast.platform.work import Cancellation, Cancelled, working

_SEND_SECONDS = 60
"""A reader that takes nothing for this long counts as gone."""
_FINISH_SECONDS = STOP_SECONDS - 2
_STOPPING = event("error", detail="The server is stopping. Try again shortly.", code="stopping")

Encode = Callable[[Event], ServerSentEvent]


class EventStream(EventSourceResponse):
    """The `response_class` of a stream. FastAPI reads the media type from the class."""

    media_type = "text/event-stream"


def _encode_named(event: Event) -> ServerSentEvent:
    return ServerSentEvent(json.dumps(event.data), event=event.name)


def event_stream(
    events: Generator[Event, None, None], encode: Encode = _encode_named, mostly_waits: bool = False
) -> EventSourceResponse:
    """When the server stops, an answer gets time to finish. One who watches a job needs none.

    A stream also ends when its key is revoked, or its session is over.
    """
    limits, stopping = current_request.get().limits, anyio.Event()
    stream = _Stream(events, encode, limits.wait_threads if mostly_waits else limits.threads)

    async def end_when_stopping() -> None:
        await stopping.wait()
        await anyio.sleep(0 if mostly_waits else _FINISH_SECONDS)
        stream.interrupt(_STOPPING)

    async def end_when_revoked() -> None:
        if wait := current_request.get().wait_for_revocation:
            stream.interrupt(_error_event(await wait()))

    async def end_when_due() -> None:
        async with anyio.create_task_group() as watchers:
            watchers.start_soon(end_when_stopping)
            watchers.start_soon(end_when_revoked)

    return EventSourceResponse(
        stream,
        data_sender_callable=end_when_due,
        send_timeout=_SEND_SECONDS,
        cleanup_timeout=None,
        shutdown_event=stopping,
        shutdown_grace_period=_FINISH_SECONDS + 1,
    )


def ending_on_error(events: Iterator[Event]) -> Generator[Event, None, None]:
    """The status has been sent by then, so an expected error becomes the last event."""
    try:
        yield from events
    except AbreastError as error:
        yield _error_event(error)


def download(exported: Exported) -> Response:
    """A name is the user's text: it is percent-encoded, with a plain one for older clients."""
    letters = unicodedata.normalize("NFKD", exported.filename)
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    plain = re.sub(r"[^\w .()-]", "_", unaccented, flags=re.ASCII)
    encoded = quote(exported.filename, safe="", errors="replace")
    headers = {
        "Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{encoded}",
        "Cache-Control": "no-store",
    }
    return Response(exported.content, media_type=exported.media_type, headers=headers)


def file_responses(*formats: str) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that gives a `download`, for the OpenAPI page."""
    return binary_responses("The file, as an attachment.", *(MEDIA_TYPES[f] for f in formats))


def binary_responses(description: str, *media_types: str) -> dict[int | str, dict[str, Any]]:
    binary = {"schema": {"type": "string", "format": "binary"}}
    parsed = {"schema": {"type": "object"}}
    content = {kind: parsed if kind == "application/json" else binary for kind in media_types}
    return {200: {"description": description, "content": content}}


def stream_responses(
    stream: str, events: Mapping[str, tuple[object, str]]
) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route whose `response_class` is `EventStream`.

    `events` gives the shape of each event's data, and what the event means. `stream` starts the
    names of their schemas, as in "AnswerDoneEvent".
    """
    schemas = tuple(_event_schema(stream, name, *described) for name, described in events.items())
    lines = [f"| `{name}` | {meaning} |" for name, (_, meaning) in events.items()]
    opening = "Server-sent events. Ignore any that you do not know; the schema gives their data.\n"
    description = "\n".join([opening, "| Event | Meaning |", "|---|---|", *lines])
    # FastAPI adds the model to this schema, which it would otherwise call a string.
    content = {EventStream.media_type: {"schema": {"type": "object"}}}
    return {200: {"model": reduce(or_, schemas), "description": description, "content": content}}


def _error_event(error: AbreastError) -> Event:
    return event("error", detail=error.message, code=error.code)


class _Stream:
    """Not an async generator, whose `finally` would not run if the reader left before it began."""

    def __init__(
        self, events: Generator[Event, None, None], encode: Encode, threads: CapacityLimiter
    ) -> None:
        self._events = events
        self._encode = encode
        self._threads = threads
        self._cancellation = Cancellation()
        self._running = threading.Lock()
        self._waiting: anyio.CancelScope | None = None
        self._interruption: Event | None = None
        # The other protocols have no such event, and their clients notice the missing end.
        self._owes_last_event = encode is _encode_named

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> ServerSentEvent:
        if self._interruption is None:
            with anyio.CancelScope() as self._waiting:
                event = await to_thread.run_sync(
                    self._next, abandon_on_cancel=True, limiter=self._threads
                )
                if event is None:
                    raise StopAsyncIteration
                if event.name in ("done", "error"):
                    self._owes_last_event = False
                return self._encode(event)
        if self._interruption and self._owes_last_event:
            self._owes_last_event = False
            return _encode_named(self._interruption)
        raise StopAsyncIteration

    def interrupt(self, reason: Event) -> None:
        self._interruption = reason
        if self._waiting:
            self._waiting.cancel()

    async def aclose(self) -> None:
        """The response calls this however it ends. Closing saves what was written so far."""
        self._cancellation.cancel()
        # It may wait long, so it takes none of the threads that every quick route needs.
        await to_thread.run_sync(self._close, limiter=CapacityLimiter(1))

    def _next(self) -> Event | None:
        try:
            with self._running, working(cancellation=self._cancellation):
                return next(self._events, None)
        except Cancelled:
            return None

    def _close(self) -> None:
        """A step that the reader walked out on may still be running."""
        with self._running:
            self._events.close()


def _event_schema(stream: str, name: str, data: Any, meaning: str) -> Any:
    title = f"{stream}{name.title().replace('_', '')}Event"
    fields: dict[str, Any] = {"event": (Literal[name], ...), "data": (data, ...)}
    return create_model(title, __doc__=meaning, **fields)
