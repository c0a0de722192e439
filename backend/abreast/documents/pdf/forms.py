"""Filled-in forms: their fields, and values typed onto the blanks of a printed one."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pymupdf

from abreast.documents.pdf.canvas import THICKEST_RULE, Boxes, Item, meeting
from abreast.documents.pdf.lines import WIDE_GAP
from abreast.documents.pdf.page import Word, cleaned
from abreast.text.numbers import has_digit

SHORTEST_BLANK, LONGEST_BLANK = 15, 300
"""In points, for one that is drawn as a line."""
MOST_BLANKS = 60
"""More short lines on a page are the rules of a table."""
MOST_RISE = 0.95
"""In font sizes: how far above its line a value may be typed."""
SENTENCE_WORDS = 3
"""So many before a blank, with no colon, are the start of a sentence and not a label."""

_BLANK = re.compile(r"(_{3,}|\.{5,}|…{2,})")
_PUNCTUATION = ".,;:)%"
_TICKED = (pymupdf.mupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)


class Blank(NamedTuple):
    """A place in a line where something may have been typed."""

    x0: float
    y0: float
    x1: float
    y1: float
    is_closed: bool = False
    """It holds struck-out words, so the line reads on across it."""


def needs_a_viewer(document: pymupdf.Document) -> bool:
    """A dynamic XFA form: its pages are only a notice. A static one has ordinary fields too."""
    catalog = document.pdf_catalog()
    if catalog <= 0 or document.xref_get_key(catalog, "AcroForm/XFA")[0] == "null":
        return False
    return document.xref_get_key(catalog, "NeedsRendering")[1] == "true" or not document.is_form_pdf


def with_fields(
    words: list[Word], page: pymupdf.Page, turn: pymupdf.Matrix
) -> tuple[list[Word], list[Blank]]:
    """MuPDF reads the text of fields, but not what a tick, a comb or a list means.

    `turn` maps the page's coordinates to the words'.
    """
    blanks = []
    for field in page.widgets():
        if field.field_type in _TICKED:
            state = page.parent.xref_get_key(field.xref, "AS")[1]
            state = str(field.field_value) if state == "null" else state
            text = "☐" if state.lstrip("/") in ("Off", "", "False", "None") else "☒"
        elif field.field_flags & pymupdf.mupdf.PDF_TX_FIELD_IS_COMB and field.field_value:
            text = str(field.field_value)  # It is printed one letter to a box.
        elif field.field_type == pymupdf.mupdf.PDF_WIDGET_TYPE_LISTBOX:
            chosen = field.field_value or ""  # Every option is printed.
            text = chosen if isinstance(chosen, str) else ", ".join(chosen)
        else:
            blanks.append(Blank(*field.rect * turn))
            continue
        box = field.rect * turn
        size = min(box.height, 11)
        top = (box.y0 + box.y1 - size) / 2
        words = [word for word in words if not _is_inside(word, box)]
        parts = [part for part in map(cleaned, text.split()) if part]
        for position, part in enumerate(parts):
            x0, x1 = (box.x0 + box.width * n / len(parts) for n in (position, position + 1))
            words.append(Word(part, x0, top, x1, top + size, size))
    return words, blanks


def parted(found: list[Any], spans: list[Item]) -> tuple[list[Any], list[Blank]]:
    """A line's words apart from its rows of underscores or dots, as in "$______,"."""
    text = spans[0]["text"] if len(spans) == 1 else "".join([span["text"] for span in spans])
    if "___" not in text and "....." not in text and "……" not in text:
        return found, []
    words, blanks = [], []
    for x0, y0, x1, y1, letters, *rest in found:
        step = (x1 - x0) / len(letters)
        for position, part in enumerate(_BLANK.split(letters)):
            start, x0 = x0, x0 + step * len(part)
            if position % 2:
                blanks.append(Blank(start, y0, x0, y1))
            elif part:
                words.append((start, y0, x0, y1, part, *rest))
    return words, blanks


def with_blanks_filled(words: list[Word], blanks: list[Blank], drawn: Boxes) -> list[Word]:
    """What is typed on a blank joins its line, though it stands higher and leaves gaps."""
    blanks = blanks + _drawn_blanks(drawn, words)
    if not blanks or not words:
        return words
    words, boxes = list(words), np.array([word[1:5] for word in words])
    rows = np.array([(-np.inf, blank.y0, np.inf, blank.y1) for blank in blanks])
    near: defaultdict[int, list[int]] = defaultdict(list)
    for blank, n in meeting(rows, boxes):
        near[blank].append(n)
    for blank, level in near.items():
        _fill(words, blanks[blank], sorted(level, key=lambda n: words[n].x0))
    return words


