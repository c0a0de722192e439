"""From features to a ranking, and to how likely the first is right or the document silent."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import exp
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from abreast.engine.glossary.aspect import Aspect
from abreast.engine.reading.candidates import Candidate, Pool
from abreast.engine.reading.features import aspect_features

Features = Mapping[str, float]
WEIGHTS = Path(__file__).with_name("weights.npz")
STAGES = ("quick", "full", "final")
"""By wording alone; with the embedder, reranker and reader; and with the chooser."""
PARTS = ("ranker", "right", "absent")
RIVALS_WEIGHED = 12

# Set on kinds of document left out of the fit. `training.reader` prints what they give there.
FOUND = 0.65
ABSENT = 0.5
WORDED = 0.5
"""Enough for a value in the glossary's customary wording."""
CONFIRMED = 0.5
"""Enough from wording alone, if all the words asked stand by it and the models put it first too."""
UNMENTIONED = 0.35
"""Enough for absence where the document lacks most of the words asked."""
# A stage settles a cell only where the later ones would hardly ever change it.
SURELY_RIGHT = 0.85
SURELY_ABSENT = 0.85
UNLIKELY = 0.15
"""Where the best is no likelier than this, the chooser has nothing to choose from."""


@dataclass(frozen=True, eq=False)
class Trees:
    """Each tree is complete, and stored level by level: node n has the children 2n+1 and 2n+2."""

    names: Sequence[str]
    splits: NDArray[np.int16]
    """For each tree and inner node, the feature that it tests."""
    thresholds: NDArray[np.float32]
    """Above it, the way goes right."""
    values: NDArray[np.float32]
    """For each tree and node, the mean of the leaves under it."""

    def predict(self, rows: Sequence[Features]) -> NDArray[np.float32]:
        return self.predict_table(matrix(rows, self.names))

    def predict_table(self, table: NDArray[np.float32]) -> NDArray[np.float32]:
        leaves = self._paths(table)[-1]
        odds: NDArray[np.float32] = self.values[np.arange(len(self.values)), leaves].sum(axis=1)
        return odds

    def contributions(self, row: Features) -> dict[str, float]:
        """How far the tests of each feature moved the log odds."""
        trees, nodes = (
            np.arange(len(self.values)),
            np.concatenate(self._paths(matrix([row], self.names))),
        )
        steps = np.diff(self.values[trees, nodes], axis=0)
        moved = np.bincount(self.splits[trees, nodes[:-1]].ravel(), steps.ravel(), len(self.names))
        return dict(zip(self.names, moved.tolist(), strict=True))

    def _paths(self, table: NDArray[np.float32]) -> list[NDArray[np.intp]]:
        """For each level, the node that each row is at in each tree."""
        count, inner = self.splits.shape
        starts, offsets = np.arange(count) * inner, np.arange(len(table))[:, None] * len(self.names)
        levels = [np.zeros((len(table), count), np.intp)]
        for _ in range(inner.bit_length()):
            at = starts + levels[-1]
            goes_right = table.take(offsets + self.splits.take(at)) > self.thresholds.take(at)
            levels.append(2 * levels[-1] + 1 + goes_right)
        return levels


def matrix(rows: Sequence[Features], names: Sequence[str]) -> NDArray[np.float32]:
    zeros = dict.fromkeys(names, 0.0)
    table = [list((zeros | dict(row)).values())[: len(names)] for row in rows]
    return np.array(table, np.float32).reshape(len(rows), len(names))


@dataclass(frozen=True)
class Judgement:
    ranked: Sequence[Candidate]
    right: float
    """The probability that the first candidate is the answer."""
    absent: float
    """The probability that the document has none."""
    row: Features
    """What both were worked out from."""

    @property
    def is_found(self) -> bool:
        own = defaultdict(float, self.row)
        if own["label.extra"] and own["type.is_whole"]:  # "Funded backlog" may be another figure.
            return self.right >= SURELY_RIGHT
        is_confirmed = own["quick.right"] >= CONFIRMED and own["context.words_in_sentence"] > 0.99
        is_worded = own["cue.rank"] or (own["aspect.is_listed"] and own["label.fit_at_end"])
        return is_confirmed or self.right >= (WORDED if is_worded else FOUND)

    @property
    def is_absent(self) -> bool:
        """Never while the best value stands in the glossary's customary wording."""
        least = UNMENTIONED if self.row["document.has_words"] < 0.5 else ABSENT
        is_worded = self.row.get("cue.rank") and not self.row.get("cue.rules_out")
        return self.absent >= least and not (self.is_found or is_worded)

    def settles(self, aspect: Aspect) -> bool:
        """To the glossary's wordings the models add little, so there they only settle a doubt."""
        if aspect.is_listed:
            return self.is_found or self.is_absent
        is_unlikely = "quick.score" in self.row and self.right < UNLIKELY
        return self.right >= SURELY_RIGHT or self.absent >= (
            ABSENT if is_unlikely else SURELY_ABSENT
        )


@dataclass(frozen=True)
class Scorer:
    ranker: Trees
    """A candidate's log odds against none of them being right."""
    right: Trees
    absent: Trees

    def judge(self, pool: Pool, candidates: Sequence[Candidate]) -> Judgement:
        scores = self.ranker.predict([candidate.features for candidate in candidates])
        for candidate, score in zip(candidates, scores.tolist(), strict=True):
            candidate.score = score
        order, summary = standing(
            scores,
            [candidate.answer for candidate in candidates],
            lambda a, b: candidates[a].agrees_with(candidates[b]),
        )
        ranked = [candidates[at] for at in order]
        row = {**(ranked[0].features if ranked else dict(aspect_features(pool))), **summary}
        right, absent = self.probabilities(row)
        return Judgement(ranked, right * bool(ranked), absent, row)

    def probabilities(self, row: Features) -> tuple[float, float]:
        right, absent = (float(trees.predict([row])[0]) for trees in (self.right, self.absent))
        return 1 / (1 + exp(-right)), 1 / (1 + exp(-absent))


def standing(
    scores: NDArray[np.float32], answers: Sequence[Hashable], agree: Callable[[int, int], bool]
) -> tuple[list[int], Features]:
    """The candidates' order, by the share of all that give one answer, and how the first stands."""
    if not len(scores):
        return [], {"rank.none": 1, "rank.score": -20}
    odds = np.exp(scores.astype(np.float64))
    shares = (odds / (1 + odds.sum())).tolist()
    totals: dict[Hashable, float] = defaultdict(float)
    for answer, share in zip(answers, shares, strict=True):
        totals[answer] += share
    order = sorted(range(len(shares)), key=lambda at: (-totals[answers[at]], -shares[at]))
    first, *others = order[:RIVALS_WEIGHED]
    rivals = [at for at in others if not agree(first, at)]
    return order, {
        "rank.score": float(scores[first]),
        "rank.share": totals[answers[first]],
        "rank.agreeing": sum(shares[at] for at in (first, *others) if at not in rivals),
        "rank.rival": totals[answers[rivals[0]]] if rivals else 0,
        "rank.none": 1 - sum(shares),
    }


@cache
def load_scorer(stage: str) -> Scorer:
    with np.load(WEIGHTS) as stored:

        def trees(part: str) -> Trees:
            names, *arrays = (stored[f"{stage}.{part}.{name}"] for name in Trees.__annotations__)
            return Trees(names.tolist(), *arrays)

        return Scorer(*map(trees, PARTS))
