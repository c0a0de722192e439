"""Text that a PDF holds but that does not count: struck out, covered over or invisible.

Where things stand only raises a suspicion, since a fill may be clipped or blended and white may
be printed on a photograph. What the page looks like there decides.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np
import pymupdf
from numpy.typing import NDArray

from abreast.documents.pdf.canvas import (
    PICTURES,
    Boxes,
    Canvas,
    Item,
    View,
    channels,
    meeting,
    middles,
)

CAPITALS = 0.7
"""Their height, in font sizes. A span's body reaches from its baseline to there."""
STRIKE_REACH = 0.2
"""In font sizes, from the middle of the body. Underlines and overlines lie beyond 0.35."""
THICKEST_STRIKE = 4.5
"""In points, as the box of a two-point stroke is measured."""
OVERHANG = 0.7
"""In font sizes. A line that runs on further past its words is a rule or a blank."""
LOOSE_OVERHANG = 3.0
"""The same for a line that was drawn over the words afterwards, perhaps by hand."""
MOST_STROKES = 30
"""More slanting strokes on a page are a figure, and not a reader's marks."""
SAME_SHADE = 16
"""Of 255 in each channel. The palest print that is meant to be read differs by twice that."""
LEAST_INK = 0.02
"""In square font sizes a letter. An average letter has about 0.1."""
SCAN_SHARE = 0.5
"""Pictures that take this much of a page may have their own words behind them, or invisible."""

_WHITE = 0xFFFFFF


class OmissionReason(StrEnum):
    STRUCK = "Struck out"
    COVERED = "Covered over"
    INVISIBLE = "Invisible"


@dataclass(frozen=True)
class Omission:
    reason: OmissionReason
    text: str


@dataclass(frozen=True)
class _Stretch:
    """Letters of one span that may not be seen."""

    span: int
    letters: list[Item]
    box: tuple[float, float, float, float]
    reason: OmissionReason

    @property
    def text(self) -> str:
        return "".join(letter["c"] for letter in self.letters).strip()


def mark_omitted(canvas: Canvas) -> list[Omission]:
    """Sets `omitted` on each such letter to the reason, and `edited` on its line."""
    if not canvas.spans:
        return []
    text = _PaintedSpans(canvas)
    omissions: list[Omission] = []
    following = -1  # The span that would carry the last omission on.
    for stretch in sorted([*text.hidden(), *text.struck()], key=lambda stretch: stretch.span):
        fresh = [letter for letter in stretch.letters if "omitted" not in letter]
        for letter in fresh:
            letter["omitted"] = stretch.reason
        text.lines[stretch.span]["edited"] = True
        words = " ".join("".join(letter["c"] for letter in fresh).split())
        if not any(map(str.isalnum, words)) or text.is_repeated(stretch):
            continue
        letters = canvas.letters(canvas.spans[stretch.span])
        if (
            stretch.span == following
            and "omitted" in letters[0]
            and omissions[-1].reason is stretch.reason
        ):
            words = f"{omissions.pop().text} {words}"
        omissions.append(Omission(stretch.reason, words))
        following = stretch.span + 1 if "omitted" in letters[-1] else -1
    return omissions


