"""Comparisons made by hand, with the differences computed as in the product."""

from datetime import date
from decimal import Decimal

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column, Comparison
from abreast.engine.compare.rows import make_row
from abreast.engine.reading.cell import Cell

COLUMNS = (Column("a", "Alder", "DocA"), Column("b", "Birch", "DocB"))


def cell(id, text, value=None, unit=None, page=1, status="found", **more):
    citation = Citation(id, page, f"It is {text}.", ())
    value = Decimal(value) if isinstance(value, str) else value
    return Cell(id, status, text, value, unit, citation=citation, **more)


def comparison(rows, columns=COLUMNS):
    ids = tuple(column.document_id for column in columns)
    return Comparison(ids, columns, tuple(make_row(*row) for row in rows.items()))


MEMOS = comparison(
    {
        "NOI": [cell("a", "$1.2M", "1200000", "USD", 7), cell("b", "$1.1M", "1100000", "USD", 6)],
        "Cap rate": [cell("a", "5.8%", "5.8", "%"), cell("b", "6.25%", "6.25", "%")],
        "Closing": [
            cell("a", "March 1, 2025", date(2025, 3, 1), "date"),
            cell("b", "March 11, 2025", date(2025, 3, 11), "date", origin="edited"),
        ],
        "Units": [
            cell("a", "48", "48", status="unsure", candidates=(cell("a", "52", "52"),)),
            Cell("b", "not_stated", "Not stated"),
        ],
        "Law": [cell("a", "Québec"), cell("b", "Delaware", origin="ocr")],
        "Rent": [cell("a", "$90", "90", "USD"), cell("b", "€80", "80", "EUR")],
    }
)
