"""The jobs that bring a graph up to date, one batch a turn."""

from collections import Counter
from collections.abc import Iterable

from abreast.errors import UnavailableError
from abreast.features.proximity.arranger import Arranger
from abreast.features.proximity.features import Describer
from abreast.platform.cores import give_way
from abreast.platform.jobs.queues import Jobs
from abreast.platform.jobs.turns import ResumableJob
from abreast.platform.storage.graph_nodes import NodeStore
from abreast.platform.storage.graphs import GraphStore, StoredGraph

# While more items wait, those with features are placed once they outnumber the placed ones by
# this much: a large graph shows early, and all its arrangements cost about twice the last.
GROWTH = 3


class Updater(ResumableJob[StoredGraph]):
    def __init__(
        self,
        graphs: GraphStore,
        nodes: NodeStore,
        describer: Describer,
        arranger: Arranger,
        jobs: Jobs,
        batch_size: int,
    ) -> None:
        self._graphs = graphs
        self._nodes = nodes
        self._describer = describer
        self._arranger = arranger
        self._batch_size = batch_size
        super().__init__(jobs, "graph", concurrency=2)

    def refresh(self, graph: StoredGraph) -> StoredGraph:
        """Start a job if the graph is behind. Gives the graph as it is then."""
        if graph.is_map:
            self._nodes.follow_library(graph)
        self._nodes.renew_outdated(graph, self._describer.embedder_id)
        graph = self._graphs.get(graph.owner, graph.id)
        if graph.is_updating or graph.error or not _is_behind(graph, self._nodes.states(graph)):
            return graph
        if turn := self._graphs.first_turn(graph):
            self.queue(graph, turn)
        return self._graphs.get(graph.owner, graph.id)

    def unfinished(self) -> Iterable[StoredGraph]:
        return self._graphs.being_updated()

    def load(self, owner: str, id: str) -> StoredGraph | None:
        return self._graphs.find(owner, id)

    def end_turn(
        self, graph: StoredGraph, has_more: bool, failure: UnavailableError | None
    ) -> int | None:
        """The graph may have been changed since the turn, so it is asked what is left."""
        is_over = failure or not _is_behind(graph, self._nodes.states(graph))
        if is_over and self._graphs.finish(graph, failure.message if failure else None):
            return None
        return self._graphs.next_turn(graph)

    def work(self, before: StoredGraph) -> bool:
        give_way()
        if graph := self.current(before):
            self._advance(graph)
        return True

    def _advance(self, graph: StoredGraph) -> None:
        features = self._describer.describe(graph.owner, self._nodes.new(graph, self._batch_size))
        if self.stopping.is_set():  # A model that is closing fails for no real reason.
            return
        self._nodes.save_features(graph, features)
        states = self._nodes.states(graph)
        is_due = not states["new"] or states["described"] >= GROWTH * states["placed"]
        if is_due and _is_behind(graph, states):
            # The job may have been resumed under another embedder than made the first vectors.
            self._nodes.renew_outdated(graph, self._describer.embedder_id)
            self._arranger.arrange(graph)


def _is_behind(graph: StoredGraph, states: Counter[str]) -> bool:
    done = graph.arrangement
    return done.purpose != graph.purpose or not done.nodes == states["placed"] == states.total()
