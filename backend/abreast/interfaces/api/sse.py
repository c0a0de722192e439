"""Work that runs models or waits for a document.

Each account has threads of its own for it, so that uploads, lists and other people's questions
never queue behind its questions. When the client goes, the work ends at its next check of
its cancellation.
"""

import asyncio
import json
import threading
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from typing import ParamSpec, Self, TypeVar

import anyio
from anyio import CapacityLimiter, to_thread
from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from abreast.features.chat.events import Event, event
from abreast.interfaces.api.listening import STOP_SECONDS
from abreast.interfaces.api.rate import current_request
from abreast.platform.work import Cancellation, Cancelled, working

P = ParamSpec("P")
T = TypeVar("T")
Encode = Callable[[Event], ServerSentEvent]

_SEND_SECONDS = 60
"""A reader that takes nothing for this long counts as gone."""
_FINISH_SECONDS = STOP_SECONDS - 2
_STOPPING = event("error", detail="The server is stopping. Try again shortly.", code="stopping")


async def slowly(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await _while_wanted(partial(work, *args, **kwargs), current_request.get().share.threads)


async def waiting(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await _while_wanted(partial(work, *args, **kwargs), current_request.get().share.waiters)


async def _while_wanted(work: Callable[[], T], threads: CapacityLimiter) -> T:
    cancellation, receive = Cancellation(), current_request.get().receive

    async def cancel_when_gone() -> None:
        with suppress(HTTPException):  # A body that the route ignores may be too large.
            while (await receive())["type"] != "http.disconnect":
                pass
            cancellation.cancel()

    # Not a task group, which would wrap the work's errors.
    lookout = asyncio.create_task(cancel_when_gone())
    try:
        with working(cancellation=cancellation):
            return await to_thread.run_sync(work, limiter=threads)
    except Cancelled:
        raise ClientDisconnect from None
    finally:
        lookout.cancel()


def _named(event: Event) -> ServerSentEvent:
    return ServerSentEvent(json.dumps(event.data), event=event.name)


def event_stream(
    events: Generator[Event, None, None], encode: Encode = _named, mostly_waits: bool = False
) -> EventSourceResponse:
    """When the server stops, an answer gets time to finish. One who watches a job needs none.

    A stream also ends when its key is revoked, or its session is over.
    """
    share, stopping = current_request.get().share, anyio.Event()
    stream = _Stream(events, encode, share.waiters if mostly_waits else share.threads)

    async def end_when_stopping() -> None:
        await stopping.wait()
        await anyio.sleep(0 if mostly_waits else _FINISH_SECONDS)
        stream.interrupt(_STOPPING)

    async def end_when_shut_out() -> None:
        if wait := current_request.get().until_shut_out:
            error = await wait()
            stream.interrupt(event("error", detail=error.message, code=error.code))

    async def end_when_due() -> None:
        async with anyio.create_task_group() as lookouts:
            lookouts.start_soon(end_when_stopping)
            lookouts.start_soon(end_when_shut_out)

    return EventSourceResponse(
        stream,
        data_sender_callable=end_when_due,
        send_timeout=_SEND_SECONDS,
        cleanup_timeout=None,
        shutdown_event=stopping,
        shutdown_grace_period=_FINISH_SECONDS + 1,
    )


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
        self._owes_last_event = encode is _named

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
            return _named(self._interruption)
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
