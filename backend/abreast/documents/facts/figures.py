"""What a figure in a table or a form means, given its labels, its unit and the table's scale."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from abreast.documents.facts.fact import Fact, Relation
from abreast.text.numbers import years_in
from abreast.text.values.figures import Scale, find_scale
from abreast.text.values.measures import unit_named
from abreast.text.values.units import BASES, TIME_UNITS
from abreast.text.values.value import YEAR_UNIT, Kind, Value

_PER_SHARE = re.compile(r"\bper[ -](?:\w+ ){0,2}share\b|\bEPS\b", re.I)
_PER_THING = re.compile(r"\bper (?!cent|annum|year|month|week)\w", re.I)
_SHARES = re.compile(r"\bshares\b", re.I)
_COUNTED = re.compile(
    r"\b(?:number of|no\. of|count|employees|headcount|ratio|days|qty|quantity)\b", re.I
)
_PERCENT = re.compile(r"%|\bpercent(?:age)?\b", re.I)
_TIME = re.compile(rf"\b(?:{'|'.join(BASES)})\b|\bper (month|year|week)\b", re.I)
_BRACKETED = re.compile(r"[(\[]\s*(?:in )?([^()\[\]]{1,12}?)\s*[)\]]")
_EITHER_WAY = re.compile(r"\([A-Za-z]{4,}(?: [a-z]+)?\)")
_CREDIT = re.compile(r"\b(?:benefit|credit|recovery)\b", re.I)

# Every entry of a table has the same note, and every entry of a row the same label.
_scale_in = lru_cache(maxsize=2_000)(find_scale)


def value_of(fact: Fact, label: str, kinds: tuple[Kind, ...], currency: str | None) -> Value | None:
    """`label` is the one that it is read under. `kinds` settles what a bare figure is, and
    `currency` is the document's own."""
    value, around = fact.value, fact.around
    if value is None or not isinstance(value.magnitude, Decimal):
        return value
    rows = [own.text for own in fact.labels if own.relation is Relation.ROW and not own.distance]
    label = rows[0] if rows and fact.is_whole else label
    naming = f"{label} {around.header}"
    if value.unit == YEAR_UNIT and fact.is_whole and kinds[:1] == (Kind.AMOUNT,):
        value = replace(value, unit=None)
    is_bare = value.kind is Kind.COUNT and not value.unit
    if is_bare and (unit := _unit(around.unit, label, around.header)):
        kind = Kind.PERCENT if unit == "%" else Kind.DURATION if unit in TIME_UNITS else Kind.COUNT
        return replace(value, kind=kind, unit=unit)
    is_figure = fact.is_whole and not re.search(r"\d ?[^\W\d]", fact.text)
    if not is_figure or not (is_bare or value.kind is Kind.AMOUNT):
        is_rate = value.kind is Kind.AMOUNT and not value.per
        return replace(value, per=_basis_in(naming)) if is_rate else value
    row = fact.passage.text[around.line.start : around.line.end] if around.line else ""
    in_percent = _PERCENT.search(naming) or (
        kinds[:1] == (Kind.PERCENT,) and "%" in fact.passage.text
    )
    if (
        is_bare
        and in_percent
        and not re.search(r"[$€£]|\d ?%", row + label)
        and kinds[:1] != (Kind.AMOUNT,)
    ):
        return replace(value, kind=Kind.PERCENT, unit="%")
    return _scaled(value, fact, label, kinds, currency)


def as_cost(label: str, figure: Decimal) -> Decimal:
    """A cost is printed with either sign. Only a row that may also be a credit says which."""
    aside = _EITHER_WAY.search(label)
    if not aside or not _CREDIT.search(label):
        return abs(figure)
    return figure if _CREDIT.search(aside[0]) else -figure


def _has_own_scale(header: str) -> bool:
    return bool(_scale_in(header)) and not _scale_in(header.partition("(")[0]) and header[0] != "("


def _basis_in(label: str) -> str | None:
    """ "Monthly rent" is per month."""
    found = _TIME.search(label)
    return (found[1] or BASES[found[0].lower()]).lower() if found else None


def _unit(column: str, label: str, header: str) -> str | None:
    """From a column of units, else from "Weight (kg)" or "Net rentable sq. ft."."""
    spellings = [column, *_BRACKETED.findall(label), *_BRACKETED.findall(header)]
    for words in (header.split(), label.split()):
        if "per" not in words:
            spellings += [" ".join(words[-n:]) for n in (2, 1) if len(" ".join(words[-n:])) > 1]
    return next(filter(None, map(unit_named, spellings)), None)


def _scaled(
    figure: Value, fact: Fact, label: str, kinds: tuple[Kind, ...], currency: str | None
) -> Value:
    assert isinstance(figure.magnitude, Decimal)
    passage, section, header = fact.passage, fact.around.section, fact.around.header
    peers = fact.around.peers
    own = _scale_in(label) or _scale_in(header) or _scale_in(section)
    beside = (_scale_in(other.text) for other in fact.labels if other.relation is Relation.LEFT)
    own = own or next(beside, None)
    # Over "Passengers (thousands)" and "Flights", the scale is one column's.
    is_anothers = not years_in(" ".join(peers)) and any(map(_has_own_scale, peers))
    note = passage.table.scale_note if passage.table and not is_anothers else ""
    scale = own or _scale_in(note) or Scale(Decimal(1))
    naming = f"{label} {header}"
    # A section row such as "Earnings per share:" rules only the short rows under it.
    if len(label.split()) <= 4 and not re.search(r"\bexcept\b", section, re.I):
        naming += f" {section}"
    naming = re.sub(r"\bexcept\b[^)]*", "", naming, flags=re.I)
    per_share = bool(_PER_SHARE.search(naming))
    subject = naming.replace(label, re.split("[,;—]", label)[0])
    of_shares = _SHARES.search(subject) and not re.search("purchase|issu", subject, re.I)
    is_bare = figure.kind is Kind.COUNT
    if is_bare and of_shares and not _PER_SHARE.search(label):
        return replace(figure, magnitude=figure.magnitude * (scale.share_factor or scale.factor))
    in_money = scale.currency or re.search("[$€£¥]", passage.text) or scale.factor > 1
    is_money = Kind.AMOUNT in kinds if kinds else in_money and not _COUNTED.search(naming)
    if is_bare and not is_money:
        return replace(figure, magnitude=figure.magnitude * (own.factor if own else 1))
    unit = figure.unit if figure.unit and figure.unit != "USD" else scale.currency or figure.unit
    unit = unit or currency
    factor = 1 if per_share or (_PER_THING.search(naming) and not own) else scale.factor
    per = "share" if per_share else figure.per or _basis_in(naming)
    kind = Kind.AMOUNT if unit else Kind.COUNT
    ends = figure.range and (figure.range[0] * factor, figure.range[1] * factor)
    return Value(kind, figure.magnitude * factor, unit, per, figure.qualifier, ends)
