"""Detectors for common contract clauses, and the choice of the one that a question asks for.

`training/detectors.py` fits the detectors, and `training/detector_questions.py` the choice.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from math import exp, log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from abreast.documents.facts.clauses import Clause
from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.engine.reading.candidates import structure_of
from abreast.platform.models.inference import Embedder, Entailment
from abreast.platform.models.linear import Linear, softmax
from abreast.platform.models.loading import Models
from abreast.text.tokens import Span
from abreast.text.words import stem, terms, words

CLAUSE_WEIGHTS = Path(__file__).with_name("detectors.npz")
ANSWERS = ("yes", "no", "not_stated")
SHORTEST_SENTENCE = 30
"""In characters, as is the next."""
LONGEST_PREMISE = 700
HEADING_WORDS = 6
DAMPING = 0.3
"""Less than is usual, since one item of a long sentence can decide."""
QUESTION_WEIGHTS = Path(__file__).with_name("detector_questions.npz")
NO_DETECTOR = "none"
SAME_QUESTION = 0.6
CLEAR_POLARITY = 0.65
"""The probabilities from which the detector, and the way round that it is asked, are trusted.
Chosen on wordings left out of the fit."""

_MOODS = {
    "MAY": r"can|could|may|allow\w*|permit\w*|free to|freely|lets?|ok|okay|fine|entitled|right to"
    r"|able to|possible",
    "MUST": r"must|need\w*|requir\w+|ha(?:ve|s) (?:got )?to|oblig\w+|necessary|mandatory",
    "BAN": r"barr?(?:ed|s)?|ban(?:ned|s)?|forbid\w*|prohibit\w*|restrict\w*|prevent\w*|stop\w*"
    r"|block\w*|refuse|deny|refrain|disallow\w*|off limits|stuck|locked|tied",
    "ONLY": r"only|sole(?:ly)?|just|purely|alone|limited to|confined|nothing but",
    "NOT": r"no|not|\w+n['’]t|non\w*|never|without|optional|free of|exclu(?:de|sion)\w*|exempt\w*"
    r"|left out|un(?!der|til|less|it)\w+(?:ed|able)",
}


@dataclass(frozen=True)
class Detector:
    label: str
    needs: str = ""
    statement: str = ""


@dataclass(frozen=True)
class DetectorChoice:
    detector: str
    is_negated: bool
    """Whether the clause answers it with no: "Can we compete?" of a non-compete."""


@dataclass(frozen=True)
class Detection:
    shares: dict[str, float]
    """The probability of each answer, to the question as it was asked."""
    clauses: dict[str, Clause]
    """For yes and for no, from the words that speak most for it."""


@cache
def detectors() -> dict[str, Detector]:
    listed = tomllib.loads(CLAUSE_WEIGHTS.with_suffix(".toml").read_text("utf-8"))
    return {name: Detector(**own) for name, own in listed.items()}


def detect(question: str, document: DocumentIndex, models: Models) -> Detection | None:
    """None if no detector is for this question, or the document is no contract."""
    choice = choose_detector(question, models.embedder) if _is_contract(document) else None
    if not choice:
        return None
    detector = detectors()[choice.detector]
    if not all(map(document.keywords.count, terms(detector.needs))):
        return None
    scores, best = document.memo.get(CLAUSE_WEIGHTS, lambda: _scan(document))
    if not best:
        return None
    model = _clause_model()
    columns = [model.classes.index(f"{choice.detector}:{answer}") for answer in ANSWERS[:2]]
    likeliest, span = best[columns[0]]
    row = [*scores[columns], *inferred(likeliest.text[slice(*span)], detector, models.entailment)]
    odds = model.arrays["calibration"][columns[0] // 2] @ np.append(row, 1)
    clauses = (clause.starting_at(start) for clause, (start, _) in map(best.__getitem__, columns))
    answers = ("no", "yes", "not_stated") if choice.is_negated else ANSWERS
    return Detection(
        dict(zip(answers, softmax(odds), strict=True)),
        dict(zip(answers, clauses, strict=False)),
    )


@lru_cache(maxsize=256)
def choose_detector(question: str, embedder: Embedder) -> DetectorChoice | None:
    """The question's vector counts too, if the weights were made for this embedder."""
    model = _question_model()
    scores, turns = model.scores(question_features(question)).reshape(2, -1)
    if embedder.id == model.arrays["embedder"]:
        vector = embedder.embed([question.lower()])[0]
        scores = scores + (vector - model.arrays["centre"]) @ model.arrays["dense"]
    best = int(scores.argmax())
    turned = 1 / (1 + exp(-turns[best]))
    if model.classes[best] == NO_DETECTOR or softmax(scores)[best] < SAME_QUESTION:
        return None
    is_clear = max(turned, 1 - turned) >= CLEAR_POLARITY
    return DetectorChoice(model.classes[best], turned > 0.5) if is_clear else None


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


def question_features(question: str) -> set[str]:
    """Words and their pairs, and the moods that together say which way round it is asked."""
    said = ["NUMBER" if word[0].isdigit() else stem(word) for word in words(question)]
    moods = [name for name, own in _MOODS.items() if re.search(rf"\b(?:{own})\b", question, re.I)]
    return {
        *said,
        *map(" ".join, pairwise(["^", *said])),
        *(f"#{word[:4]}" for word in said if len(word) > 4),
        *(f"~{mood}" for mood in moods),
        f"~~{' '.join(moods)}",
    }


def sentence_features(sentence: str, heading: str) -> set[str]:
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
        [
            _clause_model().scores(sentence_features(c.text[a:b], c.passage.heading), DAMPING)
            for c, (a, b) in found
        ]
    )
    return scores.max(axis=0), [found[row] for row in scores.argmax(axis=0)]


@cache
def _clause_model() -> Linear:
    return Linear(CLAUSE_WEIGHTS)


@cache
def _question_model() -> Linear:
    return Linear(QUESTION_WEIGHTS)
