"""A document's text in stretches that know where their words stand on the page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from abreast.documents.passage import BOX_SCALE, Frame, Passage, TableRow
from abreast.text.tokens import Span

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_FINISHED = re.compile(r"""[.:;!?。]["'”’)\]]*$""")


class PlacedWord(NamedTuple):
    """Characters of a passage, and their box on the upright page, in points."""

    start: int
    end: int
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def height(self) -> float:
        return self.y1 - self.y0


@dataclass(frozen=True)
class PlacedLine:
    """A heading, a table row or cell, or as much of a paragraph as one passage holds."""

    passage: Passage
    frame: Frame
    start: int
    end: int
    """In the passage's text."""
    is_note: bool = False
    mark: str = ""
    """The number that opens it, if it is the start of a note."""

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def row(self) -> TableRow | None:
        rows = self.passage.table.rows if self.passage.table else ()
        return next((row for row in rows if row.start <= self.start < row.end), None)

    @property
    def is_heading(self) -> bool:
        return self.text in self.passage.heading and not self.row and not self.text.islower()

    @property
    def is_finished(self) -> bool:
        return bool(_FINISHED.search(self.text[-6:]))

    def boxes(self) -> NDArray[np.float64]:
        """A row for each word, with the fields of `PlacedWord`."""
        words = np.frombuffer(self.passage.word_boxes, dtype="<u2").reshape(-1, 6)
        own = words[(words[:, 0] < self.end) & (words[:, 1] > self.start)].astype(float)
        a, b, c, d, e, f = self.frame.to_display
        upright = np.array([[d, -b], [-c, a]]) / (a * d - b * c)
        first, second = ((own[:, at : at + 2] / BOX_SCALE - (e, f)) @ upright for at in (2, 4))
        own[:, 2:4], own[:, 4:] = np.minimum(first, second), np.maximum(first, second)
        return own

    def words(self) -> list[PlacedWord]:
        return [
            PlacedWord(int(start), int(end), *box) for start, end, *box in self.boxes().tolist()
        ]

    def parts(self, cuts: Sequence[int]) -> list["PlacedLine"]:
        """Cut at those places in the passage's text."""
        edges = sorted({self.start, *(at for at in cuts if self.start < at < self.end)})
        found = map(_LINE.search, [self.passage.text] * len(edges), edges, [*edges[1:], self.end])
        return [replace(self, start=part.start(), end=part.end()) for part in found if part]


def lines_in(passages: Sequence[Passage], left_out: dict[int, list[Span]]) -> Iterator[PlacedLine]:
    """`left_out` has stretches of text by the place of their passage."""
    frame = Frame()
    for at, passage in enumerate(passages):
        frame, text = passage.frame or frame, passage.text
        for start, end in left_out.get(at, ()):
            text = text[:start] + "\n" * (end - start) + text[end:]
        yield from (PlacedLine(passage, frame, *line.span()) for line in _LINE.finditer(text))
