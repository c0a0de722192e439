"""Each account's share of this process: its rate, its open requests and its threads.

Slow work runs in the account's own threads, so that uploads, lists and other people's questions
never queue behind its questions.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import ParamSpec, TypeVar

from anyio import CapacityLimiter, to_thread
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Receive

from abreast.errors import BusyError, UnauthorizedError
from abreast.platform.settings import Settings
from abreast.platform.work import Cancellation, Cancelled, working

BURST_SECONDS = 10
"""An account that has been quiet may use this many seconds' requests at once."""
THREADS = 32
"""Far more than there are cores, because a thread may only be waiting for a language model."""
_WAIT_THREADS = 256
"""For those who only wait for a job, which can take minutes, so that questions go on."""

P = ParamSpec("P")
T = TypeVar("T")


class AccountLimits:
    """Only the event loop touches one, so it needs no lock."""

    def __init__(self, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        self.settings = settings
        self.threads = CapacityLimiter(THREADS)
        self.wait_threads = CapacityLimiter(_WAIT_THREADS)
        self._clock = clock
        self._tokens = math.inf
        self._counted_at = clock()
        self._open = 0

    def enter(self) -> None:
        rate, now = self.settings.max_requests_per_second, self._clock()
        self._tokens = min(self._tokens + rate * (now - self._counted_at), rate * BURST_SECONDS)
        self._counted_at = now
        if self._tokens < 1:
            raise BusyError(
                f"You are sending more than {rate:,} requests a second. "
                "Slow down, or raise ABREAST_MAX_REQUESTS_PER_SECOND.",
                "rate_limited",
            )
        if self._open >= self.settings.max_open_requests:
            raise BusyError(
                f"You already have {self._open:,} requests and streams open. "
                "Close some, or raise ABREAST_MAX_OPEN_REQUESTS.",
                "too_many_open",
            )
        self._tokens -= 1
        self._open += 1

    def leave(self) -> None:
        self._open -= 1


@dataclass(frozen=True)
class OpenRequest:
    limits: AccountLimits
    receive: Receive
    """Once the body has been read, this tells when the client goes."""
    wait_for_revocation: Callable[[], Awaitable[UnauthorizedError]] | None = None
    """Waits until the caller's key is revoked, or its session is over."""


current_request: ContextVar[OpenRequest] = ContextVar("request")


async def in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """For work that runs models or waits for a document. A disconnect cancels it."""
    threads = current_request.get().limits.threads
    return await _until_disconnect(partial(work, *args, **kwargs), threads)


async def wait_in_thread(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """As `in_thread`, for work that only waits for a job or for another server."""
    threads = current_request.get().limits.wait_threads
    return await _until_disconnect(partial(work, *args, **kwargs), threads)


async def _until_disconnect(work: Callable[[], T], threads: CapacityLimiter) -> T:
    cancellation, receive = Cancellation(), current_request.get().receive

    async def cancel_on_disconnect() -> None:
        with suppress(HTTPException):  # A body that the route ignores may be too large.
            while (await receive())["type"] != "http.disconnect":
                pass
            cancellation.cancel()

    # Not a task group, which would wrap the work's errors.
    watcher = asyncio.create_task(cancel_on_disconnect())
    try:
        with working(cancellation=cancellation):
            return await to_thread.run_sync(work, limiter=threads)
    except Cancelled:
        raise ClientDisconnect from None
    finally:
        watcher.cancel()
