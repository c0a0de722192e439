"""Headers and footers that reading leaves in: the first of each, and all in a short document."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from abreast.documents.passage import BOX_SCALE, Passage
from abreast.text.tokens import Span

MARGIN = 0.08
"""Of the page's height. Word sets its headers and footers within it, and its text outside."""
SET_OFF = 0.8
"""The white space between a header and the body, in line heights."""

_AMOUNT = re.compile(r"[$€£¥%]")


class _Word(NamedTuple):
    passage: int
    start: int
    end: int
    near: float
    far: float
    """The distances of its box from the page's edge."""


def margin_words(passages: Sequence[Passage]) -> dict[int, list[Span]]:
    """By passage, the words near a page's edge that lie beyond the body of every page."""
    found: dict[int, list[Span]] = {}
    for from_bottom in (False, True):
        margins: list[list[_Word]] = []
        body_edge = 1.0
        for _, page in groupby(range(len(passages)), key=lambda at: passages[at].page):
            words = [word for at in page for word in _outermost(passages, at, from_bottom)]
            words.sort(key=lambda word: word.near)
            count = _set_off(words)
            # An amount is never passed over on the evidence of its position alone.
            if any(
                _AMOUNT.search(passages[w.passage].text[w.start : w.end]) for w in words[:count]
            ):
                count = 0
            margins.append(words[:count])
            body_edge = min([body_edge, *(word.near for word in words[count : count + 1])])
        for word in (word for margin in margins for word in margin if word.far <= body_edge):
            found.setdefault(word.passage, []).append((word.start, word.end))
    return found


def _outermost(passages: Sequence[Passage], at: int, from_bottom: bool) -> Iterator[_Word]:
    """A passage's words in the margin, and the nearest one beyond it."""
    rows = np.frombuffer(passages[at].word_boxes, dtype="<u2").reshape(-1, 6)
    top, bottom = rows[:, 3] / BOX_SCALE, rows[:, 5] / BOX_SCALE
    near, far = (1 - bottom, 1 - top) if from_bottom else (top, bottom)
    inner = np.flatnonzero(far > MARGIN)
    for n in [*np.flatnonzero(far <= MARGIN), *inner[np.argsort(near[inner])[:1]]]:
        yield _Word(at, int(rows[n, 0]), int(rows[n, 1]), float(near[n]), float(far[n]))


def _set_off(words: list[_Word]) -> int:
    """How many of a page's outermost words stand in the margin, apart from what follows."""
    count = 0
    for at, word in enumerate(words[:-1], 1):
        if word.far > MARGIN:
            break
        if words[at].near - word.far > SET_OFF * (word.far - word.near):
            count = at
    return count
