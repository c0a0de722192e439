"""What a message's wording says of its scope, by a classifier that `training/scopes.py` fits."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, groupby
from pathlib import Path
from typing import Any, Literal, get_args, get_type_hints

from abreast.platform.models.linear import Linear
from abreast.text import english
from abreast.text.words import stem

WEIGHTS = Path(__file__).with_name("classifier.npz")
LONGEST_READ = 40
"""In words. Of a longer message, the start and the end are read."""
_FRAME = english.NOT_NAMES | english.ASKING | english.VAGUE | {"v", *english.NUMBERS}


@dataclass(frozen=True)
class ScopeLabels:
    """Each field is one head. Its first label holds where training/scopes.tsv gives no other."""

    asks: Literal["plain", "contrast", "each", "change", "summary", "case"]
    """`each`: the same of several documents. `change`: of one thing over time. `case`: about a
    lawsuit, "X v. Y"."""
    edits: Literal["none", "changes", "redline"]
    """`changes`: it asks for all edits between versions. `redline`: for those, by that name."""
    documents: Literal["default", "against", "joins", "others", "all", "only", "newer", "older"]
    """`against`: the named one against a side that is understood. `joins`: it joins those of the
    last answer. `newer`, `older`: which of two versions is named first."""
    turn: Literal["new", "command", "on", "fragment", "it", "they"]
    """`command`: "compare the fees". `on`: it opens as a follow-up. `it`, `they`: points back."""
    goal: Literal["differences", "similarities", "better", "ranking"]
    form: Literal["value", "open"]
    """Whether a plain question asks for something that a document would state."""


HEADS = {head: get_args(labels) for head, labels in get_type_hints(ScopeLabels).items()}


def labels_of(sketch: str) -> ScopeLabels:
    model = _model()
    scores = dict(zip(model.classes, model.scores(features(sketch)), strict=True))
    best: dict[str, Any] = {head: max(own, key=scores.__getitem__) for head, own in HEADS.items()}
    return ScopeLabels(**best)


def features(sketch: str) -> set[str]:
    """Words and pairs of them, and the frame that is left when each subject becomes "_".
    A word's first letters stand in for its other forms and for slips."""
    words = sketch.replace("the NAME", "NAME").split()
    del words[LONGEST_READ // 2 : -LONGEST_READ // 2]
    said = ["^", *(word if word.isupper() else stem(word) for word in words), "$"]
    frame = ["^", *(word for word, _ in groupby(_framed(w) for w in words if w != ",")), "$"]
    return {
        *(" ".join(said[at : at + n]) for n in (1, 2) for at in range(len(said))),
        *("~" + " ".join(frame[at : at + n]) for n in (1, 2, 3) for at in range(len(frame))),
        *(f"{first} … {second}" for first, second in combinations(frame[1:-1], 2)),
        *(f"#{word[:4]}" for word in words if len(word) > 3 and word.islower()),
        *("COMPARING" for word in words if word in english.COMPARING),
        f"names={min(words.count('NAME'), 2)}",
        f"subjects={min(frame.count('_'), 2)}",
    }


def _framed(word: str) -> str:
    if word in english.EDITING:
        return "EDIT"
    return word if word in _FRAME or (word.isupper() and word != "TERM") else "_"


@cache
def _model() -> Linear:
    return Linear(WEIGHTS)
