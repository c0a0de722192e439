"""Blocks onto pages: where each word stands, and what it is a part of.

The layout is also JSON, stored with each file: add fields, never rename or remove.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain, islice

import pymupdf

from abreast.documents.formats.blocks import (
    BlockCell,
    BlockTable,
    BlockText,
    CellRow,
    ParsedFile,
    is_period,
    is_total,
    is_value,
)
from abreast.documents.formats.tables import names_periods
from abreast.documents.pdf.page import Word, cleaned
from abreast.text.numbers import is_figure

# In points.
WIDTH, HEIGHT, MARGIN = 612.0, 792.0, 56.0
TEXT_SIZES = (10.5, 19.0, 15.0, 13.0, 11.5)
"""By heading level."""
TABLE_SIZE = 9.0
WIDEST_COLUMN = 230.0
WIDEST_TABLE = 1200.0
"""A page widens to hold its table. Past this, the other columns follow as a table of their own."""
COLUMN_GAP = 14.0
ROW_GAP = 5.0
BLOCK_GAP = 7.0
LINES_KEPT_TOGETHER = 12


LEADING = 1.4
"""From one line to the next, in font sizes."""
ASCENT = 0.95
WORD_HEIGHT = 1.25
LONGEST_PART = 100
"""In characters, for a word whose letters have little or no width."""

_Columns = dict[int, tuple[float, float]]
"""The left edge and the width of each."""

_FULL_WIDTH_FIGURE = re.compile("[０-９]+(?:[．，][０-９]+)*")


@dataclass(frozen=True)
class SetText:
    words: list[Word]
    is_heading: bool


@dataclass(frozen=True)
class SetRow:
    label: list[Word]
    entries: list[list[Word]]
    headers: list[str]
    section: str


@dataclass(frozen=True)
class SetTable:
    header: list[list[Word]]
    rows: list[SetRow]


@dataclass
class SetPage:
    width: float
    height: float
    blocks: list[SetText | SetTable] = field(default_factory=list)
    rules: list[tuple[float, float, float]] = field(default_factory=list)
    """Lines under table rows: left, right and height on the page."""

    @property
    def words(self) -> list[Word]:
        runs = []
        for block in self.blocks:
            if isinstance(block, SetText):
                runs.append(block.words)
            else:
                runs += block.header
                runs += [run for row in block.rows for run in (row.label, *row.entries)]
        return [word for run in runs for word in run]


@dataclass(frozen=True)
class TypesetLayout:
    pages: list[SetPage]
    warnings: tuple[str, ...]


class _FullError(Exception):
    pass


def typeset(parsed: ParsedFile, most_pages: int) -> TypesetLayout:
    setter, warnings = _Typesetter(most_pages), parsed.warnings
    try:
        for block in parsed.blocks:
            if isinstance(block, BlockText):
                setter.text(block)
            else:
                setter.table(block)
    except _FullError:
        warnings += (
            f"Only the first {most_pages:,} pages were read. "
            "Split the file, or raise ABREAST_MAX_TYPESET_PAGES.",
        )
    return TypesetLayout([page for page in setter.pages if page.blocks], warnings)


class _Typesetter:
    def __init__(self, most_pages: int) -> None:
        self._most_pages = most_pages
        self.pages = [SetPage(WIDTH, HEIGHT)]
        self._y = MARGIN

    def text(self, block: BlockText) -> None:
        size, is_heading = TEXT_SIZES[min(block.level, len(TEXT_SIZES) - 1)], block.level > 0
        lines = _set_lines(block.text, MARGIN, WIDTH - 2 * MARGIN, size, is_heading, block.locator)
        step = LEADING * size
        # A heading stays with what follows it, and a short paragraph in one piece.
        first = list(islice(lines, LINES_KEPT_TOGETHER))
        together = min(len(first) + 4 * is_heading, LINES_KEPT_TOGETHER)
        self._make_room(HEIGHT if block.new_page else step * together)
        self._y += BLOCK_GAP * is_heading
        current = None
        for line in chain(first, lines):
            if self._make_room(step) or current is None:
                self.pages[-1].blocks.append(current := SetText([], is_heading))
            current.words.extend(_lowered(line, self._y))
            self._y += step
        self._y += BLOCK_GAP

    def table(self, table: BlockTable) -> None:
        labels_before = _first_entry_column(table)
        for columns in _bands(table):
            self._band(table, columns, labels_before)
            self._y += 2 * BLOCK_GAP

    def _band(self, table: BlockTable, columns: _Columns, labels_before: int) -> None:
        header = [_set_row(row, columns, bold=True) for row in table.header]
        header_height = sum(height for _, height in header)
        current, section = None, ""
        for row in table.rows:
            cells, height = _set_row(row, columns, bold=False)
            if not cells:
                continue
            if self._make_room(height + header_height * (current is None)) or current is None:
                lines = [self._place(*line, columns) for line in header if line[0]]
                current = SetTable(
                    [[word for _, run in line for word in run] for line in lines], []
                )
                self.pages[-1].blocks.append(current)
            cells = self._place(cells, height, columns)
            first, words = cells[0]
            is_label = first.column < labels_before or (
                not labels_before and row is not table.rows[0]
            )
            label = words if is_label and not is_value(first.text) else []
            entries = cells[bool(label) :]
            if len(row) == 1 and label:
                section = " ".join(first.text.split())
            headers = [_header_of(cell, table.header) for cell, _ in entries]
            current.rows.append(SetRow(label, [run for _, run in entries], headers, section))
            if entries and first.text.lower().startswith("total"):
                section = ""

    def _place(
        self, cells: list[tuple[BlockCell, list[Word]]], height: float, columns: _Columns
    ) -> list[tuple[BlockCell, list[Word]]]:
        page, right = self.pages[-1], max(map(sum, columns.values()))
        placed = [(cell, _lowered(words, self._y)) for cell, words in cells]
        self._y += height
        page.width = max(page.width, right + MARGIN)
        page.height = max(page.height, self._y + MARGIN)
        page.rules.append((MARGIN, right, self._y - ROW_GAP / 2))
        return placed

    def _make_room(self, height: float) -> bool:
        """True if that took a new page."""
        if self._y + height <= HEIGHT - MARGIN or not self.pages[-1].blocks:
            return False
        if len(self.pages) >= self._most_pages:
            raise _FullError
        self.pages.append(SetPage(WIDTH, HEIGHT))
        self._y = MARGIN
        return True


@cache
def font(bold: bool) -> pymupdf.Font:
    """MuPDF falls back on its Noto fonts for other scripts."""
    return pymupdf.Font("hebo" if bold else "helv")


def _first_entry_column(table: BlockTable) -> int:
    """Labels stand left of it. A single record under its field names has none; its total has."""
    if table.header and all(map(_is_sum, table.rows[1:])):
        names, record = table.header[-1], table.rows[0]
        is_named = len(names) > 2 and names[0].column <= record[0].column
        is_timed = any(is_period(cell.text) for row in table.header for cell in row)
        is_line = is_timed and all(is_value(cell.text) for cell in record[1:])
        if is_named and not is_line and not names_periods(names):
            return 0
    return min((row[1].column for row in table.rows if len(row) > 1), default=1)


def _is_sum(row: CellRow) -> bool:
    """Or a remark under the table."""
    return is_total(row[0].text) or len(row) == 1


def _bands(table: BlockTable) -> Iterator[_Columns]:
    """As many columns as fit at a time, each lot with the first column before it."""
    widths: dict[int, float] = {}
    for row in table.header + table.rows:
        for cell in row:
            own = _measure(" ".join(cell.text.split()), TABLE_SIZE, bold=True) + 1
            widths[cell.column] = max(widths.get(cell.column, 0), min(own, WIDEST_COLUMN))
    first, *others = sorted(widths)
    band = {first: (MARGIN, widths[first])}
    for column in others:
        if max(map(sum, band.values())) + widths[column] > WIDEST_TABLE:
            yield band
            band = {first: band[first]}
        band[column] = (max(map(sum, band.values())) + COLUMN_GAP, widths[column])
    yield band


def _set_row(
    row: CellRow, columns: _Columns, bold: bool
) -> tuple[list[tuple[BlockCell, list[Word]]], float]:
    """The words of each cell, and the row's height."""
    cells, most, step = [], 0, LEADING * TABLE_SIZE
    for cell in row:
        if cell.column in columns:
            left, width = columns[cell.column]
            if is_value(cell.text) or (bold and is_figure(cell.text)):
                spare = max(width - _measure(cell.text, TABLE_SIZE, bold or cell.bold) - 0.5, 0)
                left, width = left + spare, width - spare
            is_bold = bold or cell.bold
            lines = list(_set_lines(cell.text, left, width, TABLE_SIZE, is_bold, cell.locator))
            words = [word for n, line in enumerate(lines) for word in _lowered(line, n * step)]
            cells += [(cell, words)] * bool(words)
            most = max(most, len(lines))
    return cells, most * step + ROW_GAP


