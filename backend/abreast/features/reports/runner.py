"""The durable jobs that write reports. SQL says what is finished, so a job can start anywhere."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from abreast.errors import AbreastError, NotFoundError, UnavailableError, is_store_fault
from abreast.platform.jobs.queues import Jobs
from abreast.platform.models.cancellation import Cancellation, Cancelled
from abreast.platform.models.priority import patiently
from abreast.platform.storage.owner import working_for
from abreast.platform.storage.report_status import UNFINISHED
from abreast.platform.storage.reports import ReportStore, StoredReport

_POLL_SECONDS = 0.5
"""How soon a job notices that its report was cancelled or deleted, maybe on another server."""

log = logging.getLogger(__name__)


class Runner:
    def __init__(
        self,
        store: ReportStore,
        write: Callable[[StoredReport], None],
        jobs: Jobs,
        concurrency: int,
    ) -> None:
        self._store = store
        self._write = write
        self._jobs = jobs
        self.stopping = jobs.stopping
        self._queue = jobs.queue("report", self._job, concurrency)

    def resume(self) -> None:
        """Queue the unfinished reports, in case their jobs have ended early."""
        for report in self._store.unfinished():
            self.start(report)

    def start(self, report: StoredReport) -> None:
        self._queue.add(1, report.owner, report.id, report.turn)

    def _job(self, owner: str, report_id: str, turn: int) -> None:
        try:
            self._jobs.step(self._take_turn, owner, report_id, turn)
        except UnavailableError as error:
            log.exception("Gave up on report %s, until it is retried", report_id)
            if report := self._current(owner, report_id, turn):
                self._fail(report, error)

    def _take_turn(self, owner: str, report_id: str, turn: int) -> None:
        if report := self._current(owner, report_id, turn):
            try:
                with (
                    suppress(Cancelled),
                    self._while_current(report),
                    patiently(),
                    working_for(owner),
                ):
                    self._write(report)
            except AbreastError as error:
                if is_store_fault(error):
                    raise
                self._fail(report, error)

    def _fail(self, report: StoredReport, error: AbreastError) -> None:
        if not self.stopping.is_set():  # A model that is closing fails for no real reason.
            self._store.save(report, status="failed", error=error.message, activity="")

    def _current(self, owner: str, report_id: str, turn: int) -> StoredReport | None:
        """The report, if this job is still the one to write it."""
        try:
            report = self._store.get(owner, report_id)
        except NotFoundError:
            return None
        is_mine = report.turn == turn and report.status in UNFINISHED
        return report if is_mine and not self.stopping.is_set() else None

    @contextmanager
    def _while_current(self, report: StoredReport) -> Iterator[None]:
        """Calls to models in the block are cancelled as soon as the job's turn is over."""
        cancellation, ended = Cancellation(), threading.Event()

        def look_out() -> None:
            while not ended.wait(_POLL_SECONDS):
                with suppress(UnavailableError):  # The job meets a failing database itself.
                    if not self._current(report.owner, report.id, report.turn):
                        cancellation.cancel()

        lookout = threading.Thread(target=look_out, daemon=True)
        lookout.start()
        try:
            with cancellation.applied():
                yield
        finally:
            ended.set()
            lookout.join()
