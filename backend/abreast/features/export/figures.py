"""Values as a spreadsheet holds them: a real number or date, and a format that shows the rest."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from abreast.engine.compare.comparison import Comparison, Difference, Row
from abreast.engine.magnitudes import align
from abreast.engine.reading.cell import COULD_NOT_TELL, Cell
from abreast.features.export.wording import marks
from abreast.text.values.prose import find_values
from abreast.text.values.units import COUNTABLE, SYMBOLS
from abreast.text.values.value import BUSINESS_DAYS, YEAR_UNIT, Kind, Value

_EXACT_DIGITS = 15
"""A spreadsheet rounds away any more."""
_FIRST_DATE = date(1900, 3, 1)
"""Spreadsheets disagree about the days before this one, or cannot hold them."""
_LONGEST_FORMAT = 255
"""Excel calls a file with a longer one damaged."""


@dataclass(frozen=True)
class Figure:
    value: Decimal | date
    format: str


def in_common_unit(comparison: Comparison) -> Comparison:
    """Numbers that will be sorted and added up must be in one unit: 60 beside 12 months, not 5
    years. The cells' words stay as they were."""
    return replace(comparison, rows=tuple(map(_converted, comparison.rows)))


def _converted(row: Row) -> Row:
    aligned = align([replace(cell, status="found") for cell in row.cells])
    if not (like := aligned.like) or like.kind is Kind.DATE:
        return row
    cells = (
        cell
        if number is None or cell.range
        else replace(cell, value=number, unit=like.unit, per=cell.per and like.per)
        for cell, number in zip(row.cells, aligned.magnitudes, strict=True)
    )
    return replace(row, cells=tuple(cells))


def cell_figure(cell: Cell) -> Figure | None:
    """None where only the words will do: text, a range, or too many digits."""
    if cell.value is None or cell.range or cell.status == "not_stated":
        return None
    value = Value(Kind.COUNT, cell.value, cell.unit, cell.per, cell.qualifier)
    before, words = _typed_around(cell) or (f"{value.bound} " if value.bound else "", "")
    after = (f"/{cell.per}" if cell.per else "") + words
    if cell.status == "unsure":
        before, after = f"{COULD_NOT_TELL} (perhaps {before}", f"{after})"
    after += marks(cell)
    if isinstance(cell.value, date):
        reading = f" (read {value.reading})" if value.reading else ""
        format = f"{_literal(before)}yyyy-mm-dd{_literal(reading + after)}"
        return _figure(cell.value, [format]) if cell.value >= _FIRST_DATE else None
    unit = "business day" if value.reading == BUSINESS_DAYS else cell.unit
    return _number(cell.value, unit, (before, f"{before}-"), after)


def difference_figure(difference: Difference) -> Figure | None:
    if difference.kind not in ("number", "date") or not difference.value:
        return None
    about = "about " if difference.approximate else ""
    unit = "year" if difference.unit == YEAR_UNIT else difference.unit
    # Only its text has the rest: "+2 business days", "−$100/month (per year converted …)".
    size = difference.text.partition(" (")[0]
    unit = "business day" if "business day" in size else unit
    per = "".join(size.partition("/")[1:])
    return _number(difference.value, unit, (f"{about}+", f"{about}-"), per)


def _typed_around(cell: Cell) -> tuple[str, str] | None:
    """What a person wrote before and after the value, as in "5% of revenue"."""
    is_typed = cell.origin == "edited" and not cell.citation
    if not is_typed or len(mentions := find_values(cell.text)) != 1:
        return None
    before, after = cell.text[: mentions[0].start], cell.text[mentions[0].end :]
    return (before, after) if any(map(str.isalpha, before + after)) else None


def _number(number: Decimal, unit: str | None, signs: tuple[str, str], after: str) -> Figure | None:
    """`signs` is what stands before a positive number, and before a negative one."""
    _, digits, exponent = number.normalize().as_tuple()
    if len(digits) > _EXACT_DIGITS or not isinstance(exponent, int):
        return None
    symbol, suffix = _around(unit, number)
    decimals = max(-exponent, 2 if symbol and exponent < 0 else 0)
    pattern = ("0" if unit == YEAR_UNIT else "#,##0") + ("." + "0" * decimals) * bool(decimals)
    if unit == "%":
        number, pattern = number / 100, f"{pattern}%"
    return _figure(
        number, [_literal(sign + symbol) + pattern + _literal(suffix + after) for sign in signs]
    )


def _around(unit: str | None, number: Decimal) -> tuple[str, str]:
    if unit is None or unit in ("%", YEAR_UNIT):
        return "", ""
    if len(unit) == 3 and unit.isupper():
        return SYMBOLS.get(unit, f"{unit} "), ""
    plural = "s" if unit.removeprefix("business ") in COUNTABLE and abs(number) != 1 else ""
    return "", unit if unit == "x" else f" {unit}{plural}"


def _figure(value: Decimal | date, sections: list[str]) -> Figure | None:
    format = ";".join(sections)
    return Figure(value, format) if len(format) <= _LONGEST_FORMAT else None


def _literal(text: str) -> str:
    plain = "".join(letter for letter in text if letter.isprintable() and letter not in '"\\')
    return f'"{plain}"' if plain else ""
