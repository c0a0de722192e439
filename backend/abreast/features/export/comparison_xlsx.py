"""A comparison as a workbook: the table on one sheet, and where each value came from on another."""

from collections.abc import Collection, Iterator, Sequence

from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet

from abreast.engine.compare.comparison import Comparison
from abreast.engine.compare.edits import full_text
from abreast.engine.reading.cell import NOT_STATED, Cell
from abreast.features.export.figures import in_common_unit
from abreast.features.export.sheets import (
    FILLS,
    new_workbook,
    saved_workbook,
    style_of,
    write,
    write_header,
)
from abreast.features.export.table import Entry, Table, table_of, words
from abreast.features.export.wording import STANDINGS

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
    "Confidence %": 14,
}
_NARROWEST, _WIDEST = 16, 48
"""In characters. Text wraps at the second; a number that does not fit would show as ####."""


def comparison_xlsx(comparison: Comparison, documents_as_rows: bool, reviewed: Places) -> bytes:
    book = new_workbook()
    sheet, sources = book.create_sheet("Comparison"), book.create_sheet("Sources")
    table = table_of(in_common_unit(comparison), documents_as_rows)
    _write_table(sheet, table)
    _write_sources(sources, sheet, comparison, documents_as_rows, reviewed)
    for at, warning in enumerate(comparison.warnings, len(table.body) + 3):
        write(sheet, at, 1, warning.text, "Unsure")
    return saved_workbook(book)


def _write_table(sheet: Worksheet, table: Table) -> None:
    columns = zip(table.header, *table.body, strict=True)
    write_header(sheet, table.header, [_width(column) for column in columns])
    for row, line in enumerate(table.body, 2):
        write(sheet, row, 1, line[0], "Row title")
        for column, entry in enumerate(line[1:], 2):
            write(sheet, row, column, entry, style_of(entry))
    sheet.freeze_panes = "B2"


def _write_sources(
    sources: Worksheet,
    sheet: Worksheet,
    comparison: Comparison,
    documents_as_rows: bool,
    reviewed: Places,
) -> None:
    """Each cell of the table links to its line here."""
    has_standards = any(row.standings for row in comparison.rows)
    widths = _SOURCE_WIDTHS | ({"Standing": 14} if has_standards else {})
    widths |= {"Reviewed": 12} if reviewed else {}
    write_header(sources, list(widths), list(widths.values()))
    line = 1
    for across, column in enumerate(comparison.columns):
        for down, row in enumerate(comparison.rows):
            line, cell = line + 1, row.cells[across]
            for at, field in enumerate([column.name, row.aspect, *_source(cell)], 1):
                if field:
                    write(sources, line, at, field, "Plain")
            if (column.document_id, row.aspect) in reviewed:
                write(sources, line, len(widths), "yes", "Plain")
            first, second = (across, down) if documents_as_rows else (down, across)
            linked = sheet.cell(first + 2, second + 2)
            linked.hyperlink = Hyperlink(linked.coordinate, location=f"Sources!A{line}")
            if row.standings:
                standing = row.standings[across]
                write(sources, line, len(_SOURCE_WIDTHS) + 1, STANDINGS[standing], "Plain")
                if standing in FILLS:
                    linked.fill = FILLS[standing]
    sources.freeze_panes = "A2"
    sources.auto_filter.ref = sources.dimensions


def _source(cell: Cell) -> Iterator[str | int | None]:
    yield NOT_STATED if cell.status == "not_stated" else cell.text
    yield from (cell.status.replace("_", " "), cell.origin, cell.label, cell.period)
    cited = cell.citation
    yield from (cited.page, cited.locator, full_text(cell)) if cited else (None, None, None)
    others = cell.candidates if cell.status == "unsure" else ()
    yield "; ".join(other.text for other in others if other.text != cell.text)
    yield min(round(100 * cell.confidence), 99) if cell.confidence else None


def _width(column: Sequence[Entry]) -> int:
    """A figure is shown with all its digits, so it needs more room than its words."""
    room = max(len(words(entry)) + (2 if isinstance(entry, str) else 12) for entry in column)
    return min(max(room, _NARROWEST), _WIDEST)
