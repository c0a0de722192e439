"""A paper as a PDF. PyMuPDF is not thread-safe: call `paper_pdf` in a sandbox only."""

from collections.abc import Sequence
from html import escape
from itertools import accumulate

import pymupdf
from markdown_it.tree import SyntaxTreeNode

from abreast.features.export.exported import xml_safe
from abreast.features.export.markdown_tree import (
    MARK,
    as_html,
    blocks,
    is_lead_in,
    plain_text,
    table_lines,
)
from abreast.features.export.paper import CONTENTS, LISTED_HEADINGS, Paper
from abreast.features.export.pdf_pages import HEIGHT, MARGIN, MEASURE, WIDTH, Pages, Piece, Place

_CSS = """
body, p, h1, h2, h3, h4, ul, ol, blockquote, pre { margin: 0; }
body { color: #1d2226; font-family: serif; font-size: 10.5pt; line-height: 1.45; }
* { overflow-wrap: break-word; }
h1, h2, h3 { color: #174b57; line-height: 1.2; }
h1 { font-size: 21pt; }
h2 { font-size: 16pt; }
h3 { font-size: 12pt; }
ul, ol { padding-left: 16pt; }
li { margin-bottom: 3pt; }
blockquote { padding-left: 10pt; border-left: 1.5pt solid #c9c4b9; color: #4a5157; }
pre { font-size: 8.5pt; white-space: pre-wrap; }
.mark, .byline { color: #666c72; font-family: sans-serif; }
.mark { font-size: 7pt; font-weight: normal; }
.byline, .small { font-size: 8.5pt; }
.cell { font-family: sans-serif; font-size: 8.5pt; line-height: 1.3; }
.entry { font-size: 10pt; line-height: 1.3; }
"""
_QUIET = (0.4, 0.42, 0.45)
# In points.
_CELL_SIZE = 8.5
_ABOVE = {"h2": 20.0, "h3": 10.0}
_BLOCK_GAP, _COLUMN_GAP, _CELL_GAP = 7.0, 10.0, 3.5
_UNDER_CHAPTER, _UNDER_SECTION = 150.0, 90.0
"""The room that a heading needs below it, so that it never ends a page."""
_WIDEST_WORD, _WIDEST_CELL = 70.0, 220.0
_MOST_COLUMNS = 6
"""Further columns follow as a table of their own, with the first one again."""


def paper_pdf(paper: Paper) -> bytes:
    pages, body, appendix = Pages(_CSS), blocks(paper.body), blocks(paper.appendix)
    headings = [node for node in body if node.tag in LISTED_HEADINGS]
    headings += appendix[:1] if headings else []
    _add_title(pages, paper)
    for node in blocks(paper.front):
        _add_block(pages, node, "small")
    entries = _add_contents(pages, headings)
    starts: dict[SyntaxTreeNode, Place] = {}
    for part, kind in ((body, ""), (appendix, "small")):
        pages.make_room(HEIGHT if part and headings else 0)
        starts |= {node: _add_block(pages, node, kind) for node in part}
    with pages.finish() as document:
        _add_navigation(document, headings, entries, [starts[node] for node in headings])
        document.set_metadata({"title": xml_safe(paper.title), "author": "Abreast"})
        document.subset_fonts()
        return bytes(document.tobytes(deflate=True, garbage=4))


def _add_title(pages: Pages, paper: Paper) -> None:
    pages.write(Piece(f"<h1>{escape(xml_safe(paper.title))}</h1>"))
    pages.skip(_BLOCK_GAP)
    pages.write(Piece(f'<p class="byline">{escape(xml_safe(paper.byline))}</p>'))
    pages.skip(_BLOCK_GAP)
    pages.rule(0.6)
    pages.skip(_BLOCK_GAP)


def _add_contents(pages: Pages, headings: Sequence[SyntaxTreeNode]) -> list[Place]:
    """Without page numbers, which are not known yet."""
    if headings:
        _add_block(pages, blocks(f"## {CONTENTS}")[0])
    entries = []
    for node in headings:
        text, is_chapter = escape(plain_text(node)), node.tag == LISTED_HEADINGS[0]
        html, left = (f"<b>{text}</b>", 0) if is_chapter else (text, 14)
        pages.skip(4 * is_chapter)
        entries.append(pages.write(Piece(f'<p class="entry">{html}</p>', left, MEASURE - 40)))
    return entries


