"""Which clause detector a question asks for, by a classifier that `training/asks.py` fits."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from math import exp
from pathlib import Path

from abreast.platform.models.inference import Embedder
from abreast.platform.models.linear import Linear, softmax
from abreast.text.words import stem, words

WEIGHTS = Path(__file__).with_name("asks.npz")
NONE = "none"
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
class Ask:
    detector: str
    is_turned: bool
    """Whether the clause answers it with no: "Can we compete?" of a non-compete."""


@lru_cache(maxsize=256)
def ask_in(question: str, embedder: Embedder) -> Ask | None:
    """The question's vector counts too, if the weights were made for this embedder."""
    model = _model()
    scores, turns = model.scores(features(question)).reshape(2, -1)
    if embedder.id == model.arrays["embedder"]:
        vector = embedder.embed([question.lower()])[0]
        scores = scores + (vector - model.arrays["centre"]) @ model.arrays["dense"]
    best = int(scores.argmax())
    turned = 1 / (1 + exp(-turns[best]))
    if model.classes[best] == NONE or softmax(scores)[best] < SAME_QUESTION:
        return None
    is_clear = max(turned, 1 - turned) >= CLEAR_POLARITY
    return Ask(model.classes[best], turned > 0.5) if is_clear else None


def features(question: str) -> set[str]:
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


@cache
def _model() -> Linear:
    return Linear(WEIGHTS)
