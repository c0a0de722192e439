"""How three or more cells lie: their ends, their middle, and those far from it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from statistics import median

from abreast.engine.compare.comparison import Spread
from abreast.engine.compare.differences import wording
from abreast.engine.magnitudes import align, found_value
from abreast.engine.reading.cell import Cell
from abreast.text.values.display import show
from abreast.text.values.value import YEAR_UNIT, Kind, Value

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


def spread(cells: Sequence[Cell]) -> Spread:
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
    counts = Counter(wording(cell.text) for cell in found)
    usual, agreeing = counts.most_common(1)[0]
    if agreeing == 1:
        return Spread("All differ" if len(found) == total else f"The {len(found)} found differ")
    text = next(cell.text for cell in found if wording(cell.text) == usual)
    claim = f"say {text}" if len(text) <= _LONGEST_QUOTED else "say the same"
    if agreeing == total:
        return Spread(f"All {claim}")
    odd = tuple(cell.document_id for cell in found if wording(cell.text) != usual)
    has_consensus = Decimal(agreeing) / len(found) >= _CONSENSUS
    return Spread(f"{agreeing} of {total} {claim}", outliers=odd if has_consensus else ())
