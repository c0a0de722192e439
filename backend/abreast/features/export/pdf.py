"""A report as a PDF. PyMuPDF is not thread-safe: call `report_pdf` in a sandbox only.

The page flow is ours because PyMuPDF brings fonts for nearly every script. Of words in 12
languages, ReportLab 5.2 with its standard fonts lost letters in all, and Typst 0.15 in five. Typst
takes 81 MB, still lacks Chinese, Japanese and Korean when it is given PyMuPDF's fonts, and
lets a long word run off the page.
"""

import io
import re
from collections.abc import Sequence
from html import escape
from itertools import accumulate
from typing import NamedTuple

import pymupdf
from markdown_it.tree import SyntaxTreeNode

from abreast.features.export.exported import ReportParts, xml_safe
from abreast.features.export.markdown import (
    CONTENTS,
    LISTED_HEADINGS,
    MARK,
    as_html,
    blocks,
    is_lead_in,
    plain_text,
    table_lines,
)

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
_WIDTH, _HEIGHT, _MARGIN = 612.0, 792.0, 72.0
_TEXT_WIDTH = _WIDTH - 2 * _MARGIN
_BOTTOM = _HEIGHT - _MARGIN
_UNBROKEN = 64.0
"""Up to four lines stay on one page, and a longer text leaves two before it breaks."""
_ENDLESS = 1e6
_LIGATURE = re.compile(r"f(?=[fil])(?![^<]*>)")
"""MuPDF ignores the CSS against ligatures, and they would be copied as one character."""


def report_pdf(report: ReportParts) -> bytes:
    pages, body, appendix = _PageFlow(_CSS), blocks(report.body), blocks(report.appendix)
    headings = [node for node in body if node.tag in LISTED_HEADINGS]
    headings += appendix[:1] if headings else []
    _add_title(pages, report)
    for node in blocks(report.front):
        _add_block(pages, node, "small")
    entries = _add_contents(pages, headings)
    starts: dict[SyntaxTreeNode, _Position] = {}
    for part, kind in ((body, ""), (appendix, "small")):
        pages.make_room(_HEIGHT if part and headings else 0)
        starts |= {node: _add_block(pages, node, kind) for node in part}
    with pages.finish() as document:
        _add_navigation(document, headings, entries, [starts[node] for node in headings])
        document.set_metadata({"title": xml_safe(report.title), "author": "Abreast"})
        document.subset_fonts()
        return bytes(document.tobytes(deflate=True, garbage=4))


class _Box(NamedTuple):
    """`left` is measured from the margin."""

    html: str
    left: float = 0
    width: float = _TEXT_WIDTH


class _Position(NamedTuple):
    page: int
    """From 0."""
    y: float


class _PageFlow:
    """Each box is a story of its own, because one long story cannot keep a heading with its
    text, fit a table to the page or repeat its header."""

    def __init__(self, css: str) -> None:
        self._css = css
        self._content = io.BytesIO()
        self._writer = pymupdf.DocumentWriter(self._content)
        self._device = self._writer.begin_page(pymupdf.Rect(0, 0, _WIDTH, _HEIGHT))
        self._rules: list[tuple[_Position, float]] = []
        self.position = _Position(0, _MARGIN)

    def height(self, boxes: Sequence[_Box]) -> float:
        return max(_fill(self._story(box), box, 0, _ENDLESS)[1] for box in boxes)

    def make_room(self, height: float) -> bool:
        """True if that took a new page."""
        if self.position.y + height <= _BOTTOM or self.position.y == _MARGIN:
            return False
        self._writer.end_page()
        self._device = self._writer.begin_page(pymupdf.Rect(0, 0, _WIDTH, _HEIGHT))
        self.position = _Position(self.position.page + 1, _MARGIN)
        return True

    def skip(self, height: float) -> None:
        if self.position.y > _MARGIN:
            self.position = self.position._replace(y=self.position.y + height)

    def rule(self, darkness: float) -> None:
        self._rules.append((self.position, darkness))

    def write(self, *boxes: _Box) -> _Position:
        """Sets the boxes side by side, and gives where they start."""
        height = self.height(boxes)
        self.make_room(height + 1 if height <= _UNBROKEN else _UNBROKEN / 2)
        start, rest = self.position, [(self._story(box), box) for box in boxes]
        while rest := self._draw(rest):
            self.make_room(_HEIGHT)
        return start

    def finish(self) -> pymupdf.Document:
        self._writer.end_page()
        self._writer.close()
        document = pymupdf.open("pdf", self._content.getvalue())
        for number, page in enumerate(document.pages()):
            shape = page.new_shape()
            for position, darkness in self._rules:
                if position.page == number:
                    shape.draw_line((_MARGIN, position.y), (_WIDTH - _MARGIN, position.y))
                    shape.finish(color=(1 - darkness,), width=0.5, closePath=False)
            shape.commit()
        return document

    def _draw(self, stories: list[tuple[pymupdf.Story, _Box]]) -> list[tuple[pymupdf.Story, _Box]]:
        """Gives those that go on to the next page."""
        top, rest = self.position.y, []
        for story, box in stories:
            has_more, bottom = _fill(story, box, top, _BOTTOM)
            story.draw(self._device)
            self.position = self.position._replace(
                y=_BOTTOM if has_more else max(bottom, self.position.y)
            )
            rest += [(story, box)] * has_more
        return rest

    def _story(self, box: _Box) -> pymupdf.Story:
        return pymupdf.Story(_LIGATURE.sub("f<span></span>", box.html), self._css)


