"""What the viewer needs besides pictures: the pages' sizes, their words, and where a phrase is.

A page's text is that of its passages, with one character after each. Offsets count in it.
"""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, islice

import numpy as np

from abreast.documents.in_child import page_sizes
from abreast.documents.library.library import Library
from abreast.documents.library.passages import from_stored
from abreast.documents.passage import BOX_SCALE, Box, Frame
from abreast.documents.sandbox import Sandbox
from abreast.platform.storage.documents import PageStore
from abreast.platform.storage.files import FileStore

MOST_OCCURRENCES = 10_000
"""Far more than anyone steps through, and half a megabyte to send."""

_DASHES = "-\u2010\u2011\u2012\u2013\u2014\u2212"
_LOOK_ALIKES = (_DASHES, "'\u2018\u2019\u02bc", '"\u201c\u201d\u201e')
_ACCENTED = (range(0xC0, 0x250), range(0x386, 0x3CF), range(0x1E00, 0x2000))
"""Latin and Greek letters."""


@dataclass(frozen=True)
class PageSize:
    """In points, as displayed."""

    width: float
    height: float


@dataclass(frozen=True)
class PrintedWord:
    """`after` is what parts it from the next word, and `start` its offset in the page's text.

    `box` is in fractions of the page as displayed, and `turn` in degrees clockwise.
    """

    text: str
    after: str
    start: int
    box: Box
    turn: int


@dataclass(frozen=True)
class Occurrence:
    """From offset `start` in the text of `page` to offset `end` in that of `last_page`."""

    page: int
    start: int
    last_page: int
    end: int


@dataclass(frozen=True)
class Occurrences:
    """`items` are the first 10,000 of `total`."""

    items: tuple[Occurrence, ...]
    total: int


class DocumentPages:
    def __init__(
        self, library: Library, store: PageStore, files: FileStore, sandbox: Sandbox
    ) -> None:
        self._library = library
        self._store = store
        self._files = files
        self._sandbox = sandbox

    def sizes(self, owner: str, document_id: str) -> tuple[PageSize, ...]:
        self._library.readable(owner, document_id)
        sizes = self._sandbox.run(page_sizes, self._files.readable(owner, document_id))
        return tuple(PageSize(*size) for size in sizes)

    def words(self, owner: str, document_id: str, page: int) -> tuple[PrintedWord, ...]:
        self._library.check_page(owner, document_id, page)
        passages = [from_stored(row) for row in self._store.passages(owner, document_id, page)]
        words: list[PrintedWord] = []
        offset = turn = 0
        for passage, following in zip(passages, [*passages[1:], None], strict=False):
            turn = _turn(passage.frame) if passage.frame else turn
            text = passage.text + (" " if following and following.runs_on else "\n")
            stored = np.frombuffer(passage.word_boxes, dtype="<u2").reshape(-1, 6)
            starts, ends = stored[:, :2].T.tolist()
            boxes = (stored[:, 2:] / BOX_SCALE).round(4).tolist()
            words += [
                PrintedWord(text[start:end], text[end:stop], offset + start, tuple(box), turn)
                for start, end, stop, box in zip(
                    starts, ends, [*starts[1:], None], boxes, strict=True
                )
            ]
            offset += len(text)
        return tuple(words)

    def find(self, owner: str, document_id: str, phrase: str) -> Occurrences:
        """A phrase may run over lines and pages."""
        self._library.readable(owner, document_id)
        by_page: dict[int, list[str]] = {}
        for page, text in self._store.texts(owner, document_id):
            by_page.setdefault(page, []).append(f"{text}\n")
        numbers, texts = list(by_page), ["".join(own) for own in by_page.values()]
        starts = list(accumulate(map(len, texts), initial=0))

        def occurrence(start: int, end: int) -> Occurrence:
            first, last = bisect_right(starts, start) - 1, bisect_right(starts, end - 1) - 1
            return Occurrence(
                numbers[first], start - starts[first], numbers[last], end - starts[last]
            )

        matches = _phrase_pattern(phrase).finditer("".join(texts))
        items = tuple(occurrence(*match.span()) for match in islice(matches, MOST_OCCURRENCES))
        return Occurrences(items, len(items) + sum(1 for _ in matches))


def _turn(frame: Frame) -> int:
    """By which way is down, since a page that reads from right to left is read in a mirror."""
    across, down = frame.to_display[2:4]
    if abs(down) >= abs(across):
        return 0 if down > 0 else 180
    return 270 if across > 0 else 90


def _phrase_pattern(phrase: str) -> re.Pattern[str]:
    """It ignores case, line breaks, the shapes of quotes and dashes, and accents not typed."""
    typed = " ".join(unicodedata.normalize("NFC", phrase).split())
    around = zip(f" {typed}", typed, f"{typed[1:]} ", strict=False)
    return re.compile("".join(_pattern(*three) for three in around), re.IGNORECASE)


def _pattern(before: str, character: str, after: str) -> str:
    if character == " " and _may_part(before, after):
        return r"\s*"
    if before.isalpha() and after.isalpha():
        if character in _DASHES:  # Reading takes out a hyphen at the end of a line.
            return rf"[{_DASHES}\s]*"
        if character == " ":
            return rf"[{_DASHES}\s]+"
    if character == " ":
        return r"\s+"
    alike = _alike().get(character.lower())
    own = f"[{alike}]" if alike else re.escape(character)
    return own + r"\s*" * (after != " " and _may_part(character, after))


def _may_part(first: str, second: str) -> bool:
    """Tables set a sign apart from its figure, and Chinese lines break between any characters."""
    is_wide = unicodedata.east_asian_width(first) == "W"
    return is_wide or unicodedata.category(first) == "Sc" or second == "%"


@cache
def _alike() -> dict[str, str]:
    accented: dict[str, str] = defaultdict(str)
    for letter in (chr(code) for codes in _ACCENTED for code in codes):
        plain = unicodedata.normalize("NFD", letter)[0]
        if plain != letter and plain.isalpha():
            accented[plain.lower()] += letter
    marks = {mark: group for group in _LOOK_ALIKES for mark in group}
    return marks | {plain: plain + letters for plain, letters in accented.items()}
