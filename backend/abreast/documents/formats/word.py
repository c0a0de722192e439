"""DOCX. python-docx passes over tracked insertions and clause numbers, so this reads the XML."""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from lxml.etree import _Element as Element

from abreast.documents.formats.blocks import Block, Grid, Manuscript, Row, Slot, text_block
from abreast.documents.formats.grids import grid_blocks
from abreast.documents.formats.numbering import Numbering
from abreast.documents.formats.package import is_on, read_part, setting, whole

BODY = re.compile(r"word/document\d*\.xml")
_MARGINS = re.compile(r"word/(?:footnotes|endnotes|header\d*|footer\d*)\.xml")
# Fallback repeats a text box for older programs.
_GONE = ("del", "moveFrom", "Fallback")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PAGE_NUMBER = re.compile(r"\W*+(?:page)?\s*+\d*+(?:\s*+of\s*+\d*+)?\W*+", re.I)
MOST_STYLE_ANCESTORS = 20


def read_word(archive: ZipFile) -> Manuscript:
    """The body, then the notes, headers and footers, each once."""
    body = read_part(archive, next(filter(BODY.fullmatch, archive.namelist())))
    reader = _Reader(archive)
    blocks = list(reader.blocks(body))
    for name in sorted(filter(_MARGINS.fullmatch, archive.namelist())):
        for block in reader.blocks(read_part(archive, name)):
            is_page_number = not isinstance(block, Grid) and _PAGE_NUMBER.fullmatch(block.text)
            if not is_page_number and block not in blocks:
                blocks.append(block)
    if next(body.iter("ins", "del", "moveFrom"), None) is None:
        return Manuscript(blocks)
    return Manuscript(
        blocks, ("The file has tracked changes, and was read as if all were accepted.",)
    )


class _Reader:
    def __init__(self, archive: ZipFile) -> None:
        styles = read_part(archive, "word/styles.xml").findall("style")
        self._styles = {style.get("styleId"): style for style in styles}
        self._numbering = Numbering(read_part(archive, "word/numbering.xml"))

    def blocks(self, parent: Element) -> Iterator[Block]:
        carried: list[Element] = []
        for element in _within(parent, "p", "tbl"):
            if element.tag == "tbl":
                yield from grid_blocks(list(self._rows(element)))
                continue
            carried += _within(element, "r")
            # A paragraph whose end was deleted runs into the next, and takes no number.
            if all(element.find(f"pPr/rPr/{gone}") is None for gone in _GONE):
                yield from self._paragraph(element, carried)
                carried = []
        yield from self._paragraph(parent, carried)

    def _paragraph(self, paragraph: Element, runs: list[Element]) -> Iterator[Block]:
        sources = [paragraph, *self._ancestry(setting(paragraph, "pPr/pStyle"))]
        list_id, depth = (_inherited(sources, f"pPr/numPr/{name}") for name in ("numId", "ilvl"))
        number = self._numbering.next(list_id, whole(depth, 0)) if list_id else ""
        text, bold = "", True
        for run in runs:
            if (own := _run_text(run, text)).strip():
                bold &= is_on(_inherited([run, *sources[1:]], "rPr/b"))
            text += own
        for line in filter(str.strip, text.split("\n")):
            yield text_block(f"{number} {line}", _heading_level(sources), bold)
            number = ""
        for run in runs:
            for box in _within(run, "txbxContent"):
                yield from self.blocks(box)

    def _rows(self, table: Element) -> Iterator[Row]:
        for row in _within(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            slots, column = [], whole(setting(row, "trPr/gridBefore"), 0)
            for cell in _within(row, "tc"):
                span = max(whole(setting(cell, "tcPr/gridSpan"), 1), 1)
                if text := "\n".join(line for block in self.blocks(cell) for line in _lines(block)):
                    bold = is_on(setting(row, "trPr/tblHeader") or setting(cell, "p/r/rPr/b"))
                    slots.append(Slot(text, column, span, bold))
                column += span
            yield slots

    def _ancestry(self, style_id: str | None) -> Iterator[Element]:
        for _ in range(MOST_STYLE_ANCESTORS):
            if style_id is None or (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = setting(style, "basedOn")


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost such elements, through links, content controls and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _GONE:
            yield from _within(child, *tags)


def _inherited(sources: list[Element], path: str) -> str | None:
    return next(filter(None, (setting(source, path) for source in sources)), None)


def _heading_level(sources: list[Element]) -> int:
    if (_inherited(sources, "name") or "").lower() == "title":
        return 1
    outline = whole(_inherited(sources, "pPr/outlineLvl"), 9)
    return outline + 2 if outline < 9 else 0


def _run_text(run: Element, before: str) -> str:
    if is_on(setting(run, "rPr/vanish")) or is_on(setting(run, "rPr/strike")):
        return ""
    text = "".join(
        (child.text or "") if child.tag == "t" else _CHARACTERS.get(str(child.tag), "")
        for child in run
    )
    # A raised digit would turn 1,020¹ into 10,201.
    if setting(run, "rPr/vertAlign") == "superscript" and text.strip().isdigit():
        return "²" if text == "2" and before.endswith(("m", "ft")) else ""
    return text


def _lines(block: Block) -> list[str]:
    if isinstance(block, Grid):
        return [" ".join(slot.text for slot in row) for row in block.header + block.rows]
    return [block.text]
