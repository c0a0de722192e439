"""Turns texts into unit vectors, so that a dot product is a cosine."""

from collections.abc import Sequence

import numpy as np

from abreast.platform.models.network import Floats, Network


class Embedder:
    def __init__(self, network: Network) -> None:
        self._network = network
        self.id = network.manifest.id
        """The same for two embedders only if their vectors can be compared."""

    def embed(self, texts: Sequence[str], *, background: bool = False) -> Floats:
        """One row a text. Background work, such as indexing, pauses while any other model runs."""
        return self._vectors(self._network.manifest.passage_prompt, texts, background)

    def embed_query(self, text: str) -> Floats:
        vector: Floats = self._vectors(self._network.manifest.query_prompt, [text], False)[0]
        return vector

    def _vectors(self, prompt: str, texts: Sequence[str], background: bool) -> Floats:
        encodings = [self._network.encode(prompt + text) for text in texts or [""]]
        # With no texts, one blank stands in, so that the empty result still has the right width.
        return np.array(self._network.run(encodings, background=background))[: len(texts)]
