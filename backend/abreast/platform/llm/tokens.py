"""How many tokens a prompt will take, and how many the calls of a piece of work took."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from abreast.platform.llm.language import Message
from abreast.platform.metrics import TOKENS
from abreast.platform.work import current_work

T = TypeVar("T")

# Errs high for English. Many tokenizers spend a token on each digit, sign and non-Latin character.
_TOKEN = re.compile(r"[A-Za-z]{1,5}| (?=\d)|\S")
TEMPLATE_TOKENS = 8
"""What a chat template puts around a message."""


def estimate_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def prompt_tokens(messages: Sequence[Message]) -> int:
    return sum(estimate_tokens(message.content) + TEMPLATE_TOKENS for message in messages)


def fitting(room: int, items: Sequence[T], prompt: Callable[[list[T]], list[Message]]) -> list[T]:
    """The items, most important first, that leave their prompt within `room` tokens."""
    if prompt_tokens(prompt(list(items))) <= room:
        return list(items)
    kept: list[T] = []
    for item in items:
        if prompt_tokens(prompt([*kept, item])) <= room:
            kept.append(item)
    return kept


@dataclass(frozen=True)
class Estimate:
    """The most that reading would ask of the language model. All 0 when there is none."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


def record(input_tokens: int, output_tokens: int, *, estimated: bool = False) -> None:
    TOKENS.labels("in").inc(max(input_tokens, 0))
    TOKENS.labels("out").inc(max(output_tokens, 0))
    for usage in current_work().usages:
        usage.input_tokens += input_tokens
        usage.output_tokens += output_tokens
        usage.estimated |= estimated
