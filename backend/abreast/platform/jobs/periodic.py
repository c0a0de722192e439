"""Work that a process repeats by itself, for as long as it runs."""

import logging
from collections.abc import Callable, Hashable, Iterable
from threading import Event, Thread
from typing import Generic, TypeVar

from abreast.errors import is_store_fault
from abreast.platform.cores import is_anyone_waiting

PeriodicTask = Callable[[], None]
Key = TypeVar("Key", bound=Hashable)

MISSED_ROUNDS = 6
"""Rounds without a sign of life, after which a process counts as dead."""
_FIRST_SECONDS = 1.0
"""The first round comes this soon, but does not hold up the start."""
_STOP_SECONDS = 2

log = logging.getLogger(__name__)


class Scheduler:
    """Does each task in turn, in a thread. One that fails is tried again in the next round."""

    def __init__(self, seconds: float, tasks: Iterable[PeriodicTask]) -> None:
        self._seconds = seconds
        self._tasks = list(tasks)
        self._failing: set[PeriodicTask] = set()
        self._closed = Event()
        self._thread = Thread(target=self._repeat, name="scheduler", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(_STOP_SECONDS)

    def _repeat(self) -> None:
        pause = min(self._seconds, _FIRST_SECONDS)
        while not self._closed.wait(pause):
            pause = self._seconds
            for task in self._tasks:
                if not self._closed.is_set():
                    self._do(task)

    def _do(self, task: PeriodicTask) -> None:
        """An outage is logged when it begins and ends, not in every round."""
        try:
            task()
        except Exception as error:
            if task not in self._failing and is_store_fault(error):
                log.warning("%s has to wait. %s", task.__qualname__, error)
            elif task not in self._failing:
                log.exception("%s failed", task.__qualname__)
            self._failing.add(task)
        else:
            if task in self._failing:
                log.info("%s works again", task.__qualname__)
            self._failing.discard(task)


class WarmUp:
    """Children and models are left until after the start, and until nobody is waiting."""

    def __init__(self) -> None:
        self.steps: list[PeriodicTask] = []

    def advance(self) -> None:
        while self.steps and not is_anyone_waiting():
            self.steps.pop(0)()


class StallDetector(Generic[Key]):
    """Counts rounds rather than seconds, so that no two machines' clocks need agree."""

    def __init__(self, most_rounds: int = MISSED_ROUNDS) -> None:
        self._most_rounds = most_rounds
        self._rounds: dict[Key, int] = {}

    def stalled(self, keys: Iterable[Key]) -> list[Key]:
        """Call it once a round. Gives the keys that have not changed for too long."""
        self._rounds = {key: self._rounds.get(key, -1) + 1 for key in keys}
        return [key for key, rounds in self._rounds.items() if rounds >= self._most_rounds]
