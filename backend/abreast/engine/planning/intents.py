"""What a message wants done, by a classifier that `training/intents.py` fits."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import exp
from pathlib import Path

from abreast.errors import UnavailableError
from abreast.platform.models.inference import Embedder
from abreast.platform.models.linear import Linear, softmax
from abreast.text.grammar import STOP_WORDS
from abreast.text.numbers import NUMBER, YEAR, is_year
from abreast.text.sentences import sentences
from abreast.text.tokens import tokenizer
from abreast.text.words import stem

WEIGHTS = Path(__file__).with_name("intents.npz")
LONGEST_READ = 400
"""In characters."""
_TOKEN = tokenizer(number=rf"{YEAR}\b|{NUMBER}", mark="[?%$]")


@dataclass(frozen=True)
class Intent:
    shares: dict[str, float]
    """The probability of each label of training/messages."""
    follows: float
    """The probability that its subject is in the turn before."""

    @property
    def label(self) -> str:
        return max(self.shares, key=self.shares.__getitem__)


def intent_of(message: str, embedder: Embedder | None = None) -> Intent:
    """The message's vector counts too, if the weights were made for this embedder."""
    model = _model()
    scores = model.scores(features(message))
    if embedder and embedder.id == model.arrays["embedder"]:
        with suppress(UnavailableError):  # The search that follows tells the user.
            vector = embedder.embed([message[:LONGEST_READ].lower()])[0]
            scores = scores + (vector - model.arrays["centre"]) @ model.arrays["dense"]
    shares = dict(zip(model.classes[:-1], softmax(scores[:-1]), strict=True))
    return Intent(shares, 1 / (1 + exp(-scores[-1])))


def is_common(word: str) -> bool:
    """Whether people were seen to type it."""
    return _model().knows(stem(word))


def features(message: str) -> set[str]:
    """Words, pairs of them, how the last sentence opens and closes, and its frame of small words.
    Runs of letters stand in for a word that is misspelt."""
    text = message[:LONGEST_READ].lower().replace("'", "").replace("’", "")
    said = [_kind(token) for token in _TOKEN.findall(text)]
    last = [_kind(token) for token in _TOKEN.findall((sentences(text) or [""])[-1])]
    frame = [word if word in STOP_WORDS or word.isupper() else "_" for word in ("^", *last, "$")]
    return {
        *said,
        *map(" ".join, pairwise(said)),
        *(f"^{n} {' '.join(last[:n])}" for n in (1, 2, 3)),
        *(f"^^ {' '.join(said[:n])}" for n in (1, 2)),
        *(f"${n} {' '.join([word for word in last if word != '?'][-n:])}" for n in (1, 2)),
        *(f"~{' '.join(frame[n : n + 3])}" for n in range(len(frame) - 2)),
        *(f"#{word[:4]}" for word in said if len(word) > 4),
        f"length {min(len(said) // 2, 6)}",
    }


def _kind(token: str) -> str:
    if token[0].isdigit():
        return "YEAR" if is_year(token) else "NUMBER"
    return token if token in STOP_WORDS else stem(token)


@cache
def _model() -> Linear:
    return Linear(WEIGHTS)
