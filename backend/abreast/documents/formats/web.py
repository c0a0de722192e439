"""HTML and Markdown. Only the markup's own text is read: nothing is fetched or run."""

import re
from collections import Counter
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element
from markdown_it import MarkdownIt

from abreast.documents.formats.blocks import Block, Manuscript, Row, Slot, Text, text_block
from abreast.documents.formats.grids import grid_blocks
from abreast.documents.formats.numbering import numeral
from abreast.documents.formats.plain import read_plain

MOST_SPAN = 1000
"""Columns or rows under one cell; browsers have a limit too."""

_UNREAD = re.compile(
    "title|script|style|template|svg|nav|select|button|iframe|object|del|s|strike|ix:header"
)
_BLOCK = re.compile(
    "p|div|br|hr|h[1-6]|[oud]l|li|dt|dd|t[rdh]|table|caption|pre|blockquote|section|article"
    "|header|footer|main|aside|address|figure|figcaption|form|fieldset|center|summary|body"
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.I)
_FRONT_MATTER = re.compile(r"---\n((?:[\w -]+:.*\n)+)---\n")
_LIST_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}


def read_markdown(text: str) -> Manuscript:
    text = _FRONT_MATTER.sub(lambda found: found[1].replace("\n", "\n\n"), text, count=1)
    return read_html(MarkdownIt().enable(["table", "strikethrough"]).render(text))


def read_html(text: str) -> Manuscript:
    parser = etree.HTMLParser(
        encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(f"{text}<p></p>".encode(errors="replace"), parser)
    return Manuscript(_Flow().blocks(root))


class _Flow:
    """Walks without recursion, since unclosed tags nest a thousand deep in old pages."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._parts: list[tuple[str, bool]] = []
        self._bold: list[Element] = []
        self._level = 0
        self._preformatted = False
        self._mark = ""
        self._items: Counter[Element | None] = Counter()

    def blocks(self, root: Element) -> list[Block]:
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            if event == "end":
                self._leave(element)
                self._add(element.tail if element is not root else "")
            elif not self._enter(element):
                walk.skip_subtree()
        self._break()
        return self._blocks

    def _enter(self, element: Element) -> bool:
        """False if what is inside needs no walk."""
        tag = str(element.tag)
        if _is_unread(element):
            return False
        if _BLOCK.fullmatch(tag):
            self._break()
        if tag == "table" and element.find(".//table") is None:
            self._blocks += grid_blocks(list(_rows(element)))
            return False
        if tag in ("b", "strong", "th") or _BOLD.search(element.get("style", "")):
            self._bold.append(element)
        if re.fullmatch("h[1-6]", tag):
            self._level = int(tag[1])
        if tag == "li":
            self._mark = self._item_mark(element)
        self._preformatted |= tag == "pre"
        self._add(element.text)
        return True

    def _leave(self, element: Element) -> None:
        tag = str(element.tag)
        if _BLOCK.fullmatch(tag) and not _is_unread(element):
            self._break()
        if self._bold and self._bold[-1] is element:
            self._bold.pop()
        if re.fullmatch("h[1-6]", tag):
            self._level = 0
        self._preformatted &= tag != "pre"

    def _item_mark(self, item: Element) -> str:
        parent = item.getparent()
        if parent is None or parent.tag != "ol":
            return "• "
        self._items[parent] += 1
        number = _whole(parent, "start") + self._items[parent] - 1
        return numeral(number, _LIST_STYLES.get(parent.get("type", ""), "decimal")) + ". "

    def _add(self, text: str | None) -> None:
        if text:
            self._parts.append((text, bool(self._bold)))

    def _break(self) -> None:
        text = "".join(part for part, _ in self._parts)
        if text.strip() and self._preformatted:
            self._blocks += read_plain(text).blocks
        elif text.strip():
            bold = all(bold for part, bold in self._parts if part.strip())
            self._blocks.append(text_block(self._mark + text, self._level, bold))
            self._mark = ""
        self._parts = []


def _is_unread(element: Element) -> bool:
    """Also a raised footnote digit, which would turn 1,020¹ into 10,201."""
    if element.tag == "sup" and "".join(element.itertext()).strip("[]() ").isdigit():
        before = element.getprevious()
        parent = element.getparent()
        text = before.tail if before is not None else parent.text if parent is not None else ""
        return not re.search(r"(?:\b|\d)(?:m|ft)$", text or "")
    is_hidden = "hidden" in element.attrib or _HIDDEN.search(element.get("style", ""))
    return bool(is_hidden or _UNREAD.fullmatch(str(element.tag)))


def _rows(table: Element) -> Iterator[Row]:
    for caption in table.findall("caption"):
        yield [Slot(text, 0, bold=True)] if (text := _text(caption)) else []
    covered_until: dict[int, int] = {}
    for number, row in enumerate(row for row in table.iter("tr") if not _is_unread(row)):
        slots, column = [], 0
        for cell in (cell for cell in row.iter("td", "th") if not _is_unread(cell)):
            while covered_until.get(column, 0) > number:
                column += 1
            span = _whole(cell, "colspan", MOST_SPAN)
            for spanned in range(column, column + span):
                covered_until[spanned] = number + _whole(cell, "rowspan", MOST_SPAN)
            if text := _text(cell):
                bold = cell.tag == "th" or cell.xpath("boolean(.//b | .//strong)")
                slots.append(Slot(text, column, span, bool(bold)))
            column += span
        yield slots


def _text(cell: Element) -> str:
    return "\n".join(block.text for block in _Flow().blocks(cell) if isinstance(block, Text))


def _whole(element: Element, attribute: str, most: int = 10**6) -> int:
    value = element.get(attribute, "").strip()
    return min(max(int(value), 1), most) if value.isdecimal() and len(value) < 10 else 1
