"""What a piece of work carries into every call, however deep: one context, set by `working`.

A request and a job each set it once, with their owner and cancellation. Code below them only adds
to it, to count tokens or to collect fallbacks.
"""

import logging
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from abreast.errors import Notice, UnavailableError
from abreast.platform.metrics import FALLBACKS

T = TypeVar("T")

Lane = Literal["question", "job", "indexing"]
"""Models serve questions first. The other two lanes wait for them, but not for each other."""

log = logging.getLogger(__name__)


class Cancelled(BaseException):
    """Not an Exception, so that no fallback answers a reader who is gone."""


class Cancellation:
    """Lets one thread end another's work, and its wait for a language model."""

    def __init__(self) -> None:
        self._cancelled = threading.Event()
        self._lock = threading.Lock()
        self._actions: list[Callable[[], object]] = []

    def cancel(self) -> None:
        with self._lock:
            self._cancelled.set()
            for action in self._actions:
                action()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def sleep(self, seconds: float) -> None:
        self._cancelled.wait(seconds)
        self.check()

    @contextmanager
    def calling(self, action: Callable[[], object]) -> Iterator[None]:
        """Cancelling during the block calls `action`, which must not wait."""
        with self._lock:
            self.check()
            self._actions.append(action)
        try:
            yield
        finally:
            with self._lock:
                self._actions.remove(action)


@dataclass
class Usage:
    """A running total. Also its own JSON."""

    input_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False
    """True when a server gave no count for one of the calls."""


@dataclass(frozen=True)
class Work:
    owner: str | None = None
    """Only for the keys of caches of what a model made of a text. Were those shared, a quick answer
    would tell one account that another has the same text. Stores are always told the owner."""
    cancellation: Cancellation = field(default_factory=Cancellation)
    lane: Lane = "question"
    long_answer_tokens: int | None = None
    """The limit for a language model's answers that nobody reads as they arrive, such as a report's
    sections. Each is passed on only once it is whole, so one that breaks off can be asked again."""
    outages: dict[str, UnavailableError] | None = None
    """Why each language model, by its name, was given up. Further calls to it fail at once."""
    usages: tuple[Usage, ...] = ()
    fallbacks: tuple[list[Notice], ...] = ()


_current: ContextVar[Work] = ContextVar("work")
_UNATTENDED = Work()


def current_work() -> Work:
    return _current.get(_UNATTENDED)


@contextmanager
def working(**changes: Any) -> Iterator[None]:
    """Changes fields of the current `Work` for the block."""
    token = _current.set(replace(current_work(), **changes))
    try:
        yield
    finally:
        _current.reset(token)


def counting(usage: Usage) -> AbstractContextManager[None]:
    """Adds the tokens that the block spends to `usage`."""
    return working(usages=(*current_work().usages, usage))


def counted(steps: Generator[T, None, None], usage: Usage) -> Generator[T, None, None]:
    """Passes the steps on as one piece of work: their tokens are added to `usage`, and a stalled
    model is waited for once. No block spans a `yield`, as the next step may be another thread's."""
    outages = _outages()
    with closing(steps):
        while True:
            with counting(usage), working(outages=outages):
                try:
                    step = next(steps)
                except StopIteration:
                    return
            yield step


@contextmanager
def collect_fallbacks() -> Iterator[list[Notice]]:
    """The list holds each fallback of the block once. A stalled model is waited for once."""
    notices: list[Notice] = []
    with working(fallbacks=(*current_work().fallbacks, notices), outages=_outages()):
        yield notices


def fall_back(what_happened: str, error: UnavailableError, code: str = "model_failed") -> Notice:
    """Says that the work goes on without a failed part, so that whoever answers tells the user.

    `what_happened` is a sentence for the user; the cause goes to the log.
    """
    log.warning("%s %s", what_happened, error)
    FALLBACKS.inc()
    return _collect(Notice(code, what_happened))


def has_fallen_back(what_happened: str) -> bool:
    """Whether it already happened in this piece of work, which need not wait for it again.

    If so, the part of the work that asks goes without it too, and is told so.
    """
    notice = Notice("model_failed", what_happened)
    if has_happened := any(notice in notices for notices in current_work().fallbacks):
        _collect(notice)
    return has_happened


def _collect(notice: Notice) -> Notice:
    for notices in current_work().fallbacks:
        if notice not in notices:
            notices.append(notice)
    return notice


def _outages() -> dict[str, UnavailableError]:
    outages = current_work().outages
    return {} if outages is None else outages
