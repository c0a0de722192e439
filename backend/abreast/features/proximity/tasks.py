"""Questions about some of a graph's items, and advice on those that read alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from abreast.engine.overlap.judge import Judge
from abreast.errors import ConflictError, InvalidError, NotFoundError, TooLargeError
from abreast.features.proximity.anchors import DEFAULT_WEIGHTS, Anchors
from abreast.features.proximity.edges import Pairs, edges_of
from abreast.features.proximity.graph import (
    Duplicate,
    DuplicateReport,
    Edge,
    Item,
    Neighbour,
    Recommendation,
    Task,
    TaskResult,
)
from abreast.features.proximity.items import item_of, text_of
from abreast.features.proximity.space import Rows, Space
from abreast.features.proximity.themes import shared_terms
from abreast.platform.models.network import Floats
from abreast.platform.settings import Settings
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.graph_nodes import NodeSource, NodeStore
from abreast.platform.storage.graphs import StoredGraph
from abreast.platform.work import collect_fallbacks, current_work
from abreast.text.words import listed, words

_FEWEST_IDS = {"compute_similarity": 2, "find_similar": 1, "check_duplicate": 1}
_STRONGEST_FIRST: tuple[Recommendation, ...] = ("discard", "merge", "keep")
# Rounding must not keep a copy from a threshold of 1.
_ROUNDING = 1e-5
_TERMS_IN_REASON = 3


@dataclass(frozen=True)
class Advice:
    recommendation: Recommendation
    reason: str


class Tasks:
    def __init__(
        self,
        nodes: NodeStore,
        documents: DocumentStore,
        anchors: Anchors,
        judge: Judge,
        settings: Settings,
    ) -> None:
        self._nodes = nodes
        self._documents = documents
        self._anchors = anchors
        self._judge = judge
        self._settings = settings

    def check(self, graph: StoredGraph, task: Task) -> None:
        most, fewest = self._settings.proximity_max_task_items, _FEWEST_IDS.get(task.task_type, 0)
        if len(task.item_ids) > most:
            raise TooLargeError(
                f"A task takes at most {most:,} items. "
                "Ask about fewer, or raise ABREAST_PROXIMITY_MAX_TASK_ITEMS.",
                "too_many_items",
            )
        if len(set(task.item_ids)) < fewest:
            raise InvalidError(
                f"{task.task_type} needs {fewest} or more different ids in item_ids.",
                "too_few_items",
            )
        known = self._nodes.sources(graph, task.item_ids)
        if unknown := [f"“{id}”" for id in task.item_ids if id not in known]:
            raise NotFoundError(
                f"The graph has no item {listed(unknown[:5], 'or')}. Use the ids of its nodes.",
                "item_not_found",
            )

    def answer(self, graph: StoredGraph, task: Task, blank: TaskResult) -> TaskResult:
        """`blank`, with the task's list filled in."""
        nodes, done = self._nodes.described(graph), graph.arrangement
        rows = _rows([node.id for node in nodes], task.item_ids)
        if not nodes:
            return replace(blank, distant=())
        with collect_fallbacks() as failures:
            anchors = None if done.is_lexical else self._anchors
            space = Space(nodes, anchors, done.weights or DEFAULT_WEIGHTS)
            if task.task_type == "compute_similarity":
                result = replace(blank, pairs=_pairs(space, rows, task.threshold or 0))
            elif task.task_type == "find_similar":
                result = replace(blank, similar=_similar(space, rows, task))
            elif task.task_type == "find_distant":
                result = replace(blank, distant=_distant(space, rows, task))
            else:
                reports = (self._report(graph, space, row, task) for row in rows)
                result = replace(blank, reports=tuple(reports))
        return replace(result, warnings=tuple(dict.fromkeys([*blank.warnings, *failures])))

    def _report(self, graph: StoredGraph, space: Space, row: int, task: Task) -> DuplicateReport:
        default = self._settings.proximity_duplicate_threshold
        least = default if task.threshold is None else task.threshold
        scores, node = space.scores(row), space.nodes[row]
        close = [n for n in _best(scores, [row], task) if scores[n] >= least - _ROUNDING]
        sources = self._nodes.sources(graph, [space.nodes[n].id for n in (row, *close)])
        items = {id: self._item(graph.owner, source) for id, source in sources.items()}
        duplicates = []
        for n in close:
            current_work().cancellation.check()
            other = space.nodes[n]
            if node.id in items and other.id in items:  # Either may just have been deleted.
                pair = items[node.id], items[other.id]
                advice = self._advise(*pair, is_later=node.position > other.position)
                aspects = *common_ground(*pair), *shared_terms(node.terms, other.terms)
                duplicates.append(Duplicate(other.id, _score(scores[n]), aspects, **vars(advice)))
        advised = {"keep", *(duplicate.recommendation for duplicate in duplicates)}
        strongest = next(advice for advice in _STRONGEST_FIRST if advice in advised)
        return DuplicateReport(node.id, strongest, tuple(duplicates))

    def _advise(self, item: Item, other: Item, is_later: bool) -> Advice:
        if max(len(text_of(item)), len(text_of(other))) > self._settings.proximity_max_item_length:
            return Advice("keep", "They are too long to check. A redline shows how they differ.")
        return advise(self._judge, item, other, is_later)

    def _item(self, owner: str, source: NodeSource) -> Item:
        if source.document_id is None:
            return item_of(source)
        passages = self._documents.passages(owner, source.document_id)
        return Item(source.id, description="\n\n".join(passage.text for passage in passages))


