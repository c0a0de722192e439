"""Finding the titles, headers and tables among rows of cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from abreast.documents.formats.blocks import Block, Grid, Row, Slot, text_block
from abreast.documents.lines import is_figure

MOST_HEADER_ROWS = 3
MOST_PREAMBLE_ROWS = 12
"""Pairs such as "Exported by | Finance", which exports put above their table."""
LONGEST_SECTION = 10
"""In words. A longer cell that is alone in its row is a note."""
LONGEST_CELL = 700
"""In characters. A longer one is prose that was laid out in a table, and may not fit a page."""

_PERIOD = re.compile(r"(?<![\d$€£.,])(?:19[5-9]|20[0-6])\d(?![\d%]|[.,]\d)|\bFY\s?'?\d\d", re.I)
_AMOUNT = re.compile(r"\(?-?(?:[$€£¥]|[A-Z]{3} )\s?\(?-?[1-9]")
_CLAUSE_MARK = re.compile(r"[•●▪·]|\(\w{1,4}\)|\w{1,2}[.)]")
_COLUMN_NAME = re.compile(r"value|amount|details?|description|terms?|answer", re.I)


def grid_blocks(rows: Sequence[Row]) -> Iterator[Block]:
    """An empty row stands for a gap. Gaps alone end no table, since people space their rows."""
    filled = [(_signs_joined(row), n > 0 and not rows[n - 1]) for n, row in enumerate(rows) if row]
    header: list[Row] = []
    body: list[Row] = []
    for position, (row, after_gap) in enumerate(filled):
        below = [other for other, _ in filled[position + 1 : position + 8]]
        if _is_prose(row):
            yield from _finished(header, body)
            yield from _as_text(row)
            header, body = header * (len(row) > 1 and bool(body)), []
        elif not body and _heads(row, header, below):
            header = [*header, row]
        elif len(row) == 1 and not _is_section(row, body or header, below):
            yield from _finished(header, body)
            yield from _as_text(row)
            header, body = [], []
        elif body and _heads_another(row, header + body, below, after_gap):
            yield from _finished(header, body)
            header, body = [row], []
        else:
            body.append(row)
    yield from _finished(header, body)


def is_value(text: str) -> bool:
    """A figure that names no period."""
    return (is_figure(text) or bool(_AMOUNT.match(text))) and not _PERIOD.search(text)


def names_periods(row: Row) -> bool:
    return len(row) > 1 and all(_PERIOD.search(slot.text) for slot in row[1:])


def _has_values(row: Row) -> bool:
    return any(is_value(slot.text) for slot in row)


def _is_prose(row: Row) -> bool:
    is_clause = len(row) == 2 and _CLAUSE_MARK.fullmatch(row[0].text)
    return bool(is_clause) or any(len(slot.text) > LONGEST_CELL for slot in row)


def _heads(row: Row, header: list[Row], below: list[Row]) -> bool:
    wide = [other for other in below if len(other) > 1]
    if _has_values(row) or not wide or len(header) >= MOST_HEADER_ROWS:
        return False
    if row[0].column > min(other[0].column for other in wide) and not is_value(wide[0][-1].text):
        return not header or names_periods(row) or _has_values(wide[-1])
    if all(row[0].column > other[0].column for other in wide if _has_values(other)) and any(
        map(_has_values, wide)
    ):
        return True
    if len(row) == 1:
        return False
    if header:
        return len(row) > len(header[-1]) and (names_periods(row) or _has_values(wide[0]))
    if row[1].column > row[0].column + 1 and len(wide[0]) > 2 and not _has_values(wide[0]):
        return True  # names for groups of columns
    if len(row) > 2 or all(slot.bold for slot in row) or _COLUMN_NAME.fullmatch(row[1].text):
        return True
    # "Tenant | Acme" above "Rent | $900" and "Term | 5 years" is a row like them.
    return all(len(other) == 2 and is_value(other[1].text) for other in wide)


def _heads_another(row: Row, above: list[Row], below: list[Row], after_gap: bool) -> bool:
    if not _heads(row, [], below):
        return False
    if len(row) > 2 and len(above) <= MOST_PREAMBLE_ROWS and all(len(r) <= 2 for r in above):
        return True
    is_marked = len(row) > 2 or all(slot.bold for slot in row)
    return is_marked and after_gap and _has_values(above[-1])


def _is_section(row: Row, above: list[Row], below: list[Row]) -> bool:
    """ "Operating expenses" inside a table, as opposed to the title of the next one."""
    if not above or len(row[0].text.split()) > LONGEST_SECTION:
        return False
    at = next((n for n, other in enumerate(below) if len(other) > 1), None)
    if at is None:
        return len(above[-1]) > 1 and row[0].column > above[-1][0].column
    return not (_heads(below[at], [], below[at + 1 :]) and any(map(_has_values, above[-3:])))


def _finished(header: list[Row], body: list[Row]) -> Iterator[Block]:
    if body:
        yield Grid(header, body)
    else:
        for row in header:
            yield from _as_text(row)


def _as_text(row: Row) -> Iterator[Block]:
    first, *others = " ".join(slot.text for slot in row).split("\n")
    for text in (first, *others):
        if text.strip():
            yield text_block(text, bold=len(row) == 1 and row[0].bold, locator=row[-1].locator)


def _signs_joined(row: Row) -> Row:
    """Financial tables give "$", ")" and "%" cells of their own, to line the digits up."""
    joined: list[Slot] = []
    for slot in row:
        if joined and joined[-1].text in ("$", "€", "£", "(") and is_figure(slot.text):
            joined[-1] = replace(slot, text=joined[-1].text + slot.text)
        elif joined and slot.text in (")", "%", ")%", "%)") and is_figure(joined[-1].text):
            joined[-1] = replace(joined[-1], text=joined[-1].text + slot.text)
        else:
            joined.append(slot)
    return joined
