"""Durable jobs on DBOS. This is the set-up; each workflow lives with its feature."""

import logging
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import Generic, ParamSpec, TypeVar

from dbos import DBOS, DBOSClient, SetEnqueueOptions, SetWorkflowID
from dbos import error as dbos_error
from sqlalchemy import URL

from abreast.errors import UnavailableError
from abreast.logs import described

P = ParamSpec("P")
T = TypeVar("T")

_APPLICATION = "abreast"
_APPLICATION_VERSION = "1"
"""DBOS resumes only the work of its own version, so this must not follow the package's."""
_RECOVERIES = 10
"""Crashes that one job may live through before it is taken to be their cause."""
_STEP_ATTEMPTS = 3
_POLL_SECONDS = 0.5
"""A queue is woken when a job comes or ends, so polling is only the fallback."""
_STOP_SECONDS = 10
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]

log = logging.getLogger(__name__)


class JobQueue(Generic[P]):
    """One kind of job. Its arguments are stored, so pass ids and nothing secret."""

    def __init__(self, name: str, job: Callable[P, None], concurrency: int) -> None:
        def workflow(*args: P.args, **kwargs: P.kwargs) -> None:
            job(*args, **kwargs)
            DBOS.wake_queue(name)

        self.name = name
        self._concurrency = concurrency
        self._workflow = DBOS.workflow(name=name, max_recovery_attempts=_RECOVERIES)(workflow)

    def register(self, client: DBOSClient) -> None:
        client.register_queue(
            self.name,
            worker_concurrency=self._concurrency,
            polling_interval_sec=_POLL_SECONDS,
            application_name=_APPLICATION,
        )

    def add(self, rank: int, *args: P.args, **kwargs: P.kwargs) -> None:
        """Lower ranks, from 1, go first. The same arguments twice make one job."""
        key = "/".join(map(str, (self.name, *args, *kwargs.values())))
        with SetWorkflowID(key), SetEnqueueOptions(priority=rank):
            DBOS.enqueue_workflow(self.name, self._workflow, *args, **kwargs)
        DBOS.wake_queue(self.name)


class Jobs:
    """Declare the queues, then `start`. DBOS is a singleton: one of these to a process."""

    def __init__(self, path: Path) -> None:
        self.stopping = Event()
        """Jobs end early once this is set. Their features queue them again at the next start."""
        self._queues: list[JobQueue[...]] = []
        self._url = URL.create("sqlite", database=str(path)).render_as_string()
        DBOS(
            config={
                "name": _APPLICATION,
                "system_database_url": self._url,
                "application_version": _APPLICATION_VERSION,
                "log_level": "WARNING",
            }
        )

    def queue(self, name: str, job: Callable[P, None], concurrency: int) -> JobQueue[P]:
        queue = JobQueue(name, job, concurrency)
        self._queues.append(queue)
        return queue

    def start(self) -> None:
        """Resume what a crash interrupted, and drop the records of finished jobs."""
        # DBOS takes a second to notice a queue that is registered after its launch.
        DBOS.migrate(self._url)
        client = DBOSClient(system_database_url=self._url)
        try:
            for queue in self._queues:
                queue.register(client)
        finally:
            client.destroy()
        DBOS.launch()
        finished = DBOS.list_workflows(status=_FINISHED, load_input=False, load_output=False)
        DBOS.delete_workflows([job.workflow_id for job in finished])

    def depths(self) -> dict[str, int]:
        """For each queue, the jobs that wait or run."""
        jobs = DBOS.list_queued_workflows(load_input=False, load_output=False)
        counts = Counter(job.queue_name for job in jobs)
        return {queue.name: counts[queue.name] for queue in self._queues}

    def step(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run part of a job and record its result. It may run twice, so it must be idempotent."""

        def attempt() -> T:
            try:
                return work(*args, **kwargs)
            except Exception as error:
                # DBOS pickles a step's errors, and one that cannot be pickled strands its job.
                log.exception("A step of a job failed")
                raise RuntimeError(described(error)) from None

        try:
            return DBOS.run_step(
                {"name": work.__name__, "retries_allowed": True, "max_attempts": _STEP_ATTEMPTS},
                attempt,
            )
        except dbos_error.DBOSMaxStepRetriesExceeded as error:
            raise UnavailableError(
                "The server could not finish its work on this. Its log says why; then retry.",
                "job_failed",
            ) from error

    def close(self) -> None:
        self.stopping.set()
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=_STOP_SECONDS)
