"""Lets questions go ahead of background work on the same cores."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Background work takes a step at least this often, so that a busy server still finishes indexing.
# A step takes some tens of milliseconds, which leaves questions over nine tenths of the time.
LONGEST_WAIT_SECONDS = 1.0

_patient: ContextVar[bool] = ContextVar("patient", default=False)


@contextmanager
def patiently() -> Iterator[None]:
    """Every model that runs in the block is background work, however deep the call."""
    token = _patient.set(True)
    try:
        yield
    finally:
        _patient.reset(token)


def is_patient() -> bool:
    return _patient.get()


class Priority:
    def __init__(self, longest_wait: float = LONGEST_WAIT_SECONDS) -> None:
        self._longest_wait = longest_wait
        self._changed = threading.Condition()
        self._urgent = 0

    @contextmanager
    def urgent(self) -> Iterator[None]:
        with self._changed:
            self._urgent += 1
        try:
            yield
        finally:
            with self._changed:
                self._urgent -= 1
                self._changed.notify_all()

    @property
    def is_taken(self) -> bool:
        return self._urgent > 0

    def give_way(self) -> None:
        """Sleep while urgent work is running."""
        with self._changed:
            self._changed.wait_for(lambda: not self._urgent, self._longest_wait)
