"""Packing headings, paragraphs and table rows into passages of a size that the models can read."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, pairwise

from abreast.documents.captions import Captions
from abreast.documents.draft import MOST_TOKENS, Draft, joined, tokens
from abreast.documents.mending import Mender
from abreast.documents.outline import Outline
from abreast.documents.page import Page, Word
from abreast.documents.paragraphs import Paragraph
from abreast.documents.passage import Entry, Passage, Table, TableRow
from abreast.documents.tables import PrintedRow, PrintedTable
from abreast.text import sentence_spans

LONGEST_LEAD_IN = 600
# Far more than a real row or header holds, and far under what 16-bit offsets can address.
MOST_ROW_TOKENS = 1500

_UNFINISHED = re.compile(r"""[^.:;!?"”)\]]$""")


class Packer:
    """Fed a document's blocks in reading order."""

    def __init__(self, mender: Mender) -> None:
        self._mender = mender
        self._outline = Outline()
        self._captions = Captions()
        self._passages: list[Passage] = []
        self._page = Page(0, 1, 1, [], (1, 0, 0, 1, 0, 0))
        self._draft = Draft(self._page)
        self._heading = ""
        self._has_body = False
        self._lead_in = ""
        self._unfinished = ""

    def turn_to(self, page: Page) -> None:
        self._close()
        if self._page.number == 1:
            self._outline.leave_cover()
        self._page, self._draft = page, Draft(page)
        self._captions.turn_page()

    def heading(self, heading: Paragraph) -> None:
        words = self._mender.mended(heading.words)
        if self._has_body or self._draft.tokens > MOST_TOKENS / 2:
            self._close()
        self._outline.heading(joined(words), heading.size)
        self._captions.heading(joined(words))
        self._heading, self._unfinished = self._outline.current, ""
        self._draft.add(words)

    def paragraph(self, paragraph: Paragraph) -> None:
        words = self._mender.mended(paragraph.words)
        text = joined(words)
        opens_clause = self._outline.paragraph(text)
        self._captions.paragraph(text)
        if self._has_body and (opens_clause or self._draft.tokens + tokens(text) > MOST_TOKENS):
            self._close()
        if opens_clause:
            self._unfinished = ""
        separator = " " if self._unfinished and text[0].islower() else "\n"
        for piece in _pieces(words, text):
            piece_text = joined(piece)
            if self._has_body and self._draft.tokens + tokens(piece_text) > MOST_TOKENS:
                self._close()
            if not self._draft.text:
                self._lead_in = self._unfinished
            if not self._has_body:
                self._heading, self._has_body = self._outline.current, True
            self._draft.add(piece, separator)
            separator = " "
            self._unfinished = ""
            if len(piece) > 3 and _UNFINISHED.search(piece_text):
                self._unfinished = piece_text[sentence_spans(piece_text)[-1][0] :][
                    -LONGEST_LEAD_IN:
                ]

    def table(self, table: PrintedTable) -> None:
        lines = [line.words for line in table.header] + [_words(row) for row in table.rows]
        if not table.rows or any(tokens(joined(line)) > MOST_ROW_TOKENS for line in lines):
            for line in lines:
                self.paragraph(Paragraph(list(line), False, 0))
            return
        if self._has_body:
            self._close()
        self._outline.table()
        self._heading, self._unfinished = self._outline.current, ""
        caption, scale_note = self._captions.table(table)
        room = MOST_TOKENS - min(tokens(caption), MOST_TOKENS // 3)
        for header in table.header:
            self._draft.add(self._mender.mended(header.words))
        rows: list[TableRow] = []
        for row in table.rows:
            if self._has_body and self._draft.tokens + tokens(joined(_words(row))) > room:
                self._close(Table(tuple(rows), caption, scale_note))
                rows = []
            if (added := self._add_row(row)).entries:
                rows.append(added)
            self._has_body = True
        self._close(Table(tuple(rows), caption, scale_note))

    def finish(self) -> tuple[Passage, ...]:
        self._close()
        return tuple(self._passages)

    def _add_row(self, row: PrintedRow) -> TableRow:
        label = self._mender.mended(row.label.words) if row.label else []
        spans = [self._draft.add(label)] if label else []
        for entry in row.entries:
            spans.append(self._draft.add(self._mender.mended(entry.words), " " if spans else "\n"))
        entries = tuple(
            Entry(*span, header)
            for span, header in zip(spans[bool(label) :], row.headers, strict=True)
        )
        return TableRow(spans[0][0], spans[-1][1], joined(label), entries, row.section)

    def _close(self, table: Table | None = None) -> None:
        draft = self._draft
        if draft.text:
            self._passages.append(
                Passage(
                    self._page.number,
                    self._heading,
                    draft.text,
                    draft.word_boxes(),
                    table,
                    self._lead_in,
                    self._page.ocr,
                    tuple(draft.locators),
                )
            )
        self._draft, self._has_body, self._lead_in = Draft(self._page), False, ""


def _words(row: PrintedRow) -> list[Word]:
    return [word for piece in (row.label, *row.entries) if piece for word in piece.words]


def _pieces(words: list[Word], text: str) -> Iterator[list[Word]]:
    """The paragraph whole if it fits a passage, else by sentence, else by a run of words."""
    if tokens(text) <= MOST_TOKENS:
        yield words
        return
    ends = list(accumulate(len(word.text) + (not word.glued) for word in words))
    cuts = {bisect_left(ends, start + 1.5) for start, _ in sentence_spans(text)}
    for start, stop in pairwise(sorted({0, *cuts, len(words)})):
        total = tokens(joined(words[start:stop]))
        if total > MOST_TOKENS:
            share, size = total / -(-total // (MOST_TOKENS * 0.9)), 0
            for position in range(start, stop - 1):
                size += tokens(words[position].text)
                if size >= share:
                    yield words[start : position + 1]
                    start, size = position + 1, 0
        yield words[start:stop]
