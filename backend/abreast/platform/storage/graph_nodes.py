"""The nodes of proximity graphs, in SQL.

A node is `new` until it has its features, then `described` until it has its place, then `placed`.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, TypedDict, TypeVar

from pydantic import JsonValue
from sqlalchemy import ColumnElement, bindparam, case, delete, func, insert, or_, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from abreast.errors import ConflictError, TooLargeError
from abreast.platform.storage.database import Store
from abreast.platform.storage.graphs import Arrangement, StoredGraph, changing, no_such_graph
from abreast.platform.storage.tables import DocumentRow, GraphNodeRow, GraphRow

Term = tuple[str, str, float]
"""A word or phrase: what is compared, how it is written, and its weight up to 1."""


class Identity(TypedDict):
    """What a document says of itself. An item has none."""

    kind: str
    is_vague: bool
    """It calls itself no more than "Agreement" or "Report"."""
    parties: list[str]


@dataclass(frozen=True)
class NodeSource:
    """What a node was made from."""

    id: str
    label: str
    document_id: str | None
    item: dict[str, JsonValue]


@dataclass(frozen=True)
class NodeFeatures:
    id: str
    terms: Sequence[Term]
    incomplete: bool
    embedder_id: str | None = None
    """None if the embedder failed, and there are no vectors."""
    semantic: bytes | None = None
    method: bytes | None = None
    digest: str | None = None
    """Of the texts that were embedded."""
    revision: int | None = None
    stage: str | None = None
    """These two say how far its document had got."""
    identity: Identity | None = None


@dataclass(frozen=True)
class Placement:
    id: str
    links: bytes
    round: int
    """When it was linked. A link to a node of a later round is out of date."""
    cluster: int | None
    typicality: float
    """Its mean similarity to the others in its cluster."""
    x: float
    y: float


@dataclass(frozen=True)
class PlacedNode(Placement):
    position: int
    label: str
    document_id: str | None
    incomplete: bool
    terms: Sequence[Term]
    identity: Identity | None


@dataclass(frozen=True)
class DescribedNode:
    id: str
    position: int
    label: str
    state: str
    terms: Sequence[Term]
    semantic: bytes | None
    method: bytes | None
    cluster: int | None
    typicality: float
    x: float | None
    y: float | None
    identity: Identity | None


Shape = TypeVar("Shape", NodeSource, NodeFeatures, PlacedNode, DescribedNode)

_Node = GraphNodeRow
# A document with an error will get no further by itself.
_STAGE = case((DocumentRow.error.is_not(None), "failed"), else_=DocumentRow.status)


class NodeStore(Store):
    def add(self, graph: StoredGraph, sources: Sequence[NodeSource], most: int) -> None:
        """All of them, or none."""
        try:
            with self._database.transaction() as session:
                first = _reserve(session, graph, len(sources))
                present = set(session.scalars(select(_Node.id).where(*_of(graph))))
                _check_room(present, sources, most)
                _insert(session, graph, sources, first)
        except IntegrityError as error:
            raise ConflictError(
                "One of the documents has just been deleted. Leave it out.", "document_deleted"
            ) from error

    def follow_library(self, graph: StoredGraph) -> None:
        """Give the graph a node for each of its owner's documents that has not failed."""
        documents = select(DocumentRow.id, DocumentRow.name).filter_by(owner=graph.owner)
        present = DocumentRow.id.in_(select(_Node.id).where(*_of(graph)))
        missing = documents.where(~present, DocumentRow.status != "failed")
        failed = documents.where(present, DocumentRow.status == "failed")
        with self._database.transaction() as session:
            if not session.scalar(missing) and not session.scalar(failed):
                return
        with self._database.transaction() as session:
            session.execute(changing(graph))
            gone = list(session.scalars(failed))
            session.execute(delete(_Node).where(*_of(graph), _Node.id.in_(gone)))
            found = session.execute(missing.order_by(DocumentRow.created_at).with_for_update())
            sources = [NodeSource(id, name, id, {}) for id, name in found]
            _insert(session, graph, sources, _reserve(session, graph, len(sources)))

    def renew_outdated(self, graph: StoredGraph, embedder_id: str) -> None:
        """Nodes become new again if another embedder made them, or their document has moved on."""
        moved_on = select(DocumentRow.id).where(
            DocumentRow.id == _Node.document_id,
            or_(DocumentRow.revision != _Node.revision, _Node.stage != _STAGE),
        )
        self._renew(graph, or_(_Node.embedder_id != embedder_id, moved_on.exists()))

    def renew_without_vectors(self, graph: StoredGraph) -> None:
        self._renew(graph, _Node.embedder_id.is_(None))

    def states(self, graph: StoredGraph) -> Counter[str]:
        # The graph's id alone finds them in the index, without reading a row.
        query = select(_Node.state, func.count()).filter_by(graph_id=graph.id)
        return Counter({row[0]: row[1] for row in self._database.rows(query.group_by(_Node.state))})

    def awaits_documents(self, graph: StoredGraph) -> bool:
        """Whether a node stands in for a document that is still being read or indexed."""
        query = select(_Node.id).where(*_of(graph), _Node.stage.in_(["queued", "searchable"]))
        return self._database.value(query.limit(1)) is not None

    def new(self, graph: StoredGraph, limit: int) -> list[NodeSource]:
        return self._read(NodeSource, *_of(graph), _Node.state == "new", limit=limit)

    def sources(self, graph: StoredGraph, ids: Sequence[str]) -> dict[str, NodeSource]:
        return {found.id: found for found in self._read(NodeSource, *_of(graph), _Node.id.in_(ids))}

    def described(self, graph: StoredGraph) -> list[DescribedNode]:
        """All that have their features, placed or not."""
        return self._read(DescribedNode, *_of(graph), _Node.state != "new")

    def placed(self, graph: StoredGraph) -> list[PlacedNode]:
        """A node that is being renewed keeps its old place meanwhile."""
        return self._read(PlacedNode, *_of(graph), _Node.x.is_not(None))

    def embedded(
        self, owner: str, embedder_id: str, digests: Sequence[str]
    ) -> dict[str, NodeFeatures]:
        """The features of texts that any of the owner's graphs already has, by digest."""
        same = _Node.owner == owner, _Node.embedder_id == embedder_id, _Node.digest.in_(digests)
        return {found.digest: found for found in self._read(NodeFeatures, *same) if found.digest}

    def save_features(self, graph: StoredGraph, features: Sequence[NodeFeatures]) -> None:
        with self._database.transaction() as session:
            _update(session, graph, [vars(one) for one in features], state="described")

    def save_places(
        self,
        graph: StoredGraph,
        arrangement: Arrangement,
        places: Sequence[Placement],
        typicality: dict[str, float],
    ) -> None:
        """`typicality` is for nodes that stay where they are. A job out of turn saves nothing."""
        query = update(GraphRow).filter_by(owner=graph.owner, id=graph.id, turn=graph.turn)
        state = case((_Node.state == "new", "new"), else_="placed")
        with self._database.transaction() as session:
            if session.scalar(query.values(arrangement=asdict(arrangement)).returning(GraphRow.id)):
                _update(session, graph, [vars(place) for place in places], state=state)
                _update(session, graph, [{"id": k, "typicality": v} for k, v in typicality.items()])

    def _renew(self, graph: StoredGraph, condition: ColumnElement[bool]) -> None:
        which = *_of(graph), _Node.state != "new", condition
        with self._database.transaction() as session:
            if session.scalar(select(_Node.id).where(*which).limit(1)) is None:
                return
        with self._database.transaction() as session:
            session.execute(changing(graph))
            session.execute(update(_Node).where(*which).values(state="new"))

    def _read(
        self, shape: type[Shape], *which: ColumnElement[bool], limit: int | None = None
    ) -> list[Shape]:
        columns = [getattr(_Node, field.name) for field in fields(shape)]
        query = select(*columns).where(*which).order_by(_Node.position).limit(limit)
        return [shape(*row) for row in self._database.rows(query)]


