"""A page as a bag of words, turned so that its text runs left to right."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

SAME_RULE = 3.0
"""In points. Neighbouring cells often draw a border each."""

_INVISIBLE = re.compile("[\x00-\x1f\x7f\u200b-\u200f\u202a-\u202e\ufeff\ud800-\udfff]")
_LIGATURE = re.compile("[\ufb00-\ufb06\ufb1d-\ufdff\ufe70-\ufefc]")  # And Arabic letters' shapes.
_LEADER = re.compile(r"\.{4,}|_{2,}|…{2,}")


class Word(NamedTuple):
    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    size: float
    bold: bool = False
    glued: bool = False
    """It continues the word before it, with no space between."""
    locator: str = ""
    """The spreadsheet cell that it comes from."""


class Rule(NamedTuple):
    """A level or upright line drawn on the page."""

    x0: float
    y0: float
    x1: float
    y1: float


@dataclass(frozen=True)
class Page:
    number: int
    width: float
    height: float
    words: list[Word]
    to_display: tuple[float, float, float, float, float, float]
    """The affine map from the words' coordinates to fractions of the page as displayed."""
    ocr: bool = False
    rules: tuple[Rule, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain tuples are pickled several times as fast as named ones."""
        return _unpickled, (vars(self) | {"words": [*map(tuple, self.words)]},)


def _unpickled(fields: dict[str, Any]) -> Page:
    fields["words"] = [*map(tuple.__new__, repeat(Word), fields["words"])]
    return Page(**fields)


@lru_cache(maxsize=20_000)
def cleaned(letters: str) -> str:
    if letters.isalnum() and letters.isascii():
        return letters
    letters = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), letters)
    return "".join(_LEADER.sub("", _INVISIBLE.sub("", letters)).split())
