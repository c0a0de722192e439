"""A comparison, or a grid of any size, as a file."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Literal, get_args

from pydantic import TypeAdapter

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column, Comparison, Row, cited_in
from abreast.engine.magnitudes import align
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.markup import Citer, caution, escape, joined
from abreast.engine.writing.table import (
    ComparisonTable,
    TableEntry,
    entry_text,
    marked_table,
    table_of,
)
from abreast.features.export.exported import FORMULA_STARTS, Exported, check_format
from abreast.text.values.value import Kind

ComparisonFormat = Literal["xlsx", "csv", "md", "json"]

_NAMED_IN_TITLE = 3
_JSON = TypeAdapter(Comparison)
_CSV_DETAILS = ("value", "unit", "page")


def export_comparison(
    comparison: Comparison,
    format: str,
    documents_as_rows: bool = False,
    *,
    title: str = "",
    reviewed: Collection[tuple[str, str]] = (),
) -> Exported:
    """`title` names the file; by default the documents do. JSON has one shape either way round."""
    check_format("A comparison", format, get_args(ComparisonFormat))
    if format == "json":
        content = _JSON.dump_json(comparison, indent=2)
    elif format == "md":
        content = _markdown(comparison, documents_as_rows)
    elif format == "csv":
        content = _csv(table_of(_in_common_unit(comparison), documents_as_rows))
    else:
        from abreast.features.export.excel import comparison_xlsx

        table = table_of(_in_common_unit(comparison), documents_as_rows)
        content = comparison_xlsx(comparison, table, documents_as_rows, reviewed)
    return Exported.named(content, title or _title(comparison), format)


def sources_section(citations: Iterable[Citation], columns: Sequence[Column]) -> str:
    """Ends a Markdown file, so that its marks can be checked without Abreast."""
    citer = Citer(columns)
    order = {column.document_id: at for at, column in enumerate(columns)}
    lines = dict.fromkeys(
        f"-{citer.mark(cited)} {citer.name(cited.document_id)}, {escape(place(cited))}: "
        f"“{escape(cited.quote)}”"
        for cited in sorted(citations, key=lambda cited: (order[cited.document_id], cited.page))
    )
    return "## Sources\n\n" + "\n".join(lines) if lines else ""


def place(citation: Citation) -> str:
    return citation.locator or f"page {citation.page}"


def _title(comparison: Comparison) -> str:
    names = [column.name for column in comparison.columns]
    if len(names) > _NAMED_IN_TITLE:
        return f"Comparison of {len(names)} documents"
    return " vs ".join(names)


def _markdown(comparison: Comparison, documents_as_rows: bool) -> bytes:
    markdown = joined(
        *(caution(warning.text) for warning in comparison.warnings),
        marked_table(comparison, documents_as_rows),
        sources_section(cited_in(comparison.rows), comparison.columns),
    )
    return f"{markdown}\n".encode(errors="replace")


def _in_common_unit(comparison: Comparison) -> Comparison:
    """Numbers that will be sorted and added up must be in one unit: 60 beside 12 months, not 5
    years. The cells' words stay as they were."""
    return replace(comparison, rows=tuple(map(_converted, comparison.rows)))


def _converted(row: Row) -> Row:
    aligned = align([replace(cell, status="found") for cell in row.cells])
    if not (like := aligned.like) or like.kind is Kind.DATE:
        return row
    cells = (
        cell
        if number is None or cell.range
        else replace(cell, value=number, unit=like.unit, per=cell.per and like.per)
        for cell, number in zip(row.cells, aligned.magnitudes, strict=True)
    )
    return replace(row, cells=tuple(cells))


def _csv(table: ComparisonTable) -> bytes:
    """Each value in words, then as a number, with its unit and page."""
    has_cells = [
        any(isinstance(line[at], Cell) for line in table.body) for at in range(len(table.header))
    ]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_csv_header(table.header, has_cells))
    writer.writerows(_csv_line(line, has_cells) for line in table.body)
    # Without the byte order mark, Excel reads UTF-8 as Latin-1.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _csv_header(header: tuple[str, ...], has_cells: list[bool]) -> Iterator[str]:
    for title, detailed in zip(header, has_cells, strict=True):
        yield _not_formula(title)
        if detailed:
            yield from (_not_formula(f"{title}: {detail}") for detail in _CSV_DETAILS)


def _csv_line(line: tuple[TableEntry, ...], has_cells: list[bool]) -> Iterator[str]:
    for entry, detailed in zip(line, has_cells, strict=True):
        yield _not_formula(entry_text(entry))
        if detailed:
            yield from _csv_details(entry) if isinstance(entry, Cell) else [""] * len(_CSV_DETAILS)


def _csv_details(cell: Cell) -> tuple[str, str, str]:
    page = str(cell.citation.page) if cell.citation else ""
    if cell.value is None or cell.range:
        return "", "", page
    value = cell.value.isoformat() if isinstance(cell.value, date) else f"{cell.value:f}"
    return value, _not_formula("/".join(filter(None, [cell.unit, cell.per]))), page


def _not_formula(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
