"""Excel workbooks, whose values are real numbers and dates and whose text is never a formula."""

import io
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import cast

from openpyxl import Workbook
from openpyxl.cell import Cell as SheetCell
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet

from abreast.engine.compare.clause_diff import full_text
from abreast.engine.compare.comparison import Comparison, Difference
from abreast.engine.reading.cell import COULD_NOT_TELL, NOT_STATED, Cell
from abreast.engine.writing.table import (
    STANDINGS,
    ComparisonTable,
    TableEntry,
    entry_text,
    origin_note,
)
from abreast.features.export.exported import FORMULA_STARTS, xml_safe
from abreast.text.values.prose import find_values
from abreast.text.values.units import COUNTABLE, SYMBOLS
from abreast.text.values.value import BUSINESS_DAYS, YEAR_UNIT, Kind, Value

FILLS = {
    "deviates": PatternFill("solid", fgColor="FBD9D3"),
    "fallback": PatternFill("solid", fgColor="FCE8C3"),
}
"""By a cell's standing."""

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
_EXACT_DIGITS = 15
"""A spreadsheet rounds away any more."""
_FIRST_DATE = date(1900, 3, 1)
"""Spreadsheets disagree about the days before this one, or cannot hold them."""
_LONGEST_FORMAT = 255
"""Excel calls a file with a longer one damaged."""


def comparison_xlsx(
    comparison: Comparison,
    table: ComparisonTable,
    documents_as_rows: bool,
    reviewed: Collection[tuple[str, str]],
) -> bytes:
    """The table on one sheet, and where each value came from on another.

    `reviewed` names cells, by document id and aspect.
    """
    book = new_workbook()
    sheet, sources = book.create_sheet("Comparison"), book.create_sheet("Sources")
    _write_table(sheet, table)
    _write_sources(sources, sheet, comparison, documents_as_rows, reviewed)
    for at, warning in enumerate(comparison.warnings, len(table.body) + 3):
        write(sheet, at, 1, warning.text, "Unsure")
    return saved_workbook(book)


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


def write(sheet: Worksheet, row: int, column: int, entry: TableEntry | int, style: str) -> None:
    target = cast(SheetCell, sheet.cell(row, column))  # No cell is merged.
    target.style = style
    value = None
    if isinstance(entry, Cell):
        value = _cell_value(entry)
    elif isinstance(entry, Difference):
        value = _difference_value(entry)
    if value:
        target.value, target.number_format = value.value, value.format
    elif isinstance(entry, int):
        target.value = entry
    elif text := xml_safe(entry_text(entry)):
        target.value = text
        # openpyxl takes "=…" for a formula and "#N/A" for an error.
        target.data_type = "s"
        if text.lstrip().startswith(FORMULA_STARTS):
            target.quotePrefix = True  # So that it stays text when someone edits it.


def _write_table(sheet: Worksheet, table: ComparisonTable) -> None:
    columns = zip(table.header, *table.body, strict=True)
    write_header(sheet, table.header, [_width(column) for column in columns])
    for row, line in enumerate(table.body, 2):
        write(sheet, row, 1, line[0], "Row title")
        for column, entry in enumerate(line[1:], 2):
            write(sheet, row, column, entry, _style_of(entry))
    sheet.freeze_panes = "B2"


def _write_sources(
    sources: Worksheet,
    sheet: Worksheet,
    comparison: Comparison,
    documents_as_rows: bool,
    reviewed: Collection[tuple[str, str]],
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


def _width(column: Sequence[TableEntry]) -> int:
    """A figure is shown with all its digits, so it needs more room than its words."""
    room = max(len(entry_text(entry)) + (2 if isinstance(entry, str) else 12) for entry in column)
    return min(max(room, _NARROWEST), _WIDEST)


def _style_of(entry: TableEntry) -> str:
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


@dataclass(frozen=True)
class _SheetValue:
    """A real number or date, and a format that shows the rest of what the cell says."""

    value: Decimal | date
    format: str


def _cell_value(cell: Cell) -> _SheetValue | None:
    """None where only the words will do: text, a range, or too many digits."""
    if cell.value is None or cell.range or cell.status == "not_stated":
        return None
    value = Value(Kind.COUNT, cell.value, cell.unit, cell.per, cell.qualifier)
    before, entry_text = _typed_around(cell) or (f"{value.bound} " if value.bound else "", "")
    after = (f"/{cell.per}" if cell.per else "") + entry_text
    if cell.status == "unsure":
        before, after = f"{COULD_NOT_TELL} (perhaps {before}", f"{after})"
    after += origin_note(cell)
    if isinstance(cell.value, date):
        reading = f" (read {value.reading})" if value.reading else ""
        format = f"{_literal(before)}yyyy-mm-dd{_literal(reading + after)}"
        return _formatted(cell.value, [format]) if cell.value >= _FIRST_DATE else None
    unit = "business day" if value.reading == BUSINESS_DAYS else cell.unit
    return _formatted_number(cell.value, unit, (before, f"{before}-"), after)


def _difference_value(difference: Difference) -> _SheetValue | None:
    if difference.kind not in ("number", "date") or not difference.value:
        return None
    about = "about " if difference.approximate else ""
    unit = "year" if difference.unit == YEAR_UNIT else difference.unit
    # Only its text has the rest: "+2 business days", "−$100/month (per year converted …)".
    size = difference.text.partition(" (")[0]
    unit = "business day" if "business day" in size else unit
    per = "".join(size.partition("/")[1:])
    return _formatted_number(difference.value, unit, (f"{about}+", f"{about}-"), per)


def _typed_around(cell: Cell) -> tuple[str, str] | None:
    """What a person wrote before and after the value, as in "5% of revenue"."""
    is_typed = cell.origin == "edited" and not cell.citation
    if not is_typed or len(mentions := find_values(cell.text)) != 1:
        return None
    before, after = cell.text[: mentions[0].start], cell.text[mentions[0].end :]
    return (before, after) if any(map(str.isalpha, before + after)) else None


def _formatted_number(
    number: Decimal, unit: str | None, signs: tuple[str, str], after: str
) -> _SheetValue | None:
    """`signs` is what stands before a positive number, and before a negative one."""
    _, digits, exponent = number.normalize().as_tuple()
    if len(digits) > _EXACT_DIGITS or not isinstance(exponent, int):
        return None
    symbol, suffix = _around(unit, number)
    decimals = max(-exponent, 2 if symbol and exponent < 0 else 0)
    pattern = ("0" if unit == YEAR_UNIT else "#,##0") + ("." + "0" * decimals) * bool(decimals)
    if unit == "%":
        number, pattern = number / 100, f"{pattern}%"
    return _formatted(
        number, [_literal(sign + symbol) + pattern + _literal(suffix + after) for sign in signs]
    )


def _around(unit: str | None, number: Decimal) -> tuple[str, str]:
    if unit is None or unit in ("%", YEAR_UNIT):
        return "", ""
    if len(unit) == 3 and unit.isupper():
        return SYMBOLS.get(unit, f"{unit} "), ""
    plural = "s" if unit.removeprefix("business ") in COUNTABLE and abs(number) != 1 else ""
    return "", unit if unit == "x" else f" {unit}{plural}"


def _formatted(value: Decimal | date, sections: list[str]) -> _SheetValue | None:
    format = ";".join(sections)
    return _SheetValue(value, format) if len(format) <= _LONGEST_FORMAT else None


def _literal(text: str) -> str:
    plain = "".join(letter for letter in text if letter.isprintable() and letter not in '"\\')
    return f'"{plain}"' if plain else ""
