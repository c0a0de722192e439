"""XLS. Its cells are copied into an XLSX workbook, so that one reader decides what is seen."""

import io
from collections.abc import Iterator
from copy import copy
from itertools import pairwise
from pathlib import Path
from struct import error as StructError  # noqa: N812
from tempfile import NamedTemporaryFile
from zipfile import ZipFile

import xlrd
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.utils.cell import get_column_letter
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.workbook.child import INVALID_TITLE_REGEX
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet
from xlrd.compdoc import CompDocError

from abreast.documents.formats.blocks import ParsedFile
from abreast.documents.formats.package import damaged, protected
from abreast.documents.formats.workbook import read_workbook
from abreast.documents.limits import FileLimits

_SUPERSCRIPT = 1


def read_xls(path: Path, limits: FileLimits) -> ParsedFile:
    try:
        old = xlrd.open_workbook(
            file_contents=path.read_bytes(),
            formatting_info=True,
            ragged_rows=True,
            logfile=io.StringIO(),
        )
    except (xlrd.XLRDError, CompDocError, StructError, AssertionError, LookupError) as error:
        raise (protected() if "encrypted" in str(error) else damaged()) from error
    book = Workbook()
    if old.datemode:
        book.epoch = CALENDAR_MAC_1904
    looks: dict[int, object] = {}
    for sheet in old.sheets():
        _copy(sheet, add_sheet(book, sheet.name, is_hidden=bool(sheet.visibility)), looks)
    return read_book(book, limits)


def read_book(book: Workbook, limits: FileLimits) -> ParsedFile:
    """A workbook that was made of a spreadsheet in another format."""
    with NamedTemporaryFile(prefix="abreast-") as file:
        book.save(file.name)
        with ZipFile(file.name) as archive:
            return read_workbook(Path(file.name), archive, limits)


def add_sheet(book: Workbook, name: str, is_hidden: bool) -> Worksheet:
    book.worksheets[0].title = "~"  # The empty sheet that it starts with must take no real name.
    sheet: Worksheet = book.create_sheet(_legal(INVALID_TITLE_REGEX.sub("_", name)))
    sheet.sheet_state = "hidden" if is_hidden else "visible"
    return sheet


def put_text(sheet: Worksheet, row: int, column: int, text: str) -> Cell:
    """Rows and columns start at 0."""
    cell = sheet.cell(row + 1, column + 1, _legal(text))
    cell.data_type = "s"  # Also where it starts with "=".
    return cell


def merge(sheet: Worksheet, rows: range, columns: range) -> None:
    """`merge_cells` would make every cell of the range, before any limit has been checked."""
    corners = (columns.start + 1, rows.start + 1, columns.stop, rows.stop)
    sheet.merged_cells.ranges.add(CellRange(None, *corners))


def _copy(old: xlrd.sheet.Sheet, sheet: Worksheet, looks: dict[int, object]) -> None:
    for number, row in old.rowinfo_map.items():
        if row.hidden:
            sheet.row_dimensions[number + 1].hidden = True
    for number, column in old.colinfo_map.items():
        if column.hidden or not column.width:
            sheet.column_dimensions[get_column_letter(number + 1)].hidden = True
    for top, bottom, left, right in old.merged_cells:
        merge(sheet, range(top, bottom), range(left, right))
    for number in range(old.nrows):
        for column, own in enumerate(old.row(number)):
            if own.ctype in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                continue
            cell = _filled(sheet, number, column, own)
            if runs := old.rich_text_runlist_map.get((number, column)):
                cell.value = CellRichText(list(_pieces(old.book, own, runs)))
            if own.xf_index not in looks:
                _dress(cell, old.book, own.xf_index)
                looks[own.xf_index] = cell._style  # type: ignore[attr-defined]
            # Setting a style by its parts takes ten times as long as all the rest.
            cell._style = copy(looks[own.xf_index])  # type: ignore[attr-defined]


def _filled(sheet: Worksheet, row: int, column: int, old: xlrd.sheet.Cell) -> Cell:
    if old.ctype == xlrd.XL_CELL_TEXT:
        return put_text(sheet, row, column, old.value)
    if old.ctype == xlrd.XL_CELL_ERROR:
        return put_text(sheet, row, column, xlrd.error_text_from_code.get(old.value, "#N/A"))
    value = bool(old.value) if old.ctype == xlrd.XL_CELL_BOOLEAN else old.value
    return sheet.cell(row + 1, column + 1, value)


def _dress(cell: Cell, book: xlrd.Book, index: int) -> None:
    style = book.xf_list[index]
    font = book.font_list[style.font_index]
    cell.font = Font(
        name=_legal(font.name),
        b=font.weight >= 700,
        strike=bool(font.struck_out),
        color=_colour(book, font.colour_index),
    )
    cell.number_format = _legal(book.format_map[style.format_key].format_str or "General")
    if style.background.fill_pattern:
        ground = _colour(book, style.background.pattern_colour_index)
        cell.fill = PatternFill("solid", fgColor=ground or "000000")


def _pieces(
    book: xlrd.Book, cell: xlrd.sheet.Cell, runs: list[tuple[int, int]]
) -> Iterator[TextBlock]:
    starts = [(0, book.xf_list[cell.xf_index].font_index), *runs, (len(cell.value), 0)]
    for (start, index), (end, _) in pairwise(starts):
        font = book.font_list[index]
        colour = _colour(book, font.colour_index)
        look = InlineFont(
            rFont=_legal(font.name),
            strike=bool(font.struck_out),
            color=Color(colour) if colour else None,
            vertAlign="superscript" if font.escapement == _SUPERSCRIPT else None,
        )
        if text := _legal(cell.value[start:end]):
            yield TextBlock(look, text)


def _colour(book: xlrd.Book, index: int) -> str | None:
    channels = book.colour_map.get(index)
    return bytes(channels).hex() if channels else None


def _legal(text: str) -> str:
    return ILLEGAL_CHARACTERS_RE.sub(" ", text)
