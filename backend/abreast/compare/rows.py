"""From cells to a row, with its difference or its spread."""

from collections.abc import Sequence
from string import ascii_uppercase

from abreast.compare.comparison import Cell, Column, Difference, Row
from abreast.compare.differences import difference, notes, wording
from abreast.compare.spread import spread
from abreast.questions.names import display_names
from abreast.retrieval.index import DocumentIndex

CLAUSE_WORDS = 8
"""From this length a text cell is the start of a clause, not a name."""


def make_row(aspect: str, cells: Sequence[Cell], related: bool = False) -> Row:
    pair = _difference(*cells) if len(cells) == 2 else None
    lying = spread(cells) if len(cells) > 2 else None
    return Row(aspect, tuple(cells), pair, lying, notes(cells), related)


def is_clause(cell: Cell) -> bool:
    return (
        cell.status != "not_stated"
        and cell.value is None
        and len(cell.text.split()) >= CLAUSE_WORDS
    )


def columns_of(documents: Sequence[DocumentIndex]) -> tuple[Column, ...]:
    named = zip(documents, display_names(documents), strict=True)
    return tuple(Column(d.id, name, f"Doc{_letters(n)}") for n, (d, name) in enumerate(named))


def _letters(position: int) -> str:
    rest, last = divmod(position, len(ascii_uppercase))
    return (_letters(rest - 1) if rest else "") + ascii_uppercase[last]


def _difference(first: Cell, second: Cell) -> Difference:
    result = difference(first, second)
    if result.kind == "same" and is_clause(first) and first.citation and second.citation:
        if wording(first.citation.quote) != wording(second.citation.quote):
            return Difference("text", "Differs further on")
    return result
