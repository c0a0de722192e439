"""Scores how well a passage answers a query."""

from collections.abc import Sequence

import numpy as np

from abreast.platform.models.network import Floats, Network


class Reranker:
    def __init__(self, network: Network) -> None:
        self._network = network

    def score(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """A logit for each (query, passage): the higher, the more relevant."""
        rows = self._network.run([self._network.encode(*pair) for pair in pairs])
        return np.array(rows, np.float32).reshape(len(pairs))
