"""Columns to start a grid with: lists to use again, and suggestions from its documents."""

import json
from collections import defaultdict
from collections.abc import Sequence

from pydantic import TypeAdapter

from abreast.documents.library.library import Library
from abreast.engine.compare.comparer import Comparer
from abreast.engine.magnitudes import found_value
from abreast.engine.reading.cell import Cell
from abreast.errors import NotFoundError
from abreast.features.grids.columns import key, starters
from abreast.features.grids.plans import GridPlanner
from abreast.platform.cores import urgent
from abreast.platform.storage.columns import AspectList, ColumnType, GridColumn
from abreast.platform.storage.grids import AspectListStore
from abreast.text.values.value import Kind

SAMPLED_DOCUMENTS = 3
"""As many as a comparison lines up."""
MOST_SUGGESTIONS = 15

_TYPES: dict[Kind | None, ColumnType] = {
    Kind.AMOUNT: "money",
    Kind.PERCENT: "percent",
    Kind.DATE: "date",
    Kind.DURATION: "duration",
}


class AspectLists:
    """The starters, and each owner's own."""

    def __init__(self, store: AspectListStore, planner: GridPlanner) -> None:
        self._store = store
        self._planner = planner

    def all(self, owner: str) -> list[AspectList]:
        return [*self._store.all(owner), *starters()]

    def file(self, owner: str, list_id: str) -> tuple[str, bytes]:
        """Its name, and JSON that can be saved again as it is."""
        found = next((own for own in self.all(owner) if own.id == list_id), None)
        if not found:
            raise NotFoundError("There is no such list.", "list_not_found")
        columns = TypeAdapter(tuple[GridColumn, ...]).dump_python(
            found.columns, exclude_defaults=True
        )
        text = json.dumps({"name": found.name, "aspects": columns}, indent=2, ensure_ascii=False)
        return found.name, f"{text}\n".encode(errors="replace")

    def save(self, owner: str, name: str, aspects: Sequence[str | GridColumn]) -> AspectList:
        """Replaces the owner's list of that name."""
        return self._store.save(owner, name, self._planner.checked(aspects))

    def delete(self, owner: str, list_id: str) -> None:
        self._store.delete(owner, list_id)


class Suggester:
    def __init__(self, library: Library, comparer: Comparer) -> None:
        self._library = library
        self._comparer = comparer

    def columns(self, owner: str, document_ids: Sequence[str]) -> list[GridColumn]:
        """What most of the sample state: their key points, then what a comparison would show."""
        chosen = (self._library.get(owner, id) for id in dict.fromkeys(document_ids))
        ids = [document.id for document in chosen if document.status != "failed"]
        places = (
            {len(ids) * n // SAMPLED_DOCUMENTS for n in range(SAMPLED_DOCUMENTS)} if ids else ()
        )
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
        return [*columns.values()][:MOST_SUGGESTIONS]


def _type_of(cells: Sequence[Cell]) -> ColumnType | None:
    kinds = {value.kind if (value := found_value(cell)) else None for cell in cells}
    return _TYPES.get(kinds.pop()) if len(kinds) == 1 else None
