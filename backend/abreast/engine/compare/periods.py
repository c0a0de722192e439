"""Whether cells are for the same period, however each document prints it."""

import re
from dataclasses import dataclass
from datetime import date

from abreast.engine.reading.cell import Cell
from abreast.text.values.prose import find_values

SAME_END = 7
"""In days. A year of 52 or 53 weeks ends within a week of the calendar's."""

_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)(?!\d)|\bFY\s?'?(\d\d)\b")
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


def period_of(cell: Cell) -> Period | None:
    printed = cell.period or ""
    years = [int(found[1] or "20" + found[2]) for found in _YEAR.finditer(printed)]
    if cell.status != "found" or not years:
        return None
    days = [m.value.magnitude for m in find_values(printed) if isinstance(m.value.magnitude, date)]
    months = next((count for count, named in _MONTHS.items() if named.search(printed)), 12)
    quarter = _QUARTER.search(printed)
    return Period(max(years), months, quarter[1] if quarter else None, max(days, default=None))