class _PaintedSpans:
    """A page's spans, by their positions in the order of painting."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._spans = canvas.spans
        self.lines = [line for line in canvas.lines for _ in line["spans"]]
        self._turns = np.array(
            [b["number"] for b in canvas.blocks for line in b["lines"] for _ in line["spans"]]
        )
        facts = [
            (*span["bbox"], *span["origin"], *line["dir"], span["size"])
            for span, line in zip(self._spans, self.lines, strict=True)
        ]
        table = np.array(facts)
        x, y, dx, dy, self._sizes = table[:, 4:].T
        self._is_level, self._is_upright = abs(dy) < 0.1, abs(dx) < 0.1
        self._bodies = table[:, :4]
        for chosen, axis, base, up in ((self._is_level, 1, y, -dx), (self._is_upright, 0, x, dy)):
            top = base + up * CAPITALS * self._sizes
            self._bodies[chosen, axis] = np.minimum(base, top)[chosen]
            self._bodies[chosen, axis + 2] = np.maximum(base, top)[chosen]
        # The bodies, drawn together across the line, so that only what crosses it meets them.
        self._spines = self._bodies.copy()
        for chosen, axes in ((self._is_level, slice(1, 4, 2)), (self._is_upright, slice(0, 4, 2))):
            self._spines[chosen, axes] = middles(self._bodies)[chosen, axes]

    def struck(self) -> Iterator[_Stretch]:
        if not self._canvas.drawings:
            return
        strokes = self._strokes()
        for chosen, axes in ((self._is_level, [0, 1, 2, 3]), (self._is_upright, [1, 0, 3, 2])):
            if chosen.any():
                yield from self._struck_along(np.flatnonzero(chosen), strokes, axes)

    def hidden(self) -> list[_Stretch]:
        suspects = [*self._covered(), *self._invisible()]
        if not suspects:
            return []
        boxes = np.array([suspect.box for suspect in suspects])
        view = self._canvas.look(pymupdf.Rect(*boxes.min(0)[:2], *boxes.max(0)[2:]))
        return [suspect for suspect in suspects if self._is_hidden(suspect, view)] if view else []

    def is_repeated(self, stretch: _Stretch) -> bool:
        """The same words are printed there again, so nothing is lost."""
        others = self._others_at(stretch) if stretch.reason is not OmissionReason.STRUCK else []
        return any(stretch.text in self._spans[n]["text"] for n in others)

    def _strokes(self) -> Boxes:
        """Rows of a box, a turn and whether it is red.

        A slanting stroke is given as level, through its middle.
        """
        canvas = self._canvas
        strokes, slanting = [], []
        for drawing in canvas.drawings:
            if drawing["alpha"] < 64 or _is_pale(drawing["color"]):
                continue
            if drawing["isrect"] or not drawing["stroked"]:
                strokes.append((*drawing["bbox"], drawing["number"], _is_red(drawing["color"])))
            else:
                slanting.append(drawing["bbox"])
        if 0 < len(slanting) <= MOST_STROKES and any(meeting(np.array(slanting), self._spines)):
            for path in filter(_is_slash, canvas.paths):
                x0, y0, x1, y1 = path["rect"]
                strokes.append((x0, (y0 + y1) / 2, x1, (y0 + y1) / 2, -1, False))
        return np.array(strokes, float).reshape(-1, 6)

    def _struck_along(
        self, spans: NDArray[np.intp], strokes: Boxes, axes: list[int]
    ) -> Iterator[_Stretch]:
        """`axes` orders the sides of a box as if the spans were level."""
        x0, y0, x1, y1 = strokes[:, axes].T
        is_thin = (y1 - y0 <= THICKEST_STRIKE) & (x1 - x0 > 2 * (y1 - y0))
        level = (y0 + y1) / 2
        lines = np.column_stack([x0, level, x1, level, strokes[:, 4:]])[is_thin]
        reach = np.outer(STRIKE_REACH * self._sizes[spans], [0, -1, 0, 1])
        zones = self._spines[spans][:, axes] + reach
        if not any(meeting(lines[:, :4], zones)):
            return
        lines = _joined(lines)
        for line, pairs in groupby(meeting(lines[:, :4], zones), lambda pair: pair[0]):
            crossed = [n for _, n in pairs if self._spans[spans[n]]["text"].strip()]
            if not crossed:
                continue
            start, _, end, _, turn, is_red = lines[line]
            overhang = max(zones[crossed, 0].min() - start, end - zones[crossed, 2].max())
            is_later = turn > self._turns[spans[crossed]].max()
            size = self._sizes[spans[crossed]].max()
            is_ruled_out = is_later and is_red and len(crossed) > 1  # A table's row, edge to edge.
            if is_ruled_out or overhang <= size * (LOOSE_OVERHANG if is_later else OVERHANG):
                within = np.array([[start, -np.inf, end, np.inf]])[:, axes]
                found = [
                    s
                    for n in crossed
                    for s in self._within(spans[n], within, OmissionReason.STRUCK)
                ]
                if found and _is_deletion(found, self._spans) and not self._is_behind(turn, found):
                    yield from found

    def _is_behind(self, turn: float, found: list[_Stretch]) -> bool:
        """The line runs behind the words' own ground, as a connector does in a diagram."""
        fills = self._fills_at(middles(np.array([found[0].box])))
        return any(0 <= turn < fill["number"] < self._turns[found[0].span] for _, fill in fills)

    def _covered(self) -> Iterator[_Stretch]:
        canvas = self._canvas
        # The next cell's shading often touches the end of a span.
        spines = self._spines + np.outer(0.3 * self._sizes * self._is_level, [1, 0, -1, 0])
        later = [
            (n, fill["bbox"])
            for n, fill in self._fills_at(spines)
            if fill["number"] > self._turns[n] and self._spans[n]["text"].strip()
        ]
        if later:  # Shading that is painted in the middle of a line has its turn after the line.
            fills = middles(np.array([box for _, box in later]))
            real = {n for n, _ in meeting(fills, _painted_over_text(canvas, ("fill-path",)))}
            later = [later[n] for n in sorted(real)]
        if 0 < canvas.pictured < SCAN_SHARE:
            patches = _painted_over_text(canvas, PICTURES)
            later += [(n, patches[patch]) for n, patch in meeting(spines, patches)]
        covers: defaultdict[int, list[Boxes]] = defaultdict(list)
        for n, box in later:
            covers[n].append(box)
        for n, own in covers.items():
            if self._is_level[n] or self._is_upright[n]:
                yield from self._within(n, np.array(own), OmissionReason.COVERED)

    def _invisible(self) -> Iterator[_Stretch]:
        spans = self._spans
        clear = {n for n, span in enumerate(spans) if span["alpha"] < SAME_SHADE}
        is_layer = 2 * len(clear) > len(spans) and self._canvas.pictured >= SCAN_SHARE
        grounds = {
            n: fill["color"]
            for n, fill in self._fills_at(middles(self._bodies))
            if fill["isrect"] and fill["number"] < self._turns[n]
        }
        for n, span in enumerate(spans):
            is_faint = n not in clear and _are_alike(span["color"], grounds.get(n, _WHITE))
            if (is_faint or (n in clear and not is_layer)) and span["text"].strip():
                yield _Stretch(
                    n, self._canvas.letters(span), tuple(self._bodies[n]), OmissionReason.INVISIBLE
                )

    def _fills_at(self, places: Boxes) -> Iterator[tuple[int, Item]]:
        for place, n in meeting(places, self._canvas.drawn[self._fills]):
            yield place, self._canvas.drawings[self._fills[n]]

    @cached_property
    def _fills(self) -> list[int]:
        """The opaque drawings that are larger than a rule."""
        drawings, boxes = self._canvas.drawings, self._canvas.drawn
        large = np.flatnonzero((boxes[:, 2:] - boxes[:, :2] > THICKEST_STRIKE).all(axis=1)).tolist()
        return [n for n in large if drawings[n]["alpha"] > 240 and not drawings[n]["stroked"]]

    def _within(self, n: int, areas: Boxes, reason: OmissionReason) -> Iterator[_Stretch]:
        """The runs of a span's letters whose middles lie in any of the areas."""
        letters = self._canvas.letters(self._spans[n])
        boxes = np.array([letter["bbox"] for letter in letters])
        across = slice(int(self._is_level[n]), 4, 2)
        boxes[:, across] = self._bodies[n, across]
        inside = {letter for letter, _ in meeting(middles(boxes), areas)}
        # The edge of a cover may be drawn, or let the foot of a letter show.
        room = np.r_[areas[:, :2].min(0) + 1, areas[:, 2:].max(0) - 1]
        for is_inside, group in groupby(range(len(letters)), inside.__contains__):
            run = list(group)
            if is_inside and any(letters[at]["c"].strip() for at in run):
                x0, y0 = np.maximum(boxes[run, :2].min(0), room[:2])
                x1, y1 = np.minimum(boxes[run, 2:].max(0), room[2:])
                yield _Stretch(n, [letters[at] for at in run], (x0, y0, x1, y1), reason)

    def _is_hidden(self, suspect: _Stretch, view: View) -> bool:
        """Its place is blank, or the ink there is that of other words."""
        span, pixels = self._spans[suspect.span], view[suspect.box].astype(int)
        if not pixels.size:
            return False
        count = sum(map(str.isalnum, suspect.text))
        along = int(self._is_level[suspect.span]) if count else (0, 1)  # A rule is no ink.
        ink = abs(pixels - np.median(pixels, along, keepdims=True)).max(axis=2) > SAME_SHADE
        if ink.sum() <= LEAST_INK * count * (span["size"] * view.zoom) ** 2:
            return True
        others = [n for n in self._others_at(suspect) if self._spans[n]["alpha"]]
        if suspect.reason is OmissionReason.COVERED:
            return any(n > suspect.span for n in others)
        is_ground = abs(pixels - channels(span["color"])).max(axis=2) <= SAME_SHADE
        return bool(others) and (span["alpha"] < SAME_SHADE or is_ground.mean() > 0.5)

    def _others_at(self, stretch: _Stretch) -> list[int]:
        """The spans that take much of the same place, in the same direction."""
        box, direction = np.array(stretch.box), self.lines[stretch.span]["dir"]
        shared = np.minimum(self._bodies[:, 2:], box[2:]) - np.maximum(self._bodies[:, :2], box[:2])
        least = 0.3 * self._sizes[stretch.span]
        return [
            n
            for n in np.flatnonzero(shared.min(axis=1) > least).tolist()
            if n != stretch.span
            and self.lines[n]["dir"] == direction
            and self._spans[n]["text"].strip(" _.")
        ]