def _fill(story: pymupdf.Story, box: _Box, top: float, bottom: float) -> tuple[bool, float]:
    left = _MARGIN + box.left
    more, filled = story.place((left, top, left + box.width, bottom))
    return bool(more), filled[3]


def _add_title(pages: _PageFlow, report: ReportParts) -> None:
    pages.write(_Box(f"<h1>{escape(xml_safe(report.title))}</h1>"))
    pages.skip(_BLOCK_GAP)
    pages.write(_Box(f'<p class="byline">{escape(xml_safe(report.byline))}</p>'))
    pages.skip(_BLOCK_GAP)
    pages.rule(0.6)
    pages.skip(_BLOCK_GAP)


def _add_contents(pages: _PageFlow, headings: Sequence[SyntaxTreeNode]) -> list[_Position]:
    """Without page numbers, which are not known yet."""
    if headings:
        _add_block(pages, blocks(f"## {CONTENTS}")[0])
    entries = []
    for node in headings:
        text, is_chapter = escape(plain_text(node)), node.tag == LISTED_HEADINGS[0]
        html, left = (f"<b>{text}</b>", 0) if is_chapter else (text, 14)
        pages.skip(4 * is_chapter)
        entries.append(pages.write(_Box(f'<p class="entry">{html}</p>', left, _TEXT_WIDTH - 40)))
    return entries


def _add_block(pages: _PageFlow, node: SyntaxTreeNode, kind: str = "") -> _Position:
    box, start = _Box(_html(node, kind)), pages.position
    if node.type == "heading" or is_lead_in(node):
        pages.skip(_ABOVE.get(node.tag, 0))
        under = _UNDER_CHAPTER if node.tag == LISTED_HEADINGS[0] else _UNDER_SECTION
        pages.make_room(pages.height([box]) + under)
    if node.type == "table":
        lines = [line.children for line in table_lines(node)]
        for at in range(1, max(len(lines[0]), 2), _MOST_COLUMNS - 1):
            _add_table(pages, [[line[0], *line[at : at + _MOST_COLUMNS - 1]] for line in lines])
    else:
        start = pages.write(box)
    pages.skip(_BLOCK_GAP)
    return start


def _add_table(pages: _PageFlow, lines: Sequence[Sequence[SyntaxTreeNode]]) -> None:
    widths = _widths([[plain_text(cell) for cell in column] for column in zip(*lines, strict=True)])
    lefts = list(accumulate((width + _COLUMN_GAP for width in widths), initial=0.0))
    header, *rows = (
        [_Box(_cell(cell), lefts[at], widths[at]) for at, cell in enumerate(line)] for line in lines
    )
    pages.make_room(sum(pages.height(row) + 2 * _CELL_GAP for row in (header, *rows[:2])))
    _add_row(pages, header, 0.8)
    for row in rows:
        if pages.make_room(pages.height(row) + 2 * _CELL_GAP):
            _add_row(pages, header, 0.8)
        _add_row(pages, row, 0.15)
    pages.skip(_BLOCK_GAP)


def _add_row(pages: _PageFlow, row: Sequence[_Box], darkness: float) -> None:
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
    spare = _TEXT_WIDTH - _COLUMN_GAP * (len(columns) - 1) - sum(least)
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
    entries: Sequence[_Position],
    starts: Sequence[_Position],
) -> None:
    """Page numbers, the links and numbers of the contents, and bookmarks."""
    for number, page in enumerate(document.pages(), 1):
        _add_number(page, f"{number} of {len(document)}", _HEIGHT - _MARGIN / 2)
    bookmarks: list[tuple[int, str, int, float]] = []
    for node, entry, start in zip(headings, entries, starts, strict=True):
        page = document[entry.page]
        _add_number(page, str(start.page + 1), entry.y + 9.5)
        area = pymupdf.Rect(_MARGIN, entry.y, _WIDTH - _MARGIN, entry.y + 13)
        target = {"page": start.page, "to": pymupdf.Point(_MARGIN, start.y)}
        page.insert_link({"kind": pymupdf.LINK_GOTO, "from": area, **target})
        level = LISTED_HEADINGS.index(node.tag) + 1 if bookmarks else 1
        bookmarks.append((level, plain_text(node), start.page + 1, start.y))
    document.set_toc(bookmarks)


def _add_number(page: pymupdf.Page, text: str, baseline: float) -> None:
    left = _WIDTH - _MARGIN - pymupdf.get_text_length(text, fontsize=_CELL_SIZE)
    page.insert_text((left, baseline), text, fontsize=_CELL_SIZE, color=_QUIET)
