"""The jobs that bring a graph up to date.

Each job does one batch and queues the next, so graphs take turns. SQL says what is left to do, so
a crash loses one batch at most.
"""

import logging
from collections import Counter

from abreast.errors import UnavailableError
from abreast.features.proximity.arranger import Arranger
from abreast.features.proximity.features import Describer
from abreast.platform.jobs.queues import Jobs
from abreast.platform.models.priority import Priority
from abreast.platform.storage.graph_nodes import NodeStore
from abreast.platform.storage.graphs import GraphStore, StoredGraph

# While more items wait, those with features are placed once they outnumber the placed ones by
# this much: a large graph shows early, and all its arrangements cost about twice the last.
GROWTH = 3

log = logging.getLogger(__name__)


class Updater:
    def __init__(
        self,
        graphs: GraphStore,
        nodes: NodeStore,
        describer: Describer,
        arranger: Arranger,
        priority: Priority,
        jobs: Jobs,
        batch_size: int,
    ) -> None:
        self._graphs = graphs
        self._nodes = nodes
        self._describer = describer
        self._arranger = arranger
        self._priority = priority
        self._jobs = jobs
        self._batch_size = batch_size
        self._turns = jobs.queue("graph", self._job, concurrency=2)

    def resume(self) -> None:
        """Queue the graphs that are being updated, in case their jobs have ended early."""
        for graph in self._graphs.being_updated():
            self._turns.add(1, graph.owner, graph.id, graph.turn)

    def refresh(self, graph: StoredGraph) -> StoredGraph:
        """Start a job if the graph is behind. Gives the graph as it is then."""
        if graph.is_map:
            self._nodes.follow_library(graph)
        self._nodes.renew_outdated(graph, self._describer.embedder_id)
        graph = self._graphs.get(graph.owner, graph.id)
        if graph.is_updating or graph.error or not _is_behind(graph, self._nodes.states(graph)):
            return graph
        if turn := self._graphs.first_turn(graph):
            self._turns.add(1, graph.owner, graph.id, turn)
        return self._graphs.get(graph.owner, graph.id)

    def _job(self, owner: str, graph_id: str, turn: int) -> None:
        failure = None
        try:
            self._jobs.step(self._take_turn, owner, graph_id, turn)
        except UnavailableError as error:
            log.exception("Gave up on graph %s, until it is changed or updated", graph_id)
            failure = error.message
        if not (graph := self._current(owner, graph_id, turn)):
            return
        is_over = failure or not _is_behind(graph, self._nodes.states(graph))
        if is_over and self._graphs.finish(graph, failure):
            return
        if following := self._graphs.next_turn(graph):
            self._turns.add(1, owner, graph_id, following)

    def _current(self, owner: str, graph_id: str, turn: int) -> StoredGraph | None:
        """The graph, if this job is still the one to update it."""
        graph = self._graphs.find(owner, graph_id)
        return graph if graph and graph.turn == turn and not self._jobs.stopping.is_set() else None

    def _take_turn(self, owner: str, graph_id: str, turn: int) -> None:
        self._priority.give_way()
        if not (graph := self._current(owner, graph_id, turn)):
            return
        features = self._describer.describe(owner, self._nodes.new(graph, self._batch_size))
        if self._jobs.stopping.is_set():  # A model that is closing fails for no real reason.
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
