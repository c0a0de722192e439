"""Tables as sets of labelled cells, so that order and orientation do not count."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from abreast.engine.overlap.guards import Verdict
from abreast.engine.overlap.markup import Grid
from abreast.engine.overlap.tokens import tokenize


@dataclass(frozen=True)
class _Cell:
    corner: str
    """The top left heading, which may say what all the figures measure."""
    row: str
    column: str
    value: str
    record: frozenset[tuple[str, str]]
    """The whole row under its headings: the same wherever the label column stands."""


class Tables:
    """The cells of some tables."""

    def __init__(self, grids: Sequence[Grid]) -> None:
        self._cells = [cell for grid in grids for cell in _cells(grid)]
        self._records = {cell.record for cell in self._cells}
        self._values: dict[tuple[str | None, str, str], set[str]] = {}
        for cell in self._cells:
            # Transposing a table changes its corner ("Metric" to "Property"), so there it is free.
            for place in (cell.corner, cell.row, cell.column), (None, cell.column, cell.row):
                self._values.setdefault(place, set()).add(cell.value)

    def share_in(self, earlier: "Tables") -> float:
        """The share of these cells that the earlier tables show too."""
        return sum(map(earlier._shows, self._cells)) / len(self._cells) if self._cells else 0.0

    def relate(self, earlier: "Tables") -> Verdict:
        fresh = [cell for cell in self._cells if not earlier._shows(cell)]
        if not fresh:
            return Verdict("same", "Every cell was shown before.")
        if any(map(earlier._values_at, fresh)):
            return Verdict("conflicts", "A cell has a different value.")
        if len(fresh) < len(self._cells):
            return Verdict("adds", "It adds cells to an earlier table.")
        return Verdict("unrelated", "None of its cells was shown before.")

    def _shows(self, cell: _Cell) -> bool:
        return cell.record in self._records or cell.value in self._values_at(cell)

    def _values_at(self, cell: _Cell) -> set[str]:
        upright = self._values.get((cell.corner, cell.row, cell.column), set())
        return upright | self._values.get((None, cell.row, cell.column), set())


def _cells(grid: Grid) -> list[_Cell]:
    heading, *rows = ([_normal(cell) for cell in row] for row in grid)
    cells = []
    for row in rows:
        labelled = list(zip_longest(heading, row, fillvalue=""))
        record = frozenset(labelled)
        cells += [_Cell(heading[0], row[0], *pair, record) for pair in labelled[1:] or labelled]
    return cells


def _normal(cell: str) -> str:
    """Only figures are respelled: in a cell, a bracket, an arrow or a lone "A" is content."""
    for token in tokenize(cell):
        if token.role == "figure":
            cell = cell.replace(token.text, token.key, 1)
    return cell.casefold()
