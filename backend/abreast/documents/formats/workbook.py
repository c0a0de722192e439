"""XLSX: each visible sheet, with the values that its formulas last gave."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.cell import Cell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles.colors import COLOR_INDEX, Color
from openpyxl.styles.proxy import StyleProxy
from openpyxl.utils.cell import column_index_from_string, get_column_letter
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.worksheet.worksheet import Worksheet

from abreast.documents.formats.appearance import WHITE, Omitted, blends, in_font, raised
from abreast.documents.formats.blocks import Block, BlockCell, BlockText, CellRow, ParsedFile
from abreast.documents.formats.number_formats import displayed, with_dates
from abreast.documents.formats.package import damaged, open_package
from abreast.documents.formats.tables import table_blocks
from abreast.documents.limits import FileLimits
from abreast.errors import UnreadableError

MOST_PLACES_NAMED = 8
LAST_COLUMN = 16_384

_UNCALCULATED = re.compile(
    rb'<c (?![^>]*t="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_RANGE = re.compile(
    rb"""(?:mergeCell|hyperlink)\s[^<>]*?ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})"""
)
_DRAWN = re.compile(rb"<(?:\w+:)?(?:t|graphicFrame)[ >]")
_CELL_BYTES = 200
"""About what openpyxl takes for an empty cell."""


def read_xlsx(path: Path, limits: FileLimits) -> ParsedFile:
    with open_package(path, limits) as archive:
        return read_workbook(path, archive, limits)


def read_workbook(path: Path, archive: ZipFile, limits: FileLimits) -> ParsedFile:
    _check_ranges(archive, limits.unpacked_mb)
    with path.open("rb") as file:
        try:
            book = load_workbook(file, data_only=True, keep_links=False, rich_text=True)
        except (SyntaxError, ValueError, TypeError, LookupError, OverflowError) as error:
            raise damaged() from error  # openpyxl has no error of its own for a bad part.
    blocks: list[Block] = []
    left_out: dict[str, list[str]] = defaultdict(list)
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            left_out["Hidden sheets were left out."].append(sheet.title)
        elif own := list(table_blocks(_Sheet(sheet, left_out).rows())):
            blocks += [BlockText(sheet.title, level=1, new_page=True), *own]
    warnings = [_naming(warning, places) for warning, places in left_out.items()]
    drawings = (name for name in archive.namelist() if re.match(r"xl/drawings/[^/]*\.xml", name))
    has_controls = any(name.startswith("xl/ctrlProps/") for name in archive.namelist())
    if has_controls or any(_DRAWN.search(archive.read(name)) for name in drawings):
        warnings.append(
            "Charts, text boxes and form controls were left out. To read them, save it as a PDF."
        )
    parts = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
    if any(_UNCALCULATED.search(archive.read(name)) for name in parts):
        warnings.append(
            "Some formulas have no saved value, and were left out. "
            "Open the file in a spreadsheet program and save it again."
        )
    return with_dates(ParsedFile(blocks, tuple(warnings)), book.epoch.date())


class _Sheet:
    """Adds to `left_out` the places that each warning is about."""

    def __init__(self, sheet: Worksheet, left_out: dict[str, list[str]]) -> None:
        self._sheet, self._left_out = sheet, left_out
        self._name = sheet.title
        if not re.fullmatch(r"[^\W\d]\w*", self._name):
            self._name = "'" + self._name.replace("'", "''") + "'"
        rows = sheet.row_dimensions.items()
        self._hidden_rows = sorted(n for n, row in rows if row.hidden or row.height == 0)
        self._hidden_columns = sorted(
            {
                number
                for own in sheet.column_dimensions.values()
                if own.min and (own.hidden or own.width == 0)
                for number in range(own.min, min(own.max or own.min, LAST_COLUMN) + 1)
            }
        )
        # A table's style and a rule can each colour a cell that has no colour of its own.
        self._restyled = [CellRange(table.ref) for table in sheet.tables.values()]
        self._restyled += [
            own for rule in sheet.conditional_formatting for own in rule.sqref.ranges
        ]

    def rows(self) -> list[CellRow]:
        """Rows and columns are counted as they are seen, so a hidden one leaves no gap."""
        merges = {(own.min_row, own.min_col): own for own in self._sheet.merged_cells.ranges}
        # `iter_rows` would make every cell up to the last formatted one, which may be XFD1048576.
        cells: dict[tuple[int, int], Cell] = vars(self._sheet)["_cells"]
        filled: dict[int, CellRow] = defaultdict(list)
        hidden: dict[str, None] = {}
        for (row, column), cell in sorted(cells.items()):
            if cell.value is None:
                continue
            merge = merges.get((row, column))
            top, down = _seen(self._hidden_rows, row, merge.max_row if merge else row)
            left, span = _seen(self._hidden_columns, column, merge.max_col if merge else column)
            locator = f"{self._name}!{cell.coordinate}"
            if not (down and span):
                line = get_column_letter(column) if down else row
                hidden[f"{self._name}!{line}:{line}"] = None
            elif text := self._text(cell, locator):
                filled[top].append(BlockCell(text, left, span, bool(cell.font.b), locator, down))
        if hidden:
            self._left_out["Hidden rows and columns were left out."] += hidden
        rows: list[CellRow] = []
        for number in sorted(filled):
            ordered = sorted(filled[number], key=lambda own: own.column)
            rows += [ordered] if number - 1 in filled else [[], ordered]
        return rows

    def _text(self, cell: Cell, locator: str) -> str:
        text, causes = "", set[Omitted]()
        for own, font in _pieces(cell):
            if not own.strip():
                text += own
            elif font.strike:
                causes.add(Omitted.STRUCK)
            elif self._blends(font, cell):
                causes.add(Omitted.WHITE)
            elif font.vertAlign == "superscript" and text:
                text += raised(own, text)
            else:
                text += in_font(own, getattr(font, "rFont", None) or font.name)
        if not (text or causes) and cell.number_format.startswith(";;"):
            causes.add(Omitted.HIDDEN)
        for cause in causes:
            self._left_out[cause].append(locator)
        return text.strip()

    def _blends(self, font: InlineFont | StyleProxy, cell: Cell) -> bool:
        if (colour := _hex(font.color)) is None:
            return False
        pattern = getattr(cell.fill, "patternType", "gradient")
        ground = _hex(cell.fill.fgColor) if pattern == "solid" else None if pattern else WHITE
        return blends(colour, ground) and not any(
            own.min_row <= cell.row <= own.max_row and own.min_col <= cell.column <= own.max_col
            for own in self._restyled
        )


def _check_ranges(archive: ZipFile, most_mb: int) -> None:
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


def _naming(warning: str, places: list[str]) -> str:
    more = len(places) - MOST_PLACES_NAMED
    named = ", ".join(places[:MOST_PLACES_NAMED]) + f" and {more:,} more" * (more > 0)
    return f"{warning.removesuffix('.')}: {named}."


def _seen(hidden: list[int], first: int, last: int) -> tuple[int, int]:
    """Where these rows or columns start among those that are seen, and how many of them are."""
    before = bisect_left(hidden, first)
    return first - before, last + 1 - first - (bisect_left(hidden, last + 1) - before)


def _pieces(cell: Cell) -> Iterator[tuple[str, InlineFont | StyleProxy]]:
    if isinstance(cell.value, CellRichText):
        for piece in cell.value:
            yield (piece.text, piece.font) if isinstance(piece, TextBlock) else (piece, cell.font)
    else:
        yield displayed(cell.value, cell.number_format), cell.font


def _hex(colour: Color | None) -> str | None:
    """Of a theme's colours only the first is known, which is the sheet's background."""
    if colour is None or colour.tint:
        return None
    if colour.type == "theme":
        return WHITE if colour.theme == 0 else None
    if colour.type == "indexed":
        return COLOR_INDEX[colour.indexed][2:] if colour.indexed in range(64) else None
    return colour.rgb[-6:] if colour.type == "rgb" else None
