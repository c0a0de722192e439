"""The value of one table entry, given its row, its column and the table's scale."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from abreast.documents.passage import Entry, Passage, TableRow
from abreast.values.figures import Scale, find_scale, read_figure
from abreast.values.prose import find_values
from abreast.values.units import BASES, MEASURES
from abreast.values.value import YEAR_UNIT, Kind, Value

_PER_SHARE = re.compile(r"\bper[ -](?:\w+ ){0,2}share\b|\bEPS\b", re.I)
_PER_THING = re.compile(
    r"\bper (?:unit|door|room|key|square|sq|sf|employee|member|user|store)", re.I
)
_SHARES = re.compile(r"\bshares\b", re.I)
_COUNTED = re.compile(r"\b(?:number of|no\. of|count|employees|headcount|ratio|days)\b", re.I)
_PERCENT = re.compile(r"%|\bpercent(?:age)?\b", re.I)
_TIME = re.compile(rf"\b(?:{'|'.join(BASES)})\b|\bper (month|year|week)\b", re.I)


def basis_in(label: str) -> str | None:
    """ "Monthly rent" is per month."""
    found = _TIME.search(label)
    return (found[1] or BASES[found[0].lower()]).lower() if found else None


# Every entry of a table has the same note, and every entry of a row the same label.
_scale_in = lru_cache(maxsize=2_000)(find_scale)


def entry_value(
    passage: Passage, row: TableRow, entry: Entry, kinds: tuple[Kind, ...], currency: str | None
) -> Value | None:
    """`kinds` settles what a bare figure is; `currency` is the document's own."""
    text = passage.text[entry.start : entry.end]
    naming = f"{row.label} {entry.header}"
    figure = read_figure(text)
    if figure is None or (re.fullmatch(r"(?:1[89]|20)\d\d", text) and kinds == (Kind.COUNT,)):
        stated = [m.value for m in find_values(text) if not kinds or m.value.kind in kinds]
        if not stated or (not kinds and len(text.split()) > 6):
            return None
        value = stated[0]
        if (
            figure
            and value.unit == YEAR_UNIT
            and not re.search(r"year|built|vintage", naming, re.I)
        ):
            return figure
        is_rate = value.kind is Kind.AMOUNT and not value.per
        return replace(value, per=basis_in(naming)) if is_rate else value
    if not any(map(str.isdigit, text)) and len(row.entries) == 1:
        return None
    neighbours = " ".join(passage.text[other.start : other.end] for other in row.entries)
    is_bare = figure.kind is Kind.COUNT
    in_percent = _PERCENT.search(naming) or (kinds[:1] == (Kind.PERCENT,) and "%" in passage.text)
    if figure.kind is Kind.PERCENT or (is_bare and in_percent and "$" not in neighbours):
        return Value(Kind.PERCENT, figure.magnitude, "%")
    return _scaled(figure, passage, row, naming, kinds, currency)


def _scaled(
    figure: Value,
    passage: Passage,
    row: TableRow,
    naming: str,
    kinds: tuple[Kind, ...],
    currency: str | None,
) -> Value:
    assert isinstance(figure.magnitude, Decimal) and passage.table
    own = _scale_in(row.label) or _scale_in(row.section)
    scale = own or _scale_in(passage.table.scale_note) or Scale(Decimal(1))
    # A section row such as "Earnings per share:" rules only the short rows under it.
    if len(row.label.split()) <= 4 and not re.search(r"\bexcept\b", row.section, re.I):
        naming += f" {row.section}"
    per_share = bool(_PER_SHARE.search(naming))
    subject = naming.replace(row.label, re.split("[,;—]", row.label)[0])
    of_shares = _SHARES.search(subject) and not re.search("purchase|issu", subject, re.I)
    is_bare = figure.kind is Kind.COUNT
    if is_bare and of_shares and not _PER_SHARE.search(row.label):
        return replace(figure, magnitude=figure.magnitude * (scale.share_factor or scale.factor))
    in_money = scale.currency or re.search("[$€£¥]", passage.text) or scale.factor > 1
    is_money = Kind.AMOUNT in kinds if kinds else in_money and not _COUNTED.search(row.label)
    if is_bare and not is_money:
        magnitude = figure.magnitude * (own.factor if own else 1)
        return replace(figure, magnitude=magnitude, unit=figure.unit or _measure_in(row.label))
    unit = figure.unit if figure.unit and figure.unit != "USD" else scale.currency or figure.unit
    unit = unit or currency
    factor = 1 if per_share or _PER_THING.search(naming) else scale.factor
    per = "share" if per_share else basis_in(naming)
    return Value(Kind.AMOUNT if unit else Kind.COUNT, figure.magnitude * factor, unit, per)


def _measure_in(label: str) -> str | None:
    """The unit that a label ends with: "Weight (kg)", "Net rentable sq. ft."."""
    words = re.sub(r"[()]", "", label).lower().split()
    endings = (" ".join(words[start:]) for start in range(len(words)))
    is_rate = "per" in words
    return None if is_rate else next((MEASURES[end] for end in endings if end in MEASURES), None)
