"""What every workbook starts from, and writing text and figures into it."""

import io
from collections.abc import Iterator, Sequence
from typing import cast

from openpyxl import Workbook
from openpyxl.cell import Cell as SheetCell
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from abreast.engine.compare.comparison import Difference
from abreast.engine.reading.cell import NOT_STATED, Cell
from abreast.features.export.exported import FORMULA_STARTS, xml_safe
from abreast.features.export.figures import cell_figure, difference_figure
from abreast.features.export.table import Entry, words

FILLS = {
    "deviates": PatternFill("solid", fgColor="FBD9D3"),
    "fallback": PatternFill("solid", fgColor="FCE8C3"),
}
"""By a cell's standing."""


def new_workbook() -> Workbook:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "Abreast"
    for style in _styles():
        book.add_named_style(style)
    return book


def saved_workbook(book: Workbook) -> bytes:
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def write_header(sheet: Worksheet, titles: Sequence[str], widths: Sequence[int]) -> None:
    for column, (title, width) in enumerate(zip(titles, widths, strict=True), 1):
        write(sheet, 1, column, title, "Header")
        sheet.column_dimensions[get_column_letter(column)].width = width


def write(sheet: Worksheet, row: int, column: int, entry: Entry | int, style: str) -> None:
    target = cast(SheetCell, sheet.cell(row, column))  # No cell is merged.
    target.style = style
    figure = None
    if isinstance(entry, Cell):
        figure = cell_figure(entry)
    elif isinstance(entry, Difference):
        figure = difference_figure(entry)
    if figure:
        target.value, target.number_format = figure.value, figure.format
    elif isinstance(entry, int):
        target.value = entry
    elif text := xml_safe(words(entry)):
        target.value = text
        # openpyxl takes "=…" for a formula and "#N/A" for an error.
        target.data_type = "s"
        if text.lstrip().startswith(FORMULA_STARTS):
            target.quotePrefix = True  # So that it stays text when someone edits it.


def style_of(entry: Entry) -> str:
    if not isinstance(entry, Cell):
        return "Plain"
    if entry.origin == "edited":
        return "Edited"
    return {"found": "Plain", "unsure": "Unsure", "not_stated": NOT_STATED}[entry.status]


def _styles() -> Iterator[NamedStyle]:
    def style(name: str, fill: str = "", bold: bool = False, ink: str = "1D2226") -> NamedStyle:
        return NamedStyle(
            name,
            font=Font(name="Calibri", size=11, bold=bold, italic=name == NOT_STATED, color=ink),
            fill=PatternFill("solid", fgColor=fill) if fill else PatternFill(),
            border=Border(bottom=Side("thin", color="E4E0D8")),
            alignment=Alignment(horizontal="left", vertical="top", wrap_text=True),
        )

    yield style("Plain")
    yield style("Header", fill="174B57", bold=True, ink="FFFFFF")
    yield style("Row title", bold=True)
    yield style("Unsure", fill="FBF1D9", ink="855400")
    yield style("Edited", fill="E1EFF3")
    yield style(NOT_STATED, ink="666C72")
