"""One possible reading of a cell, and the points that speak for it."""

from dataclasses import dataclass, replace
from functools import cached_property

from abreast.documents.passage import Passage
from abreast.text import Span, words
from abreast.values.value import Value


@dataclass(frozen=True)
class Candidate:
    points: float
    """On one scale for rows, sentences and clauses. `verdict` says what is enough."""
    text: str
    value: Value | None
    passage: Passage
    span: Span
    """What to quote."""
    label: str | None = None
    period: str | None = None
    locator: str | None = None
    """The one cell of a spreadsheet, where the quote is a whole row."""

    def plus(self, points: float) -> "Candidate":
        return replace(self, points=self.points + points)

    @cached_property
    def words(self) -> list[str]:
        return words(self.text)

    @property
    def answer(self) -> object:
        """Equal for candidates that say the same."""
        if self.value:
            return self.value.magnitude, self.value.range
        return tuple(words(self.text.partition(" (")[0]))
