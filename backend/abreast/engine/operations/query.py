"""What is asked of a table of cells, and whether a row meets it: yes, no, or not known."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Literal

from abreast.engine.glossary.glossary import Glossary
from abreast.engine.magnitudes import align, found_value
from abreast.engine.operations.conditions import Bound, Condition
from abreast.engine.operations.standards import (
    Alternative,
    Standard,
    as_named,
    joined,
    standard_of,
    standing,
)
from abreast.engine.reading.cell import Cell
from abreast.platform.storage.columns import GridColumn
from abreast.text.values.display import show
from abreast.text.values.value import Kind, Value

CellKey = tuple[str, str]
"""A document's id and a column's name."""
Result = Literal["rows", "highest", "lowest", "total", "average", "median", "worst", "best"]
NOT_READ = "Not read yet"

_STATES = {
    "meets": ("meets the standard", "does not meet the standard"),
    "fallback": ("falls back", "does not fall back"),
    "deviates": ("deviates", "does not deviate"),
    "unsure": ("unsure", "not unsure"),
    "reviewed": ("reviewed", "not reviewed"),
    "edited": ("edited", "not edited"),
    "not_stated": ("not stated", "stated"),
    "outlier": ("an outlier", "no outlier"),
}
_OF_ROWS = {
    "meets": ("Meets every standard", "Does not meet every standard"),
    "fallback": ("Has a fallback", "Has no fallback"),
    "deviates": ("Has a deviation", "Has no deviation"),
    "unsure": ("Has an unsure cell", "Has no unsure cell"),
    "reviewed": ("Fully reviewed", "Not fully reviewed"),
    "edited": ("Has an edited cell", "Has no edited cell"),
    "not_stated": ("Leaves something unstated", "States everything"),
    "outlier": ("Has an outlier", "Has no outlier"),
}
OF_EVERY_CELL = ("meets", "reviewed")
"""These hold for a row if they do for all its cells. For the other states one is enough."""


@dataclass(frozen=True)
class CellTable:
    """A grid as it stands."""

    glossary: Glossary
    columns: Mapping[str, GridColumn] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    """Of the documents, by id."""
    cells: Mapping[CellKey, Cell] = field(default_factory=dict)
    reviewed: Set[CellKey] = frozenset()
    outliers: Set[CellKey] = frozenset()

    def cell(self, document_id: str, column: str) -> Cell:
        return self.cells.get((document_id, column)) or Cell(document_id, "unsure", NOT_READ)

    def column(self, name: str) -> list[Cell]:
        return [self.cell(id, name) for id in self.names]

    def standing(self, document_id: str, name: str) -> str | None:
        column = self.columns.get(name)
        return standing(column, self.cell(document_id, name), self.glossary) if column else None

    def is_in_state(self, document_id: str, column: str, state: str) -> bool | None:
        cell, place = self.cell(document_id, column), (document_id, column)
        match state:
            case "reviewed":
                return place in self.reviewed
            case "outlier":
                return place in self.outliers
            case "edited":
                return cell.origin == "edited"
            case "unsure":
                return cell.status == "unsure"
            case "not_stated":
                return None if cell.status == "unsure" else cell.status == state
        stands = self.standing(document_id, column)
        return None if stands == "could_not_tell" else stands == state


@dataclass(frozen=True)
class Criterion:
    """A condition on a row. It is stored with a plan: add fields, never rename or remove."""

    kind: Literal["all", "any", "present", "bound", "name", "state", "standing"] = "all"
    column: str = ""
    """Without one, a state or a standing is that of the whole row."""
    text: str = ""
    """The bound, the state, the standing, or the spellings of a name with " / " between them."""
    is_negated: bool = False
    parts: tuple["Criterion", ...] = ()
    """Of `all` and `any`."""
    other: str = ""
    """The column whose cell in the same row completes a bound such as "less than"."""

    @property
    def leaves(self) -> list["Criterion"]:
        is_group = self.kind in ("all", "any")
        return [leaf for part in self.parts for leaf in part.leaves] if is_group else [self]

    def members(self, kind: str) -> tuple["Criterion", ...]:
        """What it brings to a group of that kind."""
        return self.parts if self.kind == kind and not self.is_negated else (self,)

    def negated(self) -> "Criterion":
        return replace(self, is_negated=not self.is_negated)

    def columns_of(self, table: CellTable) -> list[str]:
        own = (n for n, column in table.columns.items() if column.standard or self.kind == "state")
        return [self.column] if self.column else list(own)

    def holds_for(self, document_id: str, table: CellTable) -> bool | None:
        if self.kind in ("all", "any"):
            verdicts = [part.holds_for(document_id, table) for part in self.parts]
            verdict = joined(verdicts, self.kind == "any")
        elif self.kind in ("state", "standing"):
            own = (table.is_in_state(document_id, n, self.text) for n in self.columns_of(table))
            verdict = joined(own, self.text not in OF_EVERY_CELL)
        else:
            verdict = self._holds_in(table.cell(document_id, self.column), table)
        return None if verdict is None else verdict != self.is_negated

    def _holds_in(self, cell: Cell, table: CellTable) -> bool | None:
        cell = as_named(self.column, cell)
        if self.other:
            other = as_named(self.other, table.cell(cell.document_id, self.other))
            if not (limit := found_value(other)):
                return False if "not_stated" in (cell.status, other.status) else None
            bound = Bound(frozenset({1 if self.text == "more than" else -1}), limit)
            return Standard((Alternative("", Condition("", (bound,))),)).holds_for(cell)
        if self.kind != "name":
            return standard_of(self.text or "yes", table.glossary).holds_for(cell)
        choices = table.columns[self.column].choices if self.column in table.columns else ()
        spellings = (self.text, *self.text.split(" / "))
        places = table.glossary.folded_places
        names = (Alternative(own, is_choice=own in choices, places=places) for own in spellings)
        verdicts = (name.holds_for(cell) for name in names)
        return None if cell.status == "unsure" else joined(verdicts, True)

    @property
    def worded(self) -> str:
        if self.kind in ("all", "any"):
            parts = [
                f"({p.worded})" if len(self.parts) > 1 < len(p.parts) else p.worded
                for p in self.parts
            ]
            said = (" and " if self.kind == "all" else " or ").join(parts)
            return f"not ({said})" if self.is_negated else said
        if self.kind == "present":
            return f"{self.column.rstrip('?')}: {'no' if self.is_negated else 'yes'}"
        if self.kind in ("bound", "name"):
            said = f"{self.text.partition(' / ')[0]} {self.other}".strip()
            return f"{self.column}: {'not ' * self.is_negated}{said}"
        if self.column:
            return f"{self.column}: {_STATES[self.text][self.is_negated]}"
        return _OF_ROWS[self.text][self.is_negated]


@dataclass(frozen=True)
class Query:
    """It is stored with a plan: add fields, never rename or remove."""

    where: Criterion = Criterion()
    result: Result = "rows"
    measure: str = ""
    """The column that is ranked or added up."""
    ranks: tuple[int, int] = (1, 1)
    """The first and the last place that a ranking is asked for."""
    group: str = ""
    shown: tuple[str, ...] = ()
    """The columns whose values are asked for."""
    named: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    """Document ids, as `named` are."""
    unlisted: tuple[str, ...] = ()
    """Those of its columns that the grid lacks, and that are read from the documents."""
    not_applied: tuple[str, ...] = ()
    follows: bool = False

    @property
    def columns(self) -> tuple[str, ...]:
        judged = (name for own in self.where.leaves for name in (own.column, own.other))
        asked = (self.measure, self.group, *self.shown, *judged)
        return tuple(dict.fromkeys(filter(None, asked)))

    @property
    def uses_grid(self) -> bool:
        is_of_rows = any(not own.column for own in self.where.leaves)
        is_count = not (self.columns or self.named or self.not_applied)
        in_grid = set(self.columns).difference(self.unlisted)
        return bool(in_grid) or is_of_rows or is_count or self.result in ("worst", "best")

    @property
    def text(self) -> str:
        result = f"{self.result.capitalize()} {self.measure}".strip() * (self.result != "rows")
        result += " against the playbook" * (self.result in ("worst", "best"))
        parts = (result, ", ".join(self.shown), self.group and f"By {self.group}")
        return " · ".join(filter(None, (*parts, self.where.worded))) or "Every row"

    def rows(self, document_ids: Iterable[str]) -> list[str]:
        kept = (id for id in document_ids if id not in self.excluded)
        return [id for id in kept if id in self.named or not self.named]


def combined(cells: Sequence[Cell], kind: str) -> str | None:
    """Their total, average or median, if they have one."""
    if len(cells) == 1:
        return cells[0].text
    aligned = align(cells)
    numbers = [number for number in aligned.magnitudes if number is not None]
    like = aligned.like
    if not like or len(numbers) < len(cells) or like.kind is Kind.DATE:
        return None
    if like.kind is Kind.PERCENT and kind == "total":
        return None
    number = sum(numbers[1:], numbers[0])
    if kind != "total":
        number = median(numbers) if kind == "median" else number / len(numbers)
        number = round(number, 2).normalize() + 0
    return show(Value(like.kind, number, like.unit, like.per))
