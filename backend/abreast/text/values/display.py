"""Writes a value for a person: short, but with every digit."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from abreast.text.values.dates import MONTHS
from abreast.text.values.units import COUNTABLE, SYMBOLS
from abreast.text.values.value import BUSINESS_DAYS, YEAR_UNIT, Kind, Value

_AMOUNT_SCALES = ((12, "T"), (9, "B"), (6, "M"))
_COUNT_SCALES = ((12, " trillion"), (9, " billion"), (6, " million"))
_MOST_DECIMALS = 3  # "$32.765B" reads at a glance; "$1.23456M" is harder than its digits.
_THOUSANDS = (10_000, 1_000_000)  # Below this, "$4,000" is hardly longer than "$4K".


def show(value: Value, power: int = 0) -> str:
    """`power` is that of the scale to write a large figure in: 9 for billions."""
    if isinstance(value.magnitude, date):
        day = value.magnitude
        text = f"{MONTHS[day.month - 1]} {day.day}, {day.year}"
        text += f" (read {value.reading})" if value.reading else ""
    elif value.range:
        low, high = value.range
        link = " to " if low < 0 else "–"
        text = _figure(low, value) + link + _figure(high, value) + _unit(high, value)
    else:
        text = _figure(value.magnitude, value, power) + _unit(value.magnitude, value)
    if value.per:
        text += f"/{value.per}"
    if value.tolerance:
        text += f" {value.tolerance}"
    return f"{value.bound}{' ' * (value.bound != '±')}{text}" if value.bound else text


def rounded(value: Value, digits: int = 4) -> Value:
    """To so many significant digits. Below a million no whole unit is lost."""
    number = value.magnitude
    if not isinstance(number, Decimal) or value.range or not number or value.unit == YEAR_UNIT:
        return value
    places = digits - 1 - number.adjusted()
    if abs(number) < _THOUSANDS[1]:
        places = max(min(places, 2 if abs(number) >= Decimal("0.1") else places - 1), 0)
    return replace(value, magnitude=round(number, places))


def _figure(number: Decimal, value: Value, power: int = 0) -> str:
    sign, size = "−" if number < 0 else "", abs(number)
    suffix = dict(_AMOUNT_SCALES if value.kind is Kind.AMOUNT else _COUNT_SCALES).get(power)
    on_scale = _digits(size.scaleb(-power)) + suffix if suffix else ""
    if value.kind is Kind.AMOUNT:
        symbol = SYMBOLS.get(value.unit, f"{value.unit} ") if value.unit else ""
        return sign + symbol + (on_scale or _money(size))
    if value.kind is Kind.PERCENT:
        return f"{sign}{_digits(size)}%"
    if value.unit == YEAR_UNIT:
        return sign + _digits(size).replace(",", "")
    if value.unit == "x":
        return sign + _digits(size)
    return sign + (on_scale or _scaled(size, _COUNT_SCALES) or _digits(size))


def _unit(number: Decimal, value: Value) -> str:
    if value.kind in (Kind.AMOUNT, Kind.PERCENT) or value.unit in (None, YEAR_UNIT):
        return ""
    if value.unit == "x":
        return "x"
    business = "business " if value.reading == BUSINESS_DAYS else ""
    plural = "s" if value.unit in COUNTABLE and abs(number) != 1 else ""
    return f" {business}{value.unit}{plural}"


def _money(size: Decimal) -> str:
    if scaled := _scaled(size, _AMOUNT_SCALES):
        return scaled
    if _THOUSANDS[0] <= size < _THOUSANDS[1] and size % 1000 == 0:
        return f"{_digits(size / 1000)}K"
    return _digits(size) + ("0" if _decimals(size) == 1 else "")


def _scaled(size: Decimal, scales: tuple[tuple[int, str], ...]) -> str | None:
    for power, suffix in scales:
        scaled = size.scaleb(-power)
        if scaled >= 1 and _decimals(scaled) <= _MOST_DECIMALS:
            return _digits(scaled) + suffix
    return None


def _digits(size: Decimal) -> str:
    return f"{size.normalize():,f}"


def _decimals(size: Decimal) -> int:
    return len(_digits(size).partition(".")[2])
