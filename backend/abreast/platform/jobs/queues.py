"""Durable jobs on DBOS. This is the set-up; each workflow lives with its feature.

SQL says what work is unfinished, and features queue it again every few seconds. So a job
may end early, or never be queued, when a store fails or the process stops.
"""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from pathlib import Path
from threading import Event, Timer
from typing import Generic, ParamSpec, TypeVar, cast
from uuid import uuid4

from dbos import DBOS, DBOSClient, EnqueueOptions, WorkflowStatus
from dbos import error as dbos_error
from sqlalchemy import URL, exc

from abreast.errors import UnavailableError, is_store_fault
from abreast.platform.jobs.periodic import StallDetector
from abreast.platform.logs import described
from abreast.platform.metrics import QUEUED_JOBS

P = ParamSpec("P")
T = TypeVar("T")

_APPLICATION = "abreast"
_APPLICATION_VERSION = "1"
"""DBOS resumes only the work of its own version, so this must not follow the package's."""
_RECOVERIES = 10
"""Crashes that one job may live through before it is taken to be their cause."""
_STEP_ATTEMPTS = 3
_POLL_SECONDS = 0.5
"""How soon another process's job is noticed. A process wakes its queues for its own jobs."""
_LONE_POLL_SECONDS = 3.0
"""With SQLite there is no other process, and polling would be all that an idle server does."""
_RECORDED_SECONDS = 0.15
"""A job's place is free once DBOS has recorded its end, just after the job returns."""
_STOP_SECONDS = 10
_RUNNING_CONNECTIONS, _QUEUING_CONNECTIONS = 6, 3
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED"]
_GIVEN_UP = "MAX_RECOVERY_ATTEMPTS_EXCEEDED"

log = logging.getLogger(__name__)


class _PostponedError(Exception):
    """Ends a job whose step met a failing store."""


class JobQueue(Generic[P]):
    """One kind of job. Its arguments are stored, so pass ids and nothing secret."""

    def __init__(self, name: str, concurrency: int, jobs: "Jobs") -> None:
        self.name = name
        self.concurrency = concurrency
        self._jobs = jobs

    def add(self, rank: int, *args: P.args, **kwargs: P.kwargs) -> None:
        """Lower ranks, from 1, go first. A job that waits or runs already is not added again."""
        key = "/".join(map(str, (self.name, *args, *kwargs.values())))
        if key in self._jobs.given_up:
            return
        options: EnqueueOptions = {
            "workflow_name": self.name,
            "queue_name": self.name,
            "workflow_id": f"{key}#{uuid4().hex}",
            "deduplication_id": key,
            "duplication_policy": "return-existing",
            "app_version": _APPLICATION_VERSION,
            "priority": rank,
        }
        try:
            # In a job's context DBOS would record this as a step, and expect it at a replay.
            Context().run(lambda: self._jobs.client.enqueue(options, *args, **kwargs))
        except exc.SQLAlchemyError as error:
            log.warning("Job %s will be queued later: %s", key, described(error))
        self._jobs.wake(self.name)


