"""HTML flowing down pages. PyMuPDF is not thread-safe: use this in a sandbox only."""

import io
import re
from collections.abc import Sequence
from typing import NamedTuple

import pymupdf

# In points.
WIDTH, HEIGHT, MARGIN = 612.0, 792.0, 72.0
MEASURE = WIDTH - 2 * MARGIN
_BOTTOM = HEIGHT - MARGIN
_UNBROKEN = 64.0
"""Up to four lines stay on one page, and a longer text leaves two before it breaks."""
_ENDLESS = 1e6
_LIGATURE = re.compile(r"f(?=[fil])(?![^<]*>)")
"""MuPDF ignores the CSS against ligatures, and they would be copied as one character."""


class Piece(NamedTuple):
    """`left` is measured from the margin."""

    html: str
    left: float = 0
    width: float = MEASURE


class Place(NamedTuple):
    page: int
    """From 0."""
    y: float


class Pages:
    """Each piece is a story of its own, because one long story cannot keep a heading with its
    text, fit a table to the page or repeat its header."""

    def __init__(self, css: str) -> None:
        self._css = css
        self._content = io.BytesIO()
        self._writer = pymupdf.DocumentWriter(self._content)
        self._device = self._writer.begin_page(pymupdf.Rect(0, 0, WIDTH, HEIGHT))
        self._rules: list[tuple[Place, float]] = []
        self.place = Place(0, MARGIN)

    def height(self, pieces: Sequence[Piece]) -> float:
        return max(_fill(self._story(piece), piece, 0, _ENDLESS)[1] for piece in pieces)

    def make_room(self, height: float) -> bool:
        """True if that took a new page."""
        if self.place.y + height <= _BOTTOM or self.place.y == MARGIN:
            return False
        self._writer.end_page()
        self._device = self._writer.begin_page(pymupdf.Rect(0, 0, WIDTH, HEIGHT))
        self.place = Place(self.place.page + 1, MARGIN)
        return True

    def skip(self, height: float) -> None:
        if self.place.y > MARGIN:
            self.place = self.place._replace(y=self.place.y + height)

    def rule(self, darkness: float) -> None:
        self._rules.append((self.place, darkness))

    def write(self, *pieces: Piece) -> Place:
        """Sets the pieces side by side, and gives where they start."""
        height = self.height(pieces)
        self.make_room(height + 1 if height <= _UNBROKEN else _UNBROKEN / 2)
        start, rest = self.place, [(self._story(piece), piece) for piece in pieces]
        while rest := self._draw(rest):
            self.make_room(HEIGHT)
        return start

    def finish(self) -> pymupdf.Document:
        self._writer.end_page()
        self._writer.close()
        document = pymupdf.open("pdf", self._content.getvalue())
        for number, page in enumerate(document.pages()):
            shape = page.new_shape()
            for place, darkness in self._rules:
                if place.page == number:
                    shape.draw_line((MARGIN, place.y), (WIDTH - MARGIN, place.y))
                    shape.finish(color=(1 - darkness,), width=0.5, closePath=False)
            shape.commit()
        return document

    def _draw(
        self, stories: list[tuple[pymupdf.Story, Piece]]
    ) -> list[tuple[pymupdf.Story, Piece]]:
        """Gives those that go on to the next page."""
        top, rest = self.place.y, []
        for story, piece in stories:
            has_more, bottom = _fill(story, piece, top, _BOTTOM)
            story.draw(self._device)
            self.place = self.place._replace(y=_BOTTOM if has_more else max(bottom, self.place.y))
            rest += [(story, piece)] * has_more
        return rest

    def _story(self, piece: Piece) -> pymupdf.Story:
        return pymupdf.Story(_LIGATURE.sub("f<span></span>", piece.html), self._css)


def _fill(story: pymupdf.Story, piece: Piece, top: float, bottom: float) -> tuple[bool, float]:
    left = MARGIN + piece.left
    more, filled = story.place((left, top, left + piece.width, bottom))
    return bool(more), filled[3]
