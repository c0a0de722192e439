"""Numbers and dates that can be read two ways, read as the rest of their document is written."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cached_property

from abreast.text.numbers import YEAR
from abreast.text.values.dates import MONTH, MONTHS, find_dates
from abreast.text.values.figures import read_figure
from abreast.text.values.prose import find_values
from abreast.text.values.references import US_PLACE
from abreast.text.values.spelling import fold
from abreast.text.values.units import TIME_UNITS
from abreast.text.values.value import DAY_FIRST, MONTH_FIRST, Kind, Value

MAJORITY = 2
"""One way of writing is the document's when it is more than so many times as common as the other.
Scans and stray codes give a few false votes."""
ENOUGH_VOTES = 50
"""With this lead for the decimal point, the rest of a long report is not looked at."""

_EITHER_WAY = re.compile(r"(?<![\d.,'’\u202f])([1-9]\d{0,2})([.,])(\d{3})(?![.,'’]?\d)")
_MONEY = r"[$€£₹]|\b(?:USD|EUR|GBP|CHF|[SND][EO]K|DKK)"
# A bare "3.1" or "3,4" is as often a section or a list, so one decimal needs a sign or a unit.
_DECIMAL_MARK = re.compile(
    r"(?<![\d.,/-])(?:\d{1,3}(?:[.,]\d{3})+(?P<closing>[.,])(?:\d\d?|[-–—])"
    rf"|0(?P<leading>[.,])\d+|\d+(?P<long>[.,])(?:(?!{YEAR}\b)\d{{4,}}|\d\d"
    r"(?! ?[ap]\.?m|\.? [A-Z][a-z]))"
    r"|\d+(?P<measured>[.,])\d\d?(?= ?(?:[%€]|[a-zµ°]{1,2}\b(?<!to|or|of|in|is|am|pm)"
    r"|[A-Z]\b|[mb]illion|Mio))"
    r"|\d{1,3}(?P<group>[.,])\d{3}(?:(?P=group)\d{3})+)(?![\d/]|[.,]\d)"
    rf"|(?:{_MONEY}) ?\d+(?P<priced>[.,])\d\d?(?!\d)"
)
_LISTED = re.compile(
    r"\b(?:section|clause|article|paragraph|item|page|note|line|room|unit|week|day|size|no\.?)s\.? "
    r"\d\d?(?:(?:,|,? (?:and|or) |, )\d\d?\b)++",
    re.I,
)
"""The commas of "pages 10,11 and 14" mark no decimals."""
_COMMA_GROUP = re.compile(r"\d,\d{3}(?!\d)")
_NO_RATE = r"(?! ?(?:/|per )(?!month|year|annum))"
_ROUND_SUM = re.compile(
    rf"(?:€|\bEUR) ?[1-9]\d{{0,2}}\.\d\d0(?![.,]?\d| ?(?:[mb]illion|bn?\b|m\b|Mio|Mrd)){_NO_RATE}"
    rf"|(?<![\d.,])[1-9]\d{{0,2}}\.\d\d0 ?(?:€|EUR\b|[Ee]uros?\b){_NO_RATE}"
)
_GROUPED_SUM = re.compile(
    rf"(?:{_MONEY}) ?[1-9]\d{{0,2}},\d{{3}}(?![.,]?\d| ?M(?:io|rd)){_NO_RATE}"
)
_WITH_CENTS = re.compile(rf"(?:{_MONEY}) ?[\d,]+\.\d\d(?!\d| ?[mbMB])")
_POINT_GROUPERS = frozenset({"EUR", "DKK", "NOK", "SEK", "PLN", "CZK", "HUF", "BRL", "IDR"})
"""Currencies in which a sum with a point and three digits is taken for thousands."""
_WHOLE_THINGS = re.compile(
    r"\b(?:number of|no\. of|headcount|staff|workforce|people|persons"
    r"|(?:employee|worker|customer|member|user|seat|store|room|piece|visitor)s)\b",
    re.I,
)

_SPACED = re.compile(r"(?<![\w.,/+-])[1-9]\d{0,2}(?: \d{3})++(?![\d/]|-\d| \d)")
_NAMES_A_NUMBER = re.compile(
    rf"(?:\b(?:no|nr|number|tel|phone|telephone|mobile|fax|code|account|abn|section|clause|article"
    rf"|page|suite|unit|floor|box|{MONTH})\b[.:]*|[#)]|(?<![\d.,])(?:\+\d+|0\d*)) ?\Z",
    re.I,
)
_SIZES_A_THING = re.compile(
    r"%|-[a-z]| ?(?:[mc][lL]|m?g|oz|lb|[mc]m|W|watt|[MG]B) (?!\w*[aisu]s\b)[a-z]{3,}s\b"
)
"""As in "24 330 ml cans" and "3 100-watt lamps"."""
_STREET = re.compile(r" (?:[A-Z]\w+ ){1,3}(?:St|Ave|R(?:oa)?d|Boulevard|Lane|Drive)")

_IN_DIGITS = re.compile(rf"(?<![\d/.-])(\d\d?) ?([/.-]) ?(\d\d?) ?\2 ?({YEAR}|\d\d)(?![\d/]|\.\d)")
_PATTERN = re.compile(r"\b(dd?|mm?) ?[/.-] ?(?!\1)(?:dd?|mm?) ?[/.-] ?yy", re.I)
_NAME = "|".join(name[:3] for name in MONTHS)
_IN_WORDS = re.compile(
    rf"\b(?:(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?:{_NAME})[a-z]*\.?,?[ -]"
    rf"|(?:{_NAME})[a-z]*\.? \d\d?(?:st|nd|rd|th)?,? )\d{{4}}",
    re.I,
)
_OTHER_DOLLARS = re.compile(r"\b(?:GST|HST|VAT|ABN|Pty|Pte)\b")
_MIXED_ORDER = frozenset({"CAD", "JPY", "CNY", "KRW", "TWD", "ZAR"})
"""Currencies of countries that have no one order for day and month."""


def with_thin_spaces(text: str) -> str:
    """With the spaces of "14 800" made into those that `find_values` takes for thousands."""

    def joined(found: re.Match[str]) -> str:
        is_named = _NAMES_A_NUMBER.search(text, max(found.start() - 12, 0), found.start())
        is_other = is_named or any(
            own.match(text, found.end()) for own in (_STREET, _SIZES_A_THING)
        )
        return found[0] if is_other else found[0].replace(" ", "\u202f")

    return _SPACED.sub(joined, text)


class Conventions:
    """Of one document. Each is worked out when a value first needs it."""

    def __init__(self, texts: Sequence[str], currency: Callable[[], str | None]) -> None:
        self._texts = texts
        self._currency = currency

    @cached_property
    def is_spaced(self) -> bool:
        """Where commas group thousands, "120 340" is two columns of a table."""
        return not any(map(_COMMA_GROUP.search, self._texts)) or self._decimal_mark == ","

    def read(self, value: Value, printed: str, context: str) -> tuple[Value, str]:
        """The value as it is meant, and the doubt that is left. `context` is what names it."""
        if isinstance(value.magnitude, date):
            return self._date(value, value.magnitude, printed) if value.reading else (value, "")
        number = _EITHER_WAY.search(printed)
        return self._number(value, printed, number, context) if number else (value, "")

    def _number(
        self, value: Value, printed: str, number: re.Match[str], context: str
    ) -> tuple[Value, str]:
        mark, own = self._decimal_mark, number[2]
        if own == "," and mark != ",":
            return value, ""
        grouped, decimal = (_read_as(form, value, printed) for form in (r"\1,\3", r"\1.\g<3>0"))
        is_scaled = isinstance(decimal.magnitude, Decimal) and abs(decimal.magnitude) >= 1000
        is_rate = value.per not in (None, "quarter", *TIME_UNITS)
        is_sum = value.kind is Kind.AMOUNT and not (is_scaled or is_rate)
        doubt = (
            f"“{number[0]}” may have decimals or thousands, "
            "and the document's other numbers do not settle which."
        )
        if own == ",":
            return (grouped, doubt) if is_sum else (decimal, "")
        if value.kind is Kind.PERCENT:
            return decimal, ""
        if mark == ",":
            return grouped, ""
        if is_sum and value.unit in _POINT_GROUPERS:
            return (decimal, doubt) if mark and self._has_cents else (grouped, "")
        if mark == "." or is_scaled or is_rate or value.unit == "x":
            return decimal, ""
        if value.unit is None and _WHOLE_THINGS.search(context):
            return grouped, ""
        return grouped if is_sum and value.unit not in ("USD", "GBP") else decimal, doubt

    @cached_property
    def _has_cents(self) -> bool:
        return any(map(_WITH_CENTS.search, self._texts))

    @cached_property
    def _decimal_mark(self) -> str | None:
        votes: Counter[str] = Counter()
        for text in self._texts:
            for found in _DECIMAL_MARK.finditer(_LISTED.sub("", text)):
                mark = found[found.lastgroup or 0]
                votes[_other(mark) if found.lastgroup == "group" else mark] += 1
            votes[","] += len(_ROUND_SUM.findall(text))
            votes["."] += len(_GROUPED_SUM.findall(text))
            if votes["."] > ENOUGH_VOTES + 10 * votes[","]:
                break
        return _prevailing(votes)

    def _date(self, value: Value, day: date, printed: str) -> tuple[Value, str]:
        swapped = date(day.year, day.day, day.month)
        readings = {o: day if o == value.reading else swapped for o in (DAY_FIRST, MONTH_FIRST)}
        is_dotted = "." in printed
        orders = self._orders if "-" in printed else self._sure_orders
        votes = orders[is_dotted] or orders[not is_dotted]
        spelt = [order for order, own in readings.items() if own in self._spelt_dates[0]]
        order = _prevailing(votes) or (spelt[0] if len(spelt) == 1 else None)
        if order and (order == DAY_FIRST or orders[is_dotted] or not is_dotted):
            return replace(value, magnitude=readings[order], qualifier=None), ""
        if not votes and (order := DAY_FIRST if is_dotted else self._customary_order):
            return replace(value, magnitude=readings[order], qualifier=order), ""
        either = " or ".join(f"{MONTHS[d.month - 1]} {d.day}" for d in sorted(readings.values()))
        reason = "writes dates both ways" if votes else "has no other date that settles which"
        return value, f"“{printed}” may be {either}, and the document {reason}."

    @cached_property
    def _orders(self) -> dict[bool, Counter[str]]:
        return self._counted("/-")

    @cached_property
    def _sure_orders(self) -> dict[bool, Counter[str]]:
        """Beside dates that are written otherwise, "14-02-26" may be a sort code or a part."""
        return self._counted("/")

    def _counted(self, with_short_years: str) -> dict[bool, Counter[str]]:
        """The dates that have only one reading, for those with dots and for the others."""
        votes: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
        for text in self._texts:
            for first, separator, second, year in _IN_DIGITS.findall(text):
                least, most = sorted((int(first), int(second)))
                if 0 < least <= 12 < most <= 31 and (
                    separator in with_short_years or len(year) == 4
                ):
                    votes[separator == "."][DAY_FIRST if most == int(first) else MONTH_FIRST] += 1
            for found in _PATTERN.finditer(text):
                votes["." in found[0]][DAY_FIRST if found[1][0] in "dD" else MONTH_FIRST] += 1
        return votes

    @cached_property
    def _spelt_dates(self) -> tuple[set[object], Counter[str]]:
        """Those with the month in words, and the orders that they are written in."""
        found = [own for text in self._texts for own in _IN_WORDS.finditer(text)]
        days = {
            m.value.magnitude for text in {own[0] for own in found} for m in find_dates(fold(text))
        }
        return set(days), Counter(DAY_FIRST if own["day"] else MONTH_FIRST for own in found)

    @cached_property
    def _customary_order(self) -> str | None:
        """That of the country which its dates in words, its currency or a place point to."""
        currency, spelt = self._currency(), _prevailing(self._spelt_dates[1])
        if currency not in (None, "USD", *_MIXED_ORDER):
            return DAY_FIRST
        if spelt != DAY_FIRST and any(map(US_PLACE.search, self._texts)):
            return MONTH_FIRST
        is_american = currency == "USD" and not any(map(_OTHER_DOLLARS.search, self._texts))
        return spelt or (MONTH_FIRST if is_american else None)


def _read_as(form: str, value: Value, printed: str) -> Value:
    """With its digits written in a way that has only one reading."""
    plain = with_thin_spaces(_EITHER_WAY.sub(form, printed))
    read = read_figure(plain) or next((mention.value for mention in find_values(plain)), value)
    if isinstance(read.magnitude, date) or isinstance(value.magnitude, date):
        return value
    return replace(value, magnitude=read.magnitude.copy_sign(value.magnitude), range=read.range)


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _prevailing(votes: Counter[str]) -> str | None:
    return next((way for way, n in votes.items() if n > MAJORITY * (votes.total() - n)), None)
