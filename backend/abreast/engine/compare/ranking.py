"""Which of the discovered rows to show, and in what order."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from enum import IntEnum

from abreast.engine.compare.comparison import Row
from abreast.engine.compare.contrast import clause_figures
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
# The dates of two documents always differ, and that is seldom the news.
_WIDE_ON_CALENDAR = {"date": Decimal(36_500), YEAR_UNIT: Decimal(50)}
TEXT_GAP = 0.5
"""Another governing law counts as much as a figure that has doubled."""


class _Sort(IntEnum):
    """What readers look at first. From `TEXT` on, only after all the others."""

    MONEY = 0
    TERM = 1
    PARTY = 2
    PERCENT = 3
    MEASURE = 4
    TEXT = 5
    COUNT = 6
    DATE = 7


_SORTS = {Kind.AMOUNT: _Sort.MONEY, Kind.DURATION: _Sort.TERM, Kind.PERCENT: _Sort.PERCENT}


def ranked(rows: Sequence[Row], glossary: Glossary, alike: bool, are_drafts: bool) -> list[Row]:
    """Values by importance, then clauses. Among rows of one sort, the given order holds."""
    rows = [row for row in rows if not _is_half_dated(row)]
    wanted = [row for row in rows if agrees(row) == alike]
    clauses = [r for r in wanted if has_clauses(r) and _sort_of(r, glossary) is not _Sort.PARTY]
    values = _by_importance([row for row in wanted if row not in clauses], glossary)
    if not are_drafts:
        clauses.sort(key=lambda row: not (glossary.knows(row.aspect) or _has_figures(row)))
    chosen = [*values[:MOST_VALUES], *clauses[: MOST_CLAUSES * (1 + are_drafts)]]
    others = [row for row in rows if agrees(row) != alike]
    others = _by_importance([row for row in others if not has_clauses(row)], glossary) or others
    return [*chosen, *others[: max(FEWEST_ROWS - len(chosen), 0)]][:MOST_ROWS]


def widest_first(rows: Sequence[Row]) -> list[Row]:
    """Of rows in order of importance: a large gap in a small matter does not bury the first."""
    rows = sorted(rows, key=has_clauses)
    count = min(sum(not has_clauses(row) for row in rows), HEADLINE)
    return [*sorted(rows[:count], key=relative_gap, reverse=True), *rows[count:]]


def _by_importance(rows: Sequence[Row], glossary: Glossary) -> list[Row]:
    points = {name for names in glossary.key_points.values() for name in names}
    figures = [row for row in rows if row.aspect in points and _is_figure(row)]
    leading = figures if len(figures) >= OF_A_KIND else []
    turns: Counter[_Sort] = Counter()

    def place(row: Row) -> tuple[bool, int, _Sort]:
        sort = _sort_of(row, glossary)
        sort = _Sort.MEASURE if sort is _Sort.TEXT and row.aspect in points else sort
        turns[sort] += 1
        return sort >= _Sort.TEXT, (turns[sort] - 1) // IN_TURN, sort

    rest = sorted((row for row in rows if row not in leading), key=place)
    room = MOST_VALUES - IN_TURN  # Leaves a turn for the parties or the place.
    return [*leading[:room], *rest[:IN_TURN], *leading[room:], *rest[IN_TURN:]]


def _is_half_dated(row: Row) -> bool:
    return {cell.unit for cell in found_cells(row)} == _WIDE_ON_CALENDAR.keys()


def _is_figure(row: Row) -> bool:
    return any(isinstance(cell.value, Decimal) for cell in found_cells(row))


def _has_figures(row: Row) -> bool:
    return bool(clause_figures(found_cells(row)))


def _sort_of(row: Row, glossary: Glossary) -> _Sort:
    value = next(filter(None, map(found_value, row.cells)), None)
    if value is None:
        is_name = glossary.knows(row.aspect) or not has_clauses(row)
        kinds = glossary.aspect(row.aspect).kinds if is_name else ()
        return _Sort.PARTY if kinds[:1] in ((Kind.ORGANISATION,), (Kind.NAME,)) else _Sort.TEXT
    if value.unit in _WIDE_ON_CALENDAR:
        return _Sort.DATE
    return _SORTS.get(value.kind, _Sort.MEASURE if value.unit else _Sort.COUNT)


def relative_gap(row: Row) -> float:
    """From 0 for the same to 1 for nothing alike."""
    numbers = [number for number in in_common_units(row.cells) if number is not None]
    if len(numbers) < 2:
        return 0 if agrees(row) else TEXT_GAP
    unit = next(cell.unit for cell in row.cells if cell.status == "found")
    size = _WIDE_ON_CALENDAR.get(unit or "", max(map(abs, numbers)))
    return min(float((max(numbers) - min(numbers)) / size), 1) if size else 0
