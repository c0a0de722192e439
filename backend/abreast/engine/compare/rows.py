"""From cells to a row, with its difference or its spread."""

from collections.abc import Sequence
from dataclasses import replace

from abreast.documents.facts.clauses import abridged
from abreast.engine.compare.clause_diff import clause_edits, clause_key, full_text, in_brief
from abreast.engine.compare.comparison import Difference, Row
from abreast.engine.compare.differences import difference, notes, period_note, period_of, spread
from abreast.engine.magnitudes import in_common_units
from abreast.engine.reading.cell import Cell
from abreast.text.words import unpunctuated

CLAUSE_WORDS = 8
"""From this length a text cell is the start of a clause, not a name."""
LONGEST_SHOWN_EDIT = 70
"""In characters. A longer one does not fit the table's last column."""


def make_row(aspect: str, cells: Sequence[Cell]) -> Row:
    pair = _difference(*cells) if len(cells) == 2 else None
    lying = spread(cells) if len(cells) > 2 else None
    return Row(aspect, tuple(cells), pair, lying, (*notes(cells), *disputes(aspect, cells)))


def disputes(aspect: str, cells: Sequence[Cell]) -> list[str]:
    """Where a found value stands against a language model's reading."""
    return [
        f"For {aspect}, the language model read “{abridged(other.text, CLAUSE_WORDS)}”, not "
        f"“{abridged(cell.text, CLAUSE_WORDS)}”. Check the page."
        for cell in cells
        for other in cell.candidates[:1]
        if cell.status == "found"
        and (other.origin == "model" or other.formula)
        and not cell.formula
    ]


def is_clause(cell: Cell) -> bool:
    is_long = len(cell.text.split()) >= CLAUSE_WORDS
    return cell.status != "not_stated" and cell.value is None and is_long


def has_clauses(row: Row) -> bool:
    return any(map(is_clause, row.cells))


def found_cells(row: Row) -> list[Cell]:
    return [cell for cell in row.cells if cell.status == "found"]


def agrees(row: Row) -> bool:
    """Whether the cells that were found all say the same."""
    if row.difference:
        return row.difference.kind == "same"
    found = found_cells(row)
    if None not in (numbers := in_common_units(found)):
        return len(set(numbers)) == 1
    said = {
        clause_key(full_text(cell)) if is_clause(cell) else unpunctuated(cell.text)
        for cell in found
    }
    return len(found) > 1 and len(said) == 1


def with_periods_noted_once(rows: Sequence[Row]) -> list[Row]:
    """Two annual reports differ in their period on every row. The first row says so."""
    seen, kept = set(), []
    for row in rows:
        periods = tuple(p and (p.year, p.months) for p in map(period_of, row.cells))
        repeated = period_note(row.cells) if periods in seen else None
        kept.append(replace(row, notes=tuple(note for note in row.notes if note != repeated)))
        if period_note(row.cells):
            seen.add(periods)
    return kept


def _difference(first: Cell, second: Cell) -> Difference:
    """Clauses are held against each other as far as they are quoted, not only as shown."""
    result = difference(first, second)
    if result.kind == "incomparable" or not (is_clause(first) and is_clause(second)):
        return result
    if clause_key(full_text(first)) == clause_key(full_text(second)):
        return Difference("same", "Same")
    changes = "; ".join(f"“{edit.first}” → “{edit.second}”" for edit in clause_edits(first, second))
    if 0 < len(changes) <= LONGEST_SHOWN_EDIT:
        return Difference("text", changes)
    return Difference("text", in_brief(first, second))