def _add_block(pages: Pages, node: SyntaxTreeNode, kind: str = "") -> Place:
    piece, start = Piece(_html(node, kind)), pages.place
    if node.type == "heading" or is_lead_in(node):
        pages.skip(_ABOVE.get(node.tag, 0))
        under = _UNDER_CHAPTER if node.tag == LISTED_HEADINGS[0] else _UNDER_SECTION
        pages.make_room(pages.height([piece]) + under)
    if node.type == "table":
        lines = [line.children for line in table_lines(node)]
        for at in range(1, max(len(lines[0]), 2), _MOST_COLUMNS - 1):
            _add_table(pages, [[line[0], *line[at : at + _MOST_COLUMNS - 1]] for line in lines])
    else:
        start = pages.write(piece)
    pages.skip(_BLOCK_GAP)
    return start


def _add_table(pages: Pages, lines: Sequence[Sequence[SyntaxTreeNode]]) -> None:
    widths = _widths([[plain_text(cell) for cell in column] for column in zip(*lines, strict=True)])
    lefts = list(accumulate((width + _COLUMN_GAP for width in widths), initial=0.0))
    header, *rows = (
        [Piece(_cell(cell), lefts[at], widths[at]) for at, cell in enumerate(line)]
        for line in lines
    )
    pages.make_room(sum(pages.height(row) + 2 * _CELL_GAP for row in (header, *rows[:2])))
    _add_row(pages, header, 0.8)
    for row in rows:
        if pages.make_room(pages.height(row) + 2 * _CELL_GAP):
            _add_row(pages, header, 0.8)
        _add_row(pages, row, 0.15)
    pages.skip(_BLOCK_GAP)


def _add_row(pages: Pages, row: Sequence[Piece], darkness: float) -> None:
    pages.skip(_CELL_GAP)
    pages.write(*row)
    pages.skip(_CELL_GAP)
    pages.rule(darkness)


def _widths(columns: Sequence[Sequence[str]]) -> list[float]:
    """Each column gets room for its longest word, and the rest by the length of its text."""
    font = pymupdf.Font("hebo")

    def widest(texts: Sequence[str], limit: float) -> float:
        widths = (font.text_length(text, _CELL_SIZE) for text in texts)
        return float(min(max(widths, default=0) + 1, limit))

    least = [widest(" ".join(texts).split(), _WIDEST_WORD) for texts in columns]
    wanted = [widest(texts, _WIDEST_CELL) for texts in columns]
    spare = MEASURE - _COLUMN_GAP * (len(columns) - 1) - sum(least)
    return [own + spare * more / sum(wanted) for own, more in zip(least, wanted, strict=True)]


def _cell(node: SyntaxTreeNode) -> str:
    html = _html(node.children[0], "cell")
    return f"<b>{html}</b>" if node.type == "th" else html


def _html(node: SyntaxTreeNode, kind: str) -> str:
    html = MARK.sub(r'<span class="mark">\1</span>', as_html(node))
    return f'<div class="{kind}" dir="auto">{html}</div>'


def _add_navigation(
    document: pymupdf.Document,
    headings: Sequence[SyntaxTreeNode],
    entries: Sequence[Place],
    starts: Sequence[Place],
) -> None:
    """Page numbers, the links and numbers of the contents, and bookmarks."""
    for number, page in enumerate(document.pages(), 1):
        _add_number(page, f"{number} of {len(document)}", HEIGHT - MARGIN / 2)
    bookmarks: list[tuple[int, str, int, float]] = []
    for node, entry, start in zip(headings, entries, starts, strict=True):
        page = document[entry.page]
        _add_number(page, str(start.page + 1), entry.y + 9.5)
        area = pymupdf.Rect(MARGIN, entry.y, WIDTH - MARGIN, entry.y + 13)
        target = {"page": start.page, "to": pymupdf.Point(MARGIN, start.y)}
        page.insert_link({"kind": pymupdf.LINK_GOTO, "from": area, **target})
        level = LISTED_HEADINGS.index(node.tag) + 1 if bookmarks else 1
        bookmarks.append((level, plain_text(node), start.page + 1, start.y))
    document.set_toc(bookmarks)


def _add_number(page: pymupdf.Page, text: str, baseline: float) -> None:
    left = WIDTH - MARGIN - pymupdf.get_text_length(text, fontsize=_CELL_SIZE)
    page.insert_text((left, baseline), text, fontsize=_CELL_SIZE, color=_QUIET)
