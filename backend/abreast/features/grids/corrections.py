"""What a person says that a cell should hold."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from abreast.engine.glossary.glossary import Glossary
from abreast.engine.magnitudes import cell_value
from abreast.engine.operations.typed_cells import as_choice, named_choices
from abreast.engine.operations.yes_no import is_yes_no
from abreast.engine.reading.cell import COULD_NOT_TELL, NOT_STATED, Cell, with_value
from abreast.errors import InvalidError
from abreast.platform.storage.columns import GridColumn
from abreast.text.values.display import show
from abreast.text.values.figures import read_figure
from abreast.text.values.prose import find_values
from abreast.text.values.value import BUSINESS_DAYS, YEAR_UNIT, Kind, Mention, Value
from abreast.text.words import listed

_WORD = re.compile(r"[^\W_]+")
_SPARE_WORDS = 3
"""With up to this many other words, "45 days from written notice" is still a duration."""
_FORMULA = re.compile(r"[+×*]|\b(?:plus|minus|times|half|twice|double|not|or)\b", re.I)
"""Before a figure, as in "CPI + 2%", these say that it is not the value."""
_ANSWERS: dict[str, Literal["yes", "no"]] = {"yes": "yes", "y": "yes", "no": "no", "n": "no"}
_YEARS = range(1000, 3000)
_DASHES = "-–—―−"
"""Alone, one means "nothing here", where a printed table would mean zero."""


@dataclass(frozen=True)
class Correction:
    """Typed text, or the position of one of the reading's candidates. Neither undoes it."""

    text: str | None = None
    candidate: int | None = None

    def of(self, reading: Cell, usual: Value | None, current: Cell | None = None) -> Cell | None:
        """`usual` is a value of the same aspect, for a unit or basis that is not typed."""
        if self.candidate is not None:
            return _picked(reading, self.candidate)
        if self.text is None:
            return None
        cell = _typed(reading, self.text, usual)
        known = (current or reading, reading, *reading.candidates)
        return next((_again(own) for own in known if _says(own, cell)), cell)


def fitted(column: GridColumn, cell: Cell, reading: Cell, glossary: Glossary) -> Cell:
    """A person's value in the form of its column. A yes or no keeps the clause that it is about."""
    if cell.status == "not_stated":
        return cell
    said = _ANSWERS.get(cell.text.casefold().rstrip("."))
    if said and (column.type == "yes_no" or reading.answer or is_yes_no(column.asked)):
        cell = replace(cell, text=said.capitalize(), answer=said)
    elif column.type == "yes_no":
        raise InvalidError(f"“{column.name}” takes yes, no or not stated.", "bad_value")
    elif column.choices and (named := named_choices(column, cell, glossary)):
        cell = as_choice(cell, named)
    elif column.choices and not cell.citation:
        choices = listed([f"“{own}”" for own in column.choices], "or")
        raise InvalidError(f"“{column.name}” takes {choices}, or not stated.", "bad_value")
    else:
        return cell
    source = cell if cell.citation else reading
    return replace(cell, citation=source.citation, continued=source.continued)


def _says(known: Cell, typed: Cell) -> bool:
    if typed.status == "not_stated" or known.text == COULD_NOT_TELL:
        return False
    is_same_value = typed.value is not None and cell_value(known) == cell_value(typed)
    is_same_text = known.text.casefold() == typed.text.casefold()
    return is_same_text or bool(is_same_value and _alone(typed.text))


def _again(known: Cell) -> Cell:
    """What the page says, confirmed, keeps its citation."""
    return replace(known, status="found", origin="edited", candidates=())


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
    if text.strip(_DASHES).casefold() in ("", NOT_STATED.casefold()):
        return Cell(reading.document_id, "not_stated", NOT_STATED, origin="edited")
    cell = Cell(reading.document_id, "found", text, origin="edited")
    like = cell_value(reading) or usual
    if typed := _alone(text):
        value = _completed(typed, like)
    elif typed := _among_words(text, like):
        value = typed  # Nothing is filled in: the words may be the basis, as in "$30,000 total".
    else:
        return cell
    return with_value(replace(cell, text=text if value == typed else show(value)), value)


def _alone(text: str) -> Value | None:
    if value := read_figure(text):
        return value
    mentions = find_values(text)
    return mentions[0].value if len(mentions) == 1 and not _rest(text, mentions[0]) else None


def _among_words(text: str, like: Value | None) -> Value | None:
    if len(mentions := find_values(text)) != 1:
        return None
    value = mentions[0].value
    # "Suite 200" among names is a name, but "120 units" among counts is a count.
    is_name = value.unit in (None, YEAR_UNIT) and (like is None or like.unit != value.unit)
    is_formula = not value.bound and _FORMULA.search(text, 0, mentions[0].start)
    return None if is_name or is_formula or len(_rest(text, mentions[0])) > _SPARE_WORDS else value


def _rest(text: str, mention: Mention) -> list[str]:
    return _WORD.findall(f"{text[: mention.start]} {text[mention.end :]}")


def _completed(value: Value, like: Value | None) -> Value:
    """Whoever types "5.9" over 6.2% means 5.9%."""
    if like is None or value.unit not in (None, YEAR_UNIT, like.unit):
        return value
    if like.kind is Kind.DATE or like.unit == YEAR_UNIT:
        is_year = value.unit is None and value.magnitude in _YEARS
        return replace(value, unit=YEAR_UNIT) if is_year else value
    if value.unit is None and like.reading == BUSINESS_DAYS:
        value = replace(value, qualifier=", ".join(filter(None, [value.bound, BUSINESS_DAYS])))
    return replace(value, kind=like.kind, unit=like.unit, per=value.per or like.per)
