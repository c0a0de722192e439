"""Sorts documents by kind and by party. Similarity divides what that leaves."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from abreast.features.proximity.clusters import ALONE, FEW, without_singles
from abreast.features.proximity.space import Rows, Space
from abreast.platform.storage.graph_nodes import DescribedNode, Identity
from abreast.platform.storage.graphs import GroupBy
from abreast.text.words import singular

# So many kinds, and as many parties, get a cluster: placing clusters is quadratic.
MOST_GROUPS = 60
# A kind with this share of the graph is divided by similarity, if it has enough members.
LARGE_SHARE = 0.25
# A document that names no kind joins one whose members it resembles this much. In a mix of thirty,
# contracts reached 0.77 with those of another kind.
SAME_KIND = 0.85

Divide = Callable[[Rows], Rows]
"""Gives labels to some rows, by their similarity."""


def kind_key(identity: Identity | None) -> str:
    """A "gas transportation agreement" is of one kind with a "transportation agreement"."""
    parts = identity["kind"].split() if identity else []
    return " ".join(map(singular, parts if "of" in parts else parts[-2:]))


def sort_nodes(space: Space, aim: GroupBy, divide: Divide) -> Rows:
    labels = np.full(len(space.nodes), ALONE)
    everyone = np.arange(len(labels))

    def put(rows: Rows, found: Rows) -> None:
        labels[rows] = np.where(found == ALONE, ALONE, found + labels.max() + 1)

    is_by_kind = aim in ("none", "kind", "party")
    if aim == "party":
        for rows in _by_party(space.nodes, everyone, MOST_GROUPS):
            put(rows, np.zeros_like(rows))
    if is_by_kind:
        for rows, found in _by_kind(space.nodes, everyone[labels == ALONE], divide):
            put(rows, found)
        _adopt(space, labels)
    kinds = [kind_key(node.identity) if is_by_kind else "" for node in space.nodes]
    if len(rest := everyone[labels == ALONE]):
        put(rest, _unmixed(divide(rest), [kinds[row] for row in rest]))
    return labels


def _by_kind(
    nodes: Sequence[DescribedNode], among: Rows, divide: Divide
) -> Iterator[tuple[Rows, Rows]]:
    """Some rows of one kind, and their labels."""
    members = defaultdict(list)
    for row in among.tolist():
        if kind := kind_key(nodes[row].identity):
            members[kind].append(row)
    room = MOST_GROUPS
    for rows in map(np.array, sorted(members.values(), key=len, reverse=True)[:MOST_GROUPS]):
        if len(rows) < 2:
            return
        parties = _by_party(nodes, rows, room)
        rest = np.setdiff1d(rows, np.concatenate([rows[:0], *parties]))
        # A party that a few share by the way divides nothing, and none shuts one document out.
        if len(rest) > len(rows) / 2 or len(rest) == len(parties) == 1:
            parties, rest = [], rows
        room -= len(parties)
        yield from ((own, np.zeros_like(own)) for own in parties)
        if len(rest) < 2:
            continue
        identity = nodes[rest[0]].identity
        if identity and identity["is_vague"]:
            yield rest, divide(rest)
        elif len(rest) >= max(FEW, LARGE_SHARE * len(nodes)):
            yield rest, without_singles(divide(rest) - ALONE)  # Its loners are still of the kind.
        else:
            yield rest, np.zeros_like(rest)


def _by_party(nodes: Sequence[DescribedNode], rows: Rows, most: int) -> list[Rows]:
    """Each document goes to the commonest of its parties."""
    having = defaultdict(list)
    for row in rows.tolist():
        identity = nodes[row].identity
        for party in identity["parties"] if identity else ():
            having[party.casefold()].append(row)
    groups: list[Rows] = []
    taken: set[int] = set()
    for all_of_party in sorted(having.values(), key=len, reverse=True):
        own = [row for row in all_of_party if row not in taken]
        if len(own) > 1 and len(groups) < most:
            groups.append(np.array(own))
            taken.update(own)
    return groups


def _adopt(space: Space, labels: Rows) -> None:
    numbers = np.unique(labels[labels != ALONE])
    nameless = [bool(node.identity and not node.identity["kind"]) for node in space.nodes]
    rows = np.flatnonzero((labels == ALONE) & nameless)
    if len(numbers) and len(rows):
        centres = np.array([space.vectors[labels == number].mean(axis=0) for number in numbers])
        scores = space.vectors[rows] @ centres.T
        fits = scores.max(axis=1) >= SAME_KIND
        labels[rows[fits]] = numbers[scores.argmax(axis=1)[fits]]


def _unmixed(labels: Rows, kinds: Sequence[str]) -> Rows:
    """Where documents of different kinds have come together, they leave."""
    pairs = list(zip(labels.tolist(), kinds, strict=True))
    counts = Counter(label for label, kind in set(pairs) if kind)
    return without_singles(np.where([bool(k) and counts[n] > 1 for n, k in pairs], ALONE, labels))
