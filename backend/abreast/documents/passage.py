"""What reading a file gives: passages that remember where their words are on the page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from abreast.documents.headings import without_parts

Box = tuple[float, float, float, float]

READER_VERSION = 3
"""Raise it when a change gives other passages: stored documents are then read again."""

BOX_SCALE = 65_535
"""Word boxes are stored as 16-bit fractions of the page."""

_WORD = re.compile(r"[^\W\d]{2}")


@dataclass(frozen=True)
class Citation:
    document_id: str
    page: int
    quote: str
    boxes: tuple[Box, ...]
    """Fractions of the page as displayed, one box a line."""
    locator: str | None = None
    """In a spreadsheet, the cell or the range: "Sheet1!B7"."""
    ocr: bool = False


@dataclass(frozen=True)
class TableEntry:
    """One cell of a printed table, as characters of the passage's text."""

    start: int
    end: int
    header: str = ""


@dataclass(frozen=True)
class TableRow:
    start: int
    end: int
    label: str
    entries: tuple[TableEntry, ...]
    section: str = ""
    """The row without figures that this one stands under, such as "Current assets"."""


@dataclass(frozen=True)
class PassageTable:
    """The rows of a printed table that fall in one passage."""

    rows: tuple[TableRow, ...]
    caption: str = ""
    """The text just above it, and its column headers."""
    scale_note: str = ""
    """The words that give its scale and currency: "(in thousands)"."""


@dataclass(frozen=True)
class Frame:
    """A page as it was read: turned upright, in points. The default is a letter page."""

    height: float = 792
    to_display: tuple[float, float, float, float, float, float] = (1 / 612, 0, 0, 1 / 792, 0, 0)
    """The affine map from there to fractions of the page as displayed."""
    rules: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Passage:
    """A few paragraphs or table rows from one page, one to a line of `text`."""

    page: int
    heading: str
    text: str
    word_boxes: bytes
    """Six little-endian 16-bit numbers a word: its start and end in `text`, then its box."""
    table: PassageTable | None = None
    lead_in: str = ""
    """The start of its first sentence, when that began in the passage before."""
    ocr: bool = False
    locators: tuple[tuple[int, int, str], ...] = ()
    """The start, end and address of each spreadsheet cell in `text`."""
    bold: tuple[tuple[int, int], ...] = ()
    """The stretches of `text` in bold type."""
    runs_on: bool = False
    """It starts in the middle of a paragraph."""
    frame: Frame | None = None
    """On the first passage of each page, and of each part of one that is turned or scanned."""

    @property
    def with_context(self) -> str:
        """The text to index: a row means little without its heading and column headers."""
        return self._under(self.heading, self.text)

    @property
    def to_embed(self) -> str:
        """`with_context` without the numbered outer headings, and with one figure to a table row.

        In annual reports that is about a sixth less to embed, and vectors find passages no worse.
        """
        text = self.text
        for row in reversed(self.table.rows if self.table else ()):
            for entry in reversed(row.entries[1:]):
                if not _WORD.search(text, entry.start, entry.end):
                    text = text[: entry.start] + text[entry.end :]
        return self._under(without_parts(self.heading), text)

    def cite(self, document_id: str, start: int = 0, end: int | None = None) -> Citation:
        """A citation of `text[start:end]`."""
        end = len(self.text) if end is None else end
        words = np.frombuffer(self.word_boxes, dtype="<u2").reshape(-1, 6)
        chosen = words[(words[:, 0] < end) & (words[:, 1] > start), 2:] / BOX_SCALE
        quote = " ".join(self.text[start:end].split())
        boxes = _by_line(chosen.round(4).tolist())
        return Citation(document_id, self.page, quote, boxes, self.locate(start, end), self.ocr)

    def locate(self, start: int, end: int) -> str | None:
        """The cell or range that `text[start:end]` is in. For a table row, that of its entries."""
        for row in self.table.rows if self.table and self.locators else ():
            if (row.start, row.end) == (start, end):
                start = row.entries[0].start
        cells = [cell for first, last, cell in self.locators if first < end and last > start]
        if len(set(cells)) < 2:
            return cells[0] if cells else None
        return f"{cells[0]}:{cells[-1].rpartition('!')[2]}"

    def _under(self, heading: str, text: str) -> str:
        context = (heading, self.table.caption if self.table else "")
        return "\n".join([*(part for part in context if part not in text), text])


@dataclass(frozen=True)
class Contents:
    """All that was read from one file."""

    title: str
    pages: int
    passages: tuple[Passage, ...]
    warnings: tuple[str, ...] = ()
    scans: tuple[int, ...] = ()
    """The pages that still need OCR."""


def passage_cited(citation: Citation, passages: Sequence[Passage]) -> Passage | None:
    """The one in which its quote starts."""
    on_page = [passage for passage in passages if passage.page == citation.page]
    start = citation.quote[:60]
    return next((own for own in on_page if start in " ".join(own.text.split())), None)


def _by_line(words: list[list[float]]) -> tuple[Box, ...]:
    lines: list[Box] = []
    for x0, y0, x1, y1 in words:
        if lines and lines[-1][1] <= (y0 + y1) / 2 <= lines[-1][3]:
            left, top, right, bottom = lines.pop()
            lines.append((min(left, x0), min(top, y0), max(right, x1), max(bottom, y1)))
        else:
            lines.append((x0, y0, x1, y1))
    return tuple(lines)
