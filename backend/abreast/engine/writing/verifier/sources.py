"""The values that one paragraph may use: its cited passages' and the table's."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import permutations

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Row
from abreast.engine.magnitudes import align, cell_value
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.verifier.evidence import Evidence
from abreast.engine.writing.verifier.figures import DIGITS, Figure, stated_values, supports
from abreast.text.values.value import Kind, Value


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
