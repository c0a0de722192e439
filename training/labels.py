"""A labelled document, and whether an answer agrees with a label."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from math import isclose

from abreast.text.words import alphanumeric

DAYS = {"day": 1, "week": 7, "month": 365 / 12, "year": 365}
SPARE_CHARACTERS = 14
"""A text answer may have this many more than its label, and half as many again."""


@dataclass(frozen=True)
class Label:
    aspect: str
    kind: str
    """text, number, date, days or clause; `names` needs two of `accept`; absent; or `many`, for a
    column in which no one value is the answer."""
    accept: tuple = ()


@dataclass(frozen=True)
class Labelled:
    source: str
    kind: str
    """Validation leaves out all documents of a kind together."""
    name: str
    content: Callable[[], bytes]
    labels: list[Label]


def is_right(label, text, value, is_clause):
    """`value` is a `Value` or None."""
    said, accept = alphanumeric(text), label.accept
    if label.kind == "clause":
        return (is_clause or len(text.split()) > 5) and any(alphanumeric(a) in said for a in accept)
    if is_clause and label.kind != "text":
        return False
    if label.kind == "names":
        return sum(alphanumeric(a) in said for a in accept) > 1
    if label.kind == "text":
        return any(_holds(said, alphanumeric(a)) for a in accept)
    if value is None or label.kind in ("absent", "many"):
        return False
    if isinstance(value.magnitude, date) or label.kind == "date":
        return str(value.magnitude) in accept
    if label.kind == "days":
        days = float(value.magnitude) * DAYS.get(value.unit, value.unit is None)
        return any(isclose(days, a, rel_tol=0.02) for a in accept)
    return any(isclose(value.magnitude, a, rel_tol=0.002) for a in accept)


def _holds(said, wanted):
    if not (said and wanted):
        return False
    if said in wanted:
        return len(said) >= 0.85 * len(wanted) and (said == wanted or len(said) > 12)
    return wanted in said and len(said) <= 1.5 * len(wanted) + SPARE_CHARACTERS
