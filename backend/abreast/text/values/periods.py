"""The period that a column or a sentence is about."""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from abreast.text.numbers import years_in, years_in_label
from abreast.text.values.prose import find_values

SAME_END = 7
"""In days. A year of 52 or 53 weeks ends within a week of the calendar's."""

_QUARTER = re.compile(r"\bQ([1-4])\b", re.I)
_MONTHS = {
    3: re.compile(r"\b(?:(?:three|3)[ -]months?|(?:13|thirteen) weeks|quarter|Q[1-4])\b", re.I),
    6: re.compile(r"\b(?:(?:six|6)[ -]months?|(?:26|twenty-six) weeks|half|H[12])\b", re.I),
    9: re.compile(r"\b(?:(?:nine|9)[ -]months?|(?:39|thirty-nine) weeks)\b", re.I),
}


@dataclass(frozen=True)
class Period:
    year: int
    months: int = 12
    quarter: str | None = None
    end: date | None = None

    def is_like(self, other: "Period") -> bool:
        """What only one of the two prints does not count against them."""
        if self.months != other.months or len({self.quarter, other.quarter} - {None}) > 1:
            return False
        if self.end and other.end:
            return abs((self.end - other.end).days) <= SAME_END
        return self.year == other.year


def read_period(printed: str) -> Period | None:
    """From the label of a period, however it is printed: "Three months ended June 30, 2023"."""
    if not (years := years_in_label(printed)):
        return None
    months = next((count for count, named in _MONTHS.items() if named.search(printed)), 12)
    quarter = _QUARTER.search(printed)
    return Period(max(years), months, quarter[1] if quarter else None, _last_day(printed))


@lru_cache(maxsize=10_000)
def period_end(header: str) -> date | None:
    """The last day that a header names, or the end of the last year that it names."""
    if not (years := years_in(header)):
        return None
    return _last_day(header) or date(max(years), 12, 31)


def _last_day(text: str) -> date | None:
    days = [m.value.magnitude for m in find_values(text) if isinstance(m.value.magnitude, date)]
    return max(days, default=None)
