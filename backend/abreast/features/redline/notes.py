"""Footnotes. A PDF has them wherever its pages end, and a Word file after its text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from abreast.features.redline.lines import PlacedLine, PlacedWord

SMALL_TYPE = 0.95
"""Of the body's height. Word sets notes of 10 points under a text of 11."""
RAISED = 0.85
"""Of the height of the word after it. A superscript has about two thirds."""
FOOT = 0.75
"""Of the page's height. Notes in the type of the body are looked for only below it."""

_MARK = re.compile(r"(\d{1,3}|[ivx]{1,5})(?:[.)]?(?:\s|$)|(?=[A-Z][a-z]))|[*†‡]")


def with_notes_last(lines: Sequence[PlacedLine]) -> list[PlacedLine]:
    """So that no sentence has a note in its middle, where it runs on to the next page."""
    pages = [list(page) for _, page in groupby(lines, key=lambda line: line.passage.page)]
    boxes = [np.concatenate([line.boxes() for line in page]) for page in pages]
    heights = [own[:, 5] - own[:, 3] for own in boxes]
    if not any(map(len, heights)):
        return list(lines)
    # The upper quartile, for notes and tables together may well hold half of the words.
    finder = _Finder(SMALL_TYPE * float(np.quantile(np.concatenate(heights), 0.75)))
    parts = [
        part
        for page, own in zip(pages, heights, strict=True)
        for part in (finder.parts(page) if (own < finder.small).any() else page)
    ]
    return sorted(parts, key=lambda part: part.is_note)


def is_raised_number(line: PlacedLine, text: str) -> bool:
    """Whether that is a number which the line has as a superscript."""
    words = line.words() if text.isdigit() else []
    full = RAISED * max((word.height for word in words), default=0)
    return any(line.passage.text[w.start : w.end] == text and w.height < full for w in words)


class _Finder:
    """Fed the pages in order."""

    def __init__(self, small: float) -> None:
        self.small = small
        self._number = 0
        self._has_notes = False

    def parts(self, page: list[PlacedLine]) -> Iterator[PlacedLine]:
        """The page's lines, cut where a note starts."""
        placed = [(line, word) for line in page for word in line.words()]
        words = [word for _, word in placed]
        marks = dict(self._marks(placed))
        noted: set[int] = set()
        for foot in self._feet(words, marks, page[0].frame.height):
            first = next((at for at in foot if at in marks), foot.stop)
            # Small print with no number is the rest of a note, in a document that has notes.
            is_rest = self._has_notes and not placed[foot.start][0].passage.table
            noted.update(range(foot.start if is_rest else first, foot.stop))
        for _, group in groupby(range(len(placed)), key=lambda at: id(placed[at][0])):
            first, *rest = group
            line = placed[first][0]
            # Inside a table's row, a raised figure refers to a note and does not open one.
            opening = [at for at in rest if at in marks and (at in noted or not line.row)]
            edges = [at for at in rest if (at in noted) != (at - 1 in noted)]
            starts = sorted({first, *opening, *edges})
            cuts = [words[at].start for at in starts[1:]]
            for at, part in zip(starts, line.parts(cuts), strict=True):
                yield replace(part, is_note=at in noted, mark=marks.get(at, ""))
        self._has_notes |= bool(noted)

    def _marks(self, placed: list[tuple[PlacedLine, PlacedWord]]) -> Iterator[tuple[int, str]]:
        """The words that open a note, each with its number. A star has none."""
        for at, (line, word) in enumerate(placed[:-1]):
            above, after = placed[at - 1][1], placed[at + 1][1]
            is_small = min(word.height, after.height) < self.small
            if not is_small or (at and above.y1 - word.y0 > word.height / 2):
                continue
            if not (found := _MARK.match(line.passage.text, word.start)):
                continue
            number = found[1] or ""
            is_above = word.height < RAISED * after.height and after.y0 < word.y1
            # A figure in full size is a note's number only if it is the next one.
            is_next = number in ("", "1", str(self._number + 1)) and not line.row
            if is_above or (is_next and self._opens_sentence(placed, at)):
                self._number = int(number) if number.isdigit() else self._number
                yield at, number

    @staticmethod
    def _opens_sentence(placed: list[tuple[PlacedLine, PlacedWord]], at: int) -> bool:
        (line, word), (_, after) = placed[at : at + 2]
        text = line.passage.text
        is_first = word.start == line.start or text[: word.start].rstrip().endswith(".")
        return is_first and not (text[word.end - 1].isdigit() and text[after.start :][:1].islower())

    def _feet(self, words: list[PlacedWord], marks: dict[int, str], height: float) -> list[range]:
        """The runs of small type that end a page, or a column of it."""
        low = (at for at in marks if words[at].y0 > FOOT * height)
        large = next((at for at in low if words[at + 1].height >= self.small), len(words))
        feet = []
        small = [at >= large or at in marks or w.height < self.small for at, w in enumerate(words)]
        for is_small, group in groupby(range(len(words)), key=small.__getitem__):
            run = list(group)
            stop = run[-1] + 1
            if is_small and (stop == len(words) or words[stop].y1 < words[run[0]].y0):
                feet.append(range(run[0], stop))
        return feet
