"""A comparison as a Markdown table."""

from abreast.compare.comparison import Cell, Comparison, Row
from abreast.writing.markup import Citer, escape


def markdown_table(comparison: Comparison) -> str:
    if not comparison.rows:
        return ""
    citer = Citer(comparison.columns)
    names = [citer.name(document_id) for document_id in comparison.document_ids]
    header = ["Metric", *names, "Difference" if len(names) == 2 else "Spread"]
    body = [
        [escape(row.aspect), *(_cell(cell, citer) for cell in row.cells), _summary(row)]
        for row in comparison.rows
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *body])


def _cell(cell: Cell, citer: Citer) -> str:
    doubt = " (unsure)" if cell.status == "unsure" else ""
    return escape(cell.text) + doubt + citer.mark(cell.citation)


def _summary(row: Row) -> str:
    summary = row.difference or row.spread
    return escape(summary.text) if summary else ""