def _header_of(entry: BlockCell, header: list[CellRow]) -> str:
    """An upper header also stands over the empty cells to its right, as CSV saves a merged one."""
    parts = []
    for row in header:
        over = [cell for cell in row if cell.column < entry.column + entry.span][-1:]
        if over and (row is not header[-1] or over[0].column + over[0].span > entry.column):
            parts += over[0].text.split()
    return " ".join(parts)


def _measure(text: str, size: float, bold: bool = False) -> float:
    return size * sum(_advance(letter, bold) for letter in text)


def _set_lines(
    text: str, left: float, width: float, size: float, bold: bool, locator: str
) -> Iterator[list[Word]]:
    """Each line's words, with their tops at 0. One at a time, for a text may outrun the pages."""
    line: list[Word] = []
    x = left
    text = _FULL_WIDTH_FIGURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    for token in unicodedata.normalize("NFC", re.sub("[\u00ad\u2060]", "", text)).split():
        for position, part in enumerate(_parts(cleaned(token), width, size, bold)):
            own = _measure(part, size, bold)
            if line and x + own > left + width + 0.01:
                yield line
                line, x = [], left
            word = Word(part, x, 0, x + own, WORD_HEIGHT * size, size, bold, position > 0, locator)
            line.append(word)
            x += own + _measure(" ", size)
    if line:
        yield line


def _lowered(words: list[Word], by: float) -> list[Word]:
    return [word._replace(y0=word.y0 + by, y1=word.y1 + by) for word in words]


@lru_cache(maxsize=20_000)
def _advance(letter: str, bold: bool) -> float:
    return float(font(bold).glyph_advance(ord(letter)))


def _parts(token: str, width: float, size: float, bold: bool) -> Iterator[str]:
    start, used = 0, 0.0
    for position, letter in enumerate(token):
        own = size * _advance(letter, bold)
        if position > start and (used + own > width + 0.01 or position - start >= LONGEST_PART):
            yield token[start:position]
            start, used = position, 0.0
        used += own
    if token:
        yield token[start:]