def _drawn_blanks(drawn: Boxes, words: list[Word]) -> list[Blank]:
    """The room for a line of text above each short rule that stands alone, next to words."""
    width, height = (drawn[:, 2:] - drawn[:, :2]).T
    rules = drawn[(height <= THICKEST_RULE) & (width > SHORTEST_BLANK) & (width < LONGEST_BLANK)]
    if not 0 < len(rules) <= MOST_BLANKS:
        return []
    joined = {a for a, b in meeting(rules + np.array([-1, 0, 1, 0]), rules) if a != b}
    alone = np.delete(rules, list(joined), axis=0)
    if not len(alone):
        return []
    blanks = alone[:, [0, 1, 2, 1]] + np.array([0, -11, 0, 1])
    worded = np.array([word[1:5] for word in words if word.text[0].isalpha()]).reshape(-1, 4)
    ends = (
        blanks[:, [0, 1, 0, 3]] + np.array([-20, 5, -1, -5]),
        blanks[:, [2, 1, 2, 3]] + np.array([1, 5, 10, -5]),
    )
    beside = {n for end in ends for n, _ in meeting(end, worded)}
    return [Blank(*blanks[n].tolist()) for n in sorted(beside)]


def _fill(words: list[Word], blank: Blank, near: list[int]) -> None:
    """`near` are the positions of the words that are about level with it, from the left."""
    rises = {
        n: (blank.y0 + blank.y1 - words[n].y0 - words[n].y1) / 2 / max(words[n].size, 1)
        for n in near
    }
    line = [n for n in near if abs(rises[n]) < 0.45]
    before = [n for n in line if words[n].x1 <= blank.x0 + 2]
    after = [n for n in line if words[n].x0 >= blank.x1 - 2]
    left = [n for n in before[-1:] if blank.x0 - words[n].x1 < WIDE_GAP * words[n].size]
    right = [n for n in after[:1] if words[n].x0 - blank.x1 < WIDE_GAP * words[n].size]
    if not before and not right:
        return
    host = words[(before[-1:] or right)[0]]
    on = [n for n in near if blank.x0 < (words[n].x0 + words[n].x1) / 2 < blank.x1]
    typed = [n for n in on if n in line]
    raised = [n for n in on if 0 < rises[n] < MOST_RISE]
    if (found := typed or raised) and (left or right or typed) and _is_alone(words, found, near):
        typed = found
        for n in typed:
            words[n] = words[n]._replace(y0=host.y0, y1=host.y1)
    if not (typed or blank.is_closed):
        return
    following = words[right[0]].text if right else " "
    is_worded = len(before) >= SENTENCE_WORDS and host.text.isalpha() and host.text.islower()
    is_sign = host.text[-1] in "$€£"
    if (
        blank.is_closed
        or following[0].islower()
        or following[0] in _PUNCTUATION
        or is_worded
        or is_sign
    ):
        for first, second in pairwise(left + typed + right):
            _close_gap(words, first, second)
    if (left or typed) and not following.strip(_PUNCTUATION):
        words[right[0]] = words[right[0]]._replace(glued=True)


def _close_gap(words: list[Word], first: int, second: int) -> None:
    """A wide gap would make the sentence a table's row. A figure keeps its box, to be cited."""
    a, b = words[first], words[second]
    space = 0.3 * a.size
    if has_digit(a.text):
        words[second] = b._replace(x0=min(b.x0, a.x1 + space))
    else:
        words[first] = a._replace(x1=max(a.x1, b.x0 - space))


def _is_alone(words: list[Word], typed: list[int], near: list[int]) -> bool:
    """They are not the middle of the line above or below."""
    level = [n for n in near if words[n].y0 == words[typed[0]].y0]
    return not any(
        (a in typed) != (b in typed) and words[b].x0 - words[a].x1 < 0.5 * words[a].size
        for a, b in pairwise(level)
    )


def _is_inside(word: Word, box: pymupdf.Rect) -> bool:
    return bool(box.contains(((word.x0 + word.x1) / 2, (word.y0 + word.y1) / 2)))
