"""Boosted decision trees, as `training/reader.py` fits them: from named features to log odds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Features = Mapping[str, float]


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
