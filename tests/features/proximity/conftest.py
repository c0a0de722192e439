from contextlib import closing
from dataclasses import dataclass
from uuid import uuid4

import pytest

from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.overlap.judge import Judge
from abreast.errors import UnavailableError
from abreast.features.proximity.graph import Task
from abreast.features.proximity.graphs import Graphs, build_graphs
from abreast.platform.jobs.queues import Jobs
from abreast.platform.storage.database import Database
from abreast.platform.storage.graphs import GraphStore, Purpose
from abreast.platform.storage.vectors import VectorStore
from abreast.platform.work import current_work
from tests.server import until


class Watched:
    """The real embedder, which notes what it is given and can be made to fail."""

    def __init__(self, embedder):
        self._embedder = embedder
        self.id = embedder.id
        self.batches = []
        self.is_broken = False

    def embed(self, texts):
        if self.is_broken:
            raise UnavailableError("The embedder model failed.", "model_failed")
        if current_work().lane == "indexing":
            self.batches.append(list(texts))
        return self._embedder.embed(texts)

    def embed_query(self, text):
        return self._embedder.embed_query(text)


@dataclass
class Bench:
    """One owner's graphs, on real jobs and a real database."""

    graphs: Graphs
    database: Database
    vectors: VectorStore
    embedder: Watched
    owner: str

    def make(self, items, document_ids=(), **purpose):
        return self.ready(
            self.graphs.create(self.owner, Purpose(**purpose), items, document_ids).id
        )

    def settled(self, id):
        """The graph, once no job is at work on it."""
        self.graphs.get(self.owner, id)
        until(lambda: not GraphStore(self.database).get(self.owner, id).is_updating)
        return self.graphs.get(self.owner, id)

    def ready(self, id):
        graph = self.settled(id)
        assert graph.status == "ready"
        return graph

    def ask(self, graph, task_type, *ids, **options):
        return self.graphs.run(self.owner, graph.id, Task(task_type, ids, **options))


# Jobs are one to a process, so they must end before another folder's tests start theirs.
@pytest.fixture(scope="module")
def parts(tmp_path_factory, models, settings):
    folder, embedder = tmp_path_factory.mktemp("graphs"), Watched(models.embedder)
    with (
        closing(Database(folder / "graphs.db")) as database,
        closing(VectorStore(folder / "vectors", embedder.id)) as vectors,
        closing(Jobs(folder / "jobs.db")) as jobs,
    ):
        judge = Judge(embedder, models.entailment)
        graphs = build_graphs(database, vectors, embedder, judge, load_glossary(), jobs, settings)
        jobs.start()
        yield graphs, database, vectors, embedder


@pytest.fixture
def bench(parts):
    bench = Bench(*parts, owner=uuid4().hex)
    bench.embedder.batches.clear()
    bench.embedder.is_broken = False
    return bench
