"""The words that a page of a PDF holds as text, turned upright."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from statistics import median
from typing import Any, TypeVar

import numpy as np
import pymupdf

from abreast.documents.pdf.canvas import Canvas, Item, boxes_of, channels, meeting, rules_of
from abreast.documents.pdf.checkboxes import SIGNS, spell_signs, with_checkboxes
from abreast.documents.pdf.forms import Blank, parted, with_blanks_filled, with_fields
from abreast.documents.pdf.hidden_text import OmissionReason
from abreast.documents.pdf.lines import lines_of
from abreast.documents.pdf.page import Page, Word, cleaned
from abreast.text.numbers import is_figure

MOST_SKEW = 10
"""In degrees. Text that slants more is no line of a crooked scan, but lies across the page."""
FEW_WORDS = 20
"""Different words. No more than these across or beside the text are a watermark or a stamp."""
MARGIN = 0.1
"""The share of a page's height, at the top and the bottom, where running lines stand."""
SMALLEST_WATERMARK = 30
"""In points."""
LARGEST_MARK = 0.8
"""A footnote's, as a share of the size of its word."""
PALE = 140
"""Of 255, in the darkest channel, as it shows on white."""

_Boxed = TypeVar("_Boxed", Word, Blank)
_SLANTING = -1
_NOTE_MARK = re.compile(r"\d{1,3}(?:,\d{1,2})*|[a-z]")
_AFTER_MARK = ".,;:)%"


def read_text(canvas: Canvas) -> list[Page]:
    """One for each direction in which the page is read, such as prose and a sideways table."""
    spell_signs(canvas)
    by_turn, blanks = _words_by_turn(canvas)
    slanting = by_turn.pop(_SLANTING, [])
    main = max(by_turn, key=lambda degrees: len(by_turn[degrees]), default=0)
    if len({word.text for word in slanting}) > max(FEW_WORDS, len(by_turn[main]) / 10):
        by_turn[main] += slanting
    by_turn[main] = with_checkboxes(by_turn[main], canvas)
    pages = []
    for degrees in sorted(by_turn, key=lambda degrees: degrees != canvas.page.rotation):
        page = _upright(canvas, by_turn[degrees], blanks[degrees], degrees, degrees == main)
        if degrees == main or _is_read_too(page, degrees == canvas.page.rotation):
            pages.append(page)
    return pages


def _words_by_turn(
    canvas: Canvas,
) -> tuple[defaultdict[int, list[Word]], defaultdict[int, list[Blank]]]:
    """The words and the blanks among them, by the degrees that set them upright."""
    words: defaultdict[int, list[Word]] = defaultdict(list)
    blanks: defaultdict[int, list[Blank]] = defaultdict(list)
    spelled: set[int] = set()
    for line, found in _runs(canvas.text.extractWORDS(), canvas.blocks):
        degrees = _turn(line["dir"])
        if line["spans"][0]["size"] >= SMALLEST_WATERMARK and _is_watermark(line, canvas):
            continue
        if "edited" in line:
            if id(line) in spelled:
                continue
            spelled.add(id(line))
            found, gaps = _spelled(line, canvas)
            blanks[degrees] += gaps
        if degrees == 0:
            found, gaps = parted(found, line["spans"])
            blanks[degrees] += gaps
        words[degrees] += _words(found, line["spans"])
    return words, blanks


def _upright(
    canvas: Canvas, words: list[Word], blanks: list[Blank], degrees: int, is_main: bool
) -> Page:
    page = canvas.page
    turn = pymupdf.Matrix(degrees)
    frame = canvas.frame * turn
    turn *= pymupdf.Matrix(1, 0, 0, 1, -frame.x0, -frame.y0)
    rules = () if degrees else rules_of(canvas)
    if degrees:
        words = [_turned(word, turn) for word in words]
        blanks = [_turned(blank, turn) for blank in blanks]
    words = _without_loose_marks(words)
    if is_main and page.first_widget:
        words, fields = with_fields(words, page, turn)
        blanks = blanks + fields
    words = with_blanks_filled(words, blanks, canvas.drawn if degrees == 0 else canvas.drawn[:0])
    display = (
        ~turn * page.rotation_matrix * pymupdf.Matrix(1 / page.rect.width, 1 / page.rect.height)
    )
    a, b, c, d, e, f = display
    number = (page.number or 0) + 1
    return Page(number, frame.width, frame.height, words, (a, b, c, d, e, f), rules=rules)


def _is_read_too(page: Page, is_upright: bool) -> bool:
    """It is more than a running line, a stamp up the margin or the names of a chart's axes."""
    if len({word.text for word in page.words}) > FEW_WORDS:
        return True
    top, bottom = MARGIN * page.height, (1 - MARGIN) * page.height
    lines = lines_of(word for word in page.words if top < word.y1 and word.y0 < bottom)
    if is_upright:
        return bool(lines)
    return any(
        len(line.words) > 1 and line.text[0].isalpha() and is_figure(word.text.rstrip(".,"))
        for line in lines
        for word in line.words
    )


def _is_watermark(line: Item, canvas: Canvas) -> bool:
    """Large pale letters that other text runs across."""
    span = line["spans"][0]
    # Quite white is print on a dark ground, and quite clear is the text layer of a scan.
    if not PALE <= 255 - (255 - min(channels(span["color"]))) * span["alpha"] / 255 < 255:
        return False
    x0, y0, x1, y1 = line["bbox"]
    inset = 0.3 * span["size"]
    core = np.array([[x0 + inset, y0 + inset, x1 - inset, y1 - inset]])
    small = [other for other in canvas.spans if other["size"] < span["size"] / 2]
    return any(small[n]["text"].strip() for _, n in meeting(core, boxes_of(small)))


