"""The fixed texts that give meaning to a field, a method and a goal."""

import tomllib
from functools import cached_property
from importlib.resources import files

import numpy as np

from abreast.platform.models.inference import Embedder
from abreast.platform.models.network import Floats
from abreast.platform.storage.graphs import GroupBy, Purpose
from abreast.text.grammar import STOP_WORDS
from abreast.text.words import singular, words

Weights = tuple[float, float, float]
"""Semantic, methodological, domain."""

# With more domain than this, news articles gain edges to other topics; with less, their clusters
# are less pure.
DEFAULT_WEIGHTS: Weights = (0.6, 0.2, 0.2)
# A goal that only names a subject ("Cure antibiotic resistance") stays under this cosine.
UNRELATED = 0.25
# Each such step in cosine multiplies a part's weight by e.
STEP = 0.07
# Whatever the goal, this share of the default stays, so that no part counts for nothing.
KEPT = 0.15
# From this cosine a goal names what to group by. "Country" and "price" stay under it.
NAMES_AIM = 0.65
# Or it does if one part gains this much weight, which a subject or a question does not give it.
LEANS = 0.25

_PARTS: tuple[GroupBy, ...] = "semantic", "methodological", "domain"
_FRAMING = STOP_WORDS | {
    *("all", "arrange", "cluster", "each", "group", "grouped", "organise", "organize", "per"),
    *("put", "same", "separate", "show", "sort", "split", "together"),
    *("agreement", "contract", "document", "file", "item", "name", "paper"),
}

_TEXTS = tomllib.loads((files(__package__) / "anchors.toml").read_text("utf-8"))


class Anchors:
    """Each is embedded when it is first needed, which may raise `UnavailableError`."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    @cached_property
    def fields(self) -> Floats:
        return self._embedder.embed(_TEXTS["fields"])

    @cached_property
    def procedure(self) -> Floats:
        return self._embedder.embed_query(_TEXTS["procedure"])

    def weights(self, purpose: Purpose) -> Weights:
        """A part gains weight as the goal, or a constraint, resembles goals that care for it."""
        texts = [text for text in (purpose.goal, *purpose.constraints) if text]
        if not texts:
            return DEFAULT_WEIGHTS
        asked = self._embedder.embed(texts)
        # The two closest examples count, so that one shared word does not decide.
        resemblance = [np.sort(asked @ part.T)[:, -2:].mean(axis=1).max() for part in self._goals]
        pull = np.maximum(np.array(resemblance, float) - UNRELATED, 0)
        default = np.array(DEFAULT_WEIGHTS)
        pulled = default * np.exp(pull / STEP)
        semantic, method, domain = (KEPT * default + (1 - KEPT) * pulled / pulled.sum()).tolist()
        return semantic, method, domain

    def aim(self, goal: str, weights: Weights) -> GroupBy:
        """`weights` are what the goal has made of the three parts."""
        named = " ".join(
            w for w in words(goal) if w not in _FRAMING and singular(w) not in _FRAMING
        )
        if named:
            (asked,) = self._embedder.embed([named])
            scores = {aim: float((own @ asked).max()) for aim, own in self._aims.items()}
            if max(scores.values()) >= NAMES_AIM:
                return max(scores, key=lambda aim: scores[aim])
        gains = np.subtract(weights, DEFAULT_WEIGHTS)
        return _PARTS[int(gains.argmax())] if gains.max() >= LEANS else "none"

    @cached_property
    def _goals(self) -> list[Floats]:
        return [self._embedder.embed(_TEXTS["goals"][part]) for part in _PARTS]

    @cached_property
    def _aims(self) -> dict[GroupBy, Floats]:
        return {aim: self._embedder.embed(texts) for aim, texts in _TEXTS["aims"].items()}
