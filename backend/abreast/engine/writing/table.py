"""A comparison as a Markdown table."""

from abreast.engine.compare.comparison import Comparison, Row
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.markup import Citer, escape, pipe_table


def markdown_table(comparison: Comparison) -> str:
    if not comparison.rows:
        return ""
    citer = Citer(comparison.columns)
    names = [citer.name(document_id) for document_id in comparison.document_ids]
    header = ["Metric", *names, "Difference" if len(names) == 2 else "Spread"]
    body = [
        [escape(row.aspect), *(_cell(cell, citer) for cell in row.cells), escape(summary(row))]
        for row in comparison.rows
    ]
    return pipe_table(header, body)


def _cell(cell: Cell, citer: Citer) -> str:
    return escape(cell.worded) + "".join(map(citer.mark, (cell.citation, *cell.continued)))


def summary(row: Row) -> str:
    """What the last column says of it."""
    result = row.difference or row.spread
    return result.text if result else ""
