"""Proximity graphs in SQL: what they are for, and whose turn it is to update them."""

import builtins
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from hashlib import sha256
from typing import Literal
from uuid import uuid4

from pydantic import TypeAdapter
from sqlalchemy import Update, delete, select, update
from sqlalchemy.exc import IntegrityError

from abreast.errors import NotFoundError
from abreast.platform.storage.database import Store
from abreast.platform.storage.listing import Listing, newest_first
from abreast.platform.storage.tables import GraphRow, now

Clustering = Literal["density", "hierarchy", "topic"]
GroupBy = Literal["none", "kind", "party", "semantic", "methodological", "domain"]
"""What a goal asks to group by."""


@dataclass(frozen=True)
class Purpose:
    goal: str = ""
    domain: str = ""
    constraints: tuple[str, ...] = ()
    clustering: Clustering = "density"


@dataclass(frozen=True)
class Arrangement:
    """How the nodes were last linked, clustered and laid out."""

    purpose: Purpose | None = None
    """What for. None asks for a new arrangement."""
    weights: tuple[float, float, float] | None = None
    is_lexical: bool = False
    round: int = 0
    nodes: int = 0
    drift: int = 0
    """Nodes that came or went since all were arranged together."""
    aim: GroupBy | None = None
    """None if an earlier release arranged them."""
    is_goal_idle: bool = False
    """They would lie much the same without the goal."""


@dataclass(frozen=True)
class StoredGraph:
    owner: str
    id: str
    is_map: bool
    purpose: Purpose
    arrangement: Arrangement
    version: int
    """Rises with each change, so that a job cannot finish without having seen it."""
    turn: int
    """Only the job of this turn works on the graph."""
    is_updating: bool
    error: str | None
    latency: float
    changed_at: datetime
    created_at: datetime


_GRAPH = TypeAdapter(StoredGraph)


class GraphStore(Store):
    def create(self, owner: str, purpose: Purpose) -> StoredGraph:
        return self._insert(owner, uuid4().hex, purpose, is_map=False)

    def map(self, owner: str, purpose: Purpose) -> StoredGraph:
        """The owner's map, made with this purpose if there is none."""
        # An id that follows from the owner lets two first requests make one map.
        id = sha256(f"map {owner}".encode()).hexdigest()[:32]
        if not self.find(owner, id):
            with suppress(IntegrityError):
                self._insert(owner, id, purpose, is_map=True)
        return self.get(owner, id)

    def find(self, owner: str, id: str) -> StoredGraph | None:
        row = self._database.value(select(GraphRow).filter_by(owner=owner, id=id))
        return _graph(row) if row else None

    def get(self, owner: str, id: str) -> StoredGraph:
        if graph := self.find(owner, id):
            return graph
        raise no_such_graph()

    def list(self, owner: str, cursor: str | None, limit: int) -> Listing[StoredGraph]:
        time, only = GraphRow.created_at, [~GraphRow.is_map]
        return newest_first(
            self._database,
            GraphRow,
            time,
            _graph,
            owner=owner,
            cursor=cursor,
            limit=limit,
            only=only,
        )

    def being_updated(self) -> builtins.list[StoredGraph]:
        """Everyone's."""
        rows = self._database.values(select(GraphRow).where(GraphRow.is_updating))
        return [_graph(row) for row in rows]

    def delete(self, graph: StoredGraph) -> None:
        with self._database.deletion() as session:
            session.execute(delete(GraphRow).filter_by(owner=graph.owner, id=graph.id))

    def set_purpose(self, graph: StoredGraph, purpose: Purpose) -> None:
        self._run(changing(graph).values(purpose=asdict(purpose)))

    def ask_for_arrangement(self, graph: StoredGraph) -> None:
        undone = asdict(graph.arrangement) | {"purpose": None}
        self._run(changing(graph).values(arrangement=undone))

    def first_turn(self, graph: StoredGraph) -> int | None:
        """None if the graph is gone, or a job is at work on it."""
        query = _updating(graph).where(~GraphRow.is_updating).values(changed_at=now())
        return self._run(query.values(turn=GraphRow.turn + 1, is_updating=True))

    def next_turn(self, graph: StoredGraph) -> int | None:
        """None if the graph is gone, or another job has taken over."""
        return self._run(_updating(graph).filter_by(turn=graph.turn).values(turn=graph.turn + 1))

    def finish(self, graph: StoredGraph, error: str | None = None) -> bool:
        """False if the graph has changed since it was read."""
        query = _updating(graph).filter_by(turn=graph.turn, version=graph.version)
        latency = (now() - graph.changed_at).total_seconds()
        return self._run(query.values(is_updating=False, latency=latency, error=error)) is not None

    def _insert(self, owner: str, id: str, purpose: Purpose, is_map: bool) -> StoredGraph:
        with self._database.transaction() as session:
            session.add(GraphRow(owner=owner, id=id, is_map=is_map, purpose=asdict(purpose)))
        return self.get(owner, id)

    def _run(self, query: Update) -> int | None:
        return self._database.value(query.returning(GraphRow.turn))


def changing(graph: StoredGraph) -> Update:
    """Notes a change. As a transaction's first statement, it also makes other writers wait."""
    return _updating(graph).values(version=GraphRow.version + 1, changed_at=now(), error=None)


def no_such_graph() -> NotFoundError:
    return NotFoundError("There is no such graph. /v1/graphs lists yours.", "graph_not_found")


def _updating(graph: StoredGraph) -> Update:
    return update(GraphRow).filter_by(owner=graph.owner, id=graph.id)


def _graph(row: GraphRow) -> StoredGraph:
    return _GRAPH.validate_python(vars(row))
