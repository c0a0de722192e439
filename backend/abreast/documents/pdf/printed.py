"""A table as it is printed, and what counts as a value or a period in one."""

import re
from dataclasses import dataclass, field

from abreast.documents.pdf.lines import LinePiece, PrintedLine
from abreast.text.numbers import (
    RECENT_YEAR,
    SHORT_FISCAL_YEAR,
    YEAR,
    has_digit,
    is_figure,
    standing_alone,
)

PERIOD = re.compile(
    rf"{standing_alone(YEAR)}|{SHORT_FISCAL_YEAR}"
    r"|\b(?:ended|ending|quarter|fiscal|as of)\b"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d",
    re.I,
)
_YEAR = re.compile(rf"{RECENT_YEAR}[A-Z]?(?:\s?\(\w\)|\*)*")
_ITEM_NUMBER = re.compile(r"\d{1,3}\.?")
_WORDED = re.compile(r"[^\W\d_]{3}")


@dataclass
class PrintedRow:
    label: LinePiece | None
    entries: list[LinePiece]
    section: str = ""
    headers: list[str] = field(default_factory=list)

    def with_worded_label(self) -> "PrintedRow":
        """An order's lines start with a number, and its totals stand far to the right."""
        if len(self.entries) < 2 or not is_value(self.entries[-1]):
            return self
        first = self.entries[0]
        is_named = self.label and not _ITEM_NUMBER.fullmatch(self.label.text)
        if is_named or not _WORDED.match(first.text):
            return self
        label = LinePiece([*(self.label.words if self.label else ()), *first.words])
        return PrintedRow(label, self.entries[1:], self.section, self.headers[1:])


@dataclass
class PrintedTable:
    header: list[PrintedLine]
    rows: list[PrintedRow]
    """A row with no entries is a section row."""


def is_value(piece: LinePiece) -> bool:
    """A figure that does not name a period, with at most a word or two such as "million"."""
    if is_figure(piece.text):
        return not _YEAR.fullmatch(piece.text) and not re.fullmatch(r"\(\d\)", piece.text)
    return len(piece.words) <= 4 and piece.text[0] in "$€£" and has_digit(piece.text[:3])
