"""Words into lines, and lines into the pieces that wide gaps separate."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median

from abreast.documents.pdf.page import Word
from abreast.text.numbers import is_figure

# In font sizes. A word space is about 0.3 and justified text stretches it to about 0.8.
WIDE_GAP = 1.0
WIDEST_SPACE = 3.0
# Figures never hold a space, so a much smaller gap parts two of them.
FIGURE_GAP = 0.45

_MARKER = re.compile(
    r"[•●▪■◦·*\uf0a7\uf0b7☐☒✓✔✗✘○□❑o–-]"
    r"|\(?(?:\d{1,2}|[a-zA-Z]|[ivxIVX]{1,5})[.)]|\d{1,2}(?:\.\d{1,2})+\.?"
)
# "Item 1A.     Risk Factors" is a heading however wide its gap. With a page number, it is a row.
_PART_HEADING = re.compile(r"(?i:item|note|article|section) [\dIVX]+[A-Z]?[.:] [A-Z]\D*")
_OPENERS = frozenset(["$", "€", "£", "¥", "(", "$(", "US$"])
_CLOSERS = frozenset([")", "%", ")%", "%)"])


class LinePiece:
    """Words that stand together."""

    __slots__ = ("text", "words", "x0", "x1")

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.text = " ".join([word.text for word in words])
        self.x0 = min([word.x0 for word in words])
        self.x1 = max([word.x1 for word in words])

    def overlap(self, other: "LinePiece") -> float:
        """The width that they share; negative for the gap between them."""
        return min(self.x1, other.x1) - max(self.x0, other.x0)


class PrintedLine(LinePiece):
    """The words on one baseline, left to right."""

    __slots__ = ("marked", "pieces", "size", "y0", "y1")

    def __init__(self, words: Sequence[Word]) -> None:
        super().__init__(words)
        middle = words[len(words) // 2]
        self.y0, self.y1, self.size = middle.y0, middle.y1, middle.size
        self.marked = (
            len(words) > 1
            and bool(_MARKER.fullmatch(words[0].text))
            and not is_figure(words[1].text)
        )
        """It starts with a bullet or a clause number."""
        may_part = _has_wide_gap(words) and not _PART_HEADING.fullmatch(self.text)
        runs = _runs(words, self.marked) if may_part else []
        self.pieces = [LinePiece(run) for run in runs] if len(runs) > 1 else [self]

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words if word.text[0].isalpha())


def lines_of(words: Iterable[Word]) -> list[PrintedLine]:
    rows: list[list[Word]] = []
    middle = height = 0.0
    downwards = sorted(words, key=lambda word: word.y0 + word.y1)
    for (y0, y1), level in groupby(downwards, attrgetter("y0", "y1")):
        own_middle, own_height = (y0 + y1) / 2, y1 - y0
        if not rows or own_middle - middle > 0.45 * min(height, own_height) + 0.5:
            rows.append([])
            middle, height = own_middle, own_height
        elif own_height > height:  # the row began with a raised mark
            middle, height = own_middle, own_height
        rows[-1] += level
    return [PrintedLine(_once(sorted(row, key=attrgetter("x0")))) for row in rows]


def _once(row: list[Word]) -> list[Word]:
    """Some writers make bold by printing each word twice, a hair apart."""
    return row[:1] + [
        b for a, b in pairwise(row) if a.text != b.text or b.x0 - a.x0 > max(1, 0.2 * a.size)
    ]


def _has_wide_gap(words: Sequence[Word]) -> bool:
    return any(b.x0 - a.x1 > WIDE_GAP * a.size for a, b in pairwise(words))


def _word_space(spaces: list[float]) -> float:
    """Justified text stretches all alike. The gaps in a table's line of lower-case words differ."""
    if len(spaces) <= 2 or (usual := median(spaces)) > WIDEST_SPACE:
        return 0
    alike = sum(abs(space - usual) <= 0.1 * usual for space in spaces)
    return usual if usual <= WIDE_GAP or alike > 0.6 * len(spaces) else 0


def _runs(words: Sequence[Word], marked: bool) -> list[list[Word]]:
    gaps = [(b.x0 - a.x1) / max(a.size, b.size, 1) for a, b in pairwise(words)]
    spaces = [gap for gap, word in zip(gaps, words[1:], strict=True) if word.text.islower()]
    wide = max(WIDE_GAP, 1.6 * _word_space(spaces))
    runs = [[words[0]]]
    for position, (gap, (before, word)) in enumerate(zip(gaps, pairwise(words), strict=True)):
        # In "1.250 €   980 €" each sign belongs to the figure before it.
        closes = before.text == "€" and runs[-1][1:] and is_figure(runs[-1][-2].text)
        opens = before.text in _OPENERS and not (closes and 2 * gaps[position - 1] < gap)
        if opens or word.text in _CLOSERS or (marked and position == 0):
            apart = False
        elif gap > wide:
            apart = before.text[-1] != "." or gap > 3 * wide or not word.text[0].isalpha()
        else:
            follows_figure = len(runs) > 1 and before.text[-1] != "," and is_figure(before.text)
            starts_figure = word.text[0] == "$" or (gap > FIGURE_GAP and is_figure(word.text))
            apart = follows_figure and starts_figure and len(runs[-1]) <= 3 and before.text != "-"
        if apart:
            runs.append([])
        runs[-1].append(word)
    return runs