def _is_deletion(found: list[_Stretch], spans: list[Item]) -> bool:
    """A bar through one letter of a word makes a sign of it, such as € or ħ."""
    text = "".join(stretch.text for stretch in found)
    is_sign = len(text) == 1 and text.isalpha() and spans[found[0].span]["text"].strip() != text
    return any(map(str.isalnum, text)) and not is_sign


def _painted_over_text(canvas: Canvas, kinds: tuple[str, ...]) -> Boxes:
    printed = [n for n, (kind, _) in enumerate(canvas.log) if kind.endswith("text")]
    pasted = [n for n, (kind, _) in enumerate(canvas.log) if kind in kinds]
    boxes = np.array([box for _, box in canvas.log])
    pairs = meeting(boxes[pasted] + np.array([2, 2, -2, -2]), boxes[printed])
    return boxes[sorted({pasted[a] for a, b in pairs if pasted[a] > printed[b]})]


@lru_cache(maxsize=1000)
def _are_alike(colour: int, other: int) -> bool:
    pairs = zip(channels(colour), channels(other), strict=True)
    return all(abs(a - b) <= SAME_SHADE for a, b in pairs)


@lru_cache(maxsize=1000)
def _is_pale(colour: int) -> bool:
    """Like the shading of a row, which in small print is no thicker than a strike."""
    return min(channels(colour)) > 190


def _is_red(colour: int) -> bool:
    return colour >> 16 > 150 and colour >> 8 & 255 < 80 and colour & 255 < 80


def _is_slash(path: Item) -> bool:
    """A stroke that runs from side to side and rises by no more than a line of text."""
    x0, y0, x1, y1 = path["rect"]
    items = path["items"]
    if path["type"] != "s" or not items or any(item[0] not in ("l", "c") for item in items):
        return False
    travel = sum(abs(item[-1][0] - item[1][0]) for item in items)
    is_one_way = travel < 1.2 * (x1 - x0) or len(items) <= 2
    return bool(is_one_way and 0 < y1 - y0 < min(16, (x1 - x0) / 1.5))


def _joined(lines: Boxes) -> Boxes:
    """A rule is often drawn a cell at a time, and a strike a word at a time."""
    whole: list[list[float]] = []
    for line in sorted(lines.tolist(), key=lambda line: (round(line[1], 1), line[0])):
        if (
            whole
            and abs(whole[-1][1] - line[1]) < 0.1
            and whole[-1][0] <= line[0] <= whole[-1][2] + 1
        ):
            whole[-1][2] = max(whole[-1][2], line[2])
        else:
            whole.append(line)
    return np.array(whole)
