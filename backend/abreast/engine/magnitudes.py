"""Brings the values of cells to one unit and one basis, where that can honestly be done."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction

from abreast.engine.reading.cell import Cell
from abreast.text.values.measures import converted, dimension_of
from abreast.text.values.units import CURRENCY_CODES, TIME_UNITS, TIMES_A_YEAR
from abreast.text.values.value import Kind, Value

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
    units = list(dict.fromkeys(value.unit for value in group if value.unit))
    like = replace(
        group[0],
        unit=_finest(units) if len(units) > 1 else group[0].unit,
        per=next((value.per for value in group if value.per), None),
        qualifier=None,
        range=None,
    )
    alike = {value: _convert(value, like) for value in group}
    magnitudes = (alike[value][0] if value in alike else None for value in values)
    return Aligned(like, tuple(magnitudes), any(inexact for _, inexact in alike.values()))


def _finest(units: Sequence[str]) -> str:
    def step(unit: str) -> Fraction:
        return converted(Fraction(1), unit, units[0]) - converted(Fraction(0), unit, units[0])

    return min(units, key=step)


def _kind(unit: str | None) -> Kind:
    if unit == "%":
        return Kind.PERCENT
    if unit in TIME_UNITS:
        return Kind.DURATION
    return Kind.AMOUNT if unit in CURRENCY_CODES else Kind.COUNT


def _largest_group(values: list[Value]) -> list[Value]:
    if not values:
        return []
    if len({value.unit for value in values}) > 1:
        measured = Counter(dimension_of(value.unit) for value in values).most_common(1)[0][0]
        values = [value for value in values if dimension_of(value.unit) == measured]
    bases = Counter(_basis(value.per) for value in values if value.per).most_common(1)
    return [value for value in values if not value.per or _basis(value.per) == bases[0][0]]


def _basis(per: str) -> str:
    """The same for bases that convert into each other: "sq ft/month" and "sq ft/year"."""
    thing, slash, period = per.rpartition("/")
    return f"{thing}{slash}year" if period in TIMES_A_YEAR else per


def _convert(value: Value, like: Value) -> tuple[Decimal, bool]:
    if isinstance(value.magnitude, date):
        return Decimal(value.magnitude.toordinal()), False
    exact, inexact = Fraction(value.magnitude), False
    if value.unit and like.unit and value.unit != like.unit:
        exact = converted(exact, value.unit, like.unit)
        inexact = (value.unit in _CALENDAR_UNITS) != (like.unit in _CALENDAR_UNITS)
    if value.per and like.per and value.per != like.per:
        old, new = (per.rpartition("/")[2] for per in (value.per, like.per))
        exact *= Fraction(TIMES_A_YEAR[old], TIMES_A_YEAR[new])
        # A year has a little more than 52 weeks, and rates may compound.
        inexact = inexact or "week" in (old, new) or value.kind is Kind.PERCENT
    if exact == value.magnitude:
        return value.magnitude, inexact
    decimals = _CONVERTED_DECIMALS
    if exact and abs(exact) < 1:
        decimals += len(str(int(1 / abs(exact))))
    whole_days = inexact and like.kind is Kind.DURATION
    rounded = round(exact, 0 if whole_days else decimals)
    return Decimal(rounded.numerator) / rounded.denominator, inexact or rounded != exact
