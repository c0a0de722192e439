"""HTML and Markdown. Only the markup's own text is read: nothing is fetched or run."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lxml import etree
from lxml.etree import _Element as Element
from markdown_it import MarkdownIt

from abreast.documents.formats.appearance import box, raised, warnings_for, with_boxes
from abreast.documents.formats.blocks import Block, CellRow, ParsedFile, filled_cell, text_block
from abreast.documents.formats.decoding import read_text_file
from abreast.documents.formats.numbering import numeral
from abreast.documents.formats.plain import read_plain
from abreast.documents.formats.tables import table_blocks
from abreast.documents.formats.web_styles import strip_omitted
from abreast.documents.limits import FileLimits

MOST_SPAN = 1000
"""Columns or rows under one cell; browsers have a limit too."""
MOST_NESTED_TABLES = 12
"""Those deeper than this are read as running text."""

_BLOCK = re.compile(
    "p|div|br|hr|h[1-6]|[oud]l|li|dt|dd|t[rdh]|table|caption|pre|blockquote|section|article"
    "|header|footer|main|aside|address|figure|figcaption|form|fieldset|center|legend|summary|body"
)
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.I)
_FRONT_MATTER = re.compile(r"---\n((?:[\w -]+:.*\n)+)---\n")
_TASK = re.compile(r"(?:(?<=<li>)|(?<=<li>\n<p>))\[([ xX])\](?= )")
_NOTE_MARK = re.compile(r"(?<=\S)\[\^\w{1,20}\]|^\[\^\w{1,20}\]: *", re.M)
_LIST_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}


def read_html_file(path: Path, limits: FileLimits) -> ParsedFile:
    return read_text_file(path, limits, read_html, is_markup=True)


def read_markdown_file(path: Path, limits: FileLimits) -> ParsedFile:
    return read_text_file(path, limits, _read_markdown)


def _read_markdown(text: str) -> ParsedFile:
    text = _FRONT_MATTER.sub(lambda found: found[1].replace("\n", "\n\n"), text, count=1)
    page = MarkdownIt().enable(["table", "strikethrough"]).render(_NOTE_MARK.sub("", text))
    return read_html(_TASK.sub(lambda found: box(found[1] != " "), with_boxes(page)))


def read_html(text: str) -> ParsedFile:
    parser = etree.HTMLParser(
        encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(f"{text}<p></p>".encode(errors="replace"), parser)
    warnings = warnings_for(strip_omitted(root))
    return ParsedFile(_Flow(0).blocks(root), warnings)


class _Flow:
    """Walks without recursion, since unclosed tags nest a thousand deep in old pages."""

    def __init__(self, depth: int) -> None:
        self._depth = depth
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
        if _BLOCK.fullmatch(tag):
            self._break()
        if tag == "sup":
            before = "".join(part for part, _ in self._parts[-4:])
            self._add(raised("".join(element.itertext()), before))
            return False
        if tag == "table" and self._depth < MOST_NESTED_TABLES and _has_rows(element):
            self._add(" ".join(_strays(element)))
            self._break()
            self._blocks += table_blocks(list(_rows(element, self._depth + 1)))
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
        if _BLOCK.fullmatch(tag):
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
            is_option = self._mark == "• " and text.lstrip()[0] in "☐☒"
            mark = "" if is_option else self._mark
            self._blocks.append(text_block(mark + text, self._level, bold))
            self._mark = ""
        self._parts = []


def _has_rows(table: Element) -> bool:
    return any(own.tag == "tr" for own in _outermost(table, "tr", "table"))


def _strays(table: Element) -> Iterator[str]:
    """The text between its cells, which a browser shows above it."""
    walk = etree.iterwalk(table, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            yield (element is not table and element.tail) or ""
        elif element is not table and element.tag in ("td", "th", "caption", "table"):
            walk.skip_subtree()
        else:
            yield element.text or ""


def _rows(table: Element, depth: int) -> Iterator[CellRow]:
    covered_until: dict[int, int] = {}
    for number, row in enumerate(_outermost(table, "caption", "tr", "table", "td", "th")):
        if row.tag != "tr":
            # A caption, or what strays between the rows.
            filled = filled_cell(_Flow(depth).blocks(row), 0, 1, row.tag == "caption")
            yield [filled] if filled else []
            continue
        cells, column = [], 0
        for cell in _outermost(row, "td", "th", "table"):
            while covered_until.get(column, 0) > number:
                column += 1
            span, down = _whole(cell, "colspan", MOST_SPAN), _whole(cell, "rowspan", MOST_SPAN)
            for spanned in range(column, column + span):
                covered_until[spanned] = number + down
            bold = cell.tag == "th" or bool(cell.xpath("boolean(.//b | .//strong)"))
            if filled := filled_cell(_Flow(depth).blocks(cell), column, span, bold):
                cells.append(replace(filled, down=down))
            column += span
        yield cells


def _outermost(parent: Element, *tags: str) -> Iterator[Element]:
    """Through the bodies, forms and unclosed tags that stand between a table and its cells."""
    walk = etree.iterwalk(parent, events=("start",))
    for _, element in walk:
        if element is not parent and element.tag in tags:
            walk.skip_subtree()
            yield element


def _whole(element: Element, attribute: str, most: int = 10**6) -> int:
    value = element.get(attribute, "").strip()
    return min(max(int(value), 1), most) if value.isdecimal() and len(value) < 10 else 1
