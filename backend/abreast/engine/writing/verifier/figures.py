"""The figures in a text, and whether its cited passages or the table state them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction
from itertools import permutations

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Row
from abreast.engine.magnitudes import align, cell_value
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.verifier.evidence import Evidence
from abreast.text.numbers import NUMBER
from abreast.text.tokens import Span
from abreast.text.values.figures import find_scale
from abreast.text.values.measures import converted, dimension_of
from abreast.text.values.prose import find_values
from abreast.text.values.value import FIGURE_KINDS, YEAR_UNIT, Kind, Mention, Value

DIGITS = re.compile(NUMBER)
_POINTS = re.compile(r" (?:percentage[ -])?points?\b")
_LOOSE_BOUNDS = ("about", "approximately", "around", "roughly", "nearly")


@dataclass(frozen=True)
class Figure:
    value: Value
    text: str
    span: Span


def figures(text: str) -> list[Figure]:
    """The two ends of a range are two figures: "between 5.8% and 6.2%" may span two documents."""
    return [figure for mention in find_values(text) for figure in _ends(mention, text)]


def stated_values(text: str) -> list[Value]:
    """Every value that a source may be said to state."""
    values = [figure.value for figure in figures(text)]
    scale = find_scale(text)
    for value in list(values):
        if isinstance(value.magnitude, date):
            values.append(Value(Kind.COUNT, Decimal(value.magnitude.year), YEAR_UNIT))
        elif scale and value.kind in (Kind.AMOUNT, Kind.COUNT) and value.unit != YEAR_UNIT:
            values.append(replace(value, magnitude=value.magnitude * scale.factor))
    return values


def supports(source: Value, figure: Figure) -> bool:
    """Signs are not compared: prose gives them in words, as in "a loss of" and "lower by"."""
    claim = figure.value
    if isinstance(source.magnitude, date) or isinstance(claim.magnitude, date):
        return source.magnitude == claim.magnitude
    factor = _factor(source, claim)
    if factor is None or (source.per and claim.per and not _same_basis(source.per, claim.per)):
        return False
    gap = abs(abs(source.magnitude) * factor - abs(claim.magnitude))
    return gap <= _rounding(figure, abs(claim.magnitude))


def _ends(mention: Mention, text: str) -> Iterator[Figure]:
    value, span = mention.value, (mention.start, mention.end)
    if value.kind is Kind.COUNT and not value.unit and _POINTS.match(text, mention.end):
        value = replace(value, kind=Kind.PERCENT, unit="%")
    for magnitude in value.range or [value.magnitude]:
        yield Figure(replace(value, magnitude=magnitude), text[slice(*span)], span)


def _factor(source: Value, claim: Value) -> Decimal | None:
    """From the source's unit to the claim's. None if they measure different things."""
    if source.unit == claim.unit:
        return Decimal(1)
    if source.unit and claim.unit and dimension_of(source.unit) == dimension_of(claim.unit):
        zero, ratio = (converted(Fraction(n), source.unit, claim.unit) for n in (0, 1))
        return None if zero else Decimal(ratio.numerator) / ratio.denominator
    # A table prints its unit once, in a heading, and prose may leave out a measure or a currency.
    is_bare = source.unit is None or (claim.unit is None and source.kind in FIGURE_KINDS)
    return Decimal(1) if is_bare else None


def _same_basis(one: str, other: str) -> bool:
    return set(one.split("/")) <= set(other.split("/")) or one.startswith(other)


def _rounding(figure: Figure, size: Decimal) -> Decimal:
    """Half of the last digit: "$32.8 billion" may stand for 32,765 million, "6%" not for 6.2%."""
    digits = DIGITS.search(figure.text)
    if not digits or figure.value.range or not size or figure.value.unit == YEAR_UNIT:
        return Decimal(0)
    significant = re.sub(r"\D", "", digits[0]).lstrip("0")
    last_place = Decimal(10) ** (size.adjusted() - len(significant) + 1)
    if figure.value.bound in _LOOSE_BOUNDS:
        kept = len(significant) if "." in digits[0] else len(significant.rstrip("0"))
        return min(Decimal(10) ** (size.adjusted() - kept + 1) / 2, size / 10)
    return last_place / 2 if len(significant) > 1 and last_place != 1 else Decimal(0)


class Sources:
    def __init__(self, evidence: Evidence, cited: Sequence[Citation]) -> None:
        self._evidence = evidence
        self._stated: dict[str, list[Value]] = {c.document_id: [] for c in evidence.columns}
        cells = [cell for row in evidence.rows for cell in row.cells]
        for passage in cited:
            unscaled = {size for cell in cells for size in _unscaled(cell, passage)}
            values = stated_values(passage.quote)
            self._stated[passage.document_id] += [v for v in values if v.magnitude not in unscaled]
        for cell in cells:
            self._stated[cell.document_id] += _values(cell)
        self._computed = [value for row in evidence.rows for value in _computed(row)]
        labels = [column.name for column in evidence.columns]
        labels += [text for row in evidence.rows for text in (row.aspect, *row.notes)]
        labels += [cell.period for cell in cells if cell.period]
        self._labels = [value for text in labels for value in stated_values(text)]
        self.texts = [*labels, *(cell.text for cell in cells), *(p.quote for p in cited)]
        self.digits = {digits for text in self.texts for digits in DIGITS.findall(text)}
        self.digits |= {str(passage.page) for passage in evidence.citable}

    def stating(self, figure: Figure) -> list[str]:
        """The ids of the documents that state it."""
        return [id for id, values in self._stated.items() if _any_supports(values, figure)]

    def is_computed(self, figure: Figure) -> bool:
        return _any_supports(self._computed, figure)

    def is_label(self, figure: Figure) -> bool:
        """A year or a date that the table gives as a period, or a part of a name."""
        return _any_supports([v for v in self._labels if v.unit == figure.value.unit], figure)

    def is_the_users(self, figure: Figure) -> bool:
        return _any_supports(stated_values(self._evidence.asked), figure)

    def rows_holding(self, figure: Figure, document_id: str) -> list[Row]:
        return [
            row
            for row in self._evidence.rows
            for cell in row.cells
            if cell.document_id == document_id and _any_supports(_values(cell), figure)
        ]


def _any_supports(values: Sequence[Value], figure: Figure) -> bool:
    return any(supports(value, figure) for value in values)


def _values(cell: Cell) -> list[Value]:
    if cell.status != "found":
        return []
    value = cell_value(cell)
    # A cell's text may be the bare figure of a table that is in millions.
    if value and not value.range and value.kind is not Kind.DATE:
        return [value]
    return [*filter(None, [value]), *stated_values(cell.text)]


def _unscaled(cell: Cell, passage: Citation) -> list[Decimal]:
    """Where a table is in millions, its "32,765" does not bear out "$32,765"."""
    if cell.citation != passage or not isinstance(cell.value, Decimal):
        return []
    return [cell.value / 1000**power for power in (1, 2, 3)]


def _computed(row: Row) -> list[Value]:
    """The gap between any two cells, also as a share of either, and the median."""
    values = stated_values(row.difference.text) if row.difference else []
    if row.spread:
        values += stated_values(row.spread.text.partition("median")[2])
    aligned = align(row.cells)
    if aligned.like and aligned.like.kind is not Kind.DATE:
        for one, other in permutations((m for m in aligned.magnitudes if m is not None), 2):
            values.append(replace(aligned.like, magnitude=one - other))
            values += [Value(Kind.PERCENT, (one - other) / other * 100, "%")] if other else []
    return values
