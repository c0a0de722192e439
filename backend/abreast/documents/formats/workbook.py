"""XLSX: each visible sheet, with the values that its formulas last gave."""

import re
from collections import defaultdict
from pathlib import Path
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.cell import Cell
from openpyxl.utils.cell import column_index_from_string
from openpyxl.worksheet.worksheet import Worksheet

from abreast.documents.formats.blocks import Block, Manuscript, Row, Slot, Text
from abreast.documents.formats.grids import grid_blocks
from abreast.documents.formats.number_formats import displayed
from abreast.documents.formats.package import damaged
from abreast.errors import UnreadableError

_UNCALCULATED = re.compile(
    rb'<c (?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_RANGE = re.compile(
    rb"""(?:mergeCell|hyperlink)\s[^<>]*?ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})"""
)
_CELL_BYTES = 200
"""About what openpyxl takes for an empty cell."""


def check_ranges(archive: ZipFile, most_mb: int) -> None:
    """openpyxl makes every cell of a merged or linked range, and a sheet has 17 billion."""
    cells = sum(
        abs(column_index_from_string(right.decode()) - column_index_from_string(left.decode()) + 1)
        * abs(int(bottom) - int(top) + 1)
        for name in archive.namelist()
        if name.startswith("xl/worksheets/")
        for left, top, right, bottom in _RANGE.findall(archive.read(name))
    )
    if cells * _CELL_BYTES > most_mb * 2**20:
        raise UnreadableError(
            f"The file merges or links {cells:,} cells, which unpack to more than {most_mb} MB. "
            "Unmerge them, or raise ABREAST_MAX_UNPACKED_MB.",
            "too_large",
        )


def read_workbook(path: Path, archive: ZipFile) -> Manuscript:
    with path.open("rb") as file:
        try:
            sheets = load_workbook(file, data_only=True, keep_links=False).worksheets
        except (SyntaxError, ValueError, TypeError, LookupError, OverflowError) as error:
            raise damaged() from error  # openpyxl has no error of its own for a bad part.
    blocks: list[Block] = []
    for sheet in sheets:
        if sheet.sheet_state == "visible" and (own := list(grid_blocks(_rows(sheet)))):
            blocks += [Text(sheet.title, level=1, new_page=True), *own]
    warnings = []
    if hidden := [sheet.title for sheet in sheets if sheet.sheet_state != "visible"]:
        warnings.append(f"Hidden sheets were left out: {', '.join(hidden)}.")
    parts = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
    if any(_UNCALCULATED.search(archive.read(name)) for name in parts):
        warnings.append(
            "Some formulas have no saved value, and were left out. "
            "Open the file in a spreadsheet program and save it again."
        )
    return Manuscript(blocks, tuple(warnings))


def _rows(sheet: Worksheet) -> list[Row]:
    name = sheet.title
    if not re.fullmatch(r"[^\W\d]\w*", name):
        name = "'" + name.replace("'", "''") + "'"
    spans = {(m.min_row, m.min_col): m.max_col - m.min_col + 1 for m in sheet.merged_cells.ranges}
    # `iter_rows` would make every cell up to the last formatted one, which may be XFD1048576.
    cells: dict[tuple[int, int], Cell] = vars(sheet)["_cells"]
    filled: dict[int, Row] = defaultdict(list)
    for (row, column), cell in sorted(cells.items()):
        if cell.value is not None and (text := displayed(cell.value, cell.number_format).strip()):
            span, bold = spans.get((row, column), 1), bool(cell.font.b)
            filled[row].append(Slot(text, column, span, bold, f"{name}!{cell.coordinate}"))
    rows: list[Row] = []
    for number, slots in filled.items():
        rows += [slots] if number - 1 in filled else [[], slots]
    return rows