def too_many_items(most: int) -> TooLargeError:
    return TooLargeError(
        f"A graph takes at most {most:,} items. "
        "Start another, or raise ABREAST_PROXIMITY_MAX_ITEMS.",
        "too_many_items",
    )


def _of(graph: StoredGraph) -> tuple[ColumnElement[bool], ...]:
    return _Node.graph_id == graph.id, _Node.owner == graph.owner


def _reserve(session: Session, graph: StoredGraph, count: int) -> int:
    """The first of `count` new positions."""
    query = changing(graph).values(positions=GraphRow.positions + count)
    end: int | None = session.scalar(query.returning(GraphRow.positions))
    if end is None:
        raise no_such_graph()
    return end - count


def _check_room(present: set[str], sources: Sequence[NodeSource], most: int) -> None:
    if taken := next((source.id for source in sources if source.id in present), None):
        raise ConflictError(
            f"The graph already has “{taken}”, so nothing was added. "
            "Leave it out, or give it another id.",
            "duplicate_item",
        )
    if len(present) + len(sources) > most:
        raise too_many_items(most)


def _insert(
    session: Session, graph: StoredGraph, sources: Sequence[NodeSource], first: int
) -> None:
    key = {"owner": graph.owner, "graph_id": graph.id}
    if rows := [key | vars(one) | {"position": n} for n, one in enumerate(sources, first)]:
        session.execute(insert(_Node), rows)


def _update(
    session: Session, graph: StoredGraph, rows: Sequence[dict[str, Any]], **shared: object
) -> None:
    """Rows that were deleted meanwhile are passed over."""
    if rows:
        query = update(_Node).where(*_of(graph), _Node.id == bindparam("node")).values(**shared)
        renamed = [{"node" if k == "id" else k: v for k, v in row.items()} for row in rows]
        session.connection().execute(query, renamed)
