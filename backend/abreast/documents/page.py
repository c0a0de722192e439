"""A page as a bag of words, turned so that its text runs left to right."""

from dataclasses import dataclass
from typing import NamedTuple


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


@dataclass(frozen=True)
class Page:
    number: int
    width: float
    height: float
    words: list[Word]
    to_display: tuple[float, float, float, float, float, float]
    """The affine map from the words' coordinates to fractions of the page as displayed."""
