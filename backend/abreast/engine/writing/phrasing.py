"""The words that sentences about rows are made of."""

import re
from collections.abc import Sequence

from abreast.engine.compare.comparison import Row
from abreast.engine.magnitudes import found_value, in_common_units
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.markup import Citer, escape
from abreast.text.values.measures import dimension_of
from abreast.text.values.value import YEAR_UNIT, Kind
from abreast.text.words import listed, singular, unpunctuated, words


def subject(row: Row) -> str:
    """The aspect inside a sentence: "cap rate", but "NOI"."""
    return f"answer to {matter(row)}" if is_question(row) else in_sentence(row.aspect)


def matter(row: Row) -> str:
    """The aspect after "on"."""
    return quoted(row.aspect) if is_question(row) else subject(row)


def is_question(row: Row) -> bool:
    return row.aspect.endswith("?")


def in_sentence(title: str) -> str:
    return escape(re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), title.strip(" :")))


def is_plural(row: Row) -> bool:
    head = re.split(r" (?:of|per|to|for|on) |[(,]", row.aspect)[0]
    return not is_question(row) and any(singular(word) != word for word in words(head)[-1:])


def is_counted(row: Row) -> bool:
    """Whether the aspect names things to count, as "employees" does."""
    value = next(filter(None, map(found_value, row.cells)), None)
    return value is not None and value.kind is Kind.COUNT and not value.unit and is_plural(row)


def ranked(row: Row) -> list[Cell]:
    """The cells that can be put in order, highest first. Empty unless two can."""
    pairs = zip(in_common_units(row.cells), row.cells, strict=True)
    known = [(number, cell) for number, cell in pairs if number is not None]
    return [cell for _, cell in sorted(known, key=lambda pair: -pair[0])]


def level(row: Row, cells: Sequence[Cell]) -> list[Cell]:
    """Those of the ranked cells that equal the first."""
    numbers = dict(zip(row.cells, in_common_units(row.cells), strict=True))
    return [cell for cell in cells if numbers[cell] == numbers[cells[0]]]


def degree(row: Row, highest: bool, of_many: bool = False) -> str:
    """ "the higher", "the longest", "more"."""
    value = next(filter(None, map(found_value, row.cells)))
    if value.kind is Kind.DATE or value.unit == YEAR_UNIT:
        pair = ("the later", "the latest") if highest else ("the earlier", "the earliest")
    elif value.kind is Kind.DURATION:
        pair = ("the longer", "the longest") if highest else ("the shorter", "the shortest")
    elif dimension_of(value.unit) == "[length] ** 2":
        pair = ("the larger", "the largest") if highest else ("the smaller", "the smallest")
    elif is_counted(row):
        pair = ("more", "the most") if highest else ("fewer", "the fewest")
    else:
        pair = ("the higher", "the highest") if highest else ("the lower", "the lowest")
    return pair[of_many]


def cited(cell: Cell, citer: Citer) -> str:
    return escape(cell.text) + citer.mark(cell.citation)


def quoted(text: str) -> str:
    return f"“{escape(text.removesuffix('.'))}”"


def by_wording(cells: Sequence[Cell]) -> list[list[Cell]]:
    groups: dict[str, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(unpunctuated(cell.text), []).append(cell)
    return list(groups.values())


def everyone(cells: Sequence[Cell]) -> str:
    return "Both documents" if len(cells) == 2 else "All the documents"


def names(cells: Sequence[Cell], citer: Citer) -> str:
    return listed([citer.name(cell.document_id) for cell in cells])


def verb(cells: Sequence[Cell], one: str, several: str) -> str:
    return one if len(cells) == 1 else several
