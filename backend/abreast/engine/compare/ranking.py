"""Which rows and passages to show, and in what order."""

from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from enum import IntEnum
from typing import TypeVar

from abreast.engine.compare.clause_diff import clause_figures
from abreast.engine.compare.comparison import Row
from abreast.engine.compare.rows import agrees, found_cells, has_clauses
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.magnitudes import found_value, in_common_units
from abreast.text.values.value import YEAR_UNIT, Kind

HEADLINE = 6
"""The most important values."""
MOST_VALUES = 12
MOST_CLAUSES = 4
"""Twice as many for drafts, whose changed clauses are the news."""
MOST_ROWS = 15
FEWEST_ROWS = 8
"""A shorter table is filled up with rows of the other sort (alike or not)."""
OF_A_KIND = 3
"""With this many of a known kind's figures, its own order of importance holds."""
IN_TURN = 2
"""Sorts of value take turns, so that ten amounts do not bury the term and the parties."""
TEXT_GAP = 0.5
"""Another governing law counts as much as a figure that has doubled."""

T = TypeVar("T")

# The dates of two documents always differ, and that is seldom the news.
_WIDE_ON_CALENDAR = {"date": Decimal(36_500), YEAR_UNIT: Decimal(50)}


class _ValueSort(IntEnum):
    """What readers look at first. From `TEXT` on, only after all the others."""

    MONEY = 0
    TERM = 1
    PARTY = 2
    PERCENT = 3
    MEASURE = 4
    TEXT = 5
    COUNT = 6
    DATE = 7


_SORTS = {
    Kind.AMOUNT: _ValueSort.MONEY,
    Kind.DURATION: _ValueSort.TERM,
    Kind.PERCENT: _ValueSort.PERCENT,
}


def ranked(rows: Sequence[Row], glossary: Glossary, alike: bool, are_drafts: bool) -> list[Row]:
    """Values by importance, then clauses. Among rows of one sort, the given order holds."""
    rows = [row for row in rows if not _is_half_dated(row)]
    wanted = [row for row in rows if agrees(row) == alike]
    clauses = [
        r for r in wanted if has_clauses(r) and _sort_of(r, glossary) is not _ValueSort.PARTY
    ]
    values = _by_importance([row for row in wanted if row not in clauses], glossary)
    if not are_drafts:
        clauses.sort(key=lambda row: not (glossary.knows(row.aspect) or _has_figures(row)))
    chosen = [*values[:MOST_VALUES], *clauses[: MOST_CLAUSES * (1 + are_drafts)]]
    others = [row for row in rows if agrees(row) != alike]
    others = _by_importance([row for row in others if not has_clauses(row)], glossary) or others
    return [*chosen, *others[: max(FEWEST_ROWS - len(chosen), 0)]][:MOST_ROWS]


def relative_gap(row: Row) -> float:
    """From 0 for the same to 1 for nothing alike."""
    numbers = [number for number in in_common_units(row.cells) if number is not None]
    if len(numbers) < 2:
        return 0 if agrees(row) else TEXT_GAP
    unit = next(cell.unit for cell in row.cells if cell.status == "found")
    size = _WIDE_ON_CALENDAR.get(unit or "", max(map(abs, numbers)))
    return min(float((max(numbers) - min(numbers)) / size), 1) if size else 0


def round_robin(items: Sequence[T], owner: Callable[[T], str]) -> list[T]:
    """Each document's first, then each one's second, so that a cut leaves some of each."""
    turns: Counter[str] = Counter()

    def turn(item: T) -> int:
        turns[owner(item)] += 1
        return turns[owner(item)]

    return sorted(items, key=turn)


def _by_importance(rows: Sequence[Row], glossary: Glossary) -> list[Row]:
    points = {name for names in glossary.key_points.values() for name in names}
    figures = [row for row in rows if row.aspect in points and _is_figure(row)]
    leading = figures if len(figures) >= OF_A_KIND else []
    turns: Counter[_ValueSort] = Counter()

    def place(row: Row) -> tuple[bool, int, _ValueSort]:
        sort = _sort_of(row, glossary)
        sort = _ValueSort.MEASURE if sort is _ValueSort.TEXT and row.aspect in points else sort
        turns[sort] += 1
        return sort >= _ValueSort.TEXT, (turns[sort] - 1) // IN_TURN, sort

    rest = sorted((row for row in rows if row not in leading), key=place)
    room = MOST_VALUES - IN_TURN  # Leaves a turn for the parties or the place.
    return [*leading[:room], *rest[:IN_TURN], *leading[room:], *rest[IN_TURN:]]


def _is_half_dated(row: Row) -> bool:
    return {cell.unit for cell in found_cells(row)} == _WIDE_ON_CALENDAR.keys()


def _is_figure(row: Row) -> bool:
    return any(isinstance(cell.value, Decimal) for cell in found_cells(row))


def _has_figures(row: Row) -> bool:
    return bool(clause_figures(found_cells(row)))


def _sort_of(row: Row, glossary: Glossary) -> _ValueSort:
    value = next(filter(None, map(found_value, row.cells)), None)
    if value is None:
        is_name = glossary.knows(row.aspect) or not has_clauses(row)
        kinds = glossary.aspect(row.aspect).kinds if is_name else ()
        return (
            _ValueSort.PARTY
            if kinds[:1] in ((Kind.ORGANISATION,), (Kind.NAME,))
            else _ValueSort.TEXT
        )
    if value.unit in _WIDE_ON_CALENDAR:
        return _ValueSort.DATE
    return _SORTS.get(value.kind, _ValueSort.MEASURE if value.unit else _ValueSort.COUNT)
