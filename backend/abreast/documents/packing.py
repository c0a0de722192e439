"""Packing headings, paragraphs and table rows into passages of a size that the models can read."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from abreast.documents.captions import Captions
from abreast.documents.draft import MOST_TOKENS, Draft, Phrase, joined, tokens
from abreast.documents.mending import Mender
from abreast.documents.outline import Outline
from abreast.documents.page import Page, Word
from abreast.documents.paragraphs import Paragraph
from abreast.documents.passage import Entry, Frame, Passage, Table, TableRow
from abreast.documents.printed import PrintedRow, PrintedTable
from abreast.text.words import sentence_spans

LONGEST_LEAD_IN = 600
# Far more than a real row or header holds, and far under what 16-bit offsets can address.
MOST_ROW_TOKENS = 1500

_LAST_MARKS = '.:;!?"”)]'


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
        self._is_first = True
        self._has_body = False
        self._lead_in = ""
        self._runs_on = False
        self._unfinished = ""

    def turn_to(self, page: Page) -> None:
        self._close()
        if page.number != self._page.number:
            if self._page.number == 1:
                self._outline.leave_cover()
            self._captions.turn_page()
        self._page, self._draft, self._is_first = page, Draft(page), True

    def heading(self, heading: Paragraph) -> None:
        phrase = self._mended(heading.words)
        if self._has_body or self._draft.tokens > MOST_TOKENS / 2:
            self._close()
        self._outline.heading(phrase.text, heading.size)
        self._captions.heading(phrase.text)
        self._heading, self._unfinished = self._outline.current, ""
        self._draft.add(phrase)

    def paragraph(self, paragraph: Paragraph) -> None:
        whole = self._mended(paragraph.words)
        opens_clause = self._outline.paragraph(whole.text)
        self._captions.paragraph(whole.text)
        if self._has_body and (opens_clause or self._draft.tokens + whole.tokens > MOST_TOKENS):
            self._close()
        if opens_clause:
            self._unfinished = ""
        separator = " " if self._unfinished and whole.text[0].islower() else "\n"
        for number, piece in enumerate(_pieces(whole)):
            if self._has_body and self._draft.tokens + piece.tokens > MOST_TOKENS:
                self._close()
            if not self._draft.text:
                self._lead_in, self._runs_on = self._unfinished, number > 0
            if not self._has_body:
                self._heading, self._has_body = self._outline.current, True
            self._draft.add(piece, separator)
            separator = " "
            self._unfinished = ""
            if len(piece.words) > 3 and piece.text[-1] not in _LAST_MARKS:
                last_start, _ = sentence_spans(piece.text)[-1]
                self._unfinished = piece.text[last_start:][-LONGEST_LEAD_IN:]

    def table(self, table: PrintedTable) -> None:
        lines = [line.words for line in table.header] + [_words(row) for row in table.rows]
        sizes = [tokens(joined(line)) for line in lines]
        if not table.rows or max(sizes) > MOST_ROW_TOKENS:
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
            self._draft.add(self._mended(header.words))
        rows: list[TableRow] = []
        for row, size in zip(table.rows, sizes[len(table.header) :], strict=True):
            if self._has_body and self._draft.tokens + size > room:
                self._close(Table(tuple(rows), caption, scale_note))
                rows = []
            if (added := self._add_row(row)).entries:
                rows.append(added)
            self._has_body = True
        self._close(Table(tuple(rows), caption, scale_note))

    def finish(self) -> tuple[Passage, ...]:
        self._close()
        return tuple(self._passages)

    def _mended(self, words: Sequence[Word]) -> Phrase:
        return Phrase(self._mender.mended(words))

    def _add_row(self, row: PrintedRow) -> TableRow:
        label = self._mended(row.label.words) if row.label else None
        spans = [self._draft.add(label)] if label else []
        for entry in row.entries:
            spans.append(self._draft.add(self._mended(entry.words), " " if spans else "\n"))
        entries = tuple(
            Entry(*span, header)
            for span, header in zip(spans[bool(label) :], row.headers, strict=True)
        )
        return TableRow(
            spans[0][0], spans[-1][1], label.text if label else "", entries, row.section
        )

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
                    draft.locators(),
                    draft.bold(),
                    self._runs_on,
                    _frame(self._page) if self._is_first else None,
                )
            )
            self._is_first = False
        self._draft, self._has_body, self._lead_in = Draft(self._page), False, ""
        self._runs_on = False


def _frame(page: Page) -> Frame:
    rules = {(round(x0), round(y0), round(x1), round(y1)) for x0, y0, x1, y1 in page.rules}
    return Frame(page.height, page.to_display, tuple(sorted(rules)))


def _words(row: PrintedRow) -> list[Word]:
    return [word for piece in (row.label, *row.entries) if piece for word in piece.words]


def _pieces(paragraph: Phrase) -> Iterator[Phrase]:
    """The paragraph whole if it fits a passage, else by sentence, else by a run of words."""
    if paragraph.tokens <= MOST_TOKENS:
        yield paragraph
        return
    words = paragraph.words
    ends = list(accumulate([len(word.text) + (not word.glued) for word in words]))
    cuts = {bisect_left(ends, start + 1.5) for start, _ in sentence_spans(paragraph.text)}
    for start, stop in pairwise(sorted({0, *cuts, len(words)})):
        sentence = Phrase(words[start:stop])
        yield from [sentence] if sentence.tokens <= MOST_TOKENS else _runs(sentence)


def _runs(sentence: Phrase) -> Iterator[Phrase]:
    """Equal shares that each fit a passage."""
    share = sentence.tokens / -(-sentence.tokens // (MOST_TOKENS * 0.9))
    start = size = 0
    for stop, word in enumerate(sentence.words[:-1], 1):
        size += tokens(word.text)
        if size >= share:
            yield Phrase(sentence.words[start:stop])
            start, size = stop, 0
    yield Phrase(sentence.words[start:])
