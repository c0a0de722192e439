"""What a table's rows need from outside it: the words above, the scale, a header left behind."""

import re

from abreast.documents.pdf.printed import PrintedTable
from abreast.text.sentences import sentences
from abreast.text.values.figures import find_scale

LONGEST_CAPTION = 300
# A title, a line for the period and a note may stand between a scale and its table.
NEARBY_BLOCKS = 4

_MAY_STATE_SCALE = re.compile(
    r"thousand|million|billion|lakh|crore|000|[$€£] ?[mk]\b|USD|EUR|GBP|CHF|INR|₹"
    r"|\b(?:lacs?|crs?|rs|rupees|mn|bn|mio|mrd|tsd)\b",
    re.I,
)
_FOR_ALL_TABLES = re.compile(
    r"\b(?:unless otherwise|tabular|in (?:all )?tables|all (?:amounts|figures))\b", re.I
)
_HINTS = ("unless otherwise", "tabular", "tables", "all amounts", "all figures")
"""Each match of the pattern above holds one, and they are far quicker to look for."""


class Captions:
    """Fed the document in order."""

    def __init__(self) -> None:
        self._above: list[str] = []
        self._page_note = ""
        self._document_note = ""
        self._previous: tuple[PrintedTable, str, str] | None = None
        self._since_table = 0
        self._on_page = False

    def turn_page(self) -> None:
        self._page_note, self._on_page = "", False

    def heading(self, text: str) -> None:
        self.paragraph(text)
        if not text.startswith("(") and not re.search(r"continued|cont['’]d", text, re.I):
            self._previous = None

    def paragraph(self, text: str) -> None:
        self._above = [*self._above, text][-NEARBY_BLOCKS:]
        self._since_table += len(text)
        if len(text) > LONGEST_CAPTION and any(above is self._page_note for above in self._above):
            # It stood over text, not over a table, so it holds for the chapter.
            self._document_note = self._page_note or self._document_note
        lowered = text.lower()
        if any(hint in lowered for hint in _HINTS) and _MAY_STATE_SCALE.search(text):
            for sentence in sentences(text):
                if _FOR_ALL_TABLES.search(sentence) and find_scale(sentence):
                    self._document_note = sentence[-LONGEST_CAPTION:]
        if len(text) < 120 and text.startswith("(") and _states_scale(text):
            self._page_note = text

    def table(self, table: PrintedTable) -> tuple[str, str]:
        """Its caption and scale note. One that continues another is given that one's headers."""
        header = " ".join(line.text for line in table.header)
        near = [sentences(text)[-1] for text in self._above]
        caption = f"{' '.join(near[-2:])[-LONGEST_CAPTION:]} {header}".strip()
        sections = [row.section for row in table.rows[:1]]
        sections += [row.label.text for row in table.rows[-1:] if row.label and not row.entries]
        noted = [header, *sections, *self._nearest_first(near)]
        note = next(filter(_states_scale, noted), "")
        if self._previous and self._since_table < 200 and _continues(table, self._previous[0]):
            earlier, earlier_caption, earlier_note = self._previous
            note = note or earlier_note
            caption = earlier_caption if not table.header or not near else caption
            if not table.header:
                _carry_headers(earlier, table)
        if self._previous and not self._above and self._on_page:
            note = note or self._previous[2]  # Its upper header rows, or a second panel.
        note = note or self._page_note or (self._document_note if header else "")
        self._previous, self._above, self._since_table = (table, caption, note), [], 0
        self._on_page = True
        return caption, note

    def _nearest_first(self, near: list[str]) -> list[str]:
        """Up to and including the first long paragraph: what is above it is on other things."""
        long = [n for n, text in enumerate(self._above) if len(text) > LONGEST_CAPTION]
        return near[max(long, default=0) :][::-1]


def _states_scale(text: str) -> bool:
    return bool(_MAY_STATE_SCALE.search(text) and find_scale(text))


def _widest(table: PrintedTable) -> list[str]:
    return max((row.headers for row in table.rows), key=len, default=[])


def _continues(table: PrintedTable, earlier: PrintedTable) -> bool:
    if table.header:
        return _widest(table) == _widest(earlier)
    return len(_widest(table)) == len(_widest(earlier))


def _carry_headers(earlier: PrintedTable, table: PrintedTable) -> None:
    headers = _widest(earlier)
    full = next((row for row in table.rows if len(row.entries) == len(headers)), None)
    for row in table.rows if full else ():
        assert full is not None
        columns = [max(full.entries, key=entry.overlap) for entry in row.entries]
        row.headers = [headers[full.entries.index(column)] for column in columns]
