"""The other servers and workers of a shared library: who lives, and who may join them."""

import logging
import os
import signal
import time
from contextlib import suppress

from abreast.errors import UnavailableError, is_store_fault
from abreast.platform.jobs.periodic import StallDetector
from abreast.platform.jobs.queues import Jobs
from abreast.platform.storage.database import Database
from abreast.platform.storage.processes import Process, ProcessStore

log = logging.getLogger(__name__)


class Peers:
    def __init__(self, database: Database, me: Process, beat_seconds: float) -> None:
        self._database = database
        self._store = ProcessStore(database)
        self._me = me
        self._beat_seconds = beat_seconds
        self._silent = StallDetector[Process]()

    def join(self) -> None:
        """Refused while a process with another embedding model or data folder lives."""
        with self._database.exclusive("joining"):
            silent, seen = StallDetector[Process](), self._unlike()
            while unlike := self._unlike():
                if living := [process for process in unlike if process not in seen]:
                    raise _refusal(self._me, living[0])
                for process in silent.stalled(unlike):
                    self._store.remove(process.id)
                time.sleep(self._beat_seconds)
            self._store.add(self._me)
        log.info("Joined as process %s", self._me.id)

    def beat(self) -> None:
        """Show that this process lives, and strike off those that have stopped doing so."""
        try:
            if not self._store.beat(self._me):
                self._rejoin()
            for process in self._silent.stalled(self._store.all()):
                log.warning("Process %s has gone silent", process.id)
                self._store.remove(process.id)
        except UnavailableError:
            self._silent = StallDetector()  # The others could not reach the database either.
            raise

    def take_over(self, jobs: Jobs) -> None:
        """In this order: a worker is listed before it begins a job."""
        busy = jobs.busy_workers()
        for worker_id in busy - {self._me.id, *(process.id for process in self._store.all())}:
            jobs.take_over(worker_id)

    def require_worker(self) -> None:
        if not self._me.runs_jobs and not any(p.runs_jobs for p in self._store.all()):
            raise UnavailableError(
                "The document is waiting to be read, but no worker is running. "
                "Start `abreast worker`, then try again.",
                "no_worker",
            )

    def leave(self) -> None:
        with suppress(UnavailableError):  # Its silence will tell the others.
            self._store.remove(self._me.id)

    def _rejoin(self) -> None:
        """It was taken for dead, and the others may have changed their set-up since."""
        try:
            self.join()
        except UnavailableError as error:
            if not is_store_fault(error):
                log.error("Stopping. %s", error)
                os.kill(os.getpid(), signal.SIGTERM)
            raise

    def _unlike(self) -> list[Process]:
        mine = self._me.embedder_id, self._me.folder_id
        return [p for p in self._store.all() if (p.embedder_id, p.folder_id) != mine]


def _refusal(me: Process, other: Process) -> UnavailableError:
    if me.folder_id != other.folder_id:
        return UnavailableError(
            "The running servers and workers use another data folder than this one. "
            "Mount theirs, and name it with --data-dir.",
            "wrong_data_folder",
        )
    return UnavailableError(
        "The running servers and workers use another embedding model. Give this process the "
        "same ABREAST_EMBEDDER_MODEL or, to change the model, stop them all first.",
        "other_embedder",
    )
