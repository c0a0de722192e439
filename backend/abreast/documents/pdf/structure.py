"""From pages of words to passages that respect headings, paragraphs and table rows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from abreast.documents.passage import Passage
from abreast.documents.pdf.chunking import LONGEST_WORD, Chunker, joined
from abreast.documents.pdf.lines import PrintedLine, lines_of
from abreast.documents.pdf.page import Page
from abreast.documents.pdf.paragraphs import PrintedParagraph, WordJoiner, paragraphs
from abreast.documents.pdf.printed import PrintedTable
from abreast.documents.pdf.reading_order import (
    column_runs,
    facing_right,
    has_leftward,
    in_reading_order,
    without_margins,
)
from abreast.documents.pdf.ruled_tables import ruled_parts
from abreast.documents.pdf.tables import tables_and_lines

# What stands large on a first page without naming the document: stamps, and a filing's form.
_NOT_A_TITLE = re.compile(
    r"ex-|exhibit\b|page\b|confidential$|table of contents|execution (?:copy|version)"
    r"|united states(?:$| securities)|securities and exchange|washington, d|form \d+-[a-z]$"
    r"|\W*(?:annual|quarterly|current|transition) report pursuant|commission file|for the \w+ ",
    re.I,
)
_NAMED = re.compile(r"([^\n]{3,80})\s\((?:exact )?name of (?:registrant|issuer|company)", re.I)
OPENING_PASSAGES = 8


def read_pages(pages: Sequence[Page]) -> tuple[str, tuple[Passage, ...]]:
    """The document's title and its passages."""
    pages = [_with_short_words(page) for page in pages if page.words]
    leftward = {page.number for page in pages if has_leftward(page)}
    pages = [facing_right(page) if page.number in leftward else page for page in pages]
    body_size = _body_size(pages)
    joiner = WordJoiner(pages)
    chunker = Chunker(joiner)
    headings: list[PrintedParagraph] = []
    bodies = without_margins([(page.number, lines_of(page.words)) for page in pages])
    for page, lines in zip(pages, bodies, strict=True):
        chunker.turn_to(page)
        for block in _page_blocks(lines, page, body_size):
            block = in_reading_order(block, page) if page.number in leftward else block
            if isinstance(block, PrintedTable):
                chunker.table(block)
            elif block.is_heading:
                chunker.heading(block)
                headings += [block] * (page.number == pages[0].number)
            else:
                chunker.paragraph(block)
    titles = [h for h in headings if not _NOT_A_TITLE.match(joined(h.words))]
    title = max(titles, key=lambda heading: round(heading.size), default=None)
    passages = chunker.finish()
    largest = joined(joiner.rejoined(title.words)) if title else ""
    return _captioned_name(passages) or largest, passages


def _body_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for size, count in Counter([word.size for page in pages for word in page.words[::3]]).items():
        sizes[round(size, 1)] += count
    return sizes.most_common(1)[0][0] if sizes else 10


def _captioned_name(passages: Sequence[Passage]) -> str:
    """A form says which of its lines is the name."""
    opening = "\n".join(passage.text for passage in passages[:OPENING_PASSAGES])
    found = _NAMED.search(opening)
    return found[1].strip() if found else ""


def _page_blocks(
    lines: list[PrintedLine], page: Page, body_size: float
) -> Iterator[PrintedParagraph | PrintedTable]:
    for part in ruled_parts(lines, page.rules):
        yield from _blocks(part, page.width, body_size) if isinstance(part, list) else [part]


def _blocks(
    lines: list[PrintedLine], width: float, body_size: float
) -> Iterator[PrintedParagraph | PrintedTable]:
    for flow in column_runs(lines, width):
        right = max(line.x1 for line in flow)
        for _, group in groupby(tables_and_lines(flow), key=type):
            run = list(group)
            yield from (item for item in run if isinstance(item, PrintedTable))
            yield from paragraphs(
                [item for item in run if isinstance(item, PrintedLine)], right, body_size
            )


def _with_short_words(page: Page) -> Page:
    """Cut up endless runs of characters, so that no word is larger than a passage."""
    if max([len(word.text) for word in page.words]) <= LONGEST_WORD:
        return page
    words = []
    for word in page.words:
        step = (word.x1 - word.x0) / len(word.text)
        for start in range(0, len(word.text), LONGEST_WORD):
            text = word.text[start : start + LONGEST_WORD]
            x0 = word.x0 + start * step
            words.append(word._replace(text=text, x0=x0, x1=x0 + len(text) * step, glued=start > 0))
    return replace(page, words=words)
