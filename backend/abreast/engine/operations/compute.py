"""Computed cells. Each shows its formula, and keeps its operands with their citations."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from abreast.engine.glossary.formulas import NamedFormula, operands_of
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.calculation import Calculation, Periods, calculations, periods_in
from abreast.engine.operations.figures import NAMED, Figures
from abreast.engine.reading.cell import Cell, with_value
from abreast.text.numbers import years_in
from abreast.text.values.display import rounded, show
from abreast.text.values.units import CURRENCY_CODES
from abreast.text.values.value import Kind, Value

POINTS = "pp"
ARITHMETIC: Mapping[type, Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_RESULT = re.compile(r"income(?! tax)|profit|loss|earnings|result|cash|equity|capital|ebit", re.I)
PRINTED_SIGNS = str.maketrans({"-": "−", "*": "×", "/": "÷"})


class CannotComputeError(Exception):
    """Its text says why, to the user."""


class Computer:
    """For one document."""

    def __init__(self, figures: Figures, glossary: Glossary) -> None:
        self._figures = figures
        self._glossary = glossary

    def cell(self, calculation: Calculation) -> Cell:
        if calculation.pairs:
            return self._of_two(calculation)
        subject = calculation.subject or self._glossary.listed("headline")[0]
        return over_years(calculation.operator, self.years_of(subject, calculation))

    def value(self, name: str, year: int | None) -> Cell:
        """A printed figure, a named formula or a ratio of two."""
        if named := self._glossary.formula(name):
            return self.by_formula(named, year)
        inner = next((own for own in calculations(name) if own.pairs), None)
        if inner and self._figures.label_fit(name) < NAMED:
            return self._of_two(replace(inner, periods=periods_in(f"{year or ''}")))
        if cell := self._figures.one(name, year):
            return cell
        raise CannotComputeError(f"No figure for “{name}”{f' in {year}' * bool(year)} was found.")

    def series(self, name: str, years: Collection[int] = ()) -> dict[int, Cell]:
        """At least `years`, and any others beside them. Empty if there is no such row."""
        named = self._glossary.formula(name)
        for formula in named.formulas if named else ():
            rows = {own: self.series(own, years) for own in operands_of(formula)}
            shared = sorted(set.intersection(*map(set, rows.values())))
            if named and shared:
                each = {year: {own: row[year] for own, row in rows.items()} for year in shared}
                return {year: _by_formula(named, formula, cells) for year, cells in each.items()}
        return self._figures.over_years(name, years)

    def by_formula(self, named: NamedFormula, year: int | None) -> Cell:
        failure = CannotComputeError()
        for formula in named.formulas:
            try:
                cells: dict[str, Cell] = {}
                for name in operands_of(formula):
                    cells[name] = self.value(name, year or next(map(_year, cells.values()), None))
                return _by_formula(named, formula, cells)
            except CannotComputeError as error:
                failure = error
        raise failure

    def years_of(self, subject: str, calculation: Calculation) -> dict[int, Cell]:
        periods, is_of_two = calculation.periods, calculation.operator in ("change", "growth")
        if periods.is_within_year:
            raise CannotComputeError("Only whole years are set against each other.")
        asked = _years_asked(periods, is_of_two, calculation.operator == "cagr")
        series = self.series(subject, asked)
        if not series and len(asked) > 1 and any(own.pairs for own in calculations(subject)):
            series = {year: self.value(subject, year) for year in asked}
        chosen = asked or list(series)[-(periods.last or (2 if is_of_two else 0)) :]
        if len(chosen) < 2 or not series.keys() >= set(chosen):
            when = " and ".join(map(str, asked)) or "several years"
            raise CannotComputeError(f"No row was found that gives “{subject}” for {when}.")
        return {year: series[year] for year in chosen}

    def _of_two(self, calculation: Calculation) -> Cell:
        pair, *others = calculation.pairs
        if others:
            pair = max(calculation.pairs, key=lambda own: sum(map(self._figures.label_fit, own)))
        year = max(calculation.periods.years, default=None)
        first = self.value(pair[0], year)
        second = self.value(pair[1], year or _year(first))
        if first.citation == second.citation and first.value == second.value:
            raise CannotComputeError(f"“{pair[0]}” and “{pair[1]}” could not be told apart.")
        formula, unit = {
            "share": ("{a} / {b}", "%"),
            "ratio": ("{a} / {b}", "x"),
            "difference": ("{a} - {b}", POINTS if first.unit == "%" else first.unit),
            "sum": ("{a} + {b}", first.unit),
            "average": ("({a} + {b}) / 2", first.unit),
        }[calculation.operator]
        _check_periods([first, second])
        if first.per != second.per:
            raise CannotComputeError(f"“{pair[0]}” and “{pair[1]}” are not on one basis.")
        cells = {"a": first, "b": second}
        return computed(formula, cells, dict(zip(cells, pair, strict=True)), unit, first.period)


def over_years(operation: str, series: Mapping[int, Cell]) -> Cell:
    """`series` is in order, and holds just the years that count."""
    (start, first), *_, (end, last) = series.items()
    cells = {str(year): cell for year, cell in series.items()}
    a, b, total = f"{{{start}}}", f"{{{end}}}", " + ".join(f"{{{year}}}" for year in series)
    if operation in ("growth", "cagr") and first.unit == "%":
        operation = "change"
    if operation == "cagr" and min(_number(first), _number(last)) <= 0:
        raise CannotComputeError("A compound rate needs two figures above zero.")
    # From a loss, a rise is still a rise. A cost may be printed as negative, and grows downwards.
    is_cost = _number(last) < 0 and not _RESULT.search(last.label or "result")
    base = a if _number(first) > 0 or is_cost else f"(0 - {a})"
    formula, unit = {
        "change": (f"{b} - {a}", POINTS if first.unit == "%" else first.unit),
        "growth": (f"({b} - {a}) / {base}", "%"),
        "cagr": (f"({b} / {a}) ** (1 / {end - start}) - 1", "%"),
        "average": (f"({total}) / {len(series)}", first.unit),
        "sum": (total, first.unit),
    }[operation]
    cell = computed(formula, cells, {}, unit, f"{start} to {end}")
    sign = "+" * (operation not in ("average", "sum") and _number(cell) > 0)
    return replace(cell, text=sign + cell.text, label=last.label)


def _years_asked(periods: Periods, is_of_two: bool, is_of_ends: bool) -> Sequence[int]:
    years = periods.years
    if len(years) > 1:
        return (years[0], years[-1]) if is_of_two or is_of_ends else periods.every
    # A year's average is that of its opening and its closing balance.
    return (years[0] - 1, years[0]) if years else years


def _by_formula(named: NamedFormula, formula: str, cells: Mapping[str, Cell]) -> Cell:
    first, *_ = cells.values()
    _check_periods(list(cells.values()))
    return computed(formula, cells, {}, named.unit or first.unit, first.period)


def computed(
    formula: str,
    cells: Mapping[str, Cell],
    names: Mapping[str, str],
    unit: str | None,
    period: str | None,
) -> Cell:
    """In `formula`, "{key}" stands for that one of `cells`. It is shown under its name, or key."""
    used = operands_of(formula)
    operands = [cells[key] for key in used]
    if len(units := {cell.unit for cell in operands if cell.unit}) > 1:
        raise CannotComputeError(f"Its figures are in different units: {', '.join(sorted(units))}.")
    expression, shown = formula, formula
    for n, key in enumerate(used):
        expression = expression.replace(f"{{{key}}}", f"v{n}")
        shown = shown.replace(f"{{{key}}}", f"{{{n}}}")
    numbers = {f"v{n}": _number(cell) for n, cell in enumerate(operands)}
    try:
        number = _evaluate(ast.parse(expression, mode="eval").body, numbers)
    except ArithmeticError as error:
        raise CannotComputeError("It would have to be divided by zero.") from error
    if unit == "%" and "%" not in units:
        number *= 100
    kind = Kind.PERCENT if unit == "%" else Kind.AMOUNT if unit in CURRENCY_CODES else Kind.COUNT
    per = operands[0].per if unit in units else None
    places = max(2, 3 - number.adjusted()) if number else 0
    value = Value(kind, Decimal(f"{number:.{places}f}"), unit, per)
    if unit == "x" and abs(number) < 1:
        value = replace(value, unit=None)
    shown = shown.replace("**", "^").translate(PRINTED_SIGNS)
    doubts = tuple(why for cell in operands if cell.status == "unsure" for why in cell.why[:1])
    cell = Cell(
        operands[0].document_id,
        "unsure" if doubts else "found",
        show(rounded(value)),
        period=period,
        why=doubts,
        origin="computed",
        citation=operands[0].citation,
        formula=shown.format(*(names.get(key, key) for key in used)),
        operands=tuple(replace(cell, candidates=()) for cell in operands),
    )
    return with_value(cell, value)


def _evaluate(node: ast.expr, numbers: Mapping[str, Decimal]) -> Decimal:
    if isinstance(node, ast.BinOp):
        left, right = _evaluate(node.left, numbers), _evaluate(node.right, numbers)
        return ARITHMETIC[type(node.op)](left, right)
    return numbers[node.id] if isinstance(node, ast.Name) else Decimal(ast.unparse(node))


def _check_periods(cells: Sequence[Cell]) -> None:
    if len(years := {*filter(None, map(_year, cells))}) > 1:
        named = " and ".join(map(str, sorted(years)))
        raise CannotComputeError(f"Its figures are for different years: {named}.")


def _year(cell: Cell) -> int | None:
    return max(years_in(cell.period or ""), default=None)


def _number(cell: Cell) -> Decimal:
    assert isinstance(cell.value, Decimal)
    return cell.value
