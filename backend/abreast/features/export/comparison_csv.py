"""A comparison as CSV: each value in words, then as a number, with its unit and page."""

import csv
import io
from collections.abc import Iterator
from datetime import date

from abreast.engine.compare.comparison import Comparison
from abreast.engine.reading.cell import Cell
from abreast.features.export.exported import FORMULA_STARTS
from abreast.features.export.figures import in_common_unit
from abreast.features.export.table import Entry, table_of, words

_DETAILS = ("value", "unit", "page")


def comparison_csv(comparison: Comparison, documents_as_rows: bool) -> bytes:
    table = table_of(in_common_unit(comparison), documents_as_rows)
    has_cells = [
        any(isinstance(line[at], Cell) for line in table.body) for at in range(len(table.header))
    ]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_titles(table.header, has_cells))
    writer.writerows(_fields(line, has_cells) for line in table.body)
    # Without the byte order mark, Excel reads UTF-8 as Latin-1.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _titles(header: tuple[str, ...], has_cells: list[bool]) -> Iterator[str]:
    for title, detailed in zip(header, has_cells, strict=True):
        yield _inert(title)
        if detailed:
            yield from (_inert(f"{title}: {detail}") for detail in _DETAILS)


def _fields(line: tuple[Entry, ...], has_cells: list[bool]) -> Iterator[str]:
    for entry, detailed in zip(line, has_cells, strict=True):
        yield _inert(words(entry))
        if detailed:
            yield from _details(entry) if isinstance(entry, Cell) else [""] * len(_DETAILS)


def _details(cell: Cell) -> tuple[str, str, str]:
    page = str(cell.citation.page) if cell.citation else ""
    if cell.value is None or cell.range:
        return "", "", page
    value = cell.value.isoformat() if isinstance(cell.value, date) else f"{cell.value:f}"
    return value, _inert("/".join(filter(None, [cell.unit, cell.per]))), page


def _inert(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
