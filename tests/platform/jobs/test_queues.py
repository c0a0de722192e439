"""The queues themselves, on DBOS in this process."""

import errno
from contextlib import closing
from threading import Event

from prometheus_client import REGISTRY

from abreast.errors import UnavailableError
from abreast.platform.jobs.queues import Jobs
from tests.server import until


def test_a_job_waits_out_failing_stores_and_is_queued_once_at_a_time(tmp_path):
    faults = [UnavailableError("Gone.", "database_unavailable"), OSError(errno.ENOSPC, "Full")]
    tries, done, may_go = [], [], Event()

    def work(id):
        may_go.wait()
        tries.append(id)
        if faults:
            raise faults.pop()

    def job(id):
        jobs.step(work, id)
        done.append(id)

    def run_twice_at_once():
        may_go.clear()
        queue.add(1, "a")
        queue.add(1, "a")
        jobs.measure()
        assert REGISTRY.get_sample_value("abreast_queued_jobs", {"queue": "trial"}) == 1
        assert jobs.subjects() == {"a"}
        may_go.set()
        until(lambda: not jobs.subjects())
        return len(tries), len(done)

    with closing(Jobs(tmp_path / "jobs.sqlite3")) as jobs:
        queue = jobs.queue("trial", job, concurrency=2)
        jobs.start()
        assert [run_twice_at_once() for _ in range(4)] == [(1, 0), (2, 0), (3, 1), (4, 2)]
        assert len(jobs.client.list_workflows()) == 4
        jobs.tidy()
        assert jobs.client.list_workflows() == []
