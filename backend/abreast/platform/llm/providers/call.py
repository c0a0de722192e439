"""What the official clients leave to their caller: hanging up, giving up, and naming the cause."""

import json
import math
import socket
import ssl
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import httpx
import httpx2

from abreast.platform.llm.providers.provider import Delta, ModelError, StalledError, silence
from abreast.platform.settings import is_loopback
from abreast.platform.work import current_work

# Enough of a server's complaint to act on, and short enough for a warning.
COMPLAINT_CHARACTERS = 200
# Connecting is the one wait that cannot be cancelled.
CONNECT_SECONDS = 10
# Some twenty times the stream of the longest answer. The clients buffer without a limit.
MOST_BYTES = 50_000_000
WATCH_SECONDS = 0.1
_PASSING_STATUSES = {408, 409, 425, 429, *range(500, 600)} - {501, 505}
_INVALID_STATUSES = {400, 422, 501}


class RefusedError(ModelError):
    """The server complained before it had begun to answer."""

    complaint = ""
    blames_request = False
    """Some field was not to its taste, whether or not the complaint says which."""


class Call:
    """One request, through a connection of its own."""

    def __init__(self, url: httpx2.URL, key: str, timeout: float, trust: ssl.SSLContext) -> None:
        self._url = url
        self._key = key
        self._timeout = timeout
        self._trust = trust
        self._patience = timeout
        self._deadline = math.inf
        self._connection: socket.socket | None = None
        self._response: httpx.Response | httpx2.Response | None = None
        self._has_begun = False
        self._fault: ModelError | None = None
        self._cancellation = current_work().cancellation
        self._stack = ExitStack()

    @property
    def http_options(self) -> dict[str, Any]:
        """For a client of httpx or of httpx2."""
        host, seconds = self._url.host, self._timeout
        is_here = is_loopback(host) or host == "0.0.0.0" or host.endswith(".localhost")
        return {
            "timeout": (min(seconds, CONNECT_SECONDS), seconds, seconds, seconds),
            "verify": self._trust,
            "trust_env": not is_here,  # A proxy's loopback is not ours.
            "follow_redirects": False,
            "event_hooks": {"request": [self._sending], "response": [self._answered]},
        }

    @contextmanager
    def watched(self, patience: float) -> Iterator[None]:
        """Hangs up when cancelled, or after `patience` seconds without a word. Whatever the client
        raises becomes a ModelError."""
        self._patience, self._deadline = patience, time.monotonic() + patience
        with self._stack:
            self._stack.enter_context(self._cancellation.calling(self._hang_up))
            ended = threading.Event()
            self._stack.callback(ended.set)
            threading.Thread(target=self._watch, args=(ended,), daemon=True).start()
            try:
                yield
            except ModelError:
                raise
            except Exception as error:  # Three clients, two HTTP libraries and their parsers.
                raise self._fault or self._explained(error) from error

    def timed(self, deltas: Iterable[Delta]) -> Iterator[Delta]:
        """Words renew the patience. The time that the reader takes does not count."""
        was_empty = False
        for delta in deltas:
            left, self._deadline = self._deadline - time.monotonic(), math.inf
            self._has_begun = True
            yield delta
            is_empty = not (delta.text.strip() or delta.reasoning.strip())
            # One empty event opens many a stream. More of them are no sign of reading a prompt.
            if not is_empty or (was_empty and left > self._timeout):
                left = self._patience = self._timeout
            self._deadline, was_empty = time.monotonic() + left, is_empty
        if self._fault or not self._has_begun:
            raise self._fault or _garbage()

    def _sending(self, request: httpx.Request | httpx2.Request) -> None:
        request.extensions["trace"] = self._trace
        # The clients insist on a key, or take one from the environment that is another server's.
        if not self._key and request.headers.get("Authorization", "").startswith("Bearer"):
            del request.headers["Authorization"]

    def _answered(self, response: httpx.Response | httpx2.Response) -> None:
        self._response = response

    def _trace(self, step: str, info: Mapping[str, Any]) -> None:
        # Only shutting a socket down wakes a thread that reads it. A copy outlives the change
        # to TLS, and is there before the headers, which a busy server is slow to send.
        if step.endswith("connect_tcp.complete"):
            copy = info["return_value"].get_extra_info("socket").dup()
            self._connection = self._stack.enter_context(copy)
            self._cancellation.check()

    def _watch(self, ended: threading.Event) -> None:
        """Pings never reach the caller of a client, and would hold the connection open for ever."""
        while not ended.wait(WATCH_SECONDS):
            if time.monotonic() > self._deadline:
                self._fault = silence(self._patience)
            elif self._response is not None and self._response.num_bytes_downloaded > MOST_BYTES:
                self._fault = _garbage()
            if self._fault:
                self._hang_up()

    def _hang_up(self) -> None:
        if self._connection:
            with suppress(OSError):  # The server hung up first.
                self._connection.shutdown(socket.SHUT_RDWR)

    def _explained(self, error: Exception) -> ModelError:
        cause = _transport_error(error)
        unreached = f"could not be reached at {self._url.netloc.decode()}"
        if isinstance(cause, httpx.ConnectTimeout | httpx2.ConnectTimeout):
            return StalledError(f"{unreached}: {cause}. Check ABREAST_LLM_BASE_URL")
        if isinstance(cause, httpx.ConnectError | httpx2.ConnectError):
            return ModelError(f"{unreached}: {cause}. Check ABREAST_LLM_BASE_URL", passing=True)
        if isinstance(cause, httpx.TimeoutException | httpx2.TimeoutException):
            return silence(self._timeout)
        if cause and not isinstance(cause, httpx.ProxyError | httpx2.ProxyError):
            return ModelError(f"was cut off: {cause}", passing=True)
        if self._response is None:
            # The error's own words may hold the proxy's password.
            return ModelError(f"{unreached}. Check HTTPS_PROXY, HTTP_PROXY and ALL_PROXY")
        if not self._response.is_success:
            return self._refusal(self._response)
        if not (said := getattr(error, "body", None) or getattr(error, "error", None)):
            return _garbage()
        reported = f"reported an error: {self._quote(_complaint(said))}"
        if self._has_begun:
            return ModelError(reported, passing=True)
        refusal = RefusedError(reported, passing=True)
        refusal.complaint = _complaint(said)
        return refusal

    def _refusal(self, response: httpx.Response | httpx2.Response) -> ModelError:
        status, complaint = response.status_code, ""
        # These complaints often quote a part of the key, so they are not passed on.
        if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            return ModelError(f"refused access (HTTP {status}). Check ABREAST_LLM_API_KEY")
        with suppress(ValueError, RuntimeError):  # A proxy's HTML page has none worth showing.
            complaint = _complaint(response.json())
        cause = f"answered HTTP {status}" + (f": {self._quote(complaint)}" if complaint else "")
        is_too_long = "context" in complaint.lower() or "too long" in complaint.lower()
        if status == httpx.codes.NOT_FOUND:
            cause += ". Check ABREAST_LLM_BASE_URL and ABREAST_LLM_MODEL"
        elif is_too_long and status not in _PASSING_STATUSES:
            cause += ". Check ABREAST_LLM_CONTEXT_TOKENS"
        wait = response.headers.get("Retry-After", "")
        refusal = RefusedError(
            cause, passing=status in _PASSING_STATUSES, wait=float(wait) if wait.isdecimal() else 0
        )
        refusal.complaint = "" if status == httpx.codes.TOO_MANY_REQUESTS else complaint
        refusal.blames_request = status in _INVALID_STATUSES and not is_too_long
        return refusal

    def _quote(self, text: str) -> str:
        text = text.replace(self._key, "[key]") if self._key else text
        # A server may echo the prompt, and the log leaves out what stands in these quotes.
        return "“" + " ".join(text.split())[:COMPLAINT_CHARACTERS].rstrip(".") + "”"


def _transport_error(error: BaseException | None) -> BaseException | None:
    while error and not isinstance(error, httpx.TransportError | httpx2.TransportError):
        error = error.__cause__ or error.__context__
    return error


def _complaint(body: object) -> str:
    """The message in an error's JSON. Gemini puts its error in a list."""
    match body:
        case [only]:
            return _complaint(only)
        case {"error": inner} | {"message": inner} | {"detail": inner} if inner:
            return _complaint(inner)
        case str():
            return body
    return json.dumps(body) if body else ""


def _garbage() -> ModelError:
    return ModelError(
        "sent something other than a chat stream or a list of models. Check ABREAST_LLM_BASE_URL "
        "and ABREAST_LLM_PROVIDER"
    )
