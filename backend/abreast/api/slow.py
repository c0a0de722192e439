"""Work that runs models or waits for a document.

It has threads of its own, so that uploads and lists never queue behind questions.
"""

import json
import threading
from collections.abc import Callable, Generator
from functools import partial
from typing import ParamSpec, Self, TypeVar

from anyio import CapacityLimiter, to_thread
from sse_starlette import EventSourceResponse, ServerSentEvent

from abreast.chat.events import Event
from abreast.models.cancellation import Cancellation, Cancelled

P = ParamSpec("P")
T = TypeVar("T")
Encode = Callable[[Event], ServerSentEvent]

_THREADS = CapacityLimiter(32)
"""Far more than there are cores, because a thread may only be waiting for a language model."""
_WAITERS = CapacityLimiter(256)
"""For those who only wait for a job, which can take minutes, so that questions go on."""
_SEND_SECONDS = 60
"""A reader that takes nothing for this long counts as gone."""


async def slowly(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await to_thread.run_sync(partial(work, *args, **kwargs), limiter=_THREADS)


async def waiting(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await to_thread.run_sync(partial(work, *args, **kwargs), limiter=_WAITERS)


def _named(event: Event) -> ServerSentEvent:
    return ServerSentEvent(json.dumps(event.data), event=event.name)


def event_stream(
    events: Generator[Event, None, None], encode: Encode = _named, mostly_waits: bool = False
) -> EventSourceResponse:
    stream = _Stream(events, encode, _WAITERS if mostly_waits else _THREADS)
    return EventSourceResponse(stream, send_timeout=_SEND_SECONDS, cleanup_timeout=None)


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

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> ServerSentEvent:
        event = await to_thread.run_sync(self._next, abandon_on_cancel=True, limiter=self._threads)
        if event is None:
            raise StopAsyncIteration
        return self._encode(event)

    async def aclose(self) -> None:
        """The response calls this however it ends. Closing saves what was written so far."""
        self._cancellation.cancel()
        await to_thread.run_sync(self._close)

    def _next(self) -> Event | None:
        try:
            with self._running, self._cancellation.applied():
                return next(self._events, None)
        except Cancelled:
            return None

    def _close(self) -> None:
        """A step that the reader walked out on may still be running."""
        with self._running:
            self._events.close()
