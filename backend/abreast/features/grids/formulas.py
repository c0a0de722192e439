"""Cells that are computed from others in their row: "{Price} / {Units}", "{Start} + {Term}"."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from graphlib import TopologicalSorter

from dateutil.relativedelta import relativedelta

from abreast.engine.glossary.formulas import operands_of
from abreast.engine.magnitudes import align, cell_value
from abreast.engine.operations.compute import ARITHMETIC, PRINTED_SIGNS, CannotComputeError
from abreast.engine.reading.cell import COULD_NOT_TELL, Cell, with_value
from abreast.platform.storage.columns import GridColumn
from abreast.text.values.display import show
from abreast.text.values.measures import dimension_of
from abreast.text.values.value import BUSINESS_DAYS, YEAR_UNIT, Kind, Value

_OPERAND = re.compile(r"\{([^{}]+)\}")
_IS_SHARE = re.compile(r"%|\b(?:per ?cent\w*|share|margin|growth|rate|yield)\b", re.I)
_LARGEST = Decimal(10) ** 24


def in_order(columns: Sequence[GridColumn]) -> list[GridColumn]:
    """The formulas, each after those that it uses. Raises `CycleError` for a circle."""
    formulas = {own.name: own for own in columns if own.formula}
    uses = {name: operands_of(own.formula or "") for name, own in formulas.items()}
    return [formulas[name] for name in TopologicalSorter(uses).static_order() if name in formulas]


def renamed(formula: str, names: Mapping[str, str]) -> str:
    return _OPERAND.sub(lambda found: f"{{{names.get(found[1], found[1])}}}", formula)


def formula_cell(column: GridColumn, row: Mapping[str, Cell]) -> Cell:
    """`row` has a cell for each column that the formula names."""
    formula = column.formula or ""
    cells = {name: row[name] for name in operands_of(formula)}
    first = next(iter(cells.values()))
    try:
        value = _result(column, {name: _operand(name, cell) for name, cell in cells.items()})
    except CannotComputeError as error:
        why = (str(error),)
        return Cell(first.document_id, "unsure", COULD_NOT_TELL, origin="computed", why=why)
    doubts = [f"“{name}” is unsure." for name, cell in cells.items() if cell.status == "unsure"]
    notes = [f"“{name}” is {own.text}." for name, own in cells.items() if own.per or own.qualifier]
    parts = _OPERAND.split(formula)
    cell = Cell(
        first.document_id,
        "unsure" if doubts else "found",
        show(value),
        origin="computed",
        citation=next((own.citation for own in cells.values() if own.citation), None),
        confidence=min(own.confidence or 1 for own in cells.values()),
        why=(*doubts, *notes),
        formula="".join(
            part if n % 2 else part.translate(PRINTED_SIGNS) for n, part in enumerate(parts)
        ),
        operands=tuple(replace(own, candidates=(), operands=(), why=()) for own in cells.values()),
    )
    return with_value(cell, value)


def _operand(name: str, cell: Cell) -> Value:
    value = cell_value(cell)
    if value is None or value.range:
        lack = "is not stated" if cell.status == "not_stated" else "is not a single value"
        raise CannotComputeError(f"“{name}” {lack}.")
    return value


def _result(column: GridColumn, values: Mapping[str, Value]) -> Value:
    names = list(values)
    expression = _OPERAND.sub(lambda found: f" v{names.index(found[1])} ", column.formula or "")

    def evaluate(node: ast.expr) -> Value:
        if isinstance(node, ast.Name):
            return values[names[int(node.id[1:])]]
        if isinstance(node, ast.BinOp):
            return _applied(node.op, evaluate(node.left), evaluate(node.right))
        return Value(Kind.COUNT, Decimal(ast.unparse(node)))

    try:
        value = evaluate(ast.parse(expression.strip(), mode="eval").body)
    except (ArithmeticError, ValueError) as error:
        raise CannotComputeError("It would divide by zero, or leave the calendar.") from error
    if isinstance(number := value.magnitude, date):
        return value
    if abs(number) > _LARGEST:
        raise CannotComputeError("The result is too large.")
    if not value.unit and "/" in expression and _IS_SHARE.search(column.name):
        is_scaled = re.search(r"\* *100\b|\b100 *\*", expression)
        value, number = Value(Kind.PERCENT, number, "%"), number * (1 if is_scaled else 100)
    places = max(2, 3 - number.adjusted()) if number else 0
    return replace(value, magnitude=Decimal(f"{number:.{places}f}").normalize() + 0, qualifier=None)


def _applied(operator: ast.operator, left: Value, right: Value) -> Value:
    apply = ARITHMETIC[type(operator)]
    if isinstance(left.magnitude, date) or isinstance(right.magnitude, date):
        return _on_calendar(operator, left, right)
    is_alike = left.unit and right.unit and dimension_of(left.unit) == dimension_of(right.unit)
    is_alike = is_alike or left.kind is right.kind is Kind.AMOUNT
    if isinstance(operator, ast.Add | ast.Sub):
        if not (left.unit and right.unit):
            like = _fraction(left if left.unit else right)
            return replace(
                like, magnitude=apply(_number(_fraction(left)), _number(_fraction(right)))
            )
        like, first, second = _aligned(left, right)
        if like.unit == YEAR_UNIT:
            like = Value(Kind.DURATION, first, "year")
        return replace(like, magnitude=apply(first, second))
    if isinstance(operator, ast.Div) and is_alike:
        return Value(Kind.COUNT, apply(*_aligned(left, right)[1:]))
    if isinstance(operator, ast.Div):
        right = _fraction(right)
        left = _fraction(left) if right.unit else left  # Half of 6% is 3%.
        per = "/".join(filter(None, [right.unit, left.per])) if left.unit and right.unit else None
        return replace(left, magnitude=apply(_number(left), _number(right)), per=per)
    left, right = _fraction(left), _fraction(right)
    rate, amount = (left, right) if left.per or not right.unit else (right, left)
    if rate.unit and amount.unit:
        return _over(rate, amount)
    like = rate if rate.unit else amount
    return replace(like, magnitude=apply(_number(left), _number(right)), per=None)


def _over(rate: Value, amount: Value) -> Value:
    """A rent per month over a term in years, or per square foot over an area."""
    basis, _, rest = (rate.per or "").partition("/")
    if not basis or dimension_of(basis) != dimension_of(amount.unit):
        raise CannotComputeError(f"{show(rate)} cannot be multiplied by {show(amount)}.")
    _, whole, one = _aligned(amount, Value(amount.kind, Decimal(1), basis))
    return replace(rate, magnitude=_number(rate) * whole / one, per=rest or None)


def _on_calendar(operator: ast.operator, left: Value, right: Value) -> Value:
    if isinstance(operator, ast.Add) and isinstance(right.magnitude, date):
        left, right = right, left
    start, other = left.magnitude, right.magnitude
    if isinstance(start, date) and isinstance(other, date) and isinstance(operator, ast.Sub):
        return Value(Kind.DURATION, Decimal((start - other).days), "day")
    unit = right.unit or "day"
    if isinstance(start, date) and isinstance(other, Decimal) and right.reading != BUSINESS_DAYS:
        count, unit = (other * 12, "month") if unit == "year" else (other, unit)
        is_step = unit in ("day", "week", "month") and count == int(count)
        if is_step and isinstance(operator, ast.Add | ast.Sub):
            steps = int(count) if isinstance(operator, ast.Add) else -int(count)
            months, days = (
                (steps, 0) if unit == "month" else (0, steps * (7 if unit == "week" else 1))
            )
            return Value(Kind.DATE, start + relativedelta(months=months, days=days), "date")
    raise CannotComputeError(
        "A date takes only whole days, weeks, months or years, or another date to subtract."
    )


def _aligned(left: Value, right: Value) -> tuple[Value, Decimal, Decimal]:
    aligned = align([with_value(Cell("", "found", ""), own) for own in (left, right)])
    first, second = aligned.magnitudes
    if aligned.like is None or first is None or second is None:
        raise CannotComputeError(f"{show(left)} and {show(right)} are not in like units.")
    return aligned.like, first, second


def _fraction(value: Value) -> Value:
    return Value(Kind.COUNT, _number(value) / 100) if value.unit == "%" else value


def _number(value: Value) -> Decimal:
    assert isinstance(value.magnitude, Decimal)
    return value.magnitude