def _rows(ids: Sequence[str], asked: Sequence[str]) -> Rows:
    rows = {id: row for row, id in enumerate(ids)}
    if waiting := next((id for id in asked if id not in rows), None):
        raise ConflictError(
            f"“{waiting}” has not joined the graph yet. Ask again once the graph is ready.",
            "item_pending",
        )
    return np.array([rows[id] for id in dict.fromkeys(asked)], np.intp)


def _pairs(space: Space, rows: Rows, least: float) -> tuple[Edge, ...]:
    first, second = np.triu_indices(len(rows), 1)
    links = np.concatenate([space.links(row, rows[at + 1 :]) for at, row in enumerate(rows[:-1])])
    pairs = Pairs(rows[first], rows[second], links).at_least(least - _ROUNDING)
    return edges_of(pairs, [node.id for node in space.nodes])


def _similar(space: Space, rows: Rows, task: Task) -> tuple[Neighbour, ...]:
    """By their mean similarity to the items that were asked about."""
    each = np.array([space.scores(row) for row in rows])
    scores = each.mean(axis=0)
    return tuple(
        _neighbour(space, n, scores[n], _reason(space, rows[each[:, n].argmax()], n))
        for n in _best(scores, rows.tolist(), task)
        if scores[n] >= (task.threshold or 0) - _ROUNDING
    )


def _distant(space: Space, rows: Rows, task: Task) -> tuple[Neighbour, ...]:
    """Far from the items that were asked about or, with none, from all the others."""
    vectors = space.vectors
    if len(rows):
        scores = vectors @ vectors[rows].mean(axis=0)
    else:
        scores = (vectors @ vectors.sum(axis=0) - 1) / max(len(vectors) - 1, 1)
    overall = (
        f"Its mean similarity to the {'given' if len(rows) else 'other'} items is among the lowest."
    )
    return tuple(
        _neighbour(space, n, scores[n], _reason(space, rows[0], n) if len(rows) == 1 else overall)
        for n in _best(-scores, rows.tolist(), task)
        if task.threshold is None or scores[n] <= task.threshold
    )


def _best(scores: Floats, apart_from: Sequence[int], task: Task) -> list[int]:
    order = np.argsort(-scores, kind="stable")
    return [int(row) for row in order[~np.isin(order, apart_from)][: task.max_results]]


def _neighbour(space: Space, row: int, score: float, reason: str) -> Neighbour:
    return Neighbour(space.nodes[row].id, space.nodes[row].label, _score(score), reason)


def _score(score: float) -> float:
    return round(min(max(float(score), 0.0), 1.0), 4)


def _reason(space: Space, row: int, other_row: int) -> str:
    node, other = space.nodes[row], space.nodes[other_row]
    meaning, method, field = space.links(row, np.array([other_row]))["parts"][0].tolist()
    parts = {"wording": meaning} if space.is_lexical else {"meaning": meaning, "field": field}
    if node.method and other.method and not space.is_lexical:
        parts["method"] = method
    ranked = sorted(parts.items(), key=lambda part: -part[1])
    alike = listed([f"{share:.0%} in {name}" for name, share in ranked])
    terms = shared_terms(node.terms, other.terms)[:_TERMS_IN_REASON]
    mentioned = f"Both mention {listed(terms)}." if terms else "They share no key terms."
    return f"{mentioned} They are alike by {alike}."


def advise(judge: Judge, item: Item, other: Item, is_later: bool) -> Advice:
    """About `item`. Of two that say the same, only one is ever told to go."""
    if not text_of(item) or not text_of(other):
        return Advice("keep", "There is no text to check.")
    with collect_fallbacks() as failures:
        verdict = judge.relate(text_of(item), [text_of(other)])
    if failures:
        return Advice("keep", "A model failed, so the likeness is not confirmed.")
    is_child, is_parent = other.id in item.parents, item.id in other.parents
    if verdict.relation in ("conflicts", "unrelated"):
        return Advice("keep", verdict.reason)
    if verdict.relation == "adds":
        if is_child or is_parent:
            return Advice("keep", f"{verdict.reason} One was derived from the other.")
        return Advice("merge", verdict.reason)
    if is_child and not is_parent:
        return Advice("discard", "It adds nothing to its parent.")
    if _came_about_differently(item, other):
        return Advice("merge", "Another method reached the same result, which is worth recording.")
    if (is_parent and not is_child) or not is_later:
        return Advice("merge", "The other says the same, but this one came first.")
    return Advice("discard", verdict.reason)


def common_ground(item: Item, other: Item) -> list[str]:
    """The fields that are the same word for word, and what their origins share."""
    fields = {
        "summary": (item.summary, other.summary),
        "description": (item.description, other.description),
        "protocol": (item.protocol, other.protocol),
        "generation method": (item.generation_method or "", other.generation_method or ""),
    }
    same = [name for name, (one, two) in fields.items() if words(one) and words(one) == words(two)]
    is_family = {item.id, *item.parents} & {other.id, *other.parents}
    return [f"same {name}" for name in same] + (["same lineage"] if is_family else [])


def _came_about_differently(item: Item, other: Item) -> bool:
    methods = item.generation_method, other.generation_method
    return len({method.casefold() for method in methods if method}) == 2