def _spelled(line: Item, canvas: Canvas) -> tuple[list[Any], list[Blank]]:
    """Its words without the letters that do not count, and the places of those."""
    letters = [letter for span in line["spans"] for letter in canvas.letters(span)]

    def kind(letter: Item) -> object:
        is_sign = letter["c"] in SIGNS
        return letter.get("omitted") or (id(letter) if is_sign else bool(letter["c"].strip()))

    words, gaps = [], []
    for own, group in groupby(letters, kind):
        run = list(group)
        x0, y0, x1, y1 = zip(*(letter["bbox"] for letter in run), strict=True)
        box = min(x0), min(y0), max(x1), max(y1)
        if isinstance(own, OmissionReason):
            gaps.append(Blank(*box, is_closed=own is OmissionReason.STRUCK))
        elif own:
            words.append((*box, "".join(letter["c"] for letter in run), 0, 0, 0))
    return words, gaps


def _words(found: list[Any], spans: list[Item]) -> list[Word]:
    """The words of one line, each in the style of its span."""
    if len(spans) == 1:
        size, bold = _style(spans[0])
        return [
            Word(text, x0, y0, x1, y1, size, bold)
            for x0, y0, x1, y1, letters, _, _, _ in found
            if (text := cleaned(letters))
        ]
    raised = [span for span in spans if span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT]
    return [
        Word(text, x0, y0, x1, y1, *_style(_span_at(spans, (x0 + x1) / 2)))
        for x0, y0, x1, y1, letters, _, _, _ in found
        if (text := cleaned(_without_note_mark(letters, x0, x1, raised) if raised else letters))
    ]


def _style(span: Item) -> tuple[float, bool]:
    return span["size"], bool(span["flags"] & pymupdf.TEXT_FONT_BOLD)


def _turned(boxed: _Boxed, turn: pymupdf.Matrix) -> _Boxed:
    x0, y0, x1, y1 = pymupdf.Rect(boxed.x0, boxed.y0, boxed.x1, boxed.y1) * turn
    return boxed._replace(x0=x0, y0=y0, x1=x1, y1=y1)


def _runs(words: list[Any], blocks: list[Item]) -> Iterator[tuple[Item, list[Any]]]:
    """Each line with its words, which give the numbers of their block of text and their line."""
    lines = {
        (number, position): line
        for number, block in enumerate(blocks)
        for position, line in enumerate(block["lines"])
    }
    for key, group in groupby(words if lines else (), itemgetter(5, 6)):
        run = list(group)
        line = lines.get(key)
        # A line with no area counts among the words but not here, which shifts those after it.
        if not line or not _holds(line, run[-1]):
            line = min(lines.values(), key=partial(_distance, run[-1]))
        yield line, run


def _holds(line: Item, word: Any) -> bool:
    x0, y0, x1, y1 = line["bbox"]
    return bool(x0 <= (word[0] + word[2]) / 2 <= x1 and y0 <= (word[1] + word[3]) / 2 <= y1)


def _distance(word: Any, line: Item) -> float:
    x0, y0, x1, y1 = line["bbox"]
    x, y = (word[0] + word[2]) / 2, (word[1] + word[3]) / 2
    return float(max(x0 - x, x - x1, 0) + max(y0 - y, y - y1, 0))


@lru_cache(maxsize=100)
def _turn(direction: tuple[float, float]) -> int:
    degrees = -math.degrees(math.atan2(direction[1], direction[0]))
    quarter = 90 * round(degrees / 90)
    return quarter % 360 if abs(degrees - quarter) <= MOST_SKEW else _SLANTING


def _span_at(spans: list[Item], x: float) -> Item:
    for span in spans:
        if span["bbox"][2] >= x:
            return span
    return spans[-1]


def _without_note_mark(letters: str, x0: float, x1: float, raised: list[Item]) -> str:
    """A raised footnote digit would otherwise turn 1,020¹ into 10,201."""
    for span in raised:
        mark = span["text"].strip()
        if not (x0 < span["bbox"][0] < x1 and _NOTE_MARK.fullmatch(mark)):
            continue
        stem, found, rest = letters.rpartition(mark)
        if not (stem and found) or rest.strip(_AFTER_MARK):
            continue
        if mark in ("2", "3") and re.fullmatch(r"[\d.,]*(?:[ckm]?m|ft)", stem):
            return stem + "²³"[mark == "3"] + rest
        if mark[0].isdigit() or stem[-1].isdigit():
            return stem + rest
    return letters


def _without_loose_marks(words: list[Word]) -> list[Word]:
    """Footnote digits that were printed apart from their word, which MuPDF does not call raised."""
    short = [n for n, word in enumerate(words) if len(word.text) < 3 and word.text.isdigit()]
    usual = median(word.size for word in words[::5]) if short else 0
    if not (small := [n for n in short if words[n].size < LARGEST_MARK * usual]):
        return words
    reach = np.array([words[n][1:5] for n in small]) - np.array([0.35 * usual, 0, 0, 0])
    marks = set()
    for at, n in meeting(reach, np.array([word[1:5] for word in words])):
        mark, host = words[small[at]], words[n]
        is_raised = 0.25 * host.size < host.y1 - mark.y1 < 0.9 * host.size
        is_after = host.x1 < mark.x0 + 1 and (host.text[-1].isdigit() or len(host.text) > 2)
        if is_raised and is_after and mark.size < LARGEST_MARK * host.size:
            marks.add(small[at])
    return [word for n, word in enumerate(words) if n not in marks]
