"""What the providers with a server share.

That is the address and the key, learning which fields the server accepts, and what the official
clients leave to their caller: hanging up, giving up, and naming the cause.
"""

import json
import math
import re
import socket
import ssl
import threading
import time
from abc import abstractmethod
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar

import httpx
import httpx2

from abreast.errors import InvalidError
from abreast.platform.llm.language import ModelError, StalledError, prompt_tokens
from abreast.platform.llm.providers.provider import (
    THINKING_TOKENS,
    Delta,
    Provider,
    ProviderRequest,
    silence,
)
from abreast.platform.settings import Settings, is_loopback
from abreast.platform.work import current_work

T = TypeVar("T")

FIRST_WORD_TIMEOUTS = 5
"""How many time-outs a server may ping for before its first word. llama.cpp pings while it reads
the prompt, which takes minutes on a CPU."""

# The words by which a refusal points at a field.
THINKING = r"reasoning|think|effort"
FORMAT = r"schema|(?<![a-z])format|json_object|grammar"
_ROOM = r"context|too large|at most|maximum"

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
        self._silence_limit = timeout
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
    def watched(self, seconds: float) -> Iterator[None]:
        """Hangs up when cancelled, or after `seconds` without a word. Whatever the client
        raises becomes a ModelError."""
        self._silence_limit, self._deadline = seconds, time.monotonic() + seconds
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
        """Words move the deadline. The time that the reader takes does not count."""
        was_empty = False
        for delta in deltas:
            left, self._deadline = self._deadline - time.monotonic(), math.inf
            self._has_begun = True
            yield delta
            is_empty = not (delta.text.strip() or delta.reasoning.strip())
            # One empty event opens many a stream. More of them are no sign of reading a prompt.
            if not is_empty or (was_empty and left > self._timeout):
                left = self._silence_limit = self._timeout
            self._deadline, was_empty = time.monotonic() + left, is_empty
        if self._fault or not self._has_begun:
            raise self._fault or _unexpected_reply()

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
                self._fault = silence(self._silence_limit)
            elif self._response is not None and self._response.num_bytes_downloaded > MOST_BYTES:
                self._fault = _unexpected_reply()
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
            return _unexpected_reply()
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


class RequestOptions:
    """The fields of one request that servers differ in. Which they accept is learnt from their
    refusals, and remembered in `accepted` once a request has got through."""

    def __init__(self, accepted: dict[str, int]) -> None:
        self._accepted = accepted
        self._steps = dict(accepted)
        self._open: dict[str, str] = {}
        """The cue of each option that has a further choice."""
        self._dispensable: dict[str, int] = {}
        """The step that leaves it out, for each option that the server has never accepted."""
        self._guessed: list[str] = []

    def pick(self, name: str, cue: str, *choices: T) -> T:
        """The best choice that was not refused. A last choice of None leaves the field out."""
        step, last = self._steps.setdefault(name, 0), len(choices) - 1
        if step < last:
            self._open[name] = cue
            if choices[last] is None and name not in self._accepted:
                self._dispensable[name] = last
        return choices[step]

    def retreat(self, refusal: RefusedError) -> bool:
        """Whether there is a plainer request to try."""
        named = [
            name for name, cue in self._open.items() if re.search(cue, refusal.complaint, re.I)
        ]
        if named:
            self._steps[named[0]] += 1
        elif refusal.blames_request and self._dispensable:
            name, last = next(iter(self._dispensable.items()))
            self._steps[name] = last
            self._guessed.append(name)
        else:
            return False
        self._open.clear()
        self._dispensable.clear()
        return True

    def confirm(self) -> None:
        """Of the fields that were left out on a guess, only the last is known to be at fault."""
        doubtful = self._guessed[:-1]
        self._accepted.update({n: step for n, step in self._steps.items() if n not in doubtful})


class RemoteProvider(Provider):
    def __init__(self, settings: Settings, url: httpx2.URL) -> None:
        self._settings = settings
        self._model = settings.llm_model or ""
        self._url = url
        self._base_url = str(url.copy_with(query=None))
        self.address = f"{url.scheme}://{url.netloc.decode()}{url.path.rstrip('/')}"
        self._accepted: dict[str, int] = {}
        self._key = settings.llm_api_key.get_secret_value().strip() if settings.llm_api_key else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise InvalidError(
                "ABREAST_LLM_API_KEY holds a line break or an unusual character. Copy it again.",
                "bad_settings",
            )

    def attempt(self, request: ProviderRequest) -> Generator[Delta, None, None]:
        options = RequestOptions(self._accepted)
        while True:
            call = self._call()
            try:
                with (
                    call.watched(FIRST_WORD_TIMEOUTS * self._settings.llm_timeout),
                    closing(self._stream(request, options, call)) as deltas,
                ):
                    for number, delta in enumerate(call.timed(deltas)):
                        if not number:
                            options.confirm()
                        yield delta
                return
            except RefusedError as refusal:
                if not options.retreat(refusal):
                    raise

    def models(self) -> list[str]:
        call = self._call()
        with call.watched(self._settings.llm_timeout):
            return sorted({name.strip() for name in self._models(call)})

    @abstractmethod
    def _stream(
        self, request: ProviderRequest, options: RequestOptions, call: Call
    ) -> Generator[Delta, None, None]: ...

    @abstractmethod
    def _models(self, call: Call) -> list[str]: ...

    def _limit(self, request: ProviderRequest, options: RequestOptions, thinks: bool) -> int:
        """A model that thinks gets more: if its server objects, what the context has left."""
        if not (thinks or request.thinks):
            return request.max_tokens
        wanted = request.max_tokens + THINKING_TOKENS
        left = self._settings.llm_context_tokens - prompt_tokens(request.messages)
        return options.pick("room", _ROOM, wanted, min(wanted, left))

    def _call(self) -> Call:
        return Call(self._url, self._key, self._settings.llm_timeout, self._trust)

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        """The system's certificates. Loading them takes longer than all else in a call."""
        return httpx2.create_ssl_context()


def base_of(address: str, pasted: str) -> httpx2.URL:
    """`pasted` matches the end of a path that people copy along, and that the client adds."""
    invalid = InvalidError(
        "ABREAST_LLM_BASE_URL must be an address such as http://localhost:8080/v1.", "bad_settings"
    )
    try:
        url = httpx2.URL(address.strip())
    except httpx2.InvalidURL as error:
        raise invalid from error
    if url.scheme not in ("http", "https") or not url.host:
        raise invalid
    return url.copy_with(path=re.sub(f"({pasted})$", "", url.path.rstrip("/")), fragment=None)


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


def _unexpected_reply() -> ModelError:
    return ModelError(
        "sent something other than a chat stream or a list of models. Check ABREAST_LLM_BASE_URL "
        "and ABREAST_LLM_PROVIDER"
    )
