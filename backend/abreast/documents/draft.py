"""A passage while it is being put together."""

import re
from collections.abc import Iterable

import numpy as np

from abreast.documents.page import Page, Word
from abreast.documents.passage import BOX_SCALE

# The embedder reads 256 tokens, and the heading needs some of them.
MOST_TOKENS = 200
LONGEST_WORD = 200

_TOKEN = re.compile(r"[A-Za-z]{1,8}|\d{1,3}|\S")


def tokens(text: str) -> int:
    """An estimate of WordPiece's count that needs no tokenizer in the reading process."""
    return len(_TOKEN.findall(text))


def joined(words: Iterable[Word]) -> str:
    return "".join([word.text if word.glued else " " + word.text for word in words]).lstrip()


class Draft:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._rows: list[tuple[float, ...]] = []
        self.text = ""
        self.tokens = 0
        self.locators: list[tuple[int, int, str]] = []

    def add(self, words: Iterable[Word], separator: str = "\n") -> tuple[int, int]:
        """Append words. Gives where they stand in `text`."""
        parts: list[str] = []
        length = len(self.text)
        start = length + (len(separator) if length else 0)
        for word in words:
            gap = "" if not length else separator if not parts else "" if word.glued else " "
            parts += [gap, word.text]
            length += len(gap) + len(word.text)
            self._rows.append((length - len(word.text), length, word.x0, word.y0, word.x1, word.y1))
            if word.locator:
                self._locate(length - len(word.text), length, word.locator)
        added = "".join(parts)
        self.text += added
        self.tokens += tokens(added)
        return min(start, length), length

    def word_boxes(self) -> bytes:
        rows = np.array(self._rows).reshape(-1, 6)
        a, b, c, d, e, f = self._page.to_display
        corners = rows[:, 2:].reshape(-1, 2, 2) @ np.array([[a, b], [c, d]]) + (e, f)
        boxes = np.hstack([corners.min(axis=1), corners.max(axis=1)]).clip(0, 1) * BOX_SCALE
        return np.hstack([rows[:, :2], boxes.round()]).astype("<u2").tobytes()

    def _locate(self, start: int, end: int, locator: str) -> None:
        if self.locators and self.locators[-1][2] == locator:
            start = self.locators.pop()[0]
        self.locators.append((start, end, locator))
