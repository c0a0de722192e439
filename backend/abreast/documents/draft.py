"""A passage while it is being put together."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, compress
from operator import attrgetter

import numpy as np

from abreast.documents.page import Page, Word
from abreast.documents.passage import BOX_SCALE

# The embedder reads 256 tokens, and the heading needs some of them.
MOST_TOKENS = 200
LONGEST_WORD = 200

_BOLD = attrgetter("bold")
_TOKEN = re.compile(r"[A-Za-z]{1,8}|\d{1,3}|\S")


def tokens(text: str) -> int:
    """An estimate of WordPiece's count that needs no tokenizer in the reading process."""
    return sum(map(_word_tokens, text.split()))


@lru_cache(maxsize=20_000)
def _word_tokens(word: str) -> int:
    return len(_TOKEN.findall(word))


def joined(words: Iterable[Word]) -> str:
    spaced = [word.text if word.glued else " " + word.text for word in words]
    return "".join(spaced).removeprefix(" ")


class Phrase:
    """Words in reading order, joined and counted once."""

    __slots__ = ("text", "tokens", "words")

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.text = joined(words)
        self.tokens = tokens(self.text)


class Draft:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._words: list[Word] = []
        self._ends: list[int] = []
        self.text = ""
        self.tokens = 0

    def add(self, phrase: Phrase, separator: str = "\n") -> tuple[int, int]:
        """Append a phrase. Gives where it stands in `text`."""
        if self.text and phrase.words:
            self.text += separator
        start = len(self.text)
        if phrase.words:
            steps = [len(word.text) + (not word.glued) for word in phrase.words[1:]]
            self._ends += accumulate(steps, initial=start + len(phrase.words[0].text))
        self._words += phrase.words
        self.text += phrase.text
        self.tokens += phrase.tokens
        return start, len(self.text)

    def word_boxes(self) -> bytes:
        texts, x0, y0, x1, y1, *_ = zip(*self._words, strict=True)
        a, b, c, d, e, f = self._page.to_display
        corners = np.fromiter(x0 + y0 + x1 + y1, float).reshape(2, 2, -1)
        first, second = np.array([[a, c], [b, d]]) @ corners + [[e], [f]]
        columns = np.empty((6, len(texts)))
        columns[1] = self._ends
        columns[0] = columns[1] - list(map(len, texts))
        columns[2:4], columns[4:] = np.minimum(first, second), np.maximum(first, second)
        columns[2:] = (columns[2:].clip(0, 1) * BOX_SCALE).round()
        return columns.T.astype("<u2").tobytes()

    def bold(self) -> tuple[tuple[int, int], ...]:
        runs: list[tuple[int, int]] = []
        for word, end in compress(
            zip(self._words, self._ends, strict=True), map(_BOLD, self._words)
        ):
            start = end - len(word.text)
            runs.append((runs.pop()[0] if runs and start - runs[-1][1] < 2 else start, end))
        return tuple(runs)

    def locators(self) -> tuple[tuple[int, int, str], ...]:
        """The start, end and address of each spreadsheet cell."""
        cells: list[tuple[int, int, str]] = []
        for word, end in zip(self._words, self._ends, strict=True):
            if word.locator:
                continues = cells and cells[-1][2] == word.locator
                start = cells.pop()[0] if continues else end - len(word.text)
                cells.append((start, end, word.locator))
        return tuple(cells)
