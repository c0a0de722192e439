"""A linear model on named features that are either there or not, as `training/` fits it."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


class Linear:
    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self.arrays = dict(stored)
        self.classes: list[str] = self.arrays["classes"].tolist()
        self._rows = {name: n for n, name in enumerate(self.arrays.pop("features").tolist())}

    def knows(self, feature: str) -> bool:
        return feature in self._rows

    def scores(self, features: Collection[str], damping: float = 0.5) -> NDArray[np.float32]:
        """The log odds of each class."""
        rows = [self._rows[name] for name in features if name in self._rows]
        total = self.arrays["weights"][rows].sum(axis=0, dtype=np.float32)
        size = max(len(features), 1) ** damping
        scores: NDArray[np.float32] = total / size + self.arrays["bias"]
        return scores


def softmax(scores: NDArray[np.floating]) -> list[float]:
    odds = np.exp(scores - scores.max())
    return [float(share) for share in odds / odds.sum()]
