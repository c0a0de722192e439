"""The job that writes a report, in one turn."""

from collections.abc import Callable, Iterable

from abreast.errors import AbreastError, UnavailableError, is_store_fault
from abreast.platform.jobs.queues import Jobs
from abreast.platform.jobs.turns import ResumableJob
from abreast.platform.storage.constants import UNFINISHED
from abreast.platform.storage.reports import ReportStore, StoredReport
from abreast.platform.work import working


class Runner(ResumableJob[StoredReport]):
    def __init__(
        self,
        store: ReportStore,
        write: Callable[[StoredReport], None],
        jobs: Jobs,
        concurrency: int,
    ) -> None:
        self._store = store
        self._write = write
        super().__init__(jobs, "report", concurrency)

    def start(self, report: StoredReport) -> None:
        self.queue(report, report.turn)

    def unfinished(self) -> Iterable[StoredReport]:
        return self._store.unfinished()

    def load(self, owner: str, id: str) -> StoredReport | None:
        report = self._store.get(owner, id)
        return report if report.status in UNFINISHED else None

    def work(self, report: StoredReport) -> bool:
        try:
            with working(lane="job"):
                self._write(report)
        except AbreastError as error:
            if is_store_fault(error):
                raise
            self._fail(report, error)
        return False

    def end_turn(
        self, report: StoredReport, has_more: bool, failure: UnavailableError | None
    ) -> None:
        if failure:
            self._fail(report, failure)

    def _fail(self, report: StoredReport, error: AbreastError) -> None:
        if not self.stopping.is_set():  # A model that is closing fails for no real reason.
            self._store.save(report, status="failed", error=error.message, activity="")
