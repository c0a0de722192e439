"""What comes of a language model's reading, beside the local one.

Its quotes must be on the page, and a formula that it proposes is checked and worked out by code.
"""

import ast
import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from abreast.engine.glossary.formulas import operands_of
from abreast.engine.operations.compute import ARITHMETIC, CannotComputeError, computed
from abreast.engine.operations.model_reader import ModelReading
from abreast.engine.operations.yes_no import answered
from abreast.engine.reading.candidates import Pool
from abreast.engine.reading.cell import Cell
from abreast.engine.reading.quoted import cell_at, clause_at, places_of
from abreast.engine.reading.verdict import MOST_CANDIDATES, Verdict
from abreast.text.values.prose import find_values
from abreast.text.values.units import CURRENCY_CODES
from abreast.text.words import terms, words

SETTLED = 0.93
"""The local reader's confidence from which the model is not asked."""
CONFIDENT = 0.8
"""From which its reading stands against the model's."""

_READ = "The language model read it, and its quote is on the page."
_CONSTANTS = frozenset(map(Decimal, (1, 2, 3, 4, 7, 12, 24, 52, 60, 365)))
_ASKS_PERCENT = re.compile(r"%|\b(?:per ?cent\w*|share|margin|grow\w*|grew|rate|yield)\b", re.I)


def is_settled(cell: Cell) -> bool:
    """What code computed or looked up has no confidence, and needs none."""
    return cell.status == "found" and (cell.confidence or 1) >= SETTLED


def with_reading(local: Verdict, reading: ModelReading, pool: Pool, asks_yes_no: bool) -> Verdict:
    """A reading that the page does not bear out changes nothing."""
    own = local.cell
    other = _verdict_in(reading, pool) if asks_yes_no else _cell_in(reading, pool, own)
    if not other or (own.status == "found" and _agree(own, other)):
        return local
    other = replace(other, origin="computed" if other.formula else "model", confidence=None)
    if own.status == "found" and (own.confidence or 1) >= CONFIDENT:
        why = f"The language model read “{other.text}” instead."
        rivals = (replace(other, status="unsure"), *own.candidates)
        return replace(local, cell=replace(own, candidates=rivals, why=(why, *own.why)))
    rivals = (replace(own, status="unsure", candidates=()),) if own.status == "found" else ()
    rivals = tuple(one for one in (*rivals, *own.candidates) if not _agree(one, other))
    before = [f"Without it, the reading was “{own.text}”."] * (own.status == "found")
    return Verdict(
        replace(other, candidates=rivals[:MOST_CANDIDATES], why=(*other.why, _READ, *before))
    )


def _cell_in(reading: ModelReading, pool: Pool, local: Cell) -> Cell | None:
    given = reading.given

    def read(quote: str | None, answer: str | None) -> Cell | None:
        """Of several places with those words, one that the local reader also chose."""
        places = places_of(pool, reading.shown, quote or "", answer or "")[:MOST_CANDIDATES]
        cells = list(filter(None, (cell_at(pool, place) for place in places)))
        known = {one.citation for one in (local, *local.candidates)}
        return next((cell for cell in cells if cell.citation in known), next(iter(cells), None))

    if not (given.formula and given.operands):
        return read(given.quote, given.answer)
    operands = {own.name: read(own.quote, own.answer) for own in given.operands}
    try:
        found = {name: cell for name, cell in operands.items() if cell}
        return _by_formula(given.formula, found, pool.aspect.text)
    except CannotComputeError:
        return None


def _verdict_in(reading: ModelReading, pool: Pool) -> Cell | None:
    quote, answer = reading.given.quote or "", words(reading.given.answer or "")[:1]
    found = places_of(pool, reading.shown, quote, quote)
    places = [place for place in found if terms(pool.facts.stated(place))]
    if answer not in (["yes"], ["no"]) or not places:
        return None
    return answered(clause_at(pool, places[0]), answer == ["yes"])


