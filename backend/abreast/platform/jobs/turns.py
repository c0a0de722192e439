"""Long work that survives a crash: the one loop behind grids, graphs and reports.

SQL says what is left to do, so a job can start anywhere. It also holds a turn number: a job works
only while the number is its own, so a change or a cancellation ends it on whichever server it runs.
A job that does a little and queues the next turn lets small work pass large.
"""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Generic, Protocol, TypeVar

from abreast.errors import NotFoundError, UnavailableError
from abreast.platform.jobs.queues import Jobs
from abreast.platform.work import Cancellation, Cancelled, current_work, working

RECHECK_SECONDS = 0.5
"""How soon a job notices that its turn is over."""
_WATCH_SECONDS = 0.3

log = logging.getLogger(__name__)


class Resumable(Protocol):
    @property
    def owner(self) -> str: ...
    @property
    def id(self) -> str: ...
    @property
    def turn(self) -> int: ...


Stored = TypeVar("Stored", bound=Resumable)


class ResumableJob(ABC, Generic[Stored]):
    """Subclass it with the four abstract methods, and build it before the jobs start."""

    def __init__(self, jobs: Jobs, name: str, concurrency: int) -> None:
        """The `name` is stored with unfinished jobs, so it never changes."""
        self._jobs = jobs
        self._name = name
        self.stopping = jobs.stopping
        self._queue = jobs.queue(name, self._job, concurrency)

    @abstractmethod
    def unfinished(self) -> Iterable[Stored]:
        """All that should have a job, of every owner."""

    @abstractmethod
    def load(self, owner: str, id: str) -> Stored | None:
        """None, or NotFoundError, if there is nothing to work on."""

    @abstractmethod
    def work(self, stored: Stored, /) -> bool:
        """One turn, which may be run twice. Whether there may be more to do."""

    @abstractmethod
    def end_turn(
        self, stored: Stored, /, has_more: bool, failure: UnavailableError | None
    ) -> int | None:
        """Saves how the turn ended. Gives the number of the next, if there is to be one."""

    def resume(self) -> None:
        """Queue what is unfinished, in case its jobs have ended early."""
        for stored in self.unfinished():
            self.queue(stored, stored.turn)

    def queue(self, stored: Stored, turn: int) -> None:
        self._queue.add(1, stored.owner, stored.id, turn)

    def current(self, stored: Stored) -> Stored | None:
        """The same as it is now, if the turn has not passed."""
        return self._current(stored.owner, stored.id, stored.turn)

    def watching(self) -> Iterator[None]:
        """For those who follow the work: yields whenever it is time to look again."""
        while True:
            yield
            current_work().cancellation.sleep(_WATCH_SECONDS)
            if self.stopping.is_set():
                raise UnavailableError(
                    f"The server is stopping. The {self._name} goes on when it starts again.",
                    "stopping",
                )

    def _job(self, owner: str, id: str, turn: int) -> None:
        has_more, failure = False, None
        try:
            has_more = self._jobs.step(self._take_turn, owner, id, turn)
        except UnavailableError as error:
            log.exception("Gave up on %s %s, until it is asked for again", self._name, id)
            failure = error
        stored = self._current(owner, id, turn)
        if stored and (following := self.end_turn(stored, has_more, failure)):
            self.queue(stored, following)

    def _take_turn(self, owner: str, id: str, turn: int) -> bool:
        """Unfinished jobs have recorded this step under its name."""
        if stored := self._current(owner, id, turn):
            with suppress(Cancelled), self._while_current(stored):
                return self.work(stored)
        return False

    def _current(self, owner: str, id: str, turn: int) -> Stored | None:
        try:
            stored = self.load(owner, id)
        except NotFoundError:
            return None
        return stored if stored and stored.turn == turn and not self.stopping.is_set() else None

    @contextmanager
    def _while_current(self, stored: Stored) -> Iterator[None]:
        """Calls to models in the block are cancelled as soon as the turn is over."""
        cancellation, ended = Cancellation(), threading.Event()

        def cancel_when_over() -> None:
            while not ended.wait(RECHECK_SECONDS):
                with suppress(UnavailableError):  # The job meets a failing database itself.
                    if not self.current(stored):
                        cancellation.cancel()

        monitor = threading.Thread(target=cancel_when_over, daemon=True)
        monitor.start()
        try:
            with working(owner=stored.owner, cancellation=cancellation):
                yield
        finally:
            ended.set()
            monitor.join()
