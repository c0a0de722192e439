"""A comparison as a table: its layout and its words, which every format shares, and Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from abreast.engine.compare.comparison import Comparison, Difference, Row
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.markup import Citer, escape, pipe_table

TableEntry = str | Cell | Difference

_ORIGINS = {own: own for own in ("edited", "taught", "model", "computed")} | {"ocr": "OCR"}
STANDINGS = {
    "deviates": "Deviates",
    "fallback": "Fallback",
    "could_not_tell": "Could not tell",
    "meets": "Meets",
}
"""The gravest first."""


@dataclass(frozen=True)
class ComparisonTable:
    header: tuple[str, ...]
    body: tuple[tuple[TableEntry, ...], ...]
    """Each line starts with its title."""


def table_of(comparison: Comparison, documents_as_rows: bool) -> ComparisonTable:
    rows = comparison.rows
    lines: list[tuple[TableEntry, ...]] = [
        (column.name, *(row.cells[at] for row in rows))
        for at, column in enumerate(comparison.columns)
    ]
    if any(map(_summary, rows)):
        differences = (row.difference or _summary(row) for row in rows)
        lines.append((_summary_title(comparison), *differences))
    if any(row.notes for row in rows):
        lines.append(("Notes", *(" ".join(row.notes) for row in rows)))
    aspects = [row.aspect for row in rows]
    if any(row.standings for row in rows):
        lines.append(("Standard", *map(_standard_of, rows)))
        sums = [deviations(rows, at) for at in range(len(comparison.columns))]
        lines = [(*line, own) for line, own in zip_longest(lines, sums, fillvalue="")]
        aspects.append("Against the playbook")
    if documents_as_rows:
        return ComparisonTable(("Document", *aspects), tuple(lines))
    body = zip(aspects, *(line[1:] for line in lines), strict=True)
    return ComparisonTable(("Aspect", *(entry_text(line[0]) for line in lines)), tuple(body))


def markdown_table(comparison: Comparison) -> str:
    """As an answer holds it. The page shows the notes and each value's origin beside it."""
    if not comparison.rows:
        return ""
    citer = Citer(comparison.columns)

    def cited(cell: Cell) -> str:
        return escape(cell.worded) + "".join(map(citer.mark, (cell.citation, *cell.continued)))

    names = [citer.name(document_id) for document_id in comparison.document_ids]
    header = ["Metric", *names, "Difference" if len(names) == 2 else "Spread"]
    body = (
        [escape(row.aspect), *map(cited, row.cells), escape(_summary(row))]
        for row in comparison.rows
    )
    return pipe_table(header, body)


def marked_table(comparison: Comparison, documents_as_rows: bool = False) -> str:
    """In Markdown that is read without the page, so with notes, origins and standards."""
    table, citer = table_of(comparison, documents_as_rows), Citer(comparison.columns)

    def cited(entry: TableEntry) -> str:
        citation = entry.citation if isinstance(entry, Cell) else None
        return escape(entry_text(entry)) + citer.mark(citation)

    body = ([cited(entry) for entry in line] for line in table.body)
    return pipe_table([escape(title) for title in table.header], body)


def entry_text(entry: TableEntry) -> str:
    if isinstance(entry, Cell):
        return cell_text(entry)
    return entry if isinstance(entry, str) else entry.text


def cell_text(cell: Cell) -> str:
    """A doubt or a correction must show in every format."""
    return cell.worded + origin_note(cell)


def origin_note(cell: Cell) -> str:
    """With a space before it: " (OCR)". Empty for a value read from the text."""
    return f" ({_ORIGINS[cell.origin]})" if cell.origin in _ORIGINS else ""


def deviations(rows: Sequence[Row], at: int) -> str:
    """Of the document at that place: "Deviates: Term, Venue. Fallback: Governing law."."""
    judged = [row for row in rows if row.standings]
    parts = (
        f"{words}: {', '.join(aspects)}."
        for standing, words in STANDINGS.items()
        if standing != "meets"
        and (aspects := [row.aspect for row in judged if row.standings[at] == standing])
    )
    return " ".join(parts) or "Meets every standard."


def _summary(row: Row) -> str:
    """Its difference or its spread, in words."""
    result = row.difference or row.spread
    return result.text if result else ""


def _summary_title(comparison: Comparison) -> str:
    if len(comparison.columns) != 2:
        return "Spread"
    first, second = comparison.columns
    return f"Difference ({first.name} minus {second.name})"


def _standard_of(row: Row) -> str:
    return f"{row.standard} (fallback: {row.fallback})" if row.fallback else row.standard or ""
