"""What is painted on a page of a PDF, and the rules among its drawings.

Each costly view of it is taken once, and only if needed.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray

from abreast.documents.limits import FileLimits
from abreast.documents.pdf.page import SAME_RULE, Rule
from abreast.documents.pdf.rendering import can_draw

Item = dict[str, Any]
"""A line, span, letter, drawing or path, as PyMuPDF gives it."""
Boxes = NDArray[np.float64]

PICTURES = ("fill-image", "fill-imgmask")
MOST_PIXELS = 1700
"""On the longer side of a page that is drawn to be looked at: about 150 dpi."""


THICKEST_RULE = 2.5
MOST_RULES = 4000
"""More are a drawing."""

# The boxes of drawings come almost free with the text. "Lazy" ones never split a line.
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_COLLECT_VECTORS | pymupdf.TEXT_LAZY_VECTORS
_PAIRS_AT_ONCE = 1_000_000


class Canvas:
    """Its coordinates ignore the page's rotation. A block's `number` is its turn to be painted."""

    def __init__(self, page: pymupdf.Page, limits: FileLimits) -> None:
        self.page = page
        self.frame = page.rect * page.derotation_matrix
        self.zoom = MOST_PIXELS / max(self.frame.width, self.frame.height, 1)
        self._limits = limits
        self.text = page.get_textpage(flags=_FLAGS)
        blocks = self.text.extractDICT()["blocks"]
        self.blocks: list[Item] = [block for block in blocks if "lines" in block]
        self.drawings: list[Item] = [block for block in blocks if "stroked" in block]
        self.lines: list[Item] = [line for block in self.blocks for line in block["lines"]]
        self.spans: list[Item] = [span for line in self.lines for span in line["spans"]]

    def letters(self, span: Item) -> list[Item]:
        if "chars" not in span:
            blocks = self.text.extractRAWDICT()["blocks"]
            spelled = [s for b in blocks for line in b.get("lines", ()) for s in line["spans"]]
            for own, same in zip(self.spans, spelled, strict=True):
                own["chars"] = same["chars"]
        letters: list[Item] = span["chars"]
        return letters

    @cached_property
    def drawn(self) -> Boxes:
        """The boxes of `drawings`. Those of strokes are too large, by much if they have corners."""
        return boxes_of(self.drawings)

    @cached_property
    def paths(self) -> list[Item]:
        """The drawings in full, for which the whole page is run again."""
        return list(self.page.get_cdrawings())

    @cached_property
    def log(self) -> list[tuple[str, tuple[float, float, float, float]]]:
        """The kind and box of all that is painted, in order."""
        return list(self.page.get_bboxlog())

    @cached_property
    def pictures(self) -> list[pymupdf.Rect]:
        log = self.log if self.page.get_images() else []
        boxes = (pymupdf.Rect(box) & self.frame for kind, box in log if kind in PICTURES)
        return [box for box in boxes if not box.is_empty]

    @property
    def pictured(self) -> float:
        """The share of the page that pictures take."""
        return float(sum(map(abs, self.pictures)) / max(abs(self.frame), 1))

    def look(self, area: pymupdf.Rect) -> "View | None":
        """None if the page's pictures are too large to draw."""
        if self.pictures and not can_draw(self.page, self._limits):
            return None
        page, zoom = self.page, self.zoom
        matrix = page.derotation_matrix * pymupdf.Matrix(zoom, zoom)
        return View(page.get_pixmap(matrix=matrix, clip=area * page.rotation_matrix), zoom)


class View:
    """A part of the page as a person sees it."""

    def __init__(self, picture: pymupdf.Pixmap, zoom: float) -> None:
        self.zoom = zoom
        self._corner = picture.x, picture.y
        samples = np.frombuffer(bytearray(picture.samples), np.uint8)
        self._pixels = samples.reshape(picture.height, picture.width, 3)

    def __getitem__(self, box: Any) -> NDArray[np.uint8]:
        x0, y0, x1, y1 = (max(round(box[n] * self.zoom) - self._corner[n % 2], 0) for n in range(4))
        return self._pixels[y0:y1, x0:x1]


def boxes_of(items: list[Item], key: str = "bbox") -> Boxes:
    return np.array([item[key] for item in items], float).reshape(-1, 4)


def middles(boxes: Boxes) -> Boxes:
    """As boxes of no size."""
    return np.tile((boxes[:, :2] + boxes[:, 2:]) / 2, 2)


def meeting(these: Boxes, those: Boxes) -> Iterator[tuple[int, int]]:
    """The positions of each two that overlap, in the order of `these`."""
    x0, y0, x1, y1 = those.T
    step = _PAIRS_AT_ONCE // max(len(those), 1) + 1
    for start in range(0, len(these) if len(those) else 0, step):
        left, top, right, bottom = these[start : start + step].T[:, :, None]
        rows, columns = np.nonzero((top < y1) & (y0 < bottom) & (left < x1) & (x0 < right))
        yield from zip((rows + start).tolist(), columns.tolist(), strict=True)


def channels(colour: int) -> tuple[int, int, int]:
    return colour >> 16 & 255, colour >> 8 & 255, colour & 255


def rules_of(canvas: Canvas) -> tuple[Rule, ...]:
    """Tracing runs the whole page again, so the boxes that came with its text are tried first."""
    drawings = canvas.drawings
    if not any(map(_may_be_upright, drawings)):
        return ()  # Level rules alone make no table.
    if all(map(_is_told_by_its_box, drawings)):
        rules = [box for drawing in drawings if _is_thin(box := Rule(*drawing["bbox"]))]
    else:
        rules = list(_traced(canvas.paths))
    return tuple(rules) if len(rules) <= MOST_RULES else ()


def _may_be_upright(drawing: Item) -> bool:
    x0, y0, x1, y1 = drawing["bbox"]
    return bool(y1 - y0 > SAME_RULE and (x1 - x0 <= THICKEST_RULE or not _is_solid_box(drawing)))


def _is_told_by_its_box(drawing: Item) -> bool:
    return _is_solid_box(drawing) or _is_thin(Rule(*drawing["bbox"]))


def _is_solid_box(drawing: Item) -> bool:
    return bool(drawing["isrect"] and not drawing["stroked"])


def _is_thin(box: Rule) -> bool:
    return min(box.x1 - box.x0, box.y1 - box.y0) <= THICKEST_RULE


def _traced(paths: list[Item]) -> Iterator[Rule]:
    """Borders are drawn as lines, as thin bars or as the outlines of boxes."""
    for path in paths:
        for shape, *places in path["items"]:
            if shape not in ("l", "re"):
                continue
            xa, ya, xb, yb = (*places[0], *places[1]) if shape == "l" else places[0]
            (x0, x1), (y0, y1) = sorted((xa, xb)), sorted((ya, yb))
            if _is_thin(box := Rule(x0, y0, x1, y1)):
                yield box
            elif shape == "re" and "s" in path["type"]:
                yield from (Rule(x, y0, x, y1) for x in (x0, x1))
                yield from (Rule(x0, y, x1, y) for y in (y0, y1))
