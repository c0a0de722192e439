"""The threads that all models share."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from abreast.platform.models.cancellation import current_cancellation
from abreast.platform.models.priority import Priority, is_patient

T = TypeVar("T")
R = TypeVar("R")

_BACKGROUND_NICENESS = 5
"""Leaves background work a quarter of a core that something else wants. With much less, it all but
stops on a machine that has other work."""


class Cores:
    """Each input gets one core to itself. Small models gain little from sharing out one input."""

    def __init__(self, count: int | None = None) -> None:
        count = count or usable_cores()
        self._priority = Priority()
        self._urgent = ThreadPoolExecutor(count, "model")
        self._background = ThreadPoolExecutor(count, "background-model", _lower_priority)
        # Threads of its own, so that its many short calls do not each wait for an indexing batch.
        self._patient = ThreadPoolExecutor(count, "patient-model", _lower_priority)

    def map(self, work: Callable[[T], R], inputs: Sequence[T], background: bool) -> list[R]:
        """The results in order. Background and patient work pause while there is any other."""
        cancellation = current_cancellation()

        def if_wanted(one: T) -> R:
            cancellation.check()
            return work(one)

        def when_free(one: T) -> R:
            self._priority.give_way()
            return if_wanted(one)

        if background or is_patient():
            return list((self._background if background else self._patient).map(when_free, inputs))
        with self._priority.urgent():
            return list(self._urgent.map(if_wanted, inputs))


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _lower_priority() -> None:
    """So that the rest of an answer, which runs no model, goes first too."""
    if sys.platform == "linux":  # Elsewhere this would apply to every thread of the process.
        os.nice(_BACKGROUND_NICENESS)
