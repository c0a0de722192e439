"""How every format words a cell, so that a doubt or a correction shows in all of them."""

from collections.abc import Sequence

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Comparison, Row
from abreast.engine.reading.cell import Cell

_ORIGINS = {own: own for own in ("edited", "taught", "model", "computed")} | {"ocr": "OCR"}
STANDINGS = {
    "deviates": "Deviates",
    "fallback": "Fallback",
    "could_not_tell": "Could not tell",
    "meets": "Meets",
}
"""The gravest first."""


def marks(cell: Cell) -> str:
    """With a space before it: " (OCR)". Empty for a value read from the text."""
    return f" ({_ORIGINS[cell.origin]})" if cell.origin in _ORIGINS else ""


def shown(cell: Cell) -> str:
    return cell.worded + marks(cell)


def summary_title(comparison: Comparison) -> str:
    if len(comparison.columns) != 2:
        return "Spread"
    first, second = comparison.columns
    return f"Difference ({first.name} minus {second.name})"


def standard_of(row: Row) -> str:
    return f"{row.standard} (fallback: {row.fallback})" if row.fallback else row.standard or ""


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


def place(citation: Citation) -> str:
    return citation.locator or f"page {citation.page}"