def _agree(one: Cell, other: Cell) -> bool:
    if one.answer or other.answer or (one.value is not None and other.value is not None):
        return (one.answer, one.value, one.range) == (other.answer, other.value, other.range)
    first, second = (" ".join(words(cell.text)) for cell in (one, other))
    return bool(first and second) and (first in second or second in first)


def _by_formula(formula: str, cells: Mapping[str, Cell], asked: str) -> Cell:
    """A language model's formula, in which "{name}" stands for a figure read off the page. Any
    other number must be one of the question's, or of the calendar's."""
    used = operands_of(formula)
    given = {own.value.magnitude for own in find_values(asked)}
    bare = re.sub(r"\{[^{}]*\}", " ", formula)
    constants = {Decimal(own) for own in re.findall(r"\d+(?:\.\d+)?", bare)}
    is_sound = re.fullmatch(r"[\d .+*/()-]{1,200}", bare) and "**" not in bare.replace(" ", "")
    is_read = all(key in cells and isinstance(cells[key].value, Decimal) for key in used)
    if not (used and is_sound and is_read and constants <= given | _CONSTANTS):
        raise CannotComputeError("The formula has figures that are not on the page.")
    expression = re.sub(r"\{([^{}]*)\}", lambda key: f"v{used.index(key[1])}", formula)
    operands = {f"v{n}": cells[key] for n, key in enumerate(used)}
    try:
        unit = _unit_of(ast.parse(expression.strip(), mode="eval").body, operands)
    except (SyntaxError, KeyError, ValueError) as error:
        raise CannotComputeError("The formula cannot be read.") from error
    is_ratio = unit is None and "/" in bare and len({cells[key].unit for key in used}) == 1
    unit = "%" if is_ratio and _ASKS_PERCENT.search(asked) else unit
    factors = {key: _as_factor(cells[key], unit) for key in used}
    names = {key: _name_of(key, cells[key], asked) for key in used}
    result = computed(formula.strip(), factors, names, unit, None)
    return replace(result, operands=tuple(cells[key] for key in used))


def _name_of(key: str, cell: Cell, asked: str) -> str:
    """The model's name for a figure is shown only if it is in the page's or the user's words."""
    known = words(f"{asked} {cell.label or ''} {cell.citation.quote if cell.citation else ''}")
    name = words(key.replace("_", " "))
    return " ".join(name) if name and set(name) <= set(known) else cell.text


def _as_factor(cell: Cell, unit: str | None) -> Cell:
    """Its unit has been checked. A percentage of something is a fraction of it."""
    if cell.unit == "%":
        return (
            cell if unit == "%" else replace(cell, value=Decimal(str(cell.value)) / 100, unit=None)
        )
    return replace(cell, unit=None, per=None)


def _unit_of(node: ast.expr, cells: Mapping[str, Cell]) -> str | None:
    """Money times hours or a percentage is money. Only like things are added."""
    if isinstance(node, ast.Name):
        return cells[node.id].unit
    if isinstance(node, ast.Constant):
        return None
    if not (isinstance(node, ast.BinOp) and type(node.op) in ARITHMETIC):
        raise CannotComputeError("The formula cannot be read.")
    left, right = _unit_of(node.left, cells), _unit_of(node.right, cells)
    if isinstance(node.op, ast.Add | ast.Sub):
        if left and right and left != right:
            raise CannotComputeError(f"Its figures are in different units: {left}, {right}.")
        return left or right
    if {left, right} <= set(CURRENCY_CODES) and (left != right or isinstance(node.op, ast.Mult)):
        raise CannotComputeError("It would multiply money, or mix currencies.")
    if isinstance(node.op, ast.Div):
        return None if left == right else left
    units = [own for own in (left, right) if own and own != "%"]
    return next((own for own in units if own in CURRENCY_CODES), next(iter(units), None))
