"""Reading the words off a picture of a page. Call this through a `Sandbox`."""

import math
import os
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray

from abreast.documents.pdf.page import Page, Word, cleaned

PIXELS = 1600
"""On the longer side: about 145 dpi. Time and memory grow with its square."""
POINTS = 792
"""The longer side as the rest of the reader measures it, whatever size the file claims."""
LEGIBLE = 0.9
"""The engine's mean confidence. Upright print gets about 0.99."""
LEAST_CONFIDENCE = 0.7
"""A line under it is more likely a signature, a stamp or dirt than text."""
LARGER = 1.35
"""Detected lines of one size differ in height by up to this much."""
LETTER_WIDTH = 0.48
"""In font sizes, on average."""

_SETTINGS = {
    # The classifier turns single lines over, and can take an upright figure for an inverted one.
    "Global.use_cls": False,
    "Global.return_word_box": True,
    "Global.text_score": 0,
    "Global.log_level": "error",
    "Det.limit_side_len": 32,
    # On a CPU, batches only add padding. With the arena, these two more than halve the time.
    "Rec.rec_batch_num": 1,
    "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
}

_Points = NDArray[np.float64]


@dataclass(frozen=True)
class _OcrLine:
    text: str
    confidence: float
    corners: _Points
    """Clockwise from the top left."""
    words: list[tuple[str, _Points]]

    @property
    def width(self) -> float:
        return math.dist(self.corners[0], self.corners[1])

    @property
    def height(self) -> float:
        return math.dist(self.corners[0], self.corners[3])


def recognise_page(path: Path, number: int, is_last: bool = False) -> Page:
    """After the last page of a scan, the engine's memory is given back."""
    with pymupdf.open(path, filetype="pdf") as document:
        page = document[number - 1]
        zoom = PIXELS / max(page.rect.width, page.rect.height)
        picture = page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom))
    image = np.frombuffer(picture.samples, np.uint8).reshape(picture.height, picture.width, 3)
    turns, lines = _upright(image)
    if is_last:
        _engine.cache_clear()
    lines = [line for line in lines if line.confidence >= LEAST_CONFIDENCE]

    to_upright = pymupdf.Matrix(-90 * turns)
    frame = pymupdf.Rect(0, 0, picture.width, picture.height) * to_upright
    to_upright *= pymupdf.Matrix(1, 0, 0, 1, -frame.x0, -frame.y0)
    scale = POINTS / PIXELS
    level = pymupdf.Matrix(-_skew(lines)) * pymupdf.Matrix(scale, scale)
    a, b, c, d, e, f = ~(to_upright * level) * pymupdf.Matrix(1 / picture.width, 1 / picture.height)
    words = _words(lines, np.array([[level.a, level.b], [level.c, level.d]]), scale)
    return Page(number, frame.width * scale, frame.height * scale, words, (a, b, c, d, e, f), True)


@cache
def _engine() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    from rapidocr import RapidOCR

    return RapidOCR(params=_SETTINGS)


def _upright(image: NDArray[np.uint8]) -> tuple[int, list[_OcrLine]]:
    """The quarter turns, anticlockwise, that set the page upright, and its lines once it is."""
    first = _lines(image, 0)
    # The engine gives each tall line one such turn, so its confidence tells which way is up.
    tall = sum(len(line.text) * (1 if line.height > line.width else -1) for line in first) > 0
    turns = int(tall)
    if first and _confidence(first) < LEGIBLE:
        turned_over = _lines(image, turns + 2)
        if _confidence(turned_over) > _confidence(first):
            return turns + 2, turned_over
    return turns, _lines(image, turns) if turns else first


def _lines(image: NDArray[np.uint8], turns: int) -> list[_OcrLine]:
    found = _engine()(np.ascontiguousarray(np.rot90(image, turns)))
    if not getattr(found, "txts", None):
        return []
    return [
        _OcrLine(text, score, np.array(box, float), [(w[0], np.array(w[2], float)) for w in words])
        for text, score, box, words in zip(
            found.txts, found.scores, found.boxes, found.word_results, strict=True
        )
    ]


def _confidence(lines: list[_OcrLine]) -> float:
    """Weighted by length on the page, since a misread line comes out short."""
    lengths = [max(line.width, line.height) for line in lines]
    return float(np.average([line.confidence for line in lines], weights=lengths)) if lines else 0


def _skew(lines: list[_OcrLine]) -> float:
    """In degrees. One is enough to put a figure beside the label of the next row."""
    tops = [line.corners[1] - line.corners[0] for line in lines if line.width > 5 * line.height]
    return median(math.degrees(math.atan2(y, x)) for x, y in tops) if tops else 0


def _words(lines: list[_OcrLine], level: _Points, scale: float) -> list[Word]:
    if not lines:
        return []
    usual_height = median(line.height for line in lines for _ in line.text)
    letter = median(line.width / len(line.text) for line in lines for _ in line.text)
    words = []
    for line in lines:
        ratio = line.height / usual_height
        size = scale * letter / LETTER_WIDTH * (ratio if ratio > LARGER else 1)
        middle = float((line.corners @ level)[:, 1].mean())
        for text, x0, x1 in _spans(line, level):
            if text := cleaned(text):
                words.append(Word(text, x0, middle - 0.6 * size, x1, middle + 0.6 * size, size))
    return words


def _spans(line: _OcrLine, level: _Points) -> list[tuple[str, float, float]]:
    """The engine's word boxes where they agree with its text, else shares of the line."""
    if [text for text, _ in line.words] == line.text.split():
        across = [(text, (corners @ level)[:, 0]) for text, corners in line.words]
        return [(text, float(xs.min()), float(xs.max())) for text, xs in across]
    xs = (line.corners @ level)[:, 0]
    left, step = float(xs.min()), float(xs.max() - xs.min()) / len(line.text)
    return [
        (word[0], left + step * word.start(), left + step * word.end())
        for word in re.finditer(r"\S+", line.text)
    ]
