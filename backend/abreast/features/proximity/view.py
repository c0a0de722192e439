"""A graph as it is shown, put together from its nodes each time, so that it outlives none."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from abreast.errors import Notice
from abreast.features.proximity.anchors import DEFAULT_WEIGHTS
from abreast.features.proximity.edges import edges_of, largest_group, linked_pairs, sparse
from abreast.features.proximity.goals import idle_goal
from abreast.features.proximity.graph import Cluster, Graph, GraphHead, Metrics, Node, Parts
from abreast.features.proximity.names import names_of
from abreast.features.proximity.space import BY_WORDS
from abreast.features.proximity.themes import Themes
from abreast.platform.settings import Settings
from abreast.platform.storage.graph_nodes import PlacedNode
from abreast.platform.storage.graphs import StoredGraph


def head_of(graph: StoredGraph, awaits_documents: bool) -> GraphHead:
    is_updating = graph.is_updating or (awaits_documents and not graph.error)
    return GraphHead(
        id=graph.id,
        status="updating" if is_updating else "ready",
        created_at=graph.created_at,
        **vars(graph.purpose),
    )


def warnings_of(graph: StoredGraph) -> list[Notice]:
    warnings = [Notice("model_failed", BY_WORDS)] if graph.arrangement.is_lexical else []
    if graph.error:
        warnings.append(Notice("job_failed", f"{graph.error} The task `update_graph` does that."))
    return warnings


def view_of(
    graph: StoredGraph, head: GraphHead, nodes: Sequence[PlacedNode], total: int, settings: Settings
) -> Graph:
    pairs = linked_pairs(nodes)
    strong = pairs.at_least(settings.proximity_edge_threshold)
    edges = sparse(strong, len(nodes), settings.proximity_max_edges)
    duplicates = pairs.at_least(settings.proximity_duplicate_threshold)
    clusters = _clusters(nodes, graph.purpose.domain)
    homes = {id: cluster.id for cluster in clusters for id in cluster.item_ids}
    coherence = sum(cluster.coherence_score * len(cluster.item_ids) for cluster in clusters)
    return Graph(
        **vars(head),
        weights=Parts(*(round(w, 4) for w in graph.arrangement.weights or DEFAULT_WEIGHTS)),
        nodes=tuple(_node(node, homes.get(node.id)) for node in nodes),
        edges=edges_of(edges, [node.id for node in nodes]),
        clusters=clusters,
        metrics=Metrics(
            items=len(nodes),
            pending=max(total - len(nodes), 0),
            coverage=_share(len(homes), len(nodes)),
            coherence=_share(coherence, len(homes)),
            duplicate_rate=_share(len({*duplicates.first, *duplicates.second}), len(nodes)),
            update_latency=round(graph.latency, 3),
            connectivity=_share(largest_group(edges, len(nodes)), len(nodes)),
        ),
        warnings=tuple(warnings_of(graph)),
        goal_notice=_goal_notice(graph, nodes) if head.status == "ready" else None,
    )


def _goal_notice(graph: StoredGraph, nodes: Sequence[PlacedNode]) -> Notice | None:
    done = graph.arrangement
    if not done.is_goal_idle or done.purpose != graph.purpose:
        return None
    return idle_goal(done.aim, any(node.document_id for node in nodes))


def _node(node: PlacedNode, cluster_id: str | None) -> Node:
    place = round(node.x, 4), round(node.y, 4)
    kind = (node.identity and node.identity["kind"]) or None
    return Node(node.id, node.label, node.document_id, cluster_id, node.incomplete, *place, kind)


def _clusters(nodes: Sequence[PlacedNode], domain: str) -> tuple[Cluster, ...]:
    """The largest first."""
    groups = defaultdict(list)
    for node in nodes:
        if node.cluster is not None:
            groups[node.cluster].append(node)
    # Deletions may have left one.
    kept = sorted((g for g in groups.values() if len(g) > 1), key=len, reverse=True)
    finder = Themes([node.terms for node in nodes], domain)
    themes = [finder.of([node.terms for node in members]) for members in kept]
    return tuple(map(_cluster, kept, names_of(kept, themes), themes))


def _cluster(members: Sequence[PlacedNode], name: str, themes: tuple[str, ...]) -> Cluster:
    centroid = max(members, key=lambda node: node.typicality)
    return Cluster(
        id=f"c{centroid.cluster}",
        name=name,
        item_ids=tuple(node.id for node in members),
        centroid_id=centroid.id,
        coherence_score=round(fmean(node.typicality for node in members), 4),
        themes=themes or (centroid.label,),
    )


def _share(part: float, whole: int) -> float:
    return round(part / whole, 4) if whole else 0.0
