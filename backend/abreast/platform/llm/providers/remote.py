"""What the providers with a server share: the address, the key, and learning what it accepts."""

import re
import ssl
from abc import abstractmethod
from collections.abc import Generator
from contextlib import closing
from functools import cached_property
from typing import TypeVar

import httpx2

from abreast.errors import InvalidError
from abreast.platform.llm.providers.call import Call, RefusedError
from abreast.platform.llm.providers.provider import THINKING_TOKENS, Delta, Provider, Request
from abreast.platform.llm.tokens import prompt_tokens
from abreast.platform.settings import Settings

T = TypeVar("T")

READING_PATIENCE = 5
"""How many time-outs a server may ping for before its first word. llama.cpp pings while it reads
the prompt, which takes minutes on a CPU."""

# The words by which a refusal points at a field.
THINKING = r"reasoning|think|effort"
FORMAT = r"schema|(?<![a-z])format|json_object|grammar"
_ROOM = r"context|too large|at most|maximum"


class Options:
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


class Remote(Provider):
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

    def attempt(self, request: Request) -> Generator[Delta, None, None]:
        options = Options(self._accepted)
        while True:
            call = self._call()
            try:
                with (
                    call.watched(READING_PATIENCE * self._settings.llm_timeout),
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
        self, request: Request, options: Options, call: Call
    ) -> Generator[Delta, None, None]: ...

    @abstractmethod
    def _models(self, call: Call) -> list[str]: ...

    def _limit(self, request: Request, options: Options, thinks: bool) -> int:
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
