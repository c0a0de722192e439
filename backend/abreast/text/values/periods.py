"""The period that a column or a sentence is about."""

import re
from datetime import date
from functools import lru_cache

from abreast.text.values.prose import find_values

_YEAR = re.compile(r"(?<![\d$.,])((?:19|20)\d\d)(?![\d%]|[.,]\d)|\bFY\s?'?(\d\d)\b")


def years_in(text: str) -> list[int]:
    return [int(found[1] or "20" + found[2]) for found in _YEAR.finditer(text)]


@lru_cache(maxsize=10_000)
def period_end(header: str) -> date | None:
    """The last day that a header names, or the end of the last year that it names."""
    if not (years := years_in(header)):
        return None
    days = [m.value.magnitude for m in find_values(header) if isinstance(m.value.magnitude, date)]
    return max(days, default=date(max(years), 12, 31))
