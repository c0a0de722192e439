"""Says whether one text follows from another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from abreast.platform.models.network import Floats, Network


@dataclass(frozen=True)
class Inference:
    """Three probabilities that add up to one."""

    entailment: float
    neutral: float
    contradiction: float


class Entailment:
    def __init__(self, network: Network) -> None:
        self._network = network

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """An inference for each (premise, hypothesis)."""
        rows = self._network.run([self._network.encode(*pair) for pair in pairs])
        return [self._inference(logits) for logits in rows]

    def _inference(self, logits: Floats) -> Inference:
        weights = np.exp(logits.astype(np.float64) - logits.max())
        shares = (weights / weights.sum()).tolist()
        return Inference(**dict(zip(self._network.manifest.labels, shares, strict=True)))
