"""Detectors for common contract clauses, which `training/detectors.py` fits."""

import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from abreast.documents.facts.clauses import Clause
from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.engine.operations.asks import ask_in
from abreast.engine.reading.candidates import structure_of
from abreast.platform.models.inference import Entailment
from abreast.platform.models.linear import Linear, softmax
from abreast.platform.models.loading import Models
from abreast.text.tokens import Span
from abreast.text.words import stem, terms, words

WEIGHTS = Path(__file__).with_name("detectors.npz")
ANSWERS = ("yes", "no", "not_stated")
SHORTEST_SENTENCE = 30
"""In characters, as is the next."""
LONGEST_PREMISE = 700
HEADING_WORDS = 6
DAMPING = 0.3
"""Less than is usual, since one item of a long sentence can decide."""


@dataclass(frozen=True)
class Detector:
    label: str
    needs: str = ""
    statement: str = ""


@dataclass(frozen=True)
class Detection:
    shares: dict[str, float]
    """The probability of each answer, to the question as it was asked."""
    clauses: dict[str, Clause]
    """For yes and for no, from the words that speak most for it."""


@cache
def detectors() -> dict[str, Detector]:
    listed = tomllib.loads(WEIGHTS.with_suffix(".toml").read_text("utf-8"))
    return {name: Detector(**own) for name, own in listed.items()}


def detect(question: str, document: DocumentIndex, models: Models) -> Detection | None:
    """None if no detector is for this question, or the document is no contract."""
    ask = ask_in(question, models.embedder) if _is_contract(document) else None
    if not ask:
        return None
    detector = detectors()[ask.detector]
    if not all(map(document.keywords.count, terms(detector.needs))):
        return None
    scores, best = document.memo.get(WEIGHTS, lambda: _scan(document))
    if not best:
        return None
    model = _model()
    columns = [model.classes.index(f"{ask.detector}:{answer}") for answer in ANSWERS[:2]]
    likeliest, span = best[columns[0]]
    row = [*scores[columns], *inferred(likeliest.text[slice(*span)], detector, models.entailment)]
    odds = model.arrays["calibration"][columns[0] // 2] @ np.append(row, 1)
    clauses = (clause.starting_at(start) for clause, (start, _) in map(best.__getitem__, columns))
    answers = ("no", "yes", "not_stated") if ask.is_turned else ANSWERS
    return Detection(
        dict(zip(answers, softmax(odds), strict=True)),
        dict(zip(answers, clauses, strict=False)),
    )


def inferred(sentence: str, detector: Detector, entailment: Entailment) -> list[float]:
    """The log odds that the statement follows, and that it is denied, scaled as the scores are."""
    if not detector.statement:
        return [0, 0]
    [said] = entailment.infer([(sentence[:LONGEST_PREMISE], detector.statement)])
    return [log(share / said.neutral) / 6 for share in (said.entailment, said.contradiction)]


def sentences_of(document: DocumentIndex) -> list[tuple[Clause, Span]]:
    """A lead-in and its items are one."""
    section = structure_of(document).section
    clauses = dict.fromkeys(c for at in range(len(document.passages)) for c in section(at))
    return [(c, (a, b)) for c in clauses for a, b in c.spans if b - a >= SHORTEST_SENTENCE]


def features(sentence: str, heading: str) -> set[str]:
    stems = [stem(word) for word in words(sentence) if not word[0].isdigit()]
    titled = (f"#{term}" for term in terms(topic(heading))[:HEADING_WORDS])
    return {*stems, *map(" ".join, pairwise(stems)), *titled}


def _is_contract(document: DocumentIndex) -> bool:
    """A report mentions agreements too, but few of its passages bind anyone."""
    count = document.keywords.count
    binding = max(map(count, terms("agreement contract lease party")), default=0)
    return binding >= len(document.passages) / (3 if structure_of(document).year else 8)


def _scan(document: DocumentIndex) -> tuple[NDArray[np.float32], list[tuple[Clause, Span]]]:
    """For each class, its best score in the document and the sentence that has it."""
    if not (found := sentences_of(document)):
        return np.zeros(0, np.float32), []
    scores = np.array(
        [_model().scores(features(c.text[a:b], c.passage.heading), DAMPING) for c, (a, b) in found]
    )
    return scores.max(axis=0), [found[row] for row in scores.argmax(axis=0)]


@cache
def _model() -> Linear:
    return Linear(WEIGHTS)
