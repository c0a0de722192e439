"""The PDF of a typeset file.

It carries its layout as an attachment. So reading it needs no guess at headings and tables, and
reading it again with a later version leaves every saved citation where it was.
"""

import re
from pathlib import Path

import pymupdf
from pydantic import TypeAdapter

from abreast.documents.formats.typesetting import (
    ASCENT,
    SetPage,
    SetTable,
    SetText,
    TypesetLayout,
    font,
)
from abreast.documents.passage import Contents
from abreast.documents.pdf.chunking import Chunker, joined
from abreast.documents.pdf.lines import LinePiece, PrintedLine
from abreast.documents.pdf.page import Page, Word
from abreast.documents.pdf.paragraphs import PrintedParagraph, WordJoiner
from abreast.documents.pdf.printed import PrintedRow, PrintedTable

_LAYOUT = TypeAdapter(TypesetLayout)
_ATTACHMENT = "layout.json"
_RULE_COLOUR = (0.8, 0.8, 0.8)
_UNNAMED_SHEET = re.compile(r"(?:sheet|tabelle|feuil|hoja)\s?\d*", re.I)


def write_typeset(layout: TypesetLayout) -> bytes:
    with pymupdf.open() as document:
        for page in layout.pages:
            _draw(page, document.new_page(width=page.width, height=page.height))
        set_layout(document, layout)
        return bytes(document.tobytes(deflate=True, garbage=1))


def layout_of(document: pymupdf.Document) -> TypesetLayout:
    return _LAYOUT.validate_json(document.embfile_get(_ATTACHMENT))


def set_layout(document: pymupdf.Document, layout: TypesetLayout) -> None:
    if _ATTACHMENT in document.embfile_names():
        document.embfile_del(_ATTACHMENT)
    document.embfile_add(_ATTACHMENT, _LAYOUT.dump_json(layout))


def read_typeset(path: Path) -> Contents:
    with pymupdf.open(path, filetype="pdf") as document:
        layout = layout_of(document)
    chunker = Chunker(WordJoiner([]))
    for number, page in enumerate(layout.pages, 1):
        to_display = (1 / page.width, 0, 0, 1 / page.height, 0, 0)
        chunker.turn_to(Page(number, page.width, page.height, [], to_display))
        for block in page.blocks:
            if isinstance(block, SetTable):
                chunker.table(_printed(block))
            elif block.is_heading:
                chunker.heading(PrintedParagraph(block.words, True, block.words[0].size))
            else:
                chunker.paragraph(PrintedParagraph(block.words, False, block.words[0].size))
    first = next(page for page in layout.pages if page.blocks)
    return Contents(_title(first), len(layout.pages), chunker.finish(), layout.warnings)


def _draw(own: SetPage, page: pymupdf.Page) -> None:
    writer = pymupdf.TextWriter(page.rect)
    for run in _runs(own.words):
        first = run[0]
        origin = (first.x0, first.y0 + ASCENT * first.size)
        writer.append(origin, " ".join(word.text for word in run), font(first.bold), first.size)
    writer.write_text(page)
    if own.rules:
        shape = page.new_shape()
        for left, right, y in own.rules:
            shape.draw_line((left, y), (right, y))
        shape.finish(color=_RULE_COLOUR, width=0.4, closePath=False)
        shape.commit()


def _runs(words: list[Word]) -> list[list[Word]]:
    """Words a space apart are drawn together, which is several times faster."""
    runs: list[list[Word]] = []
    for word in words:
        if runs and runs[-1][-1].y0 == word.y0 and 0 < word.x0 - runs[-1][-1].x1 < word.size / 2:
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _printed(table: SetTable) -> PrintedTable:
    rows = [
        PrintedRow(
            LinePiece(row.label) if row.label else None,
            [LinePiece(entry) for entry in row.entries],
            row.section,
            row.headers,
        )
        for row in table.rows
    ]
    return PrintedTable([PrintedLine(words) for words in table.header], rows)


def _title(page: SetPage) -> str:
    headings = [b.words for b in page.blocks if isinstance(b, SetText) and b.is_heading]
    named = [words for words in headings if not _UNNAMED_SHEET.fullmatch(joined(words))]
    return joined(max(named, key=lambda words: words[0].size, default=[]))
