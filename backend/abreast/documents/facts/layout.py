"""A page as runs of words, each with its neighbours to the left, right, above and below."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise
from math import inf
from statistics import median

import numpy as np
from numpy.typing import NDArray

from abreast.documents.facts.fact import Place
from abreast.documents.passage import BOX_SCALE, Frame, Passage
from abreast.text.numbers import has_digit, years_in
from abreast.text.values.prose import find_values
from abreast.text.values.value import YEAR_UNIT, Kind

# In line heights. A word space is about a quarter, or half in a typewriter font.
WIDE_GAP = 0.75
LEAST_GAP = 0.5
JUSTIFIED_GAP = 1.6
PROSE_WORDS = 8

_WORDED = re.compile(r"[^\W\d_]{2}")
_EMPTY = re.compile(r"\W*|n/?a|nil|none", re.I)
_COLON = re.compile(r"(?:[^\W\d]|[).#]) ?:(?!//)(?= ?[^\s:])")
_LAST_WORDS = re.compile(r"(?<= )(?:[A-Z][^\s\d:]* ){0,2}[^\s\d:]+ ?:$")


class Form(Enum):
    FIGURE = auto()
    PERIOD = auto()
    TEXT = auto()
    EMPTY = auto()


@dataclass(eq=False)
class Segment:
    """Words that stand together on one line."""

    place: Place
    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    bold: bool
    flows: bool = False
    """It is a line of running text."""

    @property
    def height(self) -> float:
        return max(self.y1 - self.y0, 1)

    @cached_property
    def form(self) -> Form:
        if _EMPTY.fullmatch(self.text):
            return Form.EMPTY
        if self.flows or not (mentions := find_values(self.text)):
            return Form.TEXT if _WORDED.search(self.text) or self.text[0].isalpha() else Form.FIGURE
        first = mentions[0]
        is_most = sum(m.end - m.start for m in mentions) >= 0.5 * len(self.text)
        if self.text.endswith(":") or not (is_most or (first.start == 0 and first.value.unit)):
            return Form.TEXT if _WORDED.search(self.text) else Form.FIGURE
        is_period = first.value.kind is Kind.DATE or first.value.unit == YEAR_UNIT
        return Form.PERIOD if is_period else Form.FIGURE


class Layout:
    """One page. Neighbours are worked out when they are first asked for."""

    def __init__(self, passages: Sequence[Passage], positions: range) -> None:
        frame = passages[positions[0]].frame or Frame()
        rules = np.array(frame.rules, float).reshape(-1, 4)
        self._upright = rules[rules[:, 3] - rules[:, 1] > rules[:, 2] - rules[:, 0]]
        self._level = rules[rules[:, 3] - rules[:, 1] <= rules[:, 2] - rules[:, 0]]
        self.by_passage = {n: list(self._segments(n, passages[n], frame)) for n in positions}
        self._all = [segment for own in self.by_passage.values() for segment in own]
        self._x0, self._y0, self._x1, self._y1 = np.array(
            [(s.x0, s.y0, s.x1, s.y1) for s in self._all]
        ).T
        self.usual_height = median(segment.height for segment in self._all)
        self.height = frame.height
        self._lines: dict[Segment, list[Segment]] = {}
        self._boxes: dict[Segment, tuple[float, float, float, float]] = {}
        self._above: dict[Segment, Segment | None] = {}

    def line(self, segment: Segment) -> list[Segment]:
        """It and those level with it, from the left."""
        if segment not in self._lines:
            shared = np.minimum(self._y1, segment.y1) - np.maximum(self._y0, segment.y0)
            is_level = shared > 0.45 * np.minimum(self._y1 - self._y0, segment.height)
            is_beside = (self._x1 < segment.x0 + 2) | (self._x0 > segment.x1 - 2)
            beside = [s for s in self._chosen(is_level & is_beside) if s is not segment]
            self._lines[segment] = sorted([segment, *beside], key=lambda s: s.x0)
        return self._lines[segment]

    def left(self, segment: Segment) -> list[Segment]:
        """Nearest first."""
        line = self.line(segment)
        return line[: line.index(segment)][::-1]

    def right(self, segment: Segment) -> list[Segment]:
        line = self.line(segment)
        return line[line.index(segment) + 1 :]

    def above(self, segment: Segment) -> Segment | None:
        if segment not in self._above:
            is_above = self._y1 < segment.y0 + 0.4 * segment.height
            self._above[segment] = self._nearest(segment, is_above, segment.y0 - self._y1)
        return self._above[segment]

    def below(self, segment: Segment) -> Segment | None:
        is_below = self._y0 > segment.y1 - 0.4 * segment.height
        return self._nearest(segment, is_below, self._y0 - segment.y1)

    def within(self, left: float, top: float, right: float, bottom: float) -> list[Segment]:
        """Those whose middles lie there, in reading order."""
        x, y = (self._x0 + self._x1) / 2, (self._y0 + self._y1) / 2
        found = self._chosen((left < x) & (x < right) & (top < y) & (y < bottom))
        return sorted(found, key=lambda s: (round(s.y0 / self.usual_height), s.x0))

    def box(self, segment: Segment) -> tuple[float, float, float, float]:
        """The nearest rule on each side."""
        if segment not in self._boxes:
            middle = (segment.x0 + segment.x1) / 2, (segment.y0 + segment.y1) / 2
            self._boxes[segment] = self.box_at(*middle)
        return self._boxes[segment]

    def box_at(self, x: float, y: float) -> tuple[float, float, float, float]:
        if not len(self._upright):
            return -inf, -inf, inf, inf
        xs, ys = self.edges_at(y), self._level[(self._level[:, 0] < x) & (x < self._level[:, 2]), 1]
        return (
            xs[xs < x].max(initial=-inf),
            ys[ys < y].max(initial=-inf),
            xs[xs >= x].min(initial=inf),
            ys[ys >= y].min(initial=inf),
        )

    def edges_at(self, y: float) -> NDArray[np.float64]:
        """Where upright rules cross this height."""
        return np.extract(
            (self._upright[:, 1] < y) & (y < self._upright[:, 3]), self._upright[:, 0]
        )

    def _chosen(self, mask: NDArray[np.bool_]) -> list[Segment]:
        return [self._all[n] for n in np.flatnonzero(mask).tolist()]

    def _nearest(
        self, segment: Segment, is_there: NDArray[np.bool_], gaps: NDArray[np.float64]
    ) -> Segment | None:
        """A figure set flush right need not touch its header, but shares its ruled column."""
        left, _, right, _ = self.box(segment)
        slack = 0.5 * segment.height
        touching = np.minimum(self._x1, segment.x1) - np.maximum(self._x0, segment.x0)
        in_column = (left - 2 < self._x0) & (self._x1 < right + 2) & (right - left < 16 * slack)
        (found,) = np.nonzero(is_there & ((touching > -slack) | in_column))
        if not len(found):
            return None
        found = found[gaps[found] < gaps[found].min() + slack]
        return self._all[int(found[touching[found].argmax()])]

    def _segments(self, position: int, passage: Passage, frame: Frame) -> Iterator[Segment]:
        words = np.frombuffer(passage.word_boxes, "<u2").reshape(-1, 6)
        spans, boxes = words[:, :2].tolist(), _upright(words[:, 2:], frame)
        rows = passage.table.rows if passage.table else ()
        cells = {entry.start for row in rows for entry in row.entries}
        cells.update(start for start, _, _ in passage.locators)
        # However long its row's label is, a figure under a year is no part of a sentence.
        dated = {own.start for row in rows for own in row.entries if years_in(own.header)}
        text, first, before = passage.text, 0, None
        bold = [any(a <= start < b for a, b in passage.bold) for start, _ in spans]
        gaps = sorted(
            (b[0] - a[2]) / max(a[3] - a[1], 1) for a, b in pairwise(boxes) if b[0] > a[0]
        )
        wide = (
            min(max(2.2 * gaps[len(gaps) // 4], LEAST_GAP), WIDE_GAP)
            if gaps and not passage.ocr
            else WIDE_GAP
        )
        for at in range(1, len(spans) + 1):
            if at < len(spans) and spans[at][0] not in cells:
                (start, end), (next_start, next_end) = spans[at - 1], spans[at]
                pair = text[start:end], text[next_start:next_end]
                if text[next_start - 1] != "\n" and self._joins(
                    boxes[at - 1], boxes[at], *pair, wide
                ):
                    continue
            run = spans[first:at], boxes[first:at], bold[first:at]
            start, end = spans[first][0], spans[at - 1][1]
            ends_line = at == len(spans) or boxes[at][0] < boxes[at - 1][0] or text[end] == "\n"
            opens_prose = ends_line and not rows and _opens_sentences(text, start, end)
            if opens_prose or _is_prose(text, start, end, None if start in dated else before):
                yield (before := _segment(position, text, *run, start, end))
                before.flows = True
            else:
                before = None
                yield from (_segment(position, text, *run, *part) for part in _parts(text, *run))
            first = at

    def _joins(
        self, a: list[float], b: list[float], word: str, following: str, wide: float
    ) -> bool:
        height = min(a[3] - a[1], b[3] - b[1])
        if min(a[3], b[3]) - max(a[1], b[1]) < 0.4 * height:
            return False
        if b[0] < a[0]:  # Words of a script that runs the other way.
            return abs(a[0] - b[2]) < WIDE_GAP * height
        gap = (b[0] - a[2]) / max(a[3] - a[1], b[3] - b[1], 1)
        if word in ("$", "€", "£", "¥", "(", "$(") or following in (")", "%", ")%"):
            return True
        if gap > (
            JUSTIFIED_GAP
            if word.islower() and following.islower()
            else WIDE_GAP
            if word[-1] in ",.;" or word.islower() or following.islower()
            else wide
        ):
            return False
        if not len(self._upright):
            return True
        edges = self.edges_at((a[1] + a[3]) / 2)
        return not ((a[2] - 1 < edges) & (edges < b[0] + 1)).any()


def _upright(boxes: NDArray[np.uint16], frame: Frame) -> list[list[float]]:
    """In points, on the page as it was read: turned so that its text runs left to right."""
    a, b, c, d, e, f = frame.to_display
    corners = (boxes.reshape(-1, 2, 2) / BOX_SCALE - [e, f]) @ np.linalg.inv([[a, b], [c, d]])
    upright: list[list[float]] = np.hstack([corners.min(axis=1), corners.max(axis=1)]).tolist()
    return upright


def _is_prose(text: str, start: int, end: int, flowing: Segment | None) -> bool:
    if flowing and text[start - 1] != "\n" and not flowing.text.endswith((":", "?")):
        return True
    words = text[start:end].split()
    if len(words) < PROSE_WORDS or sum(word.endswith(":") for word in words) > 1:
        return False
    lower = sum(word.islower() for word in words)
    return lower >= 0.4 * len(words) or sum(map(str.isalpha, words)) >= PROSE_WORDS + 3


def _opens_sentences(text: str, start: int, end: int) -> bool:
    """A short line is prose by its paragraph, as in a narrow column."""
    if (start and text[start - 1] != "\n") or len(text[start:end].split()) < 4:
        return False
    paragraph = text[start:].partition("\n")[0]
    words = paragraph.split()
    is_whole = paragraph.endswith(".") or len(words) > 3 * PROSE_WORDS
    is_worded = sum(word.islower() for word in words) >= 0.3 * len(words)
    return is_whole and is_worded and ":" not in text[start:end]


def _parts(
    text: str, spans: list[list[int]], _: list[list[float]], bold: list[bool]
) -> Iterator[tuple[int, int]]:
    """Labels and values that share a run are told apart by colons and by bold type."""
    start, end = spans[0][0], spans[-1][1]
    restyled = {
        spans[n][0]
        for n in range(1, len(spans))
        if bold[n] != bold[n - 1] and text[spans[n][0]].isalnum()
    }
    colons = [colon.end() for colon in _COLON.finditer(text, start, end)]
    cuts, floor = {start, end, *colons, *restyled}, start
    for colon in colons:
        follows_value = floor > start or has_digit(text[floor:colon])
        if follows_value and not any(floor + 1 < cut < colon for cut in restyled):
            label = _LAST_WORDS.search(text[floor:colon].lstrip())
            cuts.add(colon - len(label[0]) if label else colon)
        floor = colon
    edges = sorted(cuts)
    for first, last in pairwise(edges):
        if piece := text[first:last].strip(": "):
            own = text.index(piece, first)
            yield own, own + len(text[own:last].rstrip())


def _segment(
    position: int,
    text: str,
    spans: list[list[int]],
    boxes: list[list[float]],
    bold: list[bool],
    start: int,
    end: int,
) -> Segment:
    """A cut inside a word shares out its box."""
    own = [n for n, (first, last) in enumerate(spans) if first < end and start < last]

    def across(n: int, at: int) -> float:
        (first, last), box = spans[n], boxes[n]
        return box[0] + (box[2] - box[0]) * (at - first) / max(last - first, 1)

    tallest = max((boxes[n] for n in own), key=lambda box: box[3] - box[1])
    x0, x1 = across(own[0], start), across(own[-1], end)
    if x1 < x0:
        x0, x1 = boxes[own[-1]][0], boxes[own[0]][2]
    place = Place(position, start, end)
    return Segment(place, text[start:end], x0, tallest[1], x1, tallest[3], bold[own[0]])
