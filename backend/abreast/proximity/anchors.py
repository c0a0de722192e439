"""The fixed texts that give meaning to a field, a method and a goal."""

import tomllib
from functools import cached_property
from importlib.resources import files

import numpy as np

from abreast.models.embedder import Embedder
from abreast.models.network import Floats
from abreast.storage.graphs import Purpose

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

    @cached_property
    def _goals(self) -> list[Floats]:
        parts = "semantic", "methodological", "domain"
        return [self._embedder.embed(_TEXTS["goals"][part]) for part in parts]
