"""CSV, with whichever separator and decimal mark it was saved."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from abreast.documents.formats.blocks import BlockCell, CellRow, ParsedFile
from abreast.documents.formats.decoding import read_text_file
from abreast.documents.formats.number_formats import with_dates
from abreast.documents.formats.tables import table_blocks
from abreast.documents.limits import FileLimits
from abreast.errors import UnreadableError

_SAMPLE = 65_536
_HINT = re.compile(r'"?sep=(.)"?.*\n', re.I)
_FENCED = re.compile(r"```\w*\n(.*\n)```", re.S)
"""As it is copied from a chat or a README."""
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-+\d].*)""")
_EXPONENT = re.compile(r"-?\d\.\d+E[+-]\d\d", re.I)
_TRAILING_MINUS = re.compile(r"\d[\d,.]*-")
_NUMBER = re.compile(
    r"([-−+(]?\s?(?:[$€£]|[A-Z]{3})?\s?-?)(\d[\d.,\s]*\d)(\s?(?:[$€£%]|[A-Z]{3})?\)?)"
)
_DECIMAL_COMMA = re.compile(r"(?:\d{1,3}(?:[.\s]\d{3})+|\d+)(?:,\d+)?")
_DECIMAL_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:,\d\d)*(?:[,\s]\d{3})+|\d+)(?:\.\d+)?")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def read_csv_file(path: Path, limits: FileLimits) -> ParsedFile:
    return read_text_file(path, limits, read_delimited)


def read_delimited(text: str) -> ParsedFile:
    fenced = _FENCED.fullmatch(text.strip())
    text = fenced[1] if fenced else text
    hint = _HINT.match(text)
    text = text[hint.end() :] if hint else text
    separator = hint[1] if hint else max("\t;|,", key=lambda mark: _regularity(text, mark))
    rows = [
        [
            BlockCell(value, column, locator=f"{column_name(column)}{number}")
            for column, field in enumerate(fields)
            if (value := _unwrapped(field.strip()))
        ]
        for number, fields in enumerate(_records(text, separator), 1)
    ]
    rows, warnings = _with_decimal_points(rows, separator)
    return with_dates(ParsedFile(list(table_blocks(rows)), warnings))


def column_name(column: int) -> str:
    """0 is A, and 26 is AA."""
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _records(text: str, separator: str) -> list[list[str]]:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except (csv.Error, ValueError) as error:
        raise UnreadableError(
            f"The CSV file is malformed: {error}. Save it again.", "damaged"
        ) from error


def _regularity(text: str, separator: str) -> int:
    """How many rows agree on their width. `csv.Sniffer` is misled by titles and decimal commas."""
    widths = Counter(len(row) for row in _records(text[:_SAMPLE], separator) if len(row) > 1)
    return max(widths.values(), default=0)


def _unwrapped(field: str) -> str:
    """As a person would write it, without the notations of spreadsheets and ledgers."""
    if _EXPONENT.fullmatch(field):
        return f"{Decimal(field):f}"
    if _TRAILING_MINUS.fullmatch(field):
        return f"-{field[:-1]}"
    found = _KEPT_AS_TEXT.fullmatch(field)
    return (found[1] or found[2] or "") if found else field


def _with_decimal_points(
    rows: list[CellRow], separator: str
) -> tuple[list[CellRow], tuple[str, ...]]:
    """Whether 1.250 is a thousand and more is settled by the file's other numbers."""
    numbers = [(cell, n[2]) for row in rows for cell in row if (n := _NUMBER.fullmatch(cell.text))]
    styles = {
        (bool(_DECIMAL_COMMA.fullmatch(digits)), bool(_DECIMAL_POINT.fullmatch(digits)))
        for _, digits in numbers
    }
    has_commas, has_points = (True, False) in styles, (False, True) in styles
    if has_commas and not has_points:
        rows = [[_with_decimal_point(cell) for cell in row] for row in rows]
        return rows, ("The file has decimal commas, so 1.234,5 is shown as 1,234.5.",)
    doubtful = next((cell for cell, digits in numbers if _EITHER.fullmatch(digits)), None)
    if doubtful and (has_commas or (separator == ";" and not has_points)):
        return rows, (
            f"{doubtful.text} in {doubtful.locator} may have decimals or thousands. "
            "Check such figures, or save the file as XLSX.",
        )
    return rows, ()


def _with_decimal_point(cell: BlockCell) -> BlockCell:
    found = _NUMBER.fullmatch(cell.text)
    if not found or not _DECIMAL_COMMA.fullmatch(found[2]):
        return cell
    whole, _, decimals = found[2].partition(",")
    # With exactly three decimals, the figure would again look like thousands.
    decimals += "0" * (len(decimals) == 3)
    digits = re.sub(r"[.\s]", ",", whole) + f".{decimals}" * bool(decimals)
    return replace(cell, text=found[1] + digits + found[3])
