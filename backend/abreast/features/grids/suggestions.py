"""Columns for a grid, going by what a few of its documents state."""

from collections import defaultdict
from collections.abc import Sequence

from abreast.documents.library.library import Library
from abreast.engine.compare.comparer import Comparer
from abreast.engine.magnitudes import found_value
from abreast.engine.reading.cell import Cell
from abreast.features.grids.columns import key
from abreast.platform.cores import urgent
from abreast.platform.storage.columns import ColumnType, GridColumn
from abreast.text.values.value import Kind

SAMPLE = 3
"""As many as a comparison lines up."""
MOST_COLUMNS = 15

_TYPES: dict[Kind | None, ColumnType] = {
    Kind.AMOUNT: "money",
    Kind.PERCENT: "percent",
    Kind.DATE: "date",
    Kind.DURATION: "duration",
}


class Suggester:
    def __init__(self, library: Library, comparer: Comparer) -> None:
        self._library = library
        self._comparer = comparer

    def columns(self, owner: str, document_ids: Sequence[str]) -> list[GridColumn]:
        """What most of the sample state: their key points, then what a comparison would show."""
        chosen = (self._library.get(owner, id) for id in dict.fromkeys(document_ids))
        ids = [document.id for document in chosen if document.status != "failed"]
        places = {len(ids) * n // SAMPLE for n in range(SAMPLE)} if ids else ()
        stated: dict[str, dict[str, Cell]] = defaultdict(dict)
        with urgent():
            documents = [self._library.open(owner, ids[at]) for at in sorted(places)]
            for document in documents:
                for name, cell in self._comparer.key_cells(document):
                    stated[name][document.id] = cell
            rows = self._comparer.compare(documents, []).rows if len(documents) > 1 else ()
        for row in rows:
            stated[row.aspect] |= {c.document_id: c for c in row.cells if c.status == "found"}
        columns = {
            key(name): GridColumn(name, type=_type_of([*cells.values()]))
            for name, cells in stated.items()
            if 2 * len(cells) > len(documents)
        }
        return [*columns.values()][:MOST_COLUMNS]


def _type_of(cells: Sequence[Cell]) -> ColumnType | None:
    kinds = {value.kind if (value := found_value(cell)) else None for cell in cells}
    return _TYPES.get(kinds.pop()) if len(kinds) == 1 else None
