"""From the headings, lists and tables that anydoc finds in an RTF or OpenDocument file, to blocks.

anydoc reads hidden and deleted text like any other, so its callers take that out first.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import anydoc

from abreast.documents.formats.appearance import box, raised
from abreast.documents.formats.blocks import Block, BlockText, CellRow, filled_cell, text_block
from abreast.documents.formats.numbering import numeral
from abreast.documents.formats.package import damaged, protected
from abreast.documents.formats.tables import table_blocks
from abreast.errors import UnreadableError

RAISE, LOWER = "\U000ffff0", "\U000ffff1"
"""Callers put these around a superscript, which anydoc does not tell from other text."""

_RAISED = re.compile(f"{RAISE}(.*?){LOWER}", re.S)
_PAGE_NUMBER = re.compile(r"\W*+(?:page)?[\s\d]*+(?:(?:of|/)[\s\d]*+)?\W*+", re.I)


def parse(content: bytes, format: "anydoc.Format") -> anydoc.Document:
    try:
        return anydoc.to_document(content, format)
    except anydoc.EncryptedError as error:
        raise protected() from error
    except anydoc.ResourceLimitError as error:
        raise UnreadableError(
            f"The file is too large or too deeply nested to read ({error.limit}). "
            "Split it, or save it as a PDF.",
            "too_large",
        ) from error
    except anydoc.ConvertError as error:
        raise damaged() from error


def blocks_of(document: anydoc.Document) -> list[Block]:
    """The body, then each note once. Callers pass headers and footers off as notes."""
    blocks = list(_blocks(document.blocks))
    notes = {repr(block): block for note in document.notes for block in _blocks(note.blocks)}
    return blocks + [
        block
        for block in notes.values()
        if not (isinstance(block, BlockText) and _PAGE_NUMBER.fullmatch(block.text))
    ]


def cell_text(cell: anydoc.Cell) -> tuple[str, bool]:
    """Its lines, and whether all are bold."""
    lines = [block.text for block in _blocks(cell.blocks) if isinstance(block, BlockText)]
    return "\n".join(lines), _is_bold(cell)


def _blocks(found: Iterable[anydoc.Block], mark: str = "") -> Iterator[Block]:
    for block in found:
        if block.table:
            yield from table_blocks(list(_rows(block.table)))
        elif block.list:
            for number, item in enumerate(block.list.items, block.list.start):
                yield from _blocks(item.blocks, item.marker_label or _mark(block.list, number))
        elif block.blocks:
            yield from _blocks(block.blocks, mark)
        else:
            runs = list(_runs(block.content or ()))
            text = _with_raised(block.text or "".join(text for text, _ in runs))
            bold = all(bold for text, bold in runs if text.strip())
            for line in filter(str.strip, text.split("\n")):
                yield text_block(f"{mark} {line}", block.level or 0, bold and bool(runs))
                mark = ""


def _mark(items: anydoc.List, number: int) -> str:
    if items.marker == "bullet":
        return "•"
    return numeral(number, items.marker.replace("_alpha", "Letter").replace("_r", "R")) + "."


def _runs(inlines: Iterable[anydoc.Inline]) -> Iterator[tuple[str, bool]]:
    for inline in inlines:
        if inline.kind == "link":
            yield from _runs(inline.content or ())
        elif inline.kind == "line_break":
            yield "\n", False
        elif inline.kind == "checkbox":
            yield box(bool(inline.checked)), False
        elif inline.text and not (inline.style and inline.style.strike):
            yield inline.text, bool(inline.style and inline.style.bold)


def _with_raised(marked: str) -> str:
    text = ""
    for position, piece in enumerate(_RAISED.split(marked.replace(LOWER + RAISE, ""))):
        text += raised(piece, text) if position % 2 else piece
    return text.replace(RAISE, "").replace(LOWER, "")


def _rows(table: anydoc.Table) -> Iterator[CellRow]:
    for places in table.grid:
        row = []
        for column, place in enumerate(places):
            if (cell := place.cell) and (blocks := list(_blocks(cell.blocks))):
                bold = _is_bold(cell)
                if filled := filled_cell(blocks, column, cell.col_span, bold):
                    row.append(replace(filled, down=cell.row_span))
        yield row


def _is_bold(cell: anydoc.Cell) -> bool:
    runs = (run for block in cell.blocks for run in _runs(block.content or ()))
    return {bold for text, bold in runs if text.strip()} == {True}
