"""Puts the parts of this package together."""

from abreast.engine.glossary.glossary import Glossary
from abreast.engine.overlap.judge import Judge
from abreast.features.proximity.anchors import Anchors
from abreast.features.proximity.arranger import Arranger
from abreast.features.proximity.features import Describer
from abreast.features.proximity.graphs import Graphs
from abreast.features.proximity.identity import Identifier
from abreast.features.proximity.tasks import Tasks
from abreast.features.proximity.updater import Updater
from abreast.platform.jobs.queues import Jobs
from abreast.platform.models.inference import Embedder
from abreast.platform.settings import Settings
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.graph_nodes import NodeStore
from abreast.platform.storage.graphs import GraphStore
from abreast.platform.storage.vectors import VectorStore


def build_graphs(
    database: Database,
    vectors: VectorStore,
    embedder: Embedder,
    judge: Judge,
    glossary: Glossary,
    jobs: Jobs,
    settings: Settings,
) -> Graphs:
    """Before jobs start."""
    store, nodes, documents = GraphStore(database), NodeStore(database), DocumentStore(database)
    anchors = Anchors(embedder)
    describer = Describer(nodes, documents, vectors, embedder, anchors, Identifier(glossary))
    arranger = Arranger(nodes, anchors, settings)
    batch_size = settings.proximity_batch_size
    updater = Updater(store, nodes, describer, arranger, jobs, batch_size)
    tasks = Tasks(nodes, documents, anchors, judge, settings)
    return Graphs(store, nodes, documents, updater, tasks, settings)
