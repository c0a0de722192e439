"""Says how likely each of several answers is, by how readily a language model would write it."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Encoding

from abreast.platform.models.network import Floats, Network

ANSWER_TOKENS = 14
"""Of an answer, only so many are rated. By then the model is merely copying."""


class Chooser:
    def __init__(self, network: Network) -> None:
        self._network = network

    def tokens(self, text: str) -> int:
        return len(self._network.encode(text))

    def rate(self, prompt: str, answers: Sequence[str]) -> list[Floats]:
        """For each answer, the log probability of each token, and last that it ends there."""
        # The end token divides the parts, and T5's vocabulary has it as a word too.
        prompt, *answers = (text.replace("</s>", "</ s>") for text in (prompt, *answers))
        parts = [self._network.encode(prompt), *map(self._start, answers)]
        [rated] = self._network.run([Encoding.merge(parts)])
        return np.split(rated, np.cumsum([len(part) for part in parts[1:-1]], dtype=int))

    def _start(self, answer: str) -> Encoding:
        whole = self._network.encode(answer)
        if len(whole) <= ANSWER_TOKENS + 1:
            return whole
        return self._network.encode(answer[: whole.offsets[ANSWER_TOKENS - 1][1]])
