"""The figures in a text, and whether a source states one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction

from abreast.text.numbers import NUMBER
from abreast.text.tokens import Span
from abreast.text.values.figures import find_scale
from abreast.text.values.measures import converted, dimension_of
from abreast.text.values.prose import find_values
from abreast.text.values.value import FIGURE_KINDS, YEAR_UNIT, Kind, Mention, Value

DIGITS = re.compile(NUMBER)
_POINTS = re.compile(r" (?:percentage[ -])?points?\b")
_LOOSE_BOUNDS = ("about", "approximately", "around", "roughly", "nearly")


@dataclass(frozen=True)
class Figure:
    value: Value
    text: str
    span: Span


def figures(text: str) -> list[Figure]:
    """The two ends of a range are two figures: "between 5.8% and 6.2%" may span two documents."""
    return [figure for mention in find_values(text) for figure in _ends(mention, text)]


def stated_values(text: str) -> list[Value]:
    """Every value that a source may be said to state."""
    values = [figure.value for figure in figures(text)]
    scale = find_scale(text)
    for value in list(values):
        if isinstance(value.magnitude, date):
            values.append(Value(Kind.COUNT, Decimal(value.magnitude.year), YEAR_UNIT))
        elif scale and value.kind in (Kind.AMOUNT, Kind.COUNT) and value.unit != YEAR_UNIT:
            values.append(replace(value, magnitude=value.magnitude * scale.factor))
    return values


def supports(source: Value, figure: Figure) -> bool:
    """Signs are not compared: prose gives them in words, as in "a loss of" and "lower by"."""
    claim = figure.value
    if isinstance(source.magnitude, date) or isinstance(claim.magnitude, date):
        return source.magnitude == claim.magnitude
    factor = _factor(source, claim)
    if factor is None or (source.per and claim.per and not _same_basis(source.per, claim.per)):
        return False
    gap = abs(abs(source.magnitude) * factor - abs(claim.magnitude))
    return gap <= _rounding(figure, abs(claim.magnitude))


def _ends(mention: Mention, text: str) -> Iterator[Figure]:
    value, span = mention.value, (mention.start, mention.end)
    if value.kind is Kind.COUNT and not value.unit and _POINTS.match(text, mention.end):
        value = replace(value, kind=Kind.PERCENT, unit="%")
    for magnitude in value.range or [value.magnitude]:
        yield Figure(replace(value, magnitude=magnitude), text[slice(*span)], span)


def _factor(source: Value, claim: Value) -> Decimal | None:
    """From the source's unit to the claim's. None if they measure different things."""
    if source.unit == claim.unit:
        return Decimal(1)
    if source.unit and claim.unit and dimension_of(source.unit) == dimension_of(claim.unit):
        zero, ratio = (converted(Fraction(n), source.unit, claim.unit) for n in (0, 1))
        return None if zero else Decimal(ratio.numerator) / ratio.denominator
    # A table prints its unit once, in a heading, and prose may leave out a measure or a currency.
    is_bare = source.unit is None or (claim.unit is None and source.kind in FIGURE_KINDS)
    return Decimal(1) if is_bare else None


def _same_basis(one: str, other: str) -> bool:
    return set(one.split("/")) <= set(other.split("/")) or one.startswith(other)


def _rounding(figure: Figure, size: Decimal) -> Decimal:
    """Half of the last digit: "$32.8 billion" may stand for 32,765 million, "6%" not for 6.2%."""
    digits = DIGITS.search(figure.text)
    if not digits or figure.value.range or not size or figure.value.unit == YEAR_UNIT:
        return Decimal(0)
    significant = re.sub(r"\D", "", digits[0]).lstrip("0")
    last_place = Decimal(10) ** (size.adjusted() - len(significant) + 1)
    if figure.value.bound in _LOOSE_BOUNDS:
        kept = len(significant) if "." in digits[0] else len(significant.rstrip("0"))
        return min(Decimal(10) ** (size.adjusted() - kept + 1) / 2, size / 10)
    return last_place / 2 if len(significant) > 1 and last_place != 1 else Decimal(0)
