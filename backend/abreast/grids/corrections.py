"""What a person says that a cell should hold."""

import re
from dataclasses import dataclass, replace

from abreast.compare.comparison import Cell
from abreast.compare.magnitudes import cell_value
from abreast.errors import InvalidError
from abreast.values.display import show
from abreast.values.figures import read_figure
from abreast.values.prose import find_values
from abreast.values.value import YEAR_UNIT, Kind, Value

NOT_STATED = "Not stated"

_WORD = re.compile(r"[^\W_]+")
_SPARE_WORDS = 3
"""With up to this many other words, "45 days from written notice" is still a duration."""


@dataclass(frozen=True)
class Correction:
    """Typed text, or the position of one of the reading's candidates. Neither undoes it."""

    text: str | None = None
    candidate: int | None = None

    def of(self, reading: Cell, usual: Value | None) -> Cell | None:
        """`usual` is a value of the same aspect, for a unit or basis that is not typed."""
        if self.candidate is not None:
            return _picked(reading, self.candidate)
        return None if self.text is None else _typed(reading, self.text, usual)


def _picked(reading: Cell, position: int) -> Cell:
    if not 0 <= position < len(reading.candidates):
        raise InvalidError(
            f"The cell has {len(reading.candidates)} candidates, counted from 0. "
            "Pick one of them, or type the value.",
            "no_such_candidate",
        )
    return replace(reading.candidates[position], status="found", origin="edited")


def _typed(reading: Cell, text: str, usual: Value | None) -> Cell:
    """It has no citation: the words on the page may well say something else."""
    text = " ".join(text.split())
    if text.casefold() in ("", NOT_STATED.casefold()):
        return Cell(reading.document_id, "not_stated", NOT_STATED, origin="edited")
    cell = Cell(reading.document_id, "found", text, origin="edited")
    like = cell_value(reading) or usual
    if not (typed := _value(text, like)):
        return cell
    value = _completed(typed, like)
    return replace(
        cell,
        text=text if value == typed else show(value),
        value=value.magnitude,
        unit=value.unit,
        per=value.per,
        qualifier=value.qualifier,
        range=value.range,
    )


def _value(text: str, like: Value | None) -> Value | None:
    value = read_figure(text)
    if value is None and len(mentions := find_values(text)) == 1:
        rest = _WORD.findall(f"{text[: mentions[0].start]} {text[mentions[0].end :]}")
        is_bare = mentions[0].value.unit in (None, YEAR_UNIT)
        # "Suite 200" among names is a name, but "120 units" among counts is a count.
        is_count = like is not None and like.unit == mentions[0].value.unit
        if len(rest) <= (_SPARE_WORDS if is_count or not is_bare else 0):
            value = mentions[0].value
    return value


def _completed(value: Value, like: Value | None) -> Value:
    """Whoever types "5.9" over 6.2% means 5.9%."""
    if like and like.kind is not Kind.DATE and value.unit in (None, YEAR_UNIT, like.unit):
        return replace(value, kind=like.kind, unit=like.unit, per=value.per or like.per)
    return value
