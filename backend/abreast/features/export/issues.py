"""The issues list: the cells of a grid that do not meet their standards, with their clauses."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from pydantic import TypeAdapter

from abreast.engine.compare.clause_diff import full_text
from abreast.engine.compare.comparison import Comparison
from abreast.engine.reading.cell import COULD_NOT_TELL, Cell
from abreast.engine.writing.markup import caution, escape, joined, pipe_table
from abreast.engine.writing.table import STANDINGS, cell_text, deviations
from abreast.errors import InvalidError
from abreast.features.export.comparison import place
from abreast.features.export.exported import Exported, check_format
from abreast.platform.storage.columns import Standing

IssuesFormat = Literal["docx", "xlsx", "md", "json"]

NO_STANDARDS = "No column has a standard, so there are no issues to list. Use a playbook."
_WIDTHS = {
    "Document": 26,
    "Column": 22,
    "Standing": 14,
    "Found": 28,
    "Standard": 22,
    "Fallback": 22,
    "Where": 10,
    "Clause": 80,
    "Reviewed": 11,
}
_MISSES = [standing for standing in STANDINGS if standing != "meets"]


@dataclass(frozen=True)
class Issue:
    """This class is also its JSON: add fields, never rename or remove."""

    document: str
    aspect: str
    standing: Standing
    standard: str
    fallback: str | None
    cell: Cell
    reviewed: bool


def export_issues(
    grid: Comparison, format: str, *, title: str = "", reviewed: Collection[tuple[str, str]] = ()
) -> Exported:
    check_format("An issues list", format, get_args(IssuesFormat))
    if not any(row.standings for row in grid.rows):
        raise InvalidError(NO_STANDARDS, "no_standards")
    title = f"Issues list: {title}" if title else "Issues list"
    issues = [_issues(grid, at, reviewed) for at in range(len(grid.columns))]
    if format == "json":
        content = TypeAdapter(list[Issue]).dump_json([i for own in issues for i in own], indent=2)
    elif format == "xlsx":
        content = _workbook(grid, issues)
    elif format == "md":
        content = f"{joined(*_blocks(grid, issues, title))}\n".encode(errors="replace")
    else:
        from abreast.features.export.word import markdown_docx

        content = markdown_docx(joined(*_blocks(grid, issues, title)), title)
    return Exported.named(content, title, format)


def _issues(grid: Comparison, at: int, reviewed: Collection[tuple[str, str]]) -> list[Issue]:
    """Of one document, the gravest first."""
    name, id = grid.columns[at].name, grid.columns[at].document_id
    found = (
        Issue(
            name,
            row.aspect,
            row.standings[at],
            row.standard,
            row.fallback,
            row.cells[at],
            (id, row.aspect) in reviewed,
        )
        for row in grid.rows
        if row.standard and row.standings[at] != "meets"
    )
    return sorted(found, key=lambda issue: _MISSES.index(issue.standing))


def _counts(issues: list[Issue]) -> list[int]:
    counts = Counter[str](issue.standing for issue in issues)
    return [counts[standing] for standing in _MISSES]


def _blocks(grid: Comparison, issues: list[list[Issue]], title: str) -> Iterator[str]:
    yield f"# {escape(title)}"
    yield from (caution(warning.text) for warning in grid.warnings)
    named = list(zip((escape(column.name) for column in grid.columns), issues, strict=True))
    header = ["Document", *(STANDINGS[standing] for standing in _MISSES)]
    yield pipe_table(header, [[name, *map(str, _counts(own))] for name, own in named])
    for name, own in named:
        yield from [f"## {name}"] * bool(own)
        for issue in own:
            yield from _issue_lines(issue)


def _issue_lines(issue: Issue) -> Iterator[str]:
    cell = issue.cell
    is_blank = cell.text == COULD_NOT_TELL
    is_quoted = cell.citation and cell_text(cell) == full_text(cell)
    parts = [
        "" if is_blank or is_quoted else f"Found: {cell_text(cell)}.",
        f"Standard: {issue.standard}.",
        f"Fallback: {issue.fallback}." if issue.fallback else "",
        "Reviewed." if issue.reviewed else "Not reviewed.",
        "The nearest passage, which may be beside the point:" if is_blank and cell.citation else "",
    ]
    yield f"### {escape(issue.aspect)}: {STANDINGS[issue.standing].lower()}"
    yield escape(" ".join(filter(None, parts)))
    if cell.citation:
        yield f"> “{escape(full_text(cell))}” ({escape(place(cell.citation))})"


def _workbook(grid: Comparison, issues: list[list[Issue]]) -> bytes:
    from abreast.features.export.excel import (
        FILLS,
        new_workbook,
        saved_workbook,
        write,
        write_header,
    )

    book = new_workbook()
    sheet, sums = book.create_sheet("Issues"), book.create_sheet("By document")
    write_header(sheet, list(_WIDTHS), list(_WIDTHS.values()))
    for line, issue in enumerate((issue for own in issues for issue in own), 2):
        cell, cited = issue.cell, issue.cell.citation
        fields = [issue.document, issue.aspect, STANDINGS[issue.standing], cell_text(cell)]
        fields += [issue.standard, issue.fallback or ""]
        fields += [place(cited), full_text(cell)] if cited else ["", ""]
        for at, field in enumerate([*fields, "yes" if issue.reviewed else "no"], 1):
            write(sheet, line, at, field, "Plain")
        if issue.standing in FILLS:
            sheet.cell(line, 3).fill = FILLS[issue.standing]
    header = ["Document", *(STANDINGS[standing] for standing in _MISSES), "In all"]
    write_header(sums, header, [26, 14, 14, 14, 80])
    for at, (column, own) in enumerate(zip(grid.columns, issues, strict=True)):
        entries: list[str | int] = [column.name, *_counts(own), deviations(grid.rows, at)]
        for across, entry in enumerate(entries, 1):
            write(sums, at + 2, across, entry, "Plain")
    for table in (sheet, sums):
        table.freeze_panes, table.auto_filter.ref = "B2", table.dimensions
    for line, warning in enumerate(grid.warnings, sheet.max_row + 2):
        write(sheet, line, 1, warning.text, "Unsure")
    return saved_workbook(book)
