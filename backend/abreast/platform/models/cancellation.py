"""Lets one thread end another's wait for a language model, when the reader has left."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Cancelled(BaseException):
    """Not an Exception, so that no fallback answers a reader who is gone."""


class Cancellation:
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

    @contextmanager
    def applied(self) -> Iterator[None]:
        """Every call to a language model that starts in the block obeys this cancellation."""
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)


def current_cancellation() -> Cancellation:
    return _current.get() or Cancellation()
