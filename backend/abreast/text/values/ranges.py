"""Tells a range ("$5 to $7 million") from a change ("rose $5 million to $7 million")."""

import re
from dataclasses import replace

from abreast.text.values.quantities import NUMBER, Quantity, read_quantity
from abreast.text.values.units import CURRENCY_SIGN
from abreast.text.values.value import Kind

_LINK = re.compile(
    rf"(?P<link> {{0,2}}- {{0,2}}|-?[ -](?:to|and)[ -]{{1,2}}| ?(?:\.\.\.?|[…~∼～]) ?)"
    rf"[−+]?(?:{CURRENCY_SIGN} *+)?"
)
_BETWEEN = re.compile(r"\bbetween ++(?:(?:approximately|about) ++)?\Z")
_RANGING = re.compile(r"\b(?:rang(?:e|es|ed|ing)|var(?:y|ies|ied|ying))\b[^.;]*\Z")
_CHANGING = re.compile(
    r"\b(?:(?:in|de)creas|declin|reduc|rais|lower|chang|improv|grew|grow|rose|fell|dropp|up|down"
    r"|narrow|widen|expand|climb|slipp|jump|gain|shrank)"
    r"(?:e|es|ed|ing)? ++(?:(?:by|from|approximately|about) ++){0,2}\Z"
    r"|\b(?:extend|shorten|lengthen|amend|revis|adjust|modifi)ed ++from ++\Z"
)
_FROM = re.compile(r"\b(?:from|by) ++(?:(?:approximately|about) ++)?\Z")
_REACH = 60


def read_range(text: str, folded: str, low: Quantity) -> tuple[Quantity, Quantity] | None:
    """Both ends, each with the scale and unit that the text may give only once."""
    link = _LINK.match(folded, low.end)
    number = link and NUMBER.match(folded, link.end())
    if not link or not number:
        return None
    high = read_quantity(text, folded, number, link.end("link"))
    if not high or not _is_range(folded, link["link"], low, high):
        return None
    if low.unit and high.unit and low.unit != high.unit:
        return None
    if low.unit is None and high.kind is Kind.AMOUNT and high.start < number.start():
        return None
    if high.is_bare and low.unit and (low.kind is not Kind.AMOUNT or link["link"] != "-"):
        return None
    if low.scale == 1 and low.number < high.number and (high.scale > 1 or low.unit is None):
        low = replace(low, scale=high.scale)
    named = high if high.unit else low
    low = replace(low, kind=named.kind, unit=named.unit, reading=named.reading)
    return (low, high) if low.magnitude < high.magnitude else None


def _is_range(folded: str, link: str, low: Quantity, high: Quantity) -> bool:
    before = folded[max(0, low.start - _REACH) : low.start]
    if "and" in link:
        return _BETWEEN.search(before) is not None
    if "-" not in link and "to" not in link:
        return True
    if "to" not in link:
        # Between bare numbers, a spaced dash is an empty cell and a hyphen may join words.
        in_digits = link == "-" and folded[low.end - 1].isdigit()
        return in_digits or not (low.is_bare and high.is_bare)
    if _RANGING.search(before):
        return True
    return not _CHANGING.search(before) and (low.is_bare or not _FROM.search(before))
