"""The difference between two cells, the spread of more, and what to know before trusting them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import combinations
from statistics import median

from abreast.engine.compare.comparison import Difference, Spread
from abreast.engine.magnitudes import align, found_value
from abreast.engine.reading.cell import Cell
from abreast.text.values.display import show
from abreast.text.values.measures import dimension_of
from abreast.text.values.periods import Period, read_period
from abreast.text.values.value import BUSINESS_DAYS, YEAR_UNIT, Kind, Value
from abreast.text.words import listed, unpunctuated

_PERCENT_DECIMALS = 2

# The usual cut for modified z-scores, 3.5, in median absolute deviations (3.5 / 0.6745).
_OUTLIER_DEVIATIONS = Decimal("5.2")
# Two close values make any third look far (5.1, 5.2, 5.9), so it must also be far in plain terms:
# by a quarter of the median or, on the calendar, which has no zero, by more than a year.
_OUTLIER_SHARE = Decimal("0.25")
_OUTLIER_ON_CALENDAR = {"date": Decimal(366), YEAR_UNIT: Decimal(1)}
_OUTLIER_POINTS = Decimal(10)  # Among occupancies near 95%, one of 80% is far.
# Texts are odd ones out only when at least two in three agree: the least that flags one of three.
_CONSENSUS = Decimal(2) / 3
_LONGEST_QUOTED = 40


def difference(first: Cell, second: Cell) -> Difference:
    """The first cell minus the second."""
    if missing := _why_missing(first, second):
        return Difference("incomparable", missing)
    a, b = found_value(first), found_value(second)
    if a is None or b is None:
        same = unpunctuated(first.text) == unpunctuated(second.text)
        return Difference("same", "Same") if same else Difference("text", "Differs")
    aligned = align([first, second])
    x, y = aligned.magnitudes
    if aligned.like is None or x is None or y is None:
        return Difference("incomparable", _why_incomparable(a, b))
    approximate = aligned.inexact or _is_loose([a, b])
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


def spread(cells: Sequence[Cell]) -> Spread:
    """How three or more cells lie: their ends, their middle, and those far from it."""
    found = [cell for cell in cells if cell.status == "found"]
    if len(found) < 2:
        return Spread(f"Found in {len(found) or 'none'} of {len(cells)}")
    aligned = align(found)
    if aligned.like is None:
        if all(map(found_value, found)):
            return Spread("Not comparable: different currencies or units")
        return _pattern(found, len(cells))
    pairs = zip(found, aligned.magnitudes, strict=True)
    ranked = [(cell, magnitude) for cell, magnitude in pairs if magnitude is not None]
    result = _numeric(ranked, aligned.like)
    if len(ranked) < len(cells):
        return replace(result, text=f"{result.text} ({len(ranked)} of {len(cells)} compared)")
    return result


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


def _is_loose(values: Sequence[Value]) -> bool:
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


def _numeric(ranked: list[tuple[Cell, Decimal]], like: Value) -> Spread:
    lowest, low = min(ranked, key=lambda pair: pair[1])
    highest, high = max(ranked, key=lambda pair: pair[1])
    middle = median(magnitude for _, magnitude in ranked)
    typical = _value(middle, like)
    if low == high:
        same = len({(cell.qualifier, cell.range) for cell, _ in ranked}) == 1
        text = (
            f"All {show(found_value(lowest) or typical)}" if same else f"All near {show(typical)}"
        )
        return Spread(text, median=typical.magnitude)
    deviation = median(abs(magnitude - middle) for _, magnitude in ranked)
    plainly_far = _OUTLIER_ON_CALENDAR.get(like.unit or "", abs(middle) * _OUTLIER_SHARE)
    if like.unit == "%":
        plainly_far = min(plainly_far, _OUTLIER_POINTS)
    far = max(deviation * _OUTLIER_DEVIATIONS, plainly_far)
    return Spread(
        f"{show(_value(low, like))} to {show(_value(high, like))}, median {show(typical)}",
        lowest.document_id,
        highest.document_id,
        tuple(cell.document_id for cell, magnitude in ranked if abs(magnitude - middle) > far),
        typical.magnitude,
    )


def _value(magnitude: Decimal, like: Value) -> Value:
    if like.kind is Kind.DATE:
        return replace(like, magnitude=date.fromordinal(int(magnitude)))
    return replace(like, magnitude=magnitude)


def _pattern(found: list[Cell], total: int) -> Spread:
    counts = Counter(unpunctuated(cell.text) for cell in found)
    usual, agreeing = counts.most_common(1)[0]
    if agreeing == 1:
        return Spread("All differ" if len(found) == total else f"The {len(found)} found differ")
    text = next(cell.text for cell in found if unpunctuated(cell.text) == usual)
    claim = f"say {text}" if len(text) <= _LONGEST_QUOTED else "say the same"
    if agreeing == total:
        return Spread(f"All {claim}")
    odd = tuple(cell.document_id for cell in found if unpunctuated(cell.text) != usual)
    has_consensus = Decimal(agreeing) / len(found) >= _CONSENSUS
    return Spread(f"{agreeing} of {total} {claim}", outliers=odd if has_consensus else ())
