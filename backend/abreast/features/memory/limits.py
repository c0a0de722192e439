"""Memories that set a limit, such as a minimum cap rate, and how cells stand against them."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from abreast.engine.compare.comparison import Column, Row
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.magnitudes import align, found_value
from abreast.engine.reading.cell import Cell
from abreast.features.memory.fact import content, fact_of
from abreast.features.memory.wording import phrases
from abreast.text.values.value import Value
from abreast.text.words import words

Side = Literal["minimum", "maximum", "target"]

_SCOPE = re.compile(r"\b(?:for|on) (?:the )?([A-Z][a-z]+(?: [A-Z\d]\w*)*)")


@dataclass(frozen=True)
class Limit:
    text: str
    side: Side
    value: Value
    strict: bool = False
    """The value itself is not enough: "above 6%"."""


@dataclass(frozen=True)
class Standing:
    cell: Cell
    gap: Value | None = None
    """The cell minus the limit. None when that cannot honestly be computed."""
    meets: bool = False


def limit_of(text: str) -> Limit | None:
    fact = fact_of(text)
    values = fact.values
    if len(values) != 1 or values[0].range or not isinstance(values[0].magnitude, Decimal):
        return None
    if re.search(r"\bno longer\b|\bany ?more\b|\bused to\b", text, re.IGNORECASE):
        return None
    value = replace(values[0], qualifier=None)
    above, below = (phrases(name).search(fact.plain) for name in ("above", "below"))
    if bound := above or below:
        # "I never pay more than" sets a maximum.
        refuses = fact.is_negative or bool(re.search(r"\b(?:no|nothing)\b", fact.plain))
        strict = not refuses and not bound[0].lower().startswith(("at ", "or ", "up "))
        return Limit(text, "minimum" if bool(above) != refuses else "maximum", value, strict)
    sides: dict[str, Side] = {"floors": "minimum", "ceilings": "maximum", "targets": "target"}
    side = next((side for name, side in sides.items() if phrases(name).search(fact.plain)), None)
    return Limit(text, side, value) if side and not fact.is_negative else None


def is_about(limit: Limit, row: Row, glossary: Glossary) -> bool:
    aspect = glossary.aspect(row.aspect)
    if any(content(look_alike) <= content(limit.text) for look_alike in aspect.avoid):
        return False
    named = [found.title for found in glossary.aspects_in(limit.text)]
    if not named and phrases("paying").search(fact_of(limit.text).plain):
        named = [glossary.aspect("price").title]
    rows_own = [found.title for found in glossary.aspects_in(row.aspect)]
    if aspect.title in named:
        return True
    return set(named) <= set(rows_own) and content(row.aspect) <= content(limit.text)


def standings(limit: Limit, row: Row, columns: tuple[Column, ...]) -> list[Standing]:
    """A limit "for Property A" holds for that document alone."""
    scope = _SCOPE.search(limit.text)
    wanted = set(words(scope[1])) if scope else set()
    ids = {column.document_id for column in columns if wanted <= set(words(column.name))}
    # A limit with no "per month" is read on the documents' basis, if they have only one.
    is_ambiguous = not limit.value.per and len({c.per for c in row.cells if c.per}) > 1
    cells = [cell for cell in row.cells if cell.document_id in ids]
    return [Standing(cell) if is_ambiguous else _standing(limit, cell) for cell in cells]


def _standing(limit: Limit, cell: Cell) -> Standing:
    stated, wanted = found_value(cell), limit.value
    if not stated or stated.range or stated.bound or (wanted.per and not stated.per):
        return Standing(cell)
    unit = wanted.unit or (cell.unit if stated.kind is wanted.kind else None)
    aligned = align([cell, Cell("", "found", "", wanted.magnitude, unit, wanted.per)])
    theirs, mine = aligned.magnitudes
    if theirs is None or mine is None or aligned.like is None:
        return Standing(cell)
    gap = theirs - mine
    on_right_side = gap > 0 if limit.side == "minimum" else gap < 0 and limit.side == "maximum"
    meets = on_right_side or (gap == 0 and not limit.strict)
    return Standing(cell, replace(aligned.like, magnitude=gap), meets)
