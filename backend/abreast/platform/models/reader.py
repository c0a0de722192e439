"""Points at the answer to a question inside a text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from abreast.platform.models.network import Floats, Network


@dataclass(frozen=True, eq=False)
class Reading:
    """What the reader made of one context. Positions are characters, the end excluded."""

    offsets: NDArray[np.int64]
    """Where each token that was read starts and ends."""
    start_logits: NDArray[np.float64]
    end_logits: NDArray[np.float64]
    no_answer: float
    cut: int
    """Where the model stopped reading: the context's length, unless that was too long."""

    @property
    def best(self) -> tuple[int, int]:
        """The likeliest answer, even if no answer is likelier. (0, 0) for a blank context."""
        if not len(self.offsets):
            return 0, 0
        last = int(np.argmax(np.maximum.accumulate(self.start_logits) + self.end_logits))
        first = int(np.argmax(self.start_logits[: last + 1]))
        return int(self.offsets[first, 0]), int(self.offsets[last, 1])

    def score(self, start: int, end: int) -> float:
        """The log odds of exactly these characters against there being no answer."""
        tokens = self._tokens(start, end)
        if not tokens or end > self.cut:
            return -math.inf
        return float(self.start_logits[tokens[0]] + self.end_logits[tokens[-1]] - self.no_answer)

    def probability(self, start: int, end: int) -> float:
        """The probability that there is an answer and that it overlaps these characters."""
        tokens = self._tokens(start, end)
        if not tokens:
            return 0.0
        # A span overlaps if it opens by the last of the tokens and closes from the first on.
        opened = np.logaddexp.accumulate(self.start_logits)
        closing = np.arange(tokens[0], len(opened))
        overlapping = opened[np.minimum(closing, tokens[-1])] + self.end_logits[closing]
        total = np.logaddexp(np.logaddexp.reduce(opened + self.end_logits), self.no_answer)
        return min(1.0, math.exp(np.logaddexp.reduce(overlapping) - total))

    def _tokens(self, start: int, end: int) -> list[int]:
        covers = (self.offsets[:, 0] < end) & (self.offsets[:, 1] > start) & (start < end)
        return list(map(int, np.flatnonzero(covers)))


class Reader:
    def __init__(self, network: Network) -> None:
        self._network = network

    def read(self, question: str, contexts: Sequence[str]) -> list[Reading]:
        encodings = [self._network.encode(question, context) for context in contexts]
        return list(map(_reading, contexts, encodings, self._network.run(encodings)))


def _reading(context: str, encoding: Encoding, logits: Floats) -> Reading:
    tokens, offsets = [], []
    for token, (part, (start, end)) in enumerate(
        zip(encoding.sequence_ids, encoding.offsets, strict=True)
    ):
        # Some tokenizers count the space before a word as part of it, or as a token of its own.
        if part == 1 and (word := context[start:end].lstrip()):
            tokens.append(token)
            offsets.append((end - len(word), end))
    read_to = offsets[-1][1] if offsets else 0
    return Reading(
        offsets=np.array(offsets, np.int64).reshape(-1, 2),
        start_logits=logits[tokens, 0].astype(np.float64),
        end_logits=logits[tokens, 1].astype(np.float64),
        no_answer=float(logits[0].sum()),
        cut=read_to if context[read_to:].strip() else len(context),
    )
