"""A language model behind any server that speaks OpenAI's chat completions."""

import json
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

import httpx
from pydantic import BaseModel, ValidationError

from abreast.config import Settings
from abreast.errors import InvalidError, UnavailableError
from abreast.models.language import Message
from abreast.models.reasoning import LateReasoningError, ReasoningFilter

# How servers say that the model ended by itself.
FINISHED = {"stop", "stop_sequence", "eos", "eos_token", "end_turn"}
# An event carries a few tokens, or at most one whole answer. More than this is no event.
LONGEST_LINE_BYTES = 1_000_000
# Enough of a server's complaint to act on, and short enough for a warning.
COMPLAINT_CHARACTERS = 200


class _Delta(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    delta: _Delta | None = None
    finish_reason: str | None = None


class _Error(BaseModel):
    message: str = ""


class _Event(BaseModel):
    choices: list[_Choice] | None = None
    error: _Error | str | None = None

    @property
    def complaint(self) -> str:
        return self.error.message if isinstance(self.error, _Error) else self.error or ""


class OpenAICompatible:
    """It does not retry: the composer can answer sooner than a struggling server."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._url = _endpoint(settings.llm_base_url or "")
        self._key = settings.llm_api_key.get_secret_value().strip() if settings.llm_api_key else ""
        if not (self._key.isascii() and self._key.isprintable()):
            raise InvalidError(
                "ABREAST_LLM_API_KEY holds a line break or an unusual character. Copy it again.",
                "bad_settings",
            )
        # Both are learnt from the server's answers.
        self._limit_field = "max_tokens"
        self._reasons_unannounced = False

    def stream(self, messages: Sequence[Message]) -> Generator[str, None, None]:
        try:
            with self._request(messages) as response:
                yield from self._answer(response)
        except httpx.TimeoutException as error:
            raise self._silence() from error
        except httpx.ConnectError as error:
            where = self._url.netloc.decode()
            raise self._failure(
                f"could not be reached at {where}: {error}. Check ABREAST_LLM_BASE_URL"
            ) from error
        except httpx.HTTPError as error:
            raise self._failure(f"was cut off: {error}") from error
        except LateReasoningError as error:
            self._reasons_unannounced = True
            raise self._failure("sent its reasoning as if it were the answer. Ask again") from error

    @contextmanager
    def _request(self, messages: Sequence[Message]) -> Iterator[httpx.Response]:
        headers = {"Content-Type": "application/json", "Accept": "text/event-stream"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        limit_field = self._limit_field
        body = {
            "model": self._settings.llm_model,
            "messages": [asdict(message) for message in messages],
            "stream": True,
            limit_field: self._settings.llm_max_tokens,
        }
        with (
            httpx.Client(headers=headers, timeout=self._settings.llm_timeout) as client,
            client.stream("POST", self._url, content=json.dumps(body)) as response,
        ):
            if response.is_success:
                yield response
                return
            complaint = _complaint(response)
        # Most servers ignore the newer field, and OpenAI's newer models refuse the older one.
        if limit_field != "max_tokens" or "max_completion_tokens" not in complaint:
            raise self._refusal(response.status_code, complaint)
        self._limit_field = "max_completion_tokens"
        with self._request(messages) as response:
            yield response

    def _answer(self, response: httpx.Response) -> Iterator[str]:
        reasoning = ReasoningFilter(expected=self._reasons_unannounced)
        spoke, finish = False, None
        for choice in self._choices(response):
            if choice.delta and (text := reasoning.feed(choice.delta.content or "")):
                spoke = True
                yield text
            if finish := choice.finish_reason:
                break
        if not finish:
            raise self._failure("was cut off before the end of its answer")
        if finish.lower() == "length":
            raise self._failure("was cut off at its length limit. Raise ABREAST_LLM_MAX_TOKENS")
        if finish.lower() not in FINISHED:
            raise self._failure(f"stopped early: {self._quote(finish)}")
        if rest := reasoning.flush():
            yield rest
        elif not spoke:
            raise self._failure("gave an empty answer")

    def _choices(self, response: httpx.Response) -> Iterator[_Choice]:
        heard, streams = time.monotonic(), False
        for line in self._lines(response):
            if not line.startswith(b"data:"):
                # Keep-alive comments would otherwise hold the connection open for ever.
                if time.monotonic() - heard > self._settings.llm_timeout:
                    raise self._silence()
                continue
            data, streams = line.removeprefix(b"data:").strip(), True
            if data == b"[DONE]":
                return
            try:
                event = _Event.model_validate_json(data or b"{}")
            except ValidationError:
                raise self._garbage() from None
            if event.error:
                raise self._failure(f"reported an error: {self._quote(event.complaint)}")
            yield from (event.choices or [])[:1]
            heard = time.monotonic()
        if not streams:
            raise self._garbage()

    def _lines(self, response: httpx.Response) -> Iterator[bytes]:
        """`iter_lines` would also split at U+2028, which JSON may hold unescaped."""
        rest = b""
        for chunk in response.iter_bytes():
            *lines, rest = (rest + chunk).split(b"\n")
            yield from lines
            if len(rest) > LONGEST_LINE_BYTES:
                raise self._garbage()
        if rest.endswith(b"}"):
            yield rest

    def _refusal(self, status: int, complaint: str) -> UnavailableError:
        # These complaints often quote a part of the key, so they are not passed on.
        if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            return self._failure(f"refused access (HTTP {status}). Check ABREAST_LLM_API_KEY")
        cause = f"answered HTTP {status}" + (f": {self._quote(complaint)}" if complaint else "")
        if status == httpx.codes.NOT_FOUND:
            cause += ". Check ABREAST_LLM_BASE_URL and ABREAST_LLM_MODEL"
        return self._failure(cause)

    def _silence(self) -> UnavailableError:
        seconds = self._settings.llm_timeout
        return self._failure(
            f"was silent for {seconds:g} s. Raise ABREAST_LLM_TIMEOUT if it is slow"
        )

    def _garbage(self) -> UnavailableError:
        return self._failure("sent something other than a chat stream. Check ABREAST_LLM_BASE_URL")

    def _failure(self, cause: str) -> UnavailableError:
        return UnavailableError(f"The language model {cause}.", "model_failed")

    def _quote(self, text: str) -> str:
        text = text.replace(self._key, "[key]") if self._key else text
        return " ".join(text.split())[:COMPLAINT_CHARACTERS].rstrip(".")


def _endpoint(base_url: str) -> httpx.URL:
    invalid = InvalidError(
        "ABREAST_LLM_BASE_URL must be an address such as http://localhost:11434/v1.", "bad_settings"
    )
    try:
        url = httpx.URL(base_url.strip())
    except httpx.InvalidURL as error:
        raise invalid from error
    if url.scheme not in ("http", "https") or not url.host:
        raise invalid
    return url.copy_with(path=url.path.rstrip("/") + "/chat/completions")


def _complaint(response: httpx.Response) -> str:
    """The message in an error response. A proxy's HTML page has none worth showing."""
    try:
        return _Event.model_validate_json(next(response.iter_bytes(65_536), b"")).complaint
    except ValidationError:
        return ""
