"""Lists of aspects to use again: the starters, and each owner's own."""

import json
from collections.abc import Sequence

from pydantic import TypeAdapter

from abreast.errors import NotFoundError
from abreast.features.grids.plans import GridPlanner
from abreast.features.grids.starters import starters
from abreast.platform.storage.columns import AspectList, GridColumn
from abreast.platform.storage.grids import AspectListStore


class AspectLists:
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
