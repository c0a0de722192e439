"""Checks what a grid is asked to hold, and names it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from abreast.documents.library.file_names import display_names
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.glossary import Glossary
from abreast.errors import InvalidError, NotFoundError, TooLargeError
from abreast.features.grids.columns import checked, key, tidied
from abreast.features.grids.formulas import renamed
from abreast.platform.settings import Settings
from abreast.platform.storage.columns import GridColumn
from abreast.platform.storage.documents import StoredDocument
from abreast.platform.storage.folders import FolderStore
from abreast.platform.storage.grids import GridPlan, GridStore

_ASPECTS_IN_TITLE = 3


@dataclass(frozen=True)
class PlanChange:
    """Additions and removals, so that two people's changes to one grid both hold."""

    title: str | None = None
    add_documents: Sequence[str] = ()
    remove_documents: Sequence[str] = ()
    add_aspects: Sequence[str | GridColumn] = ()
    remove_aspects: Sequence[str] = ()
    change_columns: Mapping[str, GridColumn] = field(default_factory=dict)
    """Each by the name that it has now."""
    order: Sequence[str] = ()
    """By their new names. Columns that it leaves out follow, as they were."""

    def new_names(self, plan: GridPlan) -> dict[str, str]:
        """Of the columns that stay, by their present names."""
        dropped = {*map(key, self.remove_aspects)}
        new = {key(name): tidied(own).name for name, own in self.change_columns.items()}
        return {n: new.get(key(n), n) for n in plan.aspects if key(n) not in dropped}


class GridPlanner:
    def __init__(self, glossary: Glossary, settings: Settings) -> None:
        self.glossary = glossary
        self._settings = settings

    def changed(
        self, plan: GridPlan, change: PlanChange, added: Sequence[StoredDocument]
    ) -> GridPlan:
        gone = {*change.remove_documents}
        names = {id: name for id, name in plan.names.items() if id not in gone}
        new = [*{d.id: d for d in added if d.id not in names}.values()]
        self._check_documents(len(names) + len(new))
        opened = [one for given in change.add_aspects for one in self._members(given)]
        columns = self.checked([*_kept(plan, change), *opened])
        known = {key(own.name) for own in columns}
        order = [
            one
            for n in change.order
            for one in (key(n) not in known and self.glossary.members(n)) or [n]
        ]
        columns = _ordered(columns, order)
        title = change.title or plan.title or _title([own.name for own in columns])
        return GridPlan(title, _named(names, new), columns)

    def checked(self, aspects: Iterable[str | GridColumn]) -> tuple[GridColumn, ...]:
        """Each once, as it was first written."""
        distinct: dict[str, GridColumn] = {}
        for column in (tidied(own) for own in aspects if not isinstance(own, str) or own.strip()):
            first = distinct.setdefault(key(column.name), column)
            if not column.is_plain and replace(column, name=first.name) != first:
                raise _taken(column.name)
        if not distinct:
            raise InvalidError("Name at least one aspect, such as “rent”.", "no_aspects")
        if len(distinct) > (most := self._settings.grid_max_aspects):
            raise TooLargeError(
                f"A grid takes at most {most} aspects, and this would have {len(distinct)}. "
                "Ask for fewer, or raise ABREAST_GRID_MAX_ASPECTS.",
                "too_many_aspects",
            )
        return checked([*distinct.values()], self.glossary)

    def _members(self, given: str | GridColumn) -> Sequence[str | GridColumn]:
        """A broad aspect, such as "financing", has no one value to put in a cell."""
        return (self.glossary.members(given) if isinstance(given, str) else None) or [given]

    def _check_documents(self, count: int) -> None:
        if not count:
            raise InvalidError("A grid needs at least one document.", "too_few_documents")
        if count > (most := self._settings.grid_max_documents):
            raise TooLargeError(
                f"A grid takes at most {most:,} documents, and this would have {count:,}. "
                "Split it, or raise ABREAST_GRID_MAX_DOCUMENTS.",
                "too_many_documents",
            )


def rename_rows(
    grids: GridStore, folders: FolderStore, planner: GridPlanner, document: StoredDocument
) -> None:
    """Gives the document its new name in the grids that have a row for it."""

    def with_new_name(plan: GridPlan) -> tuple[GridPlan, dict[str, str]]:
        """The row gets the name that it would get if it were added now, and keeps its place."""
        names = planner.changed(plan, PlanChange(remove_documents=[document.id]), [document]).names
        return replace(plan, names={id: names[id] for id in plan.names}), PlanChange().new_names(
            plan
        )

    for grid_id in folders.grids_with(document.owner, document.id):
        # It may be gone, or past a limit that was lowered.
        with suppress(NotFoundError, TooLargeError):
            grids.change(document.owner, grid_id, with_new_name)


def _kept(plan: GridPlan, change: PlanChange) -> list[GridColumn]:
    """Formulas follow a column to its new name."""
    _check_known(change.change_columns, plan.columns)
    names, edits = change.new_names(plan), {key(n): c for n, c in change.change_columns.items()}
    kept: dict[str, GridColumn] = {}
    for old in (own for own in plan.columns if own.name in names):
        column = tidied(edits.get(key(old.name), old))
        if column.formula and column.formula == old.formula:
            column = replace(column, formula=renamed(column.formula, names))
        if kept.setdefault(key(column.name), column) is not column:
            raise _taken(column.name)
    return [*kept.values()]


def _ordered(columns: Sequence[GridColumn], order: Sequence[str]) -> tuple[GridColumn, ...]:
    _check_known(order, columns)
    places = {key(name): at for at, name in enumerate(order)}
    return tuple(sorted(columns, key=lambda own: places.get(key(own.name), len(order))))


def _check_known(names: Iterable[str], columns: Sequence[GridColumn]) -> None:
    known = {key(own.name) for own in columns}
    if unknown := [name for name in names if key(name) not in known]:
        raise InvalidError(f"The grid has no column “{unknown[0]}”.", "no_such_column")


def _taken(name: str) -> InvalidError:
    return InvalidError(f"Two columns are named “{name}”. Give one another name.", "bad_column")


def _title(aspects: Sequence[str]) -> str:
    more = len(aspects) - _ASPECTS_IN_TITLE
    return ", ".join(aspects[:_ASPECTS_IN_TITLE]) + (f" and {more} more" if more > 0 else "")


def _named(names: dict[str, str], new: Sequence[StoredDocument]) -> dict[str, str]:
    """Documents that are in the grid keep their names, and no two names are alike."""
    names, taken = dict(names), {name.casefold() for name in names.values()}
    wanted = display_names([DocumentIndex(d.id, d.name, d.title, []) for d in new])
    for document, plain in zip(new, wanted, strict=True):
        name, number = plain, 1
        while name.casefold() in taken:
            number += 1
            name = f"{plain} ({number})"
        names[document.id] = name
        taken.add(name.casefold())
    return names
