"""A graph as data. These classes are also its JSON: add fields, never rename or remove."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from abreast.errors import Notice
from abreast.platform.storage.graphs import Clustering

Status = Literal["updating", "ready"]
Measure = Literal["semantic", "methodological", "domain", "lexical"]
TaskType = Literal[
    "compute_similarity", "update_graph", "find_similar", "find_distant", "check_duplicate"
]
Recommendation = Literal["keep", "merge", "discard"]


@dataclass(frozen=True)
class Item:
    id: str
    summary: str = ""
    description: str = ""
    protocol: str = ""
    generation_method: str | None = None
    parents: tuple[str, ...] = ()


@dataclass(frozen=True)
class Parts:
    """A number for what an item says, for how it goes about it, and for its field."""

    semantic: float
    methodological: float
    domain: float


@dataclass(frozen=True)
class Node:
    id: str
    """A document's node has the document's id."""
    label: str
    document_id: str | None
    cluster_id: str | None
    """None when no cluster is near enough."""
    incomplete: bool
    """An item with no summary, or a document that has not been indexed yet."""
    x: float
    y: float
    """Both from 0 to 1."""
    kind: str | None = None
    """What a document calls itself, such as `supply agreement`."""


@dataclass(frozen=True)
class Edge:
    source_id: str
    target_id: str
    similarity_score: float
    similarity_type: Measure
    """The part that counts most, or `lexical` when only words could be compared."""
    parts: Parts


@dataclass(frozen=True)
class Cluster:
    id: str
    name: str
    item_ids: tuple[str, ...]
    centroid_id: str
    """The most typical member."""
    coherence_score: float
    """The mean similarity of two members."""
    themes: tuple[str, ...]


@dataclass(frozen=True)
class Metrics:
    items: int
    pending: int
    """Items that have yet to join."""
    coverage: float
    """The share of items that are in a cluster."""
    coherence: float
    """The clusters' coherence, weighted by their size."""
    duplicate_rate: float
    """The share of items that reach the duplicate threshold with another, before the judge."""
    update_latency: float
    """Seconds from the last change until the graph was ready again."""
    connectivity: float
    """The share of items in the largest connected group."""


@dataclass(frozen=True, kw_only=True)
class GraphHead:
    id: str
    status: Status
    goal: str
    domain: str
    constraints: tuple[str, ...]
    clustering: Clustering
    created_at: datetime


@dataclass(frozen=True, kw_only=True)
class Graph(GraphHead):
    weights: Parts
    """What the goal makes of the three parts. They sum to 1."""
    nodes: tuple[Node, ...]
    """In the order given. An item appears once it has been placed."""
    edges: tuple[Edge, ...]
    clusters: tuple[Cluster, ...]
    metrics: Metrics
    warnings: tuple[Notice, ...]
    goal_notice: Notice | None = None
    """Given when the goal changes next to nothing, with the kind of goal that would."""


@dataclass(frozen=True)
class Neighbour:
    id: str
    label: str
    score: float
    reason: str


@dataclass(frozen=True)
class Duplicate:
    duplicate_id: str
    similarity_score: float
    overlap_aspects: tuple[str, ...]
    recommendation: Recommendation
    """`keep` where the judge finds that the two differ, however alike they read."""
    reason: str


@dataclass(frozen=True)
class DuplicateReport:
    item_id: str
    recommendation: Recommendation
    duplicates: tuple[Duplicate, ...]


@dataclass(frozen=True)
class TaskResult:
    """A task fills its own list, and leaves the others None."""

    status: Status
    warnings: tuple[Notice, ...] = ()
    pairs: tuple[Edge, ...] | None = None
    similar: tuple[Neighbour, ...] | None = None
    distant: tuple[Neighbour, ...] | None = None
    reports: tuple[DuplicateReport, ...] | None = None


@dataclass(frozen=True)
class Task:
    task_type: TaskType
    item_ids: tuple[str, ...] = ()
    threshold: float | None = None
    max_results: int = 10
