"""What figures and years look like in print. `values` reads what they amount to."""

import re

NUMBER = r"\d+(?:[.,]\d+)*"
"""Digits with their separators, in any convention: "1,250.50", "1.250,50", "4.2.1"."""
YEAR = r"(?:19|20)[0-9][0-9]"
RECENT_YEAR = r"(?:19[5-9]|20[0-6])[0-9]"
"""For the cells of a table, where "1920" and "2080" are more often counts than years."""
YEAR_IN_LABEL = rf"(?<!\d)({YEAR})(?!\d)"
"""In a file name or a printed period any mark may touch it: "report.2019", "31.12.2019"."""
SHORT_FISCAL_YEAR = r"\bFY\s?'?(\d\d)"


def standing_alone(pattern: str) -> str:
    """Where it is no part of a longer figure, an amount or a percentage."""
    return rf"(?<![\d$€£.,])(?:{pattern})(?![\d%]|[.,]\d)"


_YEAR = re.compile(YEAR)
_YEARS_IN_TEXT = re.compile(rf"{standing_alone(f'({YEAR})')}|{SHORT_FISCAL_YEAR}\b")
_YEARS_IN_LABEL = re.compile(rf"{YEAR_IN_LABEL}|{SHORT_FISCAL_YEAR}\b")
_ONLY_FIGURE = re.compile(
    r"[(\[]?[-−–+]?(?:[A-Z]{0,2}[$€£¥])?\(?[-−]?\.?\d[\d.,']*\)?[%x]?\)?\S{0,3}|[-–—−]+%?"
)
_FIGURE = re.compile(rf"[$€£]?{NUMBER}(?:%|[KMB]\b| (?:thousand|million|billion)\b)?")
_AMOUNT = re.compile(r"[$€£]\s?\d|\d\s?(?:%|percent|million|billion|basis point)|\d,\d{3}")


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def is_figure(text: str) -> bool:
    """It is one figure as a table prints it, or the dash that stands for none."""
    return bool(_ONLY_FIGURE.fullmatch(text.replace(" ", "")))


def printed_figures(text: str) -> list[str]:
    """Each as it is written, with its currency sign and its scale: "$1.2 million"."""
    return _FIGURE.findall(text)


def has_amount(text: str) -> bool:
    """Money, a percentage or a large count, where a year or a day would not do."""
    return bool(_AMOUNT.search(text))


def is_year(word: str) -> bool:
    return bool(_YEAR.fullmatch(word))


def years_in(text: str) -> list[int]:
    """In order. "FY19" is 2019, and "$2019" is no year."""
    return [full_year(*found) for found in _YEARS_IN_TEXT.findall(text)]


def years_in_label(label: str) -> list[int]:
    """`years_in` for a text that is known to name a period, and so holds no amounts."""
    return [full_year(*found) for found in _YEARS_IN_LABEL.findall(label)]


def full_year(long: str, short: str) -> int:
    """From a pattern's two groups, of which one has matched: four digits, or the last two."""
    return int(long or f"20{short}")
