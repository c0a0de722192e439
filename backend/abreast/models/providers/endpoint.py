"""Posting to a model server and reading its stream, whatever the format of the events."""

import json
import socket
import ssl
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, JsonValue, ValidationError

from abreast.config import Settings
from abreast.errors import InvalidError
from abreast.models.cancellation import Cancellation, current_cancellation
from abreast.models.providers.provider import ModelError, silence

# An event carries a few tokens, or at most one whole answer. More than this is no event.
LONGEST_LINE_BYTES = 1_000_000
# Enough of a server's complaint to act on, and short enough for a warning.
COMPLAINT_CHARACTERS = 200
# Connecting is the one wait that cannot be cancelled.
CONNECT_SECONDS = 10
_PASSING_STATUSES = {408, 409, 425, 429, *range(500, 600)} - {501, 505}


class _Error(BaseModel):
    message: str = ""


class Event(BaseModel):
    """What the events and the error responses of all formats share."""

    error: _Error | str | None = None

    @property
    def complaint(self) -> str:
        return self.error.message if isinstance(self.error, _Error) else self.error or ""

    @property
    def is_keep_alive(self) -> bool:
        return False


class _Refusal(Event):
    detail: JsonValue = None
    message: str = ""


E = TypeVar("E", bound=Event)


class RefusedError(ModelError):
    """The server did not like the request."""

    def __init__(self, cause: str, complaint: str) -> None:
        super().__init__(cause)
        self.complaint = complaint


class Endpoint:
    def __init__(self, settings: Settings, base_url: str, path: str) -> None:
        self._url = _address(base_url, path)
        self._timeout = settings.llm_timeout
        self.key = settings.llm_api_key.get_secret_value().strip() if settings.llm_api_key else ""
        if not (self.key.isascii() and self.key.isprintable()):
            raise InvalidError(
                "ABREAST_LLM_API_KEY holds a line break or an unusual character. Copy it again.",
                "bad_settings",
            )

    @property
    def bearer(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        """Loading the certificates takes longer than all else in a call."""
        return httpx.create_ssl_context()

    def events(
        self, body: object, headers: Mapping[str, str], shape: type[E], prefix: bytes = b"data:"
    ) -> Generator[E, None, None]:
        """The JSON of each line that starts with `prefix`."""
        cancellation = current_cancellation()
        try:
            with ExitStack() as stack:
                response = self._post(body, headers, cancellation, stack)
                if not response.is_success:
                    raise self._refusal(response)
                yield from self._parsed(response, shape, prefix)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            where = self._url.netloc.decode()
            raise ModelError(
                f"could not be reached at {where}: {error}. Check ABREAST_LLM_BASE_URL",
                passing=isinstance(error, httpx.ConnectError),
            ) from error
        except httpx.TimeoutException as error:
            raise silence(self._timeout) from error
        except httpx.HTTPError as error:
            raise ModelError(f"was cut off: {error}", passing=True) from error

    def _post(
        self, body: object, headers: Mapping[str, str], cancellation: Cancellation, stack: ExitStack
    ) -> httpx.Response:
        def watch(step: str, info: Mapping[str, Any]) -> None:
            # Only shutting a socket down wakes a thread that reads it. A copy outlives the change
            # to TLS, and is there before the headers, which a busy server is slow to send.
            if step.endswith("connect_tcp.complete"):
                copy = stack.enter_context(info["return_value"].get_extra_info("socket").dup())
                stack.enter_context(cancellation.calling(lambda: _hang_up(copy)))

        timeout = httpx.Timeout(self._timeout, connect=min(self._timeout, CONNECT_SECONDS))
        client = stack.enter_context(httpx.Client(timeout=timeout, verify=self._trust))
        return stack.enter_context(
            client.stream(
                "POST",
                self._url,
                content=json.dumps(body),
                headers={"Content-Type": "application/json", **headers},
                extensions={"trace": watch},
            )
        )

    def _parsed(self, response: httpx.Response, shape: type[E], prefix: bytes) -> Iterator[E]:
        heard, streams = time.monotonic(), False
        for line in _lines(response):
            data = line.removeprefix(prefix).strip() if line.startswith(prefix) else b""
            if data == b"[DONE]":
                return
            streams = streams or bool(data)
            if data and not (event := self._event(data, shape)).is_keep_alive:
                yield event
                heard = time.monotonic()
            elif time.monotonic() - heard > self._timeout:
                # Keep-alives would otherwise hold the connection open for ever.
                raise silence(self._timeout)
        if not streams:
            raise _garbage()

    def _event(self, data: bytes, shape: type[E]) -> E:
        try:
            event = shape.model_validate_json(data)
        except ValidationError:
            raise _garbage() from None
        if event.error:
            raise ModelError(f"reported an error: {self._quote(event.complaint)}", passing=True)
        return event

    def _refusal(self, response: httpx.Response) -> ModelError:
        status = response.status_code
        # These complaints often quote a part of the key, so they are not passed on.
        if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            return ModelError(f"refused access (HTTP {status}). Check ABREAST_LLM_API_KEY")
        complaint = _complaint(response)
        cause = f"answered HTTP {status}" + (f": {self._quote(complaint)}" if complaint else "")
        if status in _PASSING_STATUSES:
            wait = response.headers.get("Retry-After", "")
            return ModelError(cause, passing=True, wait=float(wait) if wait.isdecimal() else 0)
        if status == httpx.codes.NOT_FOUND:
            cause += ". Check ABREAST_LLM_BASE_URL and ABREAST_LLM_MODEL"
        elif "context" in complaint.lower() or "too long" in complaint.lower():
            cause += ". Check ABREAST_LLM_CONTEXT_TOKENS"
        return RefusedError(cause, complaint)

    def _quote(self, text: str) -> str:
        text = text.replace(self.key, "[key]") if self.key else text
        # A server may echo the prompt, and the log leaves out what stands in these quotes.
        return "“" + " ".join(text.split())[:COMPLAINT_CHARACTERS].rstrip(".") + "”"


def _address(base_url: str, path: str) -> httpx.URL:
    invalid = InvalidError(
        "ABREAST_LLM_BASE_URL must be an address such as http://localhost:8080/v1.", "bad_settings"
    )
    try:
        url = httpx.URL(base_url.strip())
    except httpx.InvalidURL as error:
        raise invalid from error
    if url.scheme not in ("http", "https") or not url.host:
        raise invalid
    base = url.path.rstrip("/")
    if path.startswith(("/v1/", "/api/")):
        # People paste the address that they use for OpenAI-compatible clients.
        base = base.removesuffix("/v1")
    return url.copy_with(path=base + path)


def _lines(response: httpx.Response) -> Iterator[bytes]:
    """`iter_lines` would also split at U+2028, which JSON may hold unescaped."""
    rest = b""
    for chunk in response.iter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
        if len(rest) > LONGEST_LINE_BYTES:
            raise _garbage()
    if rest.endswith(b"}"):
        yield rest


def _complaint(response: httpx.Response) -> str:
    """The message in an error response. A proxy's HTML page has none worth showing."""
    # Gemini puts its error in a list.
    body = next(response.iter_bytes(65_536), b"").strip().removeprefix(b"[").removesuffix(b"]")
    try:
        refusal = _Refusal.model_validate_json(body)
    except ValidationError:
        return ""
    return refusal.complaint or refusal.message or str(refusal.detail or "")


def _garbage() -> ModelError:
    return ModelError(
        "sent something other than a chat stream. Check ABREAST_LLM_BASE_URL and "
        "ABREAST_LLM_PROVIDER"
    )


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):  # The server hung up first.
        connection.shutdown(socket.SHUT_RDWR)