class Jobs:
    """Declare the queues, then `start`. DBOS is a singleton: one of these to a process."""

    def __init__(self, location: Path | URL, worker_id: str | None = "local") -> None:
        """Without a `worker_id` the process queues jobs, and leaves them to others."""
        self.stopping = Event()
        """Jobs end early once this is set."""
        self.given_up: set[str] = set()
        """Jobs that kept crashing their process. They wait until a worker is started again."""
        self._worker_id = worker_id
        self._queues: list[JobQueue[...]] = []
        self._running: set[str | None] = set()
        self._stranded = StallDetector[str](most_rounds=1)
        self._poll_seconds = _LONE_POLL_SECONDS if isinstance(location, Path) else _POLL_SECONDS
        if isinstance(location, Path):
            location = URL.create("sqlite", database=str(location))
        self._url = location.render_as_string(hide_password=False)
        # Unlike DBOS itself, which waits for a dead database, it lets a request fail at once.
        self.client = DBOSClient(
            system_database_url=self._url,
            system_database_pool_size=_QUEUING_CONNECTIONS,
            application_name=_APPLICATION,
            retry_connection_errors=False,
            lazy=True,
        )
        if worker_id:
            DBOS(
                config={
                    "name": _APPLICATION,
                    "system_database_url": self._url,
                    "sys_db_pool_size": _RUNNING_CONNECTIONS,
                    "application_version": _APPLICATION_VERSION,
                    "executor_id": worker_id,
                    "log_level": "WARNING",
                }
            )

    def queue(self, name: str, job: Callable[P, None], concurrency: int) -> JobQueue[P]:
        def workflow(*args: P.args, **kwargs: P.kwargs) -> None:
            with self._as_job(name):
                job(*args, **kwargs)

        if self._worker_id:
            DBOS.workflow(name=name, max_recovery_attempts=_RECOVERIES)(workflow)
        queue: JobQueue[P] = JobQueue(name, concurrency, self)
        self._queues.append(queue)
        return queue

    def start(self) -> None:
        """Resume what a crash of this worker interrupted. Jobs that were given up get a new try."""
        with _reporting_faults():
            DBOS.migrate(self._url)
            if not self._worker_id:
                return
            # DBOS takes a second to notice a queue that is registered after its launch.
            for queue in self._queues:
                self.client.register_queue(
                    queue.name,
                    worker_concurrency=queue.concurrency,
                    polling_interval_sec=self._poll_seconds,
                )
            DBOS.launch()
        self._delete([job.workflow_id for job in self._with_status(_GIVEN_UP)])

    def wake(self, queue: str) -> None:
        if self._worker_id and not self.stopping.is_set():
            DBOS.wake_queue(queue)

    def subjects(self) -> set[str]:
        """The arguments of all jobs that wait or run, each set joined by slashes."""
        return {_key(job).partition("/")[2] for job in self._with_status("ENQUEUED", "PENDING")}

    def tidy(self) -> None:
        """Drop the records of finished jobs, and of those whose end a full disk kept unrecorded."""
        self.given_up = {*map(_key, self._with_status(_GIVEN_UP))}
        mine = (job for job in self._with_status("PENDING") if job.executor_id == self._worker_id)
        stranded = self._stranded.stalled({job.workflow_id for job in mine} - self._running)
        self._delete([*stranded, *(job.workflow_id for job in self._with_status(*_FINISHED))])

    def busy_workers(self) -> set[str]:
        """The ids of those that have begun a job and not finished it, dead or alive."""
        return {job.executor_id for job in self._with_status("PENDING") if job.executor_id}

    def take_over(self, worker_id: str) -> None:
        if recovered := DBOS.recover_workflows([worker_id]):
            log.warning("Took over %d jobs of worker %s", len(recovered), worker_id)

    def measure(self) -> None:
        """Sets each queue's metric to the number of jobs that wait or run."""
        with suppress(UnavailableError):  # The other figures matter most when the database fails.
            counts = Counter(job.queue_name for job in self._with_status("ENQUEUED", "PENDING"))
            for queue in self._queues:
                QUEUED_JOBS.labels(queue.name).set(counts[queue.name])

    def step(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run part of a job and record its result. It may run twice, so it must be idempotent."""
        faults: list[Exception] = []

        def attempt() -> T | None:
            try:
                return work(*args, **kwargs)
            except Exception as error:
                if is_store_fault(error):
                    faults.append(error)
                    return None
                # DBOS pickles a step's errors, and one that cannot be pickled strands its job.
                log.exception("A step of a job failed")
                raise RuntimeError(described(error)) from None

        try:
            result = DBOS.run_step(
                {"name": work.__name__, "retries_allowed": True, "max_attempts": _STEP_ATTEMPTS},
                attempt,
            )
        except dbos_error.DBOSMaxStepRetriesExceeded as error:
            raise UnavailableError(
                "The server could not finish its work on this. Its log says why; then retry.",
                "job_failed",
            ) from error
        if faults:
            raise _PostponedError from faults[0]
        return cast(T, result)

    def close(self) -> None:
        self.stopping.set()
        if self._worker_id:
            DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=_STOP_SECONDS)
        self.client.destroy()

    @contextmanager
    def _as_job(self, queue: str) -> Iterator[None]:
        self._running.add(id := DBOS.workflow_id)
        try:
            yield
        except (_PostponedError, UnavailableError) as error:
            fault = error.__cause__ if isinstance(error, _PostponedError) else error
            log.warning("Job %s has to wait. %s", id, described(fault or error))
        finally:
            self._running.discard(id)
            self.wake(queue)
            Timer(_RECORDED_SECONDS, self.wake, [queue]).start()

    def _with_status(self, *statuses: str) -> list[WorkflowStatus]:
        with _reporting_faults():
            return self.client.list_workflows(
                status=[*statuses], load_input=False, load_output=False
            )

    def _delete(self, ids: list[str]) -> None:
        if ids:
            with _reporting_faults():
                self.client.delete_workflows(ids)


def _key(job: WorkflowStatus) -> str:
    return job.workflow_id.partition("#")[0]


@contextmanager
def _reporting_faults() -> Iterator[None]:
    try:
        yield
    except (exc.OperationalError, exc.TimeoutError) as error:
        raise UnavailableError(
            f"The queue of jobs cannot be used: {described(error.__cause__ or error)}. "
            "Check the database and its free space.",
            "database_unavailable",
        ) from error
