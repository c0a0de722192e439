"""Asking a language model for data rather than prose."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from abreast.errors import UnavailableError
from abreast.platform.llm.language import LanguageModel, Message
from abreast.platform.llm.providers.provider import BadAnswerError

Shape = TypeVar("Shape", bound=BaseModel)

_OBJECT_START = re.compile(r'\{\s*["}]')


class WrongFormError(UnavailableError):
    """The model works, but its answer is of no use: in another form, too long, a loop or empty."""

    def __init__(self, message: str) -> None:
        super().__init__(message, "model_failed")


def ask_json(model: LanguageModel, messages: Sequence[Message], shape: type[Shape]) -> Shape:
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
