"""Sharing the processor: the threads of all models, and the gate at which background work waits."""

import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Literal, TypeVar, get_args

from abreast.platform.work import Lane, current_work

T = TypeVar("T")
R = TypeVar("R")

Urgent = Literal["question", "reading", "model"]

LONGEST_WAIT: dict[Urgent, float] = {
    "question": 3.0,  # Most questions end within it.
    "reading": 6.0,  # 400 pages' worth.
    "model": 1.0,  # An input takes tens of milliseconds, so questions keep nine tenths of the time.
}
"""Seconds. Background work then takes a step anyway, so that a busy server still finishes it."""
_BACKGROUND_NICENESS = 5
"""Leaves background work a quarter of a core that something else wants. With much less, it all but
stops on a machine that has other work."""

_changed = threading.Condition()
_running: Counter[Urgent] = Counter()


@contextmanager
def urgent(kind: Urgent = "question") -> Iterator[None]:
    """Someone is waiting for the block, so background work in this process gives way to it."""
    with _changed:
        _running[kind] += 1
    try:
        yield
    finally:
        with _changed:
            _running[kind] -= 1
            _changed.notify_all()


def give_way(to: Urgent = "question") -> None:
    """Sleep while that kind of urgent work is running."""
    with _changed:
        _changed.wait_for(lambda: not _running[to], LONGEST_WAIT[to])


def is_anyone_waiting() -> bool:
    """Whether a question is being answered, or a file read."""
    return bool(_running["question"] or _running["reading"])


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Cores:
    """Each input gets one core to itself. Small models gain little from sharing out one input."""

    def __init__(self, count: int | None = None) -> None:
        count = count or usable_cores()
        # Each lane has its own threads, so that a job's short calls wait for no indexing batch.
        self._threads = {
            lane: ThreadPoolExecutor(count, f"{lane}-model", _set_niceness, (lane,))
            for lane in get_args(Lane)
        }

    def map(self, run: Callable[[T], R], inputs: Sequence[T]) -> list[R]:
        """The results in order. Other lanes pause while a model runs for a question."""
        work = current_work()

        def in_turn(one: T) -> R:
            if work.lane != "question":
                give_way("model")
            work.cancellation.check()
            return run(one)

        if work.lane != "question":
            return list(self._threads[work.lane].map(in_turn, inputs))
        with urgent("model"):
            return list(self._threads[work.lane].map(in_turn, inputs))


def _set_niceness(lane: Lane) -> None:
    """So that the rest of an answer, which runs no model, goes first too."""
    if lane != "question" and sys.platform == "linux":  # Elsewhere it applies to every thread.
        os.nice(_BACKGROUND_NICENESS)
