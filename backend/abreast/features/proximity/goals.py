"""Whether a goal has changed a graph, and what to say if it has not."""

import numpy as np

from abreast.errors import Notice
from abreast.features.proximity.clusters import renumbered
from abreast.features.proximity.space import Rows
from abreast.platform.models.network import Floats
from abreast.platform.storage.graphs import GroupBy
from abreast.text.words import listed

# A graph is tried with and without its goal on at most this many nodes.
TRIED_ON = 300
# Next to nothing: so few nodes change their cluster, and so few of their nearest are others.
FEW_MOVED = 0.05
FEW_NEW_NEIGHBOURS = 0.2
NEIGHBOURS = 3

_EXAMPLES: dict[GroupBy, str] = {
    "party": "“by company”",
    "domain": "“by industry”",
    "methodological": "“by method”",
    "semantic": "“by meaning”",
}


def is_much_the_same(vectors: Floats, labels: Rows, plain: Floats, plain_labels: Rows) -> bool:
    """The same nodes, with a goal and without."""
    if (renumbered(labels, plain_labels) != plain_labels).mean() > FEW_MOVED:
        return False
    if len(vectors) < 3:
        return True
    near, were_near = _nearest(vectors), _nearest(plain)
    return bool((near > were_near).sum() <= FEW_NEW_NEIGHBOURS * near.sum())


def idle_goal(aim: GroupBy | None, has_documents: bool) -> Notice:
    if aim == "kind" and has_documents:
        why = "documents are grouped by kind already"
    elif aim in _EXAMPLES:
        why = "grouped that way, they fall much as they did"
    else:
        why = "what it names cannot be grouped by"
    others = [e for own, e in _EXAMPLES.items() if own != aim and (has_documents or own != "party")]
    return Notice(
        "goal_changes_nothing",
        f"This goal changes next to nothing: {why}. Try one like {listed(others[:3], 'or')}.",
    )


def _nearest(vectors: Floats) -> Rows:
    """For each node, 1 for those closest to it."""
    scores = vectors @ vectors.T
    np.fill_diagonal(scores, -np.inf)
    least = np.sort(scores)[:, -min(NEIGHBOURS, len(vectors) // 2), None]
    return (scores >= least).astype(np.intp)
