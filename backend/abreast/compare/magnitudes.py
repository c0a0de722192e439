"""Brings the values of cells to one unit and one basis, where that can honestly be done."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction

from abreast.compare.comparison import Cell
from abreast.values.units import CURRENCY_CODES, SIZES, TIME_UNITS, TIMES_A_YEAR
from abreast.values.value import Kind, Value

_CALENDAR_UNITS = ("month", "year")
_CONVERTED_DECIMALS = 2  # A conversion that does not come out even is shown to the cent.


@dataclass(frozen=True)
class Aligned:
    """Values in the unit and on the basis of `like`. None where a cell cannot be compared."""

    like: Value | None
    magnitudes: tuple[Decimal | None, ...]
    inexact: bool = False
    """True when a conversion rests on an average month or week, or had to be rounded."""


def cell_value(cell: Cell) -> Value | None:
    """The typed value that a cell holds, whatever its status. None for text."""
    if cell.value is None:
        return None
    if isinstance(cell.value, date):
        return Value(Kind.DATE, cell.value, "date", qualifier=cell.qualifier)
    return Value(_kind(cell.unit), cell.value, cell.unit, cell.per, cell.qualifier, cell.range)


def with_value(cell: Cell, value: Value) -> Cell:
    return replace(
        cell,
        value=value.magnitude,
        unit=value.unit,
        per=value.per,
        qualifier=value.qualifier,
        range=value.range,
    )


def found_value(cell: Cell) -> Value | None:
    return cell_value(cell) if cell.status == "found" else None


def in_common_units(cells: Sequence[Cell]) -> list[Decimal | None]:
    """Magnitudes to rank cells by, dates as ordinals. None where a cell compares with no other."""
    return list(align(cells).magnitudes)


def align(cells: Sequence[Cell]) -> Aligned:
    """Aligns the largest group of found cells that compare: finest unit, first stated basis."""
    values = [found_value(cell) for cell in cells]
    group = _largest_group([value for value in values if value])
    if len(group) < 2:
        return Aligned(None, (None,) * len(cells))
    units = [value.unit for value in group if value.unit and value.unit in SIZES]
    like = replace(
        group[0],
        unit=min(units, key=lambda unit: SIZES[unit][1]) if units else group[0].unit,
        per=next((value.per for value in group if value.per), None),
        qualifier=None,
        range=None,
    )
    converted = {value: _convert(value, like) for value in group}
    magnitudes = (converted[value][0] if value in converted else None for value in values)
    return Aligned(like, tuple(magnitudes), any(inexact for _, inexact in converted.values()))


def dimension(value: Value) -> str | None:
    """What a value measures. Each currency is a dimension of its own."""
    return SIZES[value.unit][0] if value.unit and value.unit in SIZES else value.unit


def _kind(unit: str | None) -> Kind:
    if unit == "%":
        return Kind.PERCENT
    if unit in TIME_UNITS:
        return Kind.DURATION
    return Kind.AMOUNT if unit in CURRENCY_CODES else Kind.COUNT


def _largest_group(values: list[Value]) -> list[Value]:
    if not values:
        return []
    measured = Counter(map(dimension, values)).most_common(1)[0][0]
    values = [value for value in values if dimension(value) == measured]
    bases = Counter(_basis(value.per) for value in values if value.per).most_common(1)
    return [value for value in values if not value.per or _basis(value.per) == bases[0][0]]


def _basis(per: str) -> str:
    """The same for bases that convert into each other: "sq ft/month" and "sq ft/year"."""
    thing, slash, period = per.rpartition("/")
    return f"{thing}{slash}year" if period in TIMES_A_YEAR else per


def _convert(value: Value, like: Value) -> tuple[Decimal, bool]:
    if isinstance(value.magnitude, date):
        return Decimal(value.magnitude.toordinal()), False
    factor, inexact = Fraction(1), False
    if value.unit and like.unit and value.unit != like.unit:
        factor *= SIZES[value.unit][1] / SIZES[like.unit][1]
        inexact = (value.unit in _CALENDAR_UNITS) != (like.unit in _CALENDAR_UNITS)
    if value.per and like.per and value.per != like.per:
        old, new = (per.rpartition("/")[2] for per in (value.per, like.per))
        factor *= Fraction(TIMES_A_YEAR[old], TIMES_A_YEAR[new])
        # A year has a little more than 52 weeks, and rates may compound.
        inexact = inexact or "week" in (old, new) or value.kind is Kind.PERCENT
    if factor == 1:
        return value.magnitude, inexact
    exact = Fraction(value.magnitude) * factor
    decimals = _CONVERTED_DECIMALS
    if exact and abs(exact) < 1:
        decimals += len(str(int(1 / abs(exact))))
    whole_days = inexact and like.kind is Kind.DURATION
    rounded = round(exact, 0 if whole_days else decimals)
    return Decimal(rounded.numerator) / rounded.denominator, inexact or rounded != exact
