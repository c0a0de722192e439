"""One version as a single text that runs across its pages, and knows where its words stand."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace

from abreast.documents.headings import SEPARATOR
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Citation, Passage
from abreast.features.redline.lines import PlacedLine, lines_in
from abreast.features.redline.margins import margin_words
from abreast.features.redline.notes import is_raised_number, with_notes_last
from abreast.features.redline.numbering import is_label, without_label
from abreast.features.redline.tables import (
    VersionCell,
    VersionRow,
    VersionTable,
    rows_among,
    tables_among,
)
from abreast.features.redline.wrapping import unwrapped
from abreast.text.tokens import Span


class Version:
    def __init__(
        self, document_id: str, blocks: Iterable[PlacedLine | VersionTable], margins: list[str]
    ) -> None:
        self.document_id = document_id
        self.margins = margins
        """The headers and footers that were left out of `text`."""
        self.tables: list[VersionTable] = []
        self._lines: list[PlacedLine] = []
        self._offsets: list[int] = []
        self._parts: list[str] = []
        self._length = 0
        above: PlacedLine | VersionTable | None = None
        for block in blocks:
            if isinstance(block, VersionTable):
                self._add_table(block)
            else:
                self._add(
                    block, " " if isinstance(above, PlacedLine) and _runs_on(above, block) else "\n"
                )
            above = block
        self.text = "".join(self._parts)
        """One paragraph, heading or row to a line. The footnotes come last."""
        self.marks = {at: ln for at, ln in zip(self._offsets, self._lines, strict=True) if ln.mark}
        """The lines that open a note, by their start."""
        self._rows = [(table, row) for table in self.tables for row in table.rows]
        self._row_starts = [row.start for _, row in self._rows]

    def line_at(self, position: int) -> PlacedLine:
        return self._lines[bisect_right(self._offsets, position) - 1]

    def row_at(self, position: int) -> tuple[VersionTable, VersionRow] | None:
        at = bisect_right(self._row_starts, position) - 1
        return self._rows[at] if at >= 0 and position <= self._rows[at][1].end else None

    def has_rows(self, span: Span) -> bool:
        at = bisect_left(self._row_starts, span[1]) - 1
        return at >= 0 and self._rows[at][1].end > span[0]

    def cell_at(self, position: int) -> VersionCell | None:
        found = self.row_at(position)
        return next((c for c in found[1].cells if position <= c.end), None) if found else None

    def page_at(self, position: int) -> int:
        return self.line_at(position).passage.page if self._lines else 1

    def opens_line(self, position: int) -> bool:
        return self._offsets[bisect_right(self._offsets, position) - 1] == position

    def is_heading(self, span: Span | None) -> bool:
        if not span or self.has_rows(span):
            return False
        at = bisect_right(self._offsets, span[1] - 1) - 1
        above = self.text[span[0] : self._offsets[at]]
        return self._lines[at].is_heading and not without_label(above)

    def is_note_mark(self, span: Span) -> bool:
        """It refers to a note, and stands apart from the word before it."""
        text = self.text[slice(*span)]
        return bool(self.marks) and is_raised_number(self.line_at(span[0]), text)

    def section_at(self, position: int) -> str:
        """The innermost heading, without its number."""
        heading = self.line_at(position).passage.heading.rpartition(SEPARATOR)[2]
        return without_label(heading).rstrip(".:")

    def cite(self, span: Span) -> list[Citation]:
        """One citation for each page."""
        start, end = span
        first, last = (bisect_right(self._offsets, at) for at in (start, end - 1))
        parts: list[tuple[Passage, int, int]] = []
        for at in range(first - 1, last):
            line, offset = self._lines[at], self._offsets[at]
            a, b = line.start + max(start - offset, 0), min(line.start + end - offset, line.end)
            if parts and parts[-1][0] is line.passage and 0 <= a - parts[-1][2] <= 1:
                a = parts.pop()[1]
            parts.append((line.passage, a, b))
        pages: dict[int, list[Citation]] = {}
        for passage, a, b in parts:
            pages.setdefault(passage.page, []).append(passage.cite(self.document_id, a, b))
        return [_joined(page) for page in pages.values()]

    def _add(self, line: PlacedLine, separator: str) -> None:
        separator = separator if self._lines else ""
        self._lines.append(line)
        self._offsets.append(self._length + len(separator))
        self._parts += separator, line.text
        self._length = self._offsets[-1] + len(line.text)

    def _add_table(self, table: VersionTable) -> None:
        self.tables.append(table)
        for row in table.rows:
            for cell in row.cells:
                self._add(cell.lines[0], "\n" if cell is row.cells[0] else " ")
                cell.start = self._offsets[-1]
                for line in cell.lines[1:]:
                    self._add(line, "" if _is_one_word(self._lines[-1], line) else " ")
                cell.end = self._length


def versions_of(first: DocumentIndex, second: DocumentIndex) -> tuple[Version, Version]:
    (old, old_margins), (new, new_margins) = _read(first.passages), _read(second.passages)
    old, new = unwrapped(old, new)
    return (
        Version(first.id, tables_among(old), old_margins),
        Version(second.id, tables_among(new), new_margins),
    )


def _read(passages: Sequence[Passage]) -> tuple[list[PlacedLine | VersionRow], list[str]]:
    spans = {at: _merged(words, passages[at].text) for at, words in margin_words(passages).items()}
    margins = [passages[at].text[a:b] for at, own in spans.items() for a, b in own]
    lines = with_notes_last(list(lines_in(passages, spans)))
    return rows_among(lines), [line for text in margins for line in text.splitlines()]


def _merged(words: list[Span], text: str) -> list[Span]:
    spans: list[Span] = []
    for start, end in sorted(words):
        follows = spans and not text[spans[-1][1] : start].strip()
        spans.append((spans.pop()[0] if follows else start, end))
    return spans


def _runs_on(above: PlacedLine, line: PlacedLine) -> bool:
    if line.mark or above.is_note != line.is_note:
        return False
    if is_label(above.text) or above.text == above.mark:
        return True
    if line.start == 0 and line.passage.runs_on:
        return True
    if above.is_finished:
        return False
    goes_on = line.start == 0 and bool(line.passage.lead_in) and not line.is_heading
    return goes_on or (line.text[0].islower() and without_label(line.text) == line.text)


def _is_one_word(above: PlacedLine, line: PlacedLine) -> bool:
    """It was broken between two lines of a cell."""
    is_mended = above.passage is line.passage and above.end == line.start
    return is_mended or (above.text.endswith("-") and above.text[-2:-1].isalnum())


def _joined(parts: list[Citation]) -> Citation:
    quote = " ".join(part.quote for part in parts)
    return replace(parts[0], quote=quote, boxes=tuple(b for part in parts for b in part.boxes))
