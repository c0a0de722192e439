"""What a value is."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Annotated

from pydantic import PlainSerializer


def _as_json_number(number: Decimal) -> int | float:
    return int(number) if number == number.to_integral_value() else float(number)


Number = Annotated[Decimal, PlainSerializer(_as_json_number, when_used="json")]

YEAR_UNIT = "calendar year"
"""The unit of a bare year such as 2018, which is a count but never an answer to "how many"."""
BUSINESS_DAYS = "business days"
MONTH_FIRST = "month first"
DAY_FIRST = "day first"
READINGS = (BUSINESS_DAYS, MONTH_FIRST, DAY_FIRST)
"""Qualifiers that say how to read a value. All others bound it: "more than", "about"."""


class Kind(StrEnum):
    """The type of answer that an aspect has. From `PLACE` on they are text, and have no `Value`."""

    AMOUNT = "amount"
    PERCENT = "percent"
    COUNT = "count"
    DATE = "date"
    DURATION = "duration"
    PLACE = "place"
    ORGANISATION = "organisation"
    NAME = "name"
    ADDRESS = "address"
    IDENTIFIER = "identifier"
    CLAUSE = "clause"


FIGURE_KINDS = frozenset({Kind.AMOUNT, Kind.PERCENT, Kind.COUNT})
TEXT_KINDS = frozenset(Kind) - FIGURE_KINDS - {Kind.DATE, Kind.DURATION}


@dataclass(frozen=True)
class Value:
    kind: Kind
    magnitude: Decimal | date
    """In base units: 1200000 for "$1.2M". The lower end of a range."""
    unit: str | None = None
    """A currency code, "%", "hour", "day", "week", "month", "year", "date", a measure, or None."""
    per: str | None = None
    """What it is per: "month", "year", "share", "sq ft"."""
    qualifier: str | None = None
    """Words that change its meaning: "more than", "up to", "about"."""
    range: tuple[Decimal, Decimal] | None = None

    @property
    def bound(self) -> str | None:
        """The "at least" of the qualifier "at least, business days"."""
        parts = (self.qualifier or "").split(", ")
        return ", ".join(part for part in parts if part not in (*READINGS, self.tolerance)) or None

    @property
    def tolerance(self) -> str | None:
        """The "±0.1" of "2.9 ±0.1 mm"."""
        return next((p for p in (self.qualifier or "").split(", ") if p[:1] == "±" and p[1:]), None)

    @property
    def reading(self) -> str | None:
        """The "business days" of the qualifier "at least, business days"."""
        return next((part for part in (self.qualifier or "").split(", ") if part in READINGS), None)


@dataclass(frozen=True)
class Mention:
    """A value and the characters that state it."""

    value: Value
    start: int
    end: int
