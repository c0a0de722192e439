"""Grids with no server."""

from threading import Event
from types import SimpleNamespace

from abreast.features.grids.grids import Grids
from abreast.features.grids.job import Estimator, GridJob
from abreast.features.grids.plans import GridPlanner


class JobsAtOnce:
    """Runs each job as it is added, since a process can hold only one real set of jobs."""

    def __init__(self):
        self.stopping = Event()

    def queue(self, name, job, concurrency):
        return SimpleNamespace(add=lambda rank, *args: job(*args))

    def step(self, work, *args):
        return work(*args)


def grids_with(store, library, comparer, glossary, settings, model=None, jobs=None):
    jobs, at_once = jobs or JobsAtOnce(), settings.llm_concurrency
    job = GridJob(store, library, comparer, jobs, model, at_once)
    estimator = Estimator(store, model, settings)
    return Grids(store, library, GridPlanner(glossary, settings), job, estimator)
