"""Answers that nobody reads as they arrive, such as the sections of a report."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_limit: ContextVar[int | None] = ContextVar("long_answers", default=None)


@contextmanager
def long_answers(max_tokens: int) -> Iterator[None]:
    """An answer in the block has this limit instead of the usual one. It is passed on only once
    it is whole, so one that breaks off can be asked for again."""
    token = _limit.set(max_tokens)
    try:
        yield
    finally:
        _limit.reset(token)


def is_long_answer() -> bool:
    return _limit.get() is not None


def answer_limit(usual: int) -> int:
    return _limit.get() or usual
