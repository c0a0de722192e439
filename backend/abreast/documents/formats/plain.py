"""Plain text: hard-wrapped or not, with tables lined up by spaces or tabs."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from abreast.documents.formats.appearance import with_boxes
from abreast.documents.formats.blocks import (
    LONGEST_LABEL,
    Block,
    BlockCell,
    BlockText,
    CellRow,
    ParsedFile,
    is_value,
    text_block,
)
from abreast.documents.formats.decoding import read_text_file
from abreast.documents.formats.delimited import read_delimited
from abreast.documents.formats.tables import table_blocks
from abreast.documents.limits import FileLimits
from abreast.documents.pdf.paragraphs import KEEP_HYPHEN

WRAP_WIDTHS = range(50, 133)
"""In characters. Outside them, a line ends where its writer ended it."""

_RULE = re.compile(r"\s*([-=_*~])(?:\s*\1){2,}\s*")
_FIELD = re.compile(r"\S+(?: \S+)*")
_MARK = re.compile(r"\s*(?:[-*•☐☒]|\(\w{1,4}\)|\w{1,2}[.)]|\d+(?:\.\d+)+\.?)\s")
_LABELLED = re.compile(r"[A-Z][\w /-]{0,30}: ")


def read_plain_file(path: Path, limits: FileLimits) -> ParsedFile:
    return read_text_file(path, limits, read_plain)


def read_plain(text: str) -> ParsedFile:
    text = with_boxes(text)
    lines = [line.rstrip(" \u00a0") for line in text.replace("\f", "\n\n").split("\n")]
    filled = [line for line in lines if line.strip()]
    # A spreadsheet's "Save as text".
    if sum("\t" in line.strip() and not _MARK.match(line) for line in filled) > 0.8 * len(filled):
        return read_delimited(text)
    blocks: list[Block] = []
    table: list[str] = []
    for has_text, group in groupby(lines, lambda line: bool(line.strip())):
        chunk = [line.expandtabs() for line in group if not _RULE.fullmatch(line)]
        if has_text and _is_table(chunk):
            table += [*chunk, ""]
        elif has_text:
            blocks += [*table_blocks(_rows(table)), *_paragraphs(chunk)]
            table = []
    blocks += table_blocks(_rows(table))
    if (
        len(blocks) > 1
        and isinstance(first := blocks[0], BlockText)
        and first.text[-1] not in ".,:"
    ):
        blocks[0] = text_block(first.text, level=int(": " not in first.text))
    return ParsedFile(blocks)


def _is_row(line: str) -> bool:
    fields = _FIELD.findall(line)
    if len(fields) < 2 or _MARK.match(line) or len(fields[0].split()) > LONGEST_LABEL:
        return False
    return is_value(fields[-1]) or ("   " in line.strip() and fields[0][-1] != ".")


def _is_table(lines: list[str]) -> bool:
    rows = sum(map(_is_row, lines))
    return rows > 0 and rows >= len(lines) / 2


def _rows(lines: list[str]) -> list[CellRow]:
    """Fields that overlap from line to line are one column."""
    fields = [list(_FIELD.finditer(line)) for line in lines]
    starts: list[int] = []
    end = -1
    for start, stop in sorted(f.span() for line in fields if len(line) > 1 for f in line):
        starts += [start] * (start > end)
        end = max(end, stop)
    rows = []
    for line in fields:
        row: CellRow = []
        for field in line:
            column = max(bisect_right(starts, field.start()) - 1, 0)
            row.append(BlockCell(field[0], max(column, row[-1].column + 1) if row else column))
        rows.append(row)
    return rows


def _paragraphs(lines: list[str]) -> Iterator[BlockText]:
    width = max(map(len, lines), default=0)
    text = above = ""
    for line in lines:
        if text and not _runs_on(above, line, width):
            yield text_block(text)
            text = ""
        own = line.strip()
        if re.search(r"[a-z]-$", text[-2:]) and own[0].islower():
            text = (text if _keeps_hyphen(text) else text[:-1]) + own
        else:
            text += " " + own
        above = line
    if text:
        yield text_block(text)


def _keeps_hyphen(text: str) -> bool:
    return text[-30:].split()[-1][:-1].lower() in KEEP_HYPHEN


def _runs_on(above: str, line: str, width: int) -> bool:
    own = line.strip()
    if (_MARK.match(line) and (above[-1] in ".:;" or own[0] in "-*•☐☒")) or _LABELLED.match(own):
        return False
    is_full = width in WRAP_WIDTHS and len(above) + len(own.split()[0]) > 0.85 * width
    return own[0].islower() or is_full
