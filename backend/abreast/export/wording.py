"""How every format words a cell, so that a doubt or a correction shows in all of them."""

from abreast.compare.comparison import NOT_STATED, Cell, Comparison
from abreast.documents.passage import Citation

_ORIGINS = {"edited": "edited", "ocr": "OCR", "model": "model"}


def marks(cell: Cell) -> str:
    """With a space before it: " (unsure, OCR)". Empty for a value plainly found in the text."""
    words = ["unsure" if cell.status == "unsure" else None, _ORIGINS.get(cell.origin)]
    said = ", ".join(filter(None, words))
    return f" ({said})" if said else ""


def shown(cell: Cell) -> str:
    return (NOT_STATED if cell.status == "not_stated" else cell.text) + marks(cell)


def summary_title(comparison: Comparison) -> str:
    if len(comparison.columns) != 2:
        return "Spread"
    first, second = comparison.columns
    return f"Difference ({first.name} minus {second.name})"


def place(citation: Citation) -> str:
    return citation.locator or f"page {citation.page}"
