"""One piece of work waits for a stalled or failed language model only once."""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from typing import TypeVar

from abreast.errors import UnavailableError

T = TypeVar("T")
Outages = dict[str, UnavailableError]
"""Why each model, by its name, was given up."""

_current: ContextVar[Outages | None] = ContextVar("outages", default=None)


def current_outages() -> Outages:
    outages = _current.get()
    return {} if outages is None else outages


@contextmanager
def waiting_once(outages: Outages | None = None) -> Iterator[None]:
    """Once a model is given up in the block, or in one around it, calls to it fail at once."""
    token = _current.set(current_outages() if outages is None else outages)
    try:
        yield
    finally:
        _current.reset(token)


def waits_once(steps: Generator[T, None, None]) -> Generator[T, None, None]:
    """The same for a generator, step by step, because it may be resumed in another thread."""
    outages = current_outages()
    with closing(steps):
        while True:
            with waiting_once(outages):
                try:
                    step = next(steps)
                except StopIteration:
                    return
            yield step
