"""Dates in folded text."""

import re
from collections.abc import Iterator
from datetime import date

from babel.dates import get_month_names

from abreast.text.values.numerals import ORDINAL, WORDS, read_words
from abreast.text.values.spelling import any_of
from abreast.text.values.value import DAY_FIRST, MONTH_FIRST, Kind, Mention, Value

MONTHS = re.findall(
    r"\w+",
    "January February March April May June July August September October November December",
)
LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
"""Besides English, those whose names for the months are read."""
_ENGLISH = {"sept": 9} | {
    form.lower(): number for number, name in enumerate(MONTHS, 1) for form in (name, name[:3])
}
_MONTH_NUMBERS = _ENGLISH | {
    name.lower(): number
    for language in LANGUAGES
    for number, name in get_month_names(locale=language).items()
}
_CENTURY_PIVOT = 69  # As in POSIX: 68 is 2068 and 69 is 1969.

MONTH = any_of(_ENGLISH)
_MONTH = rf"(?<![a-z])(?P<month>{any_of(_MONTH_NUMBERS)})(?![a-z])\.?"
_DAY = rf"(?P<day>{ORDINAL}|[0-9]{{1,2}}(?![0-9]))(?: ?\({ORDINAL}\))?"
_GAP = r"[ ,\[\]]{0,24}+"
_YEAR = rf"(?:1 ?[89]|2 ?[01]) {{0,4}}[0-9] {{0,2}}[0-9]|two thousand(?:(?: and)? {WORDS})?"
_END = r"(?:(?![0-9%]|[.,/][0-9])|(?<=[0-9]{4})(?=[0-2][0-9]:[0-5][0-9]))"
"""A scan may lose the space between a year and the time of day."""
_SHORT_YEAR = r"(?:(?<=[a-z][-/])|(?<=[a-z])|(?<=[0-9] [a-z]{3} )(?!.. [a-z]))[0-9]{2}(?!:)"
_NAMED = [
    re.compile(
        rf"{_MONTH}{_GAP}(?:the )?-?{_DAY}{_GAP}(?:[.-]|of)?{_GAP}"
        rf"(?P<year>{_YEAR}|'[0-9]{{2}}){_END}"
    ),
    re.compile(
        rf"(?<![a-z0-9$])(?<![0-9][.,]){_DAY}[./-]?{_GAP}(?:day{_GAP})?(?:(?:of|de){_GAP})?"
        rf"{_MONTH}{_GAP}(?:[/-]|of|de|in the year(?: of)?)?{_GAP}"
        rf"(?P<year>{_YEAR}|'[0-9]{{2}}|{_SHORT_YEAR}){_END}"
    ),
]
_HAS_MONTH = re.compile(_MONTH)
_NUMERIC = re.compile(
    r"(?<![a-z0-9$/])(?<![0-9][.,-])([0-9]{1,2}|[0-9]{4}) {0,2}([/.-]) {0,2}([0-9]{1,2}) {0,2}\2"
    rf" {{0,2}}([0-9]{{4}}|[0-9]{{1,2}}){_END}(?!-[0-9]{{1,2}}(?![0-9/.]))"
)
_PLAUSIBLE_YEARS = range(1800, 2200)


def find_dates(folded: str) -> Iterator[Mention]:
    """Every reading of a date. Two of them may overlap."""
    if _HAS_MONTH.search(folded):
        for pattern in _NAMED:
            for match in pattern.finditer(folded):
                month = _MONTH_NUMBERS[match["month"]]
                if value := _date(_year(match["year"]), month, read_words(match["day"])):
                    yield Mention(value, *match.span())
    for match in _NUMERIC.finditer(folded):
        if value := _numeric(match):
            yield Mention(value, *match.span())


def _numeric(match: re.Match[str]) -> Value | None:
    first, separator, second, last = match.groups()
    if len(first) == 4:
        return _date(int(first), int(second), int(last))
    # "4.2.11" numbers a section; a date with dots and a short year pads its parts.
    if len(last) == 1 or (separator == "." and len(last) == 2 and len(match[0]) != len("03.05.11")):
        return None
    if separator == "." and len(last) == 2 and len(first + second) < 4:
        return None
    year, a, b = _year(last), int(first), int(second)
    if a > 12 or a == b:
        return _date(year, b, a)
    if b > 12:
        return _date(year, a, b)
    return _date(year, b, a, DAY_FIRST) if separator == "." else _date(year, a, b, MONTH_FIRST)


def _year(printed: str) -> int:
    digits = re.sub(r"[^0-9]", "", printed)
    year = read_words(digits or printed)
    if len(digits) == 2:
        return year + (2000 if year < _CENTURY_PIVOT else 1900)
    return year


def _date(year: int, month: int, day: int, reading: str | None = None) -> Value | None:
    if year not in _PLAUSIBLE_YEARS:
        return None
    try:
        return Value(Kind.DATE, date(year, month, day), "date", qualifier=reading)
    except ValueError:
        return None
