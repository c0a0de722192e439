"""A comparison as a workbook: the table on one sheet, and where each value came from on another."""

import io
from collections.abc import Collection, Iterator, Sequence
from typing import cast

from openpyxl import Workbook
from openpyxl.cell import Cell as SheetCell
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet

from abreast.compare.comparison import Comparison, Difference
from abreast.compare.edits import full_text
from abreast.engine.reading.cell import NOT_STATED, Cell
from abreast.export.exported import FORMULA_STARTS, xml_safe
from abreast.export.figures import cell_figure, difference_figure
from abreast.export.table import Entry, Table, table_of, words

Places = Collection[tuple[str, str]]
"""Cells, by document id and aspect."""

_SOURCE_WIDTHS = {
    "Document": 26,
    "Aspect": 24,
    "Value": 28,
    "Status": 11,
    "Origin": 9,
    "Printed as": 24,
    "Period": 12,
    "Page": 7,
    "Cell": 12,
    "Quote": 80,
    "Could also be": 30,
}
_NARROWEST, _WIDEST = 16, 48
"""In characters. Text wraps at the second; a number that does not fit would show as ####."""


def comparison_xlsx(comparison: Comparison, documents_as_rows: bool, reviewed: Places) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "Abreast"
    for style in _styles():
        book.add_named_style(style)
    sheet, sources = book.create_sheet("Comparison"), book.create_sheet("Sources")
    table = table_of(comparison, documents_as_rows)
    _write_table(sheet, table)
    _write_sources(sources, sheet, comparison, documents_as_rows, reviewed)
    for at, warning in enumerate(comparison.warnings, len(table.body) + 3):
        _write(sheet, at, 1, warning.text, "Unsure")
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _write_table(sheet: Worksheet, table: Table) -> None:
    columns = zip(table.header, *table.body, strict=True)
    _write_header(sheet, table.header, [_width(column) for column in columns])
    for row, line in enumerate(table.body, 2):
        _write(sheet, row, 1, line[0], "Row title")
        for column, entry in enumerate(line[1:], 2):
            _write(sheet, row, column, entry, _style(entry))
    sheet.freeze_panes = "B2"


def _write_sources(
    sources: Worksheet,
    sheet: Worksheet,
    comparison: Comparison,
    documents_as_rows: bool,
    reviewed: Places,
) -> None:
    """Each cell of the table links to its line here."""
    widths = _SOURCE_WIDTHS | ({"Reviewed": 12} if reviewed else {})
    _write_header(sources, list(widths), list(widths.values()))
    line = 1
    for across, column in enumerate(comparison.columns):
        for down, row in enumerate(comparison.rows):
            line, cell = line + 1, row.cells[across]
            for at, field in enumerate([column.name, row.aspect, *_source(cell)], 1):
                if field:
                    _write(sources, line, at, field, "Plain")
            if (column.document_id, row.aspect) in reviewed:
                _write(sources, line, len(widths), "yes", "Plain")
            first, second = (across, down) if documents_as_rows else (down, across)
            linked = sheet.cell(first + 2, second + 2)
            linked.hyperlink = Hyperlink(linked.coordinate, location=f"Sources!A{line}")
    sources.freeze_panes = "A2"
    sources.auto_filter.ref = sources.dimensions


def _source(cell: Cell) -> Iterator[str | int | None]:
    yield NOT_STATED if cell.status == "not_stated" else cell.text
    yield from (cell.status.replace("_", " "), cell.origin, cell.label, cell.period)
    cited = cell.citation
    yield from (cited.page, cited.locator, full_text(cell)) if cited else (None, None, None)
    if cell.status == "unsure":
        yield "; ".join(other.text for other in cell.candidates if other.text != cell.text)


def _write_header(sheet: Worksheet, titles: Sequence[str], widths: Sequence[int]) -> None:
    for column, (title, width) in enumerate(zip(titles, widths, strict=True), 1):
        _write(sheet, 1, column, title, "Header")
        sheet.column_dimensions[get_column_letter(column)].width = width


def _write(sheet: Worksheet, row: int, column: int, entry: Entry | int, style: str) -> None:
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


def _style(entry: Entry) -> str:
    if not isinstance(entry, Cell):
        return "Plain"
    if entry.origin == "edited":
        return "Edited"
    return {"found": "Plain", "unsure": "Unsure", "not_stated": NOT_STATED}[entry.status]


def _width(column: Sequence[Entry]) -> int:
    """A figure is shown with all its digits, so it needs more room than its words."""
    room = max(len(words(entry)) + (2 if isinstance(entry, str) else 12) for entry in column)
    return min(max(room, _NARROWEST), _WIDEST)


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
