"""Turns texts into unit vectors, so that a dot product is a cosine."""

from collections.abc import Sequence

import numpy as np

from abreast.platform.models.network import Floats, Network


class Embedder:
    def __init__(self, network: Network) -> None:
        self._network = network
        self.id = network.manifest.id
        """The same for two embedders only if their vectors can be compared."""

    def embed(self, texts: Sequence[str]) -> Floats:
        """One row a text."""
        return self._vectors(self._network.manifest.passage_prompt, texts)

    def embed_query(self, text: str) -> Floats:
        vector: Floats = self._vectors(self._network.manifest.query_prompt, [text])[0]
        return vector

    def _vectors(self, prompt: str, texts: Sequence[str]) -> Floats:
        encodings = [self._network.encode(prompt + text) for text in texts or [""]]
        # With no texts, one blank stands in, so that the empty result still has the right width.
        return np.array(self._network.run(encodings))[: len(texts)]
