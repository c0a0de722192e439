"""A cell's value as its spreadsheet shows it. The format carries the currency and the scale."""

import re
import sys
from datetime import date, datetime, time, timedelta
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|[#0?][#0?,.]*|\.[#0?]+,*|.', re.I | re.S)
_DIGITS = re.compile(r"\.?[#0?].*")
_UNHANDLED = re.compile(r"\[[<>=]|[0#]E[+-]|[?#]/[?#\d]", re.I)
"""Conditions, exponents and fractions."""
_WIDE = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)


def displayed(value: object, code: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if not abs(value) <= sys.float_info.max:
            return "#NUM!"  # As a spreadsheet shows what it cannot hold.
        # Spreadsheets keep 15 digits, which hides the noise in 0.1 + 0.2.
        return _number(Decimal(f"{value:.15g}"), code)
    if isinstance(value, date):
        return _date(value, code)
    return str(value) if isinstance(value, str | time | timedelta) else ""


def _date(value: date, code: str) -> str:
    """With the month in words, so that nobody has to guess what 01/02 means."""
    fields = re.sub(r'"[^"]*"|\[[^\]]*\]', "", code).lower()
    if "y" in fields and "d" not in fields:
        return f"{value:%B} {value.year}" if "m" in fields else str(value.year)
    has_time = isinstance(value, datetime) and "h" in fields and value.time() != time()
    return f"{value:%B} {value.day}, {value.year}" + f" {value:%H:%M}" * has_time


def _number(number: Decimal, code: str) -> str:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    own = 1 if number < 0 else 2 if number == 0 else 0
    tokens = sections[own] if own < len(sections) else sections[0]
    patterns = [t for t in tokens if _DIGITS.fullmatch(t) or t.lower() == "general"]
    if len(patterns) != 1 or _UNHANDLED.search(code):
        return f"{number:f}"
    figure = _figure(abs(number) * 100 ** tokens.count("%"), patterns[0])
    text = "".join(figure if token is patterns[0] else _literal(token) for token in tokens).strip()
    # Some formats show a loss by its colour alone.
    return f"-{text}" if number < 0 and not re.search(r"[-−(]", text) else text


def _figure(number: Decimal, pattern: str) -> str:
    if pattern.lower() == "general":
        return f"{number:f}"
    if not number and not pattern.strip("?"):
        return ""  # Padding beside the dash that accountants print for nothing.
    bare = pattern.rstrip(",")
    number /= 1000 ** (len(pattern) - len(bare))
    whole, _, decimals = bare.partition(".")
    rounded = number.quantize(Decimal(10) ** -len(decimals), context=_WIDE)
    integer, _, fraction = format(rounded, ",f" if "," in whole else "f").partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    return integer.zfill(whole.count("0")) + f".{fraction}" * bool(fraction)


def _literal(token: str) -> str:
    if token.startswith("[$"):
        sign = token[2:-1].partition("-")[0]
        return f" {sign} " if sign.isalpha() else sign
    if token[0] in "[_*":
        return ""
    return token.strip('"').removeprefix("\\")
