"""Each account's share of this process: how often it may ask, and how much it may have open."""

import math
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass

from anyio import CapacityLimiter
from starlette.types import ASGIApp, Receive, Scope, Send

from abreast.errors import BusyError, UnauthorizedError
from abreast.interfaces.api.completions.errors import refusal
from abreast.platform.settings import Settings

BURST_SECONDS = 10
"""An account that has been quiet may use this many seconds' requests at once."""
THREADS = 32
"""Far more than there are cores, because a thread may only be waiting for a language model."""
_WAITERS = 256
"""For those who only wait for a job, which can take minutes, so that questions go on."""
_EXEMPT_PATHS = ("/", "/docs", "/health", "/metrics")


class Share:
    """Only the event loop touches one, so it needs no lock."""

    def __init__(self, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        self.settings = settings
        self.threads = CapacityLimiter(THREADS)
        self.waiters = CapacityLimiter(_WAITERS)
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
    share: Share
    receive: Receive
    """Once the body has been read, this tells when the client goes."""
    until_shut_out: Callable[[], Awaitable[UnauthorizedError]] | None = None
    """Waits until the caller's key is revoked, or its session is over."""


current_request: ContextVar[OpenRequest] = ContextVar("request")


class RateLimit:
    """Goes inside authentication, which names the owner. It refuses before a body is read."""

    def __init__(
        self, api: ASGIApp, settings: Settings, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._api = api
        self._shares: dict[str, Share] = defaultdict(lambda: Share(settings, clock))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._api(scope, receive, send)
            return
        # Public paths have a share of their own, so that strangers use up nobody's.
        state = scope.get("state", {})
        share = self._shares[state.get("owner") or ""]
        # Never reset: each request is a task of its own.
        current_request.set(OpenRequest(share, receive, state.get("until_shut_out")))
        if scope["path"] in _EXEMPT_PATHS or scope["path"].startswith("/static/"):
            await self._api(scope, receive, send)
            return
        try:
            share.enter()
        except BusyError as error:
            headers = {"Retry-After": str(error.retry_after)}
            respond = refusal(scope["path"], 429, error.message, error.code, headers)
            await respond(scope, receive, send)
            return
        try:
            await self._api(scope, receive, send)
        finally:
            share.leave()
