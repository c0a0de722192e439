"""A cell's value as its spreadsheet shows it. The format carries the currency and the scale.

A date that was saved without one is a count of days, such as 45720.
"""

import re
import sys
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal

from abreast.documents.formats.blocks import Block, BlockCell, BlockTable, CellRow, ParsedFile

EPOCH = date(1899, 12, 30)
SERIALS = range(18_264, 73_051)
"""From 1950 to 2099."""

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|[#0?][#0?,.]*|\.[#0?]+,*|.', re.I | re.S)
_DIGITS = re.compile(r"\.?[#0?].*")
_UNHANDLED = re.compile(r"[0#]E[+-]|[?#]/[?#\d]", re.I)
"""Exponents and fractions."""
_CONDITION = re.compile(r"\[([<>]=?|<>|=) ?(-?\d+(?:\.\d+)?)\]")
_ORDERS = {-1: "<", 0: "=", 1: ">"}
_WIDE = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)

_SERIAL = re.compile(r"(\d{5})(?:\.\d+)?")
_NAMES_DATE = re.compile(
    r"^date (?:of|signed|issued|due|paid)\b|(?<!\bto )\b(?:dated?|expiry|expires|expiration"
    r"|deadline|maturity|commencement|(?:due|signed|created|issued|starts|ends) (?:on|at))$"
)
_AT_A_DATE = re.compile(r"^(?!date\b).+ (?:at|on|upon|as of|before|after|since|until) (?!date$)\w")
"""As in "Value at maturity", which is a sum."""


def displayed(value: object, code: str) -> str:
    if code and not code.strip("; ") and (code.count(";") > 2 or not isinstance(value, str)):
        return ""  # The usual way to hide a cell.
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if not abs(value) <= sys.float_info.max:
            return "#NUM!"  # As a spreadsheet shows what it cannot hold.
        # Spreadsheets keep 15 digits, which hides the noise in 0.1 + 0.2.
        return _number(Decimal(f"{value:.15g}"), code)
    if isinstance(value, date):
        return _date(value, code)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        clock = f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * ("s" in code.lower())
        return "-" * (value.days < 0) + clock
    return str(value) if isinstance(value, str | time) else ""


def with_dates(parsed: ParsedFile, epoch: date = EPOCH) -> ParsedFile:
    """Only where the row's label or the column's header says that it is a date."""
    changed: list[tuple[BlockCell, str]] = []

    def dated(row: CellRow, columns: set[int]) -> CellRow:
        own = list(row)
        for at, cell in enumerate(row):
            found = _SERIAL.fullmatch(cell.text)
            if not found or int(found[1]) not in SERIALS:
                continue
            if cell.column in columns or (at and any(_names_date(row[n]) for n in {0, at - 1})):
                day = epoch + timedelta(int(found[1]))
                own[at] = replace(cell, text=f"{day:%B} {day.day}, {day.year}")
                changed.append((cell, own[at].text))
        return own

    blocks: list[Block] = []
    for block in parsed.blocks:
        if isinstance(block, BlockTable):
            columns = {cell.column for row in block.header for cell in row if _names_date(cell)}
            block = BlockTable(block.header, [dated(row, columns) for row in block.rows])
        blocks.append(block)
    warnings = tuple(
        f"Dates saved as a count of days were converted: {cell.text} in {cell.locator} is {day}."
        for cell, day in changed[:1]
    )
    return ParsedFile(blocks, parsed.warnings + warnings)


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
    tokens = _section(number, sections)
    patterns = [t for t in tokens if _DIGITS.fullmatch(t) or t.lower() == "general"]
    if not patterns and "@" not in tokens and not any(map(str.isalpha, tokens)) and code:
        return "".join(map(_literal, tokens)).strip() or f"{number:f}"  # "-", "Yes", "n/a"
    if len(patterns) != 1 or _UNHANDLED.search(code):
        # Digits in groups of the format's own, as for lakhs, keep the sign before them.
        lead = tokens[: tokens.index(patterns[0])] if patterns else []
        sign = "".join(map(_literal, lead)).strip("-( ")
        return "-" * (number < 0) + f"{sign}{abs(number):f}"
    figure = _figure(abs(number) * 100 ** tokens.count("%"), patterns[0])
    text = "".join(figure if token is patterns[0] else _literal(token) for token in tokens).strip()
    # Some formats show a loss by its colour alone.
    return f"-{text}" if number < 0 and not re.search(r"[-−(]", text) else text


def _section(number: Decimal, sections: list[list[str]]) -> list[str]:
    """The part of a format that is for this number: by its conditions, or else by sign."""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, own)), None) for own in sections]
    if not any(conditions):
        own = 1 if number < 0 else 2 if number == 0 else 0
        return sections[own] if own < len(sections) else sections[0]
    for tokens, condition in zip(sections, conditions, strict=True):
        if not condition or _ORDERS[int(number.compare(Decimal(condition[2])))] in condition[1]:
            return tokens
    return ["General"]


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


def _names_date(cell: BlockCell) -> bool:
    """Also as a database spells it: "start_date", "StartDate"."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell.text.partition("(")[0])
    name = " ".join(re.findall(r"[a-z]+", name.lower()))
    return bool(_NAMES_DATE.search(name)) and not _AT_A_DATE.match(name)
