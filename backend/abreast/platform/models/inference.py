"""What each of the five small models is asked, and how its outputs are read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from abreast.platform.models.network import Floats, Network

ANSWER_TOKENS = 14
"""Of an answer, the chooser rates only so many. By then it is merely copying."""


class Embedder:
    """Turns texts into unit vectors, so that a dot product is a cosine."""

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


class Reranker:
    """Scores how well a passage answers a query."""

    def __init__(self, network: Network) -> None:
        self._network = network

    def score(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """A logit for each (query, passage): the higher, the more relevant."""
        rows = self._network.run([self._network.encode(*pair) for pair in pairs])
        return np.array(rows, np.float32).reshape(len(pairs))


@dataclass(frozen=True, eq=False)
class SpanScores:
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
    """Points at the answer to a question inside a text."""

    def __init__(self, network: Network) -> None:
        self._network = network

    def read(self, question: str, contexts: Sequence[str]) -> list[SpanScores]:
        encodings = [self._network.encode(question, context) for context in contexts]
        return list(map(_span_scores, contexts, encodings, self._network.run(encodings)))


@dataclass(frozen=True)
class Inference:
    """Three probabilities that add up to one."""

    entailment: float
    neutral: float
    contradiction: float


class Entailment:
    """Says whether one text follows from another."""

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


class Chooser:
    """Says how likely each of several answers is, by how readily a language model writes it."""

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


def _span_scores(context: str, encoding: Encoding, logits: Floats) -> SpanScores:
    tokens, offsets = [], []
    for token, (part, (start, end)) in enumerate(
        zip(encoding.sequence_ids, encoding.offsets, strict=True)
    ):
        # Some tokenizers count the space before a word as part of it, or as a token of its own.
        if part == 1 and (word := context[start:end].lstrip()):
            tokens.append(token)
            offsets.append((end - len(word), end))
    read_to = offsets[-1][1] if offsets else 0
    return SpanScores(
        offsets=np.array(offsets, np.int64).reshape(-1, 2),
        start_logits=logits[tokens, 0].astype(np.float64),
        end_logits=logits[tokens, 1].astype(np.float64),
        no_answer=float(logits[0].sum()),
        cut=read_to if context[read_to:].strip() else len(context),
    )
