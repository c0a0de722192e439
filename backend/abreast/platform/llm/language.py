"""What the rest of the program knows of a language model.

That is its messages and their sizes in tokens, its errors, and how to ask it for JSON.
"""

import json
import re
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from abreast.errors import UnavailableError

Shape = TypeVar("Shape", bound=BaseModel)

T = TypeVar("T")

# Errs high for English. Many tokenizers spend a token on each digit, sign and non-Latin character.
_TOKEN = re.compile(r"[A-Za-z]{1,5}| (?=\d)|\S")
_TEMPLATE_TOKENS = 8
"""What a chat template puts around a message."""

_OBJECT_START = re.compile(r'\{\s*["}]')


@dataclass(frozen=True)
class PromptMessage:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Estimate:
    """The most that reading would ask of the language model. All 0 when there is none."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class ModelError(UnavailableError):
    """`cause` completes the sentence "The language model ..."."""

    def __init__(self, cause: str, *, passing: bool = False, wait: float = 0) -> None:
        super().__init__(f"The language model {cause}.", "model_failed")
        self.passing = passing
        """Another attempt may succeed."""
        self.wait = wait
        """The seconds that the server asked for before it."""


class BadAnswerError(ModelError):
    """The model works, but what it wrote cannot be used. Another prompt may do better."""


class StalledError(ModelError):
    """It was waited for in vain."""


class WrongFormError(UnavailableError):
    """The model works, but its answer is of no use: in another form, too long, a loop or empty."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "model_failed")


class LanguageModel(Protocol):
    @property
    def name(self) -> str:
        """Tells it from any other: the provider, the address and the model. It holds no key."""

    @property
    def room(self) -> int:
        """The most tokens that a prompt may have."""

    def stream(
        self, messages: Sequence[PromptMessage], shape: type[BaseModel] | None = None
    ) -> Generator[str, None, None]:
        """The answer in pieces, without the model's reasoning. Closing it hangs up.

        An empty piece says only that the model is at work. Unless the whole answer arrives, it
        raises UnavailableError with the code `model_failed`. With a `shape`, the server is asked
        for such JSON at temperature 0, which it may not heed: use `ask_json`.
        """

    def close(self) -> None: ...


def estimate_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def prompt_tokens(messages: Sequence[PromptMessage]) -> int:
    return sum(estimate_tokens(message.content) + _TEMPLATE_TOKENS for message in messages)


def fitting(
    room: int, items: Sequence[T], prompt: Callable[[list[T]], list[PromptMessage]]
) -> list[T]:
    """The items, most important first, that leave their prompt within `room` tokens."""
    if prompt_tokens(prompt(list(items))) <= room:
        return list(items)
    kept: list[T] = []
    for item in items:
        if prompt_tokens(prompt([*kept, item])) <= room:
            kept.append(item)
    return kept


def ask_json(model: LanguageModel, messages: Sequence[PromptMessage], shape: type[Shape]) -> Shape:
    """The first JSON object of that shape in the model's answer.

    The prompt must show the shape, because many servers ignore a request for a format. Raises
    WrongFormError if it answers anything else, and another UnavailableError if it fails.
    """
    try:
        answer = "".join(model.stream(messages, shape))
    except BadAnswerError as error:
        raise WrongFormError(error.message) from error
    for text in _objects(answer):
        with suppress(ValidationError):
            return _validated(text, shape)
    raise WrongFormError("The language model did not answer in the form that was asked for.")


def _validated(text: str, shape: type[Shape]) -> Shape:
    """Models write null for a field that they mean to leave out, so its default then holds."""
    try:
        return shape.model_validate_json(text)
    except ValidationError as error:
        data = json.loads(text)
        for fault in error.errors():
            if fault["input"] is None:
                _leave_out(data, fault["loc"])
        return shape.model_validate_json(json.dumps(data))


def _leave_out(data: Any, path: Sequence[int | str]) -> None:
    # A path also names the members of a union, which are no part of the data.
    with suppress(LookupError, TypeError, ValueError):
        *parents, name = path
        for parent in parents:
            data = data[parent]
        if isinstance(data, dict):
            del data[name]


def _objects(answer: str) -> Iterator[str]:
    """Models wrap their JSON in fences and pleasantries."""
    decoder, end = json.JSONDecoder(), 0
    while start := _OBJECT_START.search(answer, end):
        try:
            _, end = decoder.raw_decode(answer, start.start())
        except (ValueError, RecursionError):
            # What lies inside a broken object could pass for a whole answer.
            return
        yield answer[start.start() : end]
