"""Headings, paragraphs and table rows into passages of a size that the models can read."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, compress, pairwise
from operator import attrgetter

import numpy as np

from abreast.documents.headings import HeadingStack
from abreast.documents.passage import BOX_SCALE, Frame, Passage, PassageTable, TableEntry, TableRow
from abreast.documents.pdf.page import Page, Word
from abreast.documents.pdf.paragraphs import PrintedParagraph, WordJoiner
from abreast.documents.pdf.printed import PrintedRow, PrintedTable
from abreast.documents.pdf.table_captions import Captions
from abreast.text.sentences import sentence_spans

LONGEST_LEAD_IN = 600
# Far more than a real row or header holds, and far under what 16-bit offsets can address.
MOST_ROW_TOKENS = 1500


# The embedder reads 256 tokens, and the heading needs some of them.
MOST_TOKENS = 200
LONGEST_WORD = 200

_LAST_MARKS = '.:;!?"”)]'

_BOLD = attrgetter("bold")
_TOKEN = re.compile(r"[A-Za-z]{1,8}|\d{1,3}|\S")


def tokens(text: str) -> int:
    """An estimate of WordPiece's count that needs no tokenizer in the reading process."""
    return sum(map(_word_tokens, text.split()))


def joined(words: Iterable[Word]) -> str:
    spaced = [word.text if word.glued else " " + word.text for word in words]
    return "".join(spaced).removeprefix(" ")


class _Phrase:
    """Words in reading order, joined and counted once."""

    __slots__ = ("text", "tokens", "words")

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.text = joined(words)
        self.tokens = tokens(self.text)


class _PassageBuilder:
    """A passage while it is being put together."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._words: list[Word] = []
        self._ends: list[int] = []
        self.text = ""
        self.tokens = 0

    def add(self, phrase: _Phrase, separator: str = "\n") -> tuple[int, int]:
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


class Chunker:
    """Fed a document's blocks in reading order."""

    def __init__(self, joiner: WordJoiner) -> None:
        self._joiner = joiner
        self._outline = HeadingStack()
        self._captions = Captions()
        self._passages: list[Passage] = []
        self._page = Page(0, 1, 1, [], (1, 0, 0, 1, 0, 0))
        self._builder = _PassageBuilder(self._page)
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
        self._page, self._builder, self._is_first = page, _PassageBuilder(page), True

    def heading(self, heading: PrintedParagraph) -> None:
        phrase = self._rejoined(heading.words)
        if self._has_body or self._builder.tokens > MOST_TOKENS / 2:
            self._close()
        self._outline.heading(phrase.text, heading.size)
        self._captions.heading(phrase.text)
        self._heading, self._unfinished = self._outline.current, ""
        self._builder.add(phrase)

    def paragraph(self, paragraph: PrintedParagraph) -> None:
        whole = self._rejoined(paragraph.words)
        opens_clause = self._outline.paragraph(whole.text)
        self._captions.paragraph(whole.text)
        if self._has_body and (opens_clause or self._builder.tokens + whole.tokens > MOST_TOKENS):
            self._close()
        if opens_clause:
            self._unfinished = ""
        separator = " " if self._unfinished and whole.text[0].islower() else "\n"
        for number, piece in enumerate(_pieces(whole)):
            if self._has_body and self._builder.tokens + piece.tokens > MOST_TOKENS:
                self._close()
            if not self._builder.text:
                self._lead_in, self._runs_on = self._unfinished, number > 0
            if not self._has_body:
                self._heading, self._has_body = self._outline.current, True
            self._builder.add(piece, separator)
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
                self.paragraph(PrintedParagraph(list(line), False, 0))
            return
        if self._has_body:
            self._close()
        self._outline.table()
        self._heading, self._unfinished = self._outline.current, ""
        caption, scale_note = self._captions.table(table)
        room = MOST_TOKENS - min(tokens(caption), MOST_TOKENS // 3)
        for header in table.header:
            self._builder.add(self._rejoined(header.words))
        rows: list[TableRow] = []
        for row, size in zip(table.rows, sizes[len(table.header) :], strict=True):
            if self._has_body and self._builder.tokens + size > room:
                self._close(PassageTable(tuple(rows), caption, scale_note))
                rows = []
            if (added := self._add_row(row)).entries:
                rows.append(added)
            self._has_body = True
        self._close(PassageTable(tuple(rows), caption, scale_note))

    def finish(self) -> tuple[Passage, ...]:
        self._close()
        return tuple(self._passages)

    def _rejoined(self, words: Sequence[Word]) -> _Phrase:
        return _Phrase(self._joiner.rejoined(words))

    def _add_row(self, row: PrintedRow) -> TableRow:
        label = self._rejoined(row.label.words) if row.label else None
        spans = [self._builder.add(label)] if label else []
        for entry in row.entries:
            spans.append(self._builder.add(self._rejoined(entry.words), " " if spans else "\n"))
        entries = tuple(
            TableEntry(*span, header)
            for span, header in zip(spans[bool(label) :], row.headers, strict=True)
        )
        return TableRow(
            spans[0][0], spans[-1][1], label.text if label else "", entries, row.section
        )

    def _close(self, table: PassageTable | None = None) -> None:
        builder = self._builder
        if builder.text:
            self._passages.append(
                Passage(
                    self._page.number,
                    self._heading,
                    builder.text,
                    builder.word_boxes(),
                    table,
                    self._lead_in,
                    self._page.ocr,
                    builder.locators(),
                    builder.bold(),
                    self._runs_on,
                    _frame(self._page) if self._is_first else None,
                )
            )
            self._is_first = False
        self._builder, self._has_body, self._lead_in = _PassageBuilder(self._page), False, ""
        self._runs_on = False


def _frame(page: Page) -> Frame:
    rules = {(round(x0), round(y0), round(x1), round(y1)) for x0, y0, x1, y1 in page.rules}
    return Frame(page.height, page.to_display, tuple(sorted(rules)))


def _words(row: PrintedRow) -> list[Word]:
    return [word for piece in (row.label, *row.entries) if piece for word in piece.words]


def _pieces(paragraph: _Phrase) -> Iterator[_Phrase]:
    """The paragraph whole if it fits a passage, else by sentence, else by a run of words."""
    if paragraph.tokens <= MOST_TOKENS:
        yield paragraph
        return
    words = paragraph.words
    ends = list(accumulate([len(word.text) + (not word.glued) for word in words]))
    cuts = {bisect_left(ends, start + 1.5) for start, _ in sentence_spans(paragraph.text)}
    for start, stop in pairwise(sorted({0, *cuts, len(words)})):
        sentence = _Phrase(words[start:stop])
        yield from [sentence] if sentence.tokens <= MOST_TOKENS else _runs(sentence)


def _runs(sentence: _Phrase) -> Iterator[_Phrase]:
    """Equal shares that each fit a passage."""
    share = sentence.tokens / -(-sentence.tokens // (MOST_TOKENS * 0.9))
    start = size = 0
    for stop, word in enumerate(sentence.words[:-1], 1):
        size += tokens(word.text)
        if size >= share:
            yield _Phrase(sentence.words[start:stop])
            start, size = stop, 0
    yield _Phrase(sentence.words[start:])


@lru_cache(maxsize=20_000)
def _word_tokens(word: str) -> int:
    return len(_TOKEN.findall(word))
