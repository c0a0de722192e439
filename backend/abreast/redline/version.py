"""One version as a single text that runs across its pages, and knows where its words stand."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from abreast.documents.outline import SEPARATOR
from abreast.documents.passage import Citation, Passage, TableRow
from abreast.redline.furniture import margin_words
from abreast.redline.numbering import is_label, without_label
from abreast.text import Span

_LINE = re.compile(r"[^\n]+")
_FINISHED = re.compile(r"""[.:;!?。]["'”’)\]]*$""")


@dataclass(frozen=True)
class Line:
    """A heading, a table row, or as much of a paragraph as one passage holds."""

    passage: Passage
    start: int
    end: int
    """In the passage's text."""
    offset: int
    """Its start in the version's text."""

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def row(self) -> TableRow | None:
        rows = self.passage.table.rows if self.passage.table else ()
        return next((row for row in rows if row.start <= self.start < row.end), None)

    @property
    def is_heading(self) -> bool:
        return self.text in self.passage.heading and not self.row and not self.text.islower()

    @property
    def is_tabular(self) -> bool:
        return self.passage.table is not None


class Version:
    def __init__(self, document_id: str, passages: Sequence[Passage]) -> None:
        self.document_id = document_id
        self.lines: list[Line] = []
        self.margins: list[str] = []
        """The headers and footers that were left out of `text`."""
        parts: list[str] = []
        length = 0
        for passage, start, end in self._body(passages):
            line = Line(passage, start, end, length + bool(parts))
            if self.lines:
                parts.append(" " if _runs_on(self.lines[-1], line) else "\n")
            parts.append(line.text)
            self.lines.append(line)
            length = line.offset + end - start
        self.text = "".join(parts)
        """One paragraph, heading or row to a line."""
        self._offsets = [line.offset for line in self.lines]

    def line_at(self, position: int) -> Line:
        return self.lines[bisect_right(self._offsets, position) - 1]

    def page_at(self, position: int) -> int:
        return self.line_at(position).passage.page if self.lines else 1

    def is_heading(self, span: Span | None) -> bool:
        if not span:
            return False
        line = self.line_at(span[1] - 1)
        return line.is_heading and not without_label(self.text[span[0] : line.offset])

    def section_at(self, position: int) -> str:
        """The innermost heading, without its number."""
        heading = self.line_at(position).passage.heading.rpartition(SEPARATOR)[2]
        return without_label(heading).rstrip(".:")

    def cite(self, span: Span) -> list[Citation]:
        """One citation for each page."""
        start, end = span
        first, last = (bisect_right(self._offsets, at) for at in (start, end - 1))
        parts = (
            line.passage.cite(
                self.document_id,
                line.start + max(start - line.offset, 0),
                min(line.start + end - line.offset, line.end),
            )
            for line in self.lines[first - 1 : last]
        )
        return [_joined(list(page)) for _, page in groupby(parts, key=lambda part: part.page)]

    def _body(self, passages: Sequence[Passage]) -> Iterator[tuple[Passage, int, int]]:
        margins = margin_words(passages)
        for at, passage in enumerate(passages):
            text = passage.text
            for start, end in _merged(margins.get(at, []), text):
                self.margins += text[start:end].splitlines()
                text = text[:start] + "\n" * (end - start) + text[end:]
            for line in _LINE.finditer(text):
                if words := line[0].strip():
                    start = line.start() + line[0].index(words)
                    yield passage, start, start + len(words)


def _merged(words: list[Span], text: str) -> list[Span]:
    spans: list[Span] = []
    for start, end in sorted(words):
        follows = spans and not text[spans[-1][1] : start].strip()
        spans.append((spans.pop()[0] if follows else start, end))
    return spans


def _runs_on(above: Line, line: Line) -> bool:
    if is_label(above.text):
        return True
    if _FINISHED.search(above.text[-6:]) or above.row or line.row:
        return False
    goes_on = line.start == 0 and bool(line.passage.lead_in) and not line.is_heading
    return goes_on or (line.text[0].islower() and without_label(line.text) == line.text)


def _joined(parts: list[Citation]) -> Citation:
    quote = " ".join(part.quote for part in parts)
    return replace(parts[0], quote=quote, boxes=tuple(b for part in parts for b in part.boxes))
