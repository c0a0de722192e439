"""Each owner's graphs and map, and everything that can be done with them."""

import builtins
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from abreast.engine.glossary.glossary import Glossary
from abreast.engine.overlap.judge import Judge
from abreast.errors import AbreastError, ConflictError, InvalidError, TooLargeError
from abreast.features.proximity.anchors import Anchors
from abreast.features.proximity.arranger import Arranger
from abreast.features.proximity.features import Describer
from abreast.features.proximity.graph import Graph, GraphHead, Item, Task, TaskResult
from abreast.features.proximity.identity import Identifier
from abreast.features.proximity.items import source_of
from abreast.features.proximity.tasks import Tasks
from abreast.features.proximity.updater import Updater
from abreast.features.proximity.view import head_of, view_of, warnings_of
from abreast.platform.cores import urgent
from abreast.platform.jobs.queues import Jobs
from abreast.platform.models.inference import Embedder
from abreast.platform.settings import Settings
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.graph_nodes import NodeSource, NodeStore, too_many_items
from abreast.platform.storage.graphs import Clustering, GraphStore, Purpose, StoredGraph
from abreast.platform.storage.listing import Listing
from abreast.platform.storage.vectors import VectorStore


class Graphs:
    """A graph catches up with its documents when it is used, so an idle one costs nothing."""

    def __init__(
        self,
        store: GraphStore,
        nodes: NodeStore,
        documents: DocumentStore,
        updater: Updater,
        tasks: Tasks,
        settings: Settings,
    ) -> None:
        self._store = store
        self._nodes = nodes
        self._documents = documents
        self._updater = updater
        self._tasks = tasks
        self._settings = settings

    def resume(self) -> None:
        self._updater.resume()

    def create(
        self, owner: str, purpose: Purpose, items: Sequence[Item], document_ids: Sequence[str] = ()
    ) -> GraphHead:
        self._check_list(purpose.constraints, "A graph", "constraints")
        sources = self._sources(owner, items, document_ids)
        graph = self._store.create(owner, purpose)
        try:
            return self._add(graph, sources)
        except AbreastError:
            self._store.delete(graph)
            raise

    def add(
        self, owner: str, graph_id: str, items: Sequence[Item], document_ids: Sequence[str] = ()
    ) -> GraphHead:
        graph = self._store.get(owner, graph_id)
        if graph.is_map:
            raise ConflictError(
                "The map shows the library. Upload a document, or make a graph of your own.",
                "graph_is_map",
            )
        return self._add(graph, self._sources(owner, items, document_ids))

    def get(self, owner: str, graph_id: str) -> Graph:
        return self._view(self._store.get(owner, graph_id))

    def list(self, owner: str, cursor: str | None, limit: int) -> Listing[GraphHead]:
        found = self._store.list(owner, cursor, limit)
        return Listing(tuple(self._head(graph) for graph in found.items), found.next)

    def delete(self, owner: str, graph_id: str) -> None:
        self._store.delete(self._store.get(owner, graph_id))

    def map(self, owner: str) -> Graph:
        return self._view(self._map(owner))

    def change_map(self, owner: str, goal: str | None, clustering: Clustering | None) -> Graph:
        """None leaves either as it is."""
        graph = self._map(owner)
        purpose = graph.purpose if goal is None else replace(graph.purpose, goal=goal)
        self._store.set_purpose(
            graph, replace(purpose, clustering=clustering or purpose.clustering)
        )
        return self._view(graph)

    def run(self, owner: str, graph_id: str, task: Task) -> TaskResult:
        graph = self._updater.refresh(self._store.get(owner, graph_id))
        self._tasks.check(graph, task)
        if task.task_type == "update_graph":
            self._nodes.renew_without_vectors(graph)
            self._store.ask_for_arrangement(graph)
            return TaskResult(self._head(self._updater.refresh(graph)).status)
        blank = TaskResult(self._head(graph).status, tuple(warnings_of(graph)))
        with urgent():
            return self._tasks.answer(graph, task, blank)

    def _map(self, owner: str) -> StoredGraph:
        return self._store.map(owner, Purpose(clustering=self._settings.proximity_clustering))

    def _add(self, graph: StoredGraph, sources: Sequence[NodeSource]) -> GraphHead:
        self._nodes.add(graph, sources, self._settings.proximity_max_items)
        self._nodes.renew_without_vectors(graph)
        return self._head(self._updater.refresh(graph))

    def _head(self, graph: StoredGraph) -> GraphHead:
        return head_of(graph, self._nodes.awaits_documents(graph))

    def _view(self, graph: StoredGraph) -> Graph:
        # The status is read first: a graph that says it is ready then has all its nodes.
        graph = self._updater.refresh(graph)
        head, total = self._head(graph), self._nodes.states(graph).total()
        return view_of(graph, head, self._nodes.placed(graph), total, self._settings)

    def _sources(
        self, owner: str, items: Sequence[Item], document_ids: Sequence[str]
    ) -> builtins.list[NodeSource]:
        ids = Counter([*(item.id for item in items), *document_ids])
        if ids.total() > self._settings.proximity_max_items:
            raise too_many_items(self._settings.proximity_max_items)
        if repeated := next((id for id, count in ids.items() if count > 1), None):
            raise InvalidError(
                f"The id “{repeated}” is given twice. Each item needs its own.", "duplicate_item"
            )
        for item in items:
            self._check_item(item)
        documents = [self._documents.get(owner, id) for id in document_ids]
        return [*map(source_of, items), *(NodeSource(d.id, d.name, d.id, {}) for d in documents)]

    def _check_item(self, item: Item) -> None:
        self._check_list(item.parents, f"The item “{item.id}”", "parents")
        most = self._settings.proximity_max_item_length
        texts = item.summary, item.description, item.protocol, item.generation_method or ""
        if sum(map(len, texts)) > most:
            raise TooLargeError(
                f"The item “{item.id}” is longer than {most:,} characters. Shorten it, upload it "
                "as a document, or raise ABREAST_PROXIMITY_MAX_ITEM_LENGTH.",
                "too_long",
            )

    def _check_list(self, given: Sequence[str], whose: str, what: str) -> None:
        if len(given) > (most := self._settings.proximity_max_list_length):
            raise TooLargeError(
                f"{whose} may have at most {most:,} {what}. "
                "Give fewer, or raise ABREAST_PROXIMITY_MAX_LIST_LENGTH.",
                f"too_many_{what}",
            )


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
