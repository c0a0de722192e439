"""The values that one paragraph may use: its cited passages' and the table's."""

from collections.abc import Sequence
from dataclasses import replace

from abreast.compare.comparison import Cell, Row
from abreast.compare.magnitudes import cell_value
from abreast.documents.passage import Citation
from abreast.values.value import Kind, Value
from abreast.writing.verifier.evidence import Evidence
from abreast.writing.verifier.figures import DIGITS, Figure, stated_values, supports


class Sources:
    def __init__(self, evidence: Evidence, cited: Sequence[Citation]) -> None:
        self._evidence = evidence
        self._stated: dict[str, list[Value]] = {c.document_id: [] for c in evidence.columns}
        for passage in cited:
            self._stated[passage.document_id] += stated_values(passage.quote)
        cells = [cell for row in evidence.rows for cell in row.cells]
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


def _computed(row: Row) -> list[Value]:
    summary = row.difference or row.spread
    values = stated_values(summary.text) if summary else []
    if row.spread:  # Its ends are documents' own values, and must not pass for another's.
        values = stated_values(row.spread.text.partition("median")[2])
    if row.difference and row.difference.percent is not None:
        values.append(Value(Kind.PERCENT, row.difference.percent, "%"))
    return [replace(value, qualifier=None) for value in values]
