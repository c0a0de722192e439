"""The difference between two cells, and what to know before trusting it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from abreast.engine.compare.comparison import Difference
from abreast.engine.magnitudes import align, found_value
from abreast.engine.reading.cell import Cell
from abreast.text.values.display import show
from abreast.text.values.measures import dimension_of
from abreast.text.values.periods import Period, read_period
from abreast.text.values.value import BUSINESS_DAYS, YEAR_UNIT, Kind, Value
from abreast.text.words import listed

_PERCENT_DECIMALS = 2


def difference(first: Cell, second: Cell) -> Difference:
    """The first cell minus the second."""
    if missing := _why_missing(first, second):
        return Difference("incomparable", missing)
    a, b = found_value(first), found_value(second)
    if a is None or b is None:
        same = wording(first.text) == wording(second.text)
        return Difference("same", "Same") if same else Difference("text", "Differs")
    aligned = align([first, second])
    x, y = aligned.magnitudes
    if aligned.like is None or x is None or y is None:
        return Difference("incomparable", _why_incomparable(a, b))
    approximate = aligned.inexact or is_loose([a, b])
    like, gap = aligned.like, x - y
    unit = {"%": "pp", "date": "day", YEAR_UNIT: "year"}.get(like.unit or "", like.unit)
    on_calendar = like.kind is Kind.DATE or like.unit == YEAR_UNIT
    percent = None if on_calendar or not y or like.unit in ("°C", "°F") else _percent(gap, y)
    if not gap:
        text = _sameness(a, b, approximate)
    elif on_calendar:
        length = show(Value(Kind.DURATION, abs(gap), unit))
        text = f"{length} {'later' if gap > 0 else 'earlier'}"
    else:
        text = _signed(gap, like, a, b)
    if gap and approximate:
        text = f"about {text}"
    if a.per and b.per and a.per != b.per:
        text += f" ({_per(b.per)} converted to {_per(a.per)})"
    if not gap:
        return Difference("same", text, gap, unit, percent, approximate)
    is_date = like.kind is Kind.DATE
    return Difference("date" if is_date else "number", text, gap, unit, percent, approximate)


def notes(cells: Sequence[Cell]) -> tuple[str, ...]:
    """Plain sentences on whatever keeps the cells of a row from being like for like."""
    aligned = align(cells)
    found = [value for cell in cells if (value := found_value(cell))]
    pairs = zip(map(found_value, cells), aligned.magnitudes, strict=True)
    compared = [value for value, magnitude in pairs if value and magnitude is not None]
    sentences = _conversions(compared, aligned.like, aligned.inexact) if aligned.like else []
    currencies = _distinct(value.unit for value in found if value.kind is Kind.AMOUNT)
    if len(currencies) > 1:
        sentences.append(
            f"The amounts are in different currencies ({listed(currencies)}); "
            "no exchange rate is applied."
        )
    elif len(found) > max(len(compared), 1):
        sentences.append("Values in other units, or on another basis, are not compared.")
    if len({value.reading == BUSINESS_DAYS for value in compared}) > 1:
        sentences.append("Business days are counted as if they were calendar days.")
    return tuple(filter(None, [*sentences, period_note(cells)]))


def period_note(cells: Sequence[Cell]) -> str | None:
    dated = {cell.period: period for cell in cells if (period := period_of(cell))}
    if all(one.is_like(other) for one, other in combinations(dated.values(), 2)):
        return None
    named, which = _distinct(dated), ":"
    if len({(period.months, period.quarter) for period in dated.values()}) == 1:
        ends = [period.end for period in dated.values() if period.end]
        years = _distinct(str(period.year) for period in dated.values())
        if len(ends) == len(dated):
            named, which = _distinct(show(Value(Kind.DATE, d, "date")) for d in ends), ", ending"
        elif len(years) > 1:
            named = years
    return f"The values are for different periods{which} {listed(named)}."


def period_of(cell: Cell) -> Period | None:
    return read_period(cell.period or "") if cell.status == "found" else None


def wording(text: str) -> str:
    """The same for texts that differ only in case, punctuation and spacing."""
    return "".join(re.findall(r"[^\W_]|(?<=\d)\.(?=\d)|[%$€£<>]", text.casefold()))


def is_loose(values: Sequence[Value]) -> bool:
    """True when a qualifier or a range keeps arithmetic on the values from being exact."""
    readings = {value.reading for value in values}
    alike = readings in ({None}, {BUSINESS_DAYS})
    return not alike or any(value.bound or value.range for value in values)


def _why_missing(first: Cell, second: Cell) -> str | None:
    statuses = [first.status, second.status]
    if "unsure" in statuses:
        return "Could not tell in either" if len(set(statuses)) == 1 else "Could not tell in one"
    if "not_stated" in statuses:
        return "Stated in neither" if len(set(statuses)) == 1 else "Not stated in one"
    return None


def _why_incomparable(a: Value, b: Value) -> str:
    if dimension_of(a.unit) == dimension_of(b.unit):
        return f"Different bases ({_per(a.per)}, {_per(b.per)})"
    what = "currencies" if a.kind is b.kind is Kind.AMOUNT else "units"
    return f"Different {what} ({a.unit or 'none'}, {b.unit or 'none'})"


def _percent(gap: Decimal, base: Decimal) -> Decimal:
    """Of the size of the base, so that a smaller loss is a rise."""
    return Decimal(f"{gap / abs(base) * 100:.{_PERCENT_DECIMALS}f}")


def _sameness(a: Value, b: Value, approximate: bool) -> str:
    if a.range != b.range:
        return "Same lower end"
    if a.bound != b.bound:
        return "Same figure, qualified differently"
    return "About the same" if approximate and a != b else "Same"


def _signed(gap: Decimal, like: Value, a: Value, b: Value) -> str:
    per = like.per if a.per and b.per else None
    reading = a.reading if a.reading == b.reading else None
    size = show(replace(like, magnitude=abs(gap), per=per, qualifier=reading))
    return ("+" if gap > 0 else "−") + size.replace("%", " pp")


def _conversions(values: list[Value], like: Value, inexact: bool) -> list[str]:
    sentences = []
    roughly = ", approximately" if inexact else ""
    if units := _distinct(value.unit for value in values if value.unit != like.unit):
        sentences.append(f"Units were converted from {listed(units)} to {like.unit}{roughly}.")
    if bases := _distinct(value.per for value in values if value.per != like.per):
        sentences.append(
            f"Values {listed([_per(per) for per in bases])} were converted to "
            f"{_per(like.per)}{roughly}."
        )
    if like.per and not all(value.per for value in values):
        sentences.append(
            f"Not every value is stated {_per(like.per)}; those with no basis are taken as printed."
        )
    if any(value.range for value in values):
        sentences.append("A range is compared by its lower end.")
    return sentences


def _per(per: str | None) -> str:
    return f"per {per}".replace("/", " per ")


def _distinct(names: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(name for name in names if name))
