"""Columns and lists of them. The classes are also JSON: add fields, never rename or remove.

SQL holds every name in one list, and in another the columns that are more than a name.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

from pydantic import TypeAdapter

ColumnType = Literal[
    "text",
    "number",
    "money",
    "percent",
    "date",
    "duration",
    "yes_no",
    "choice",
    "choices",
    "clause",
    "formula",
]
Standing = Literal["meets", "fallback", "deviates", "could_not_tell"]
"""How a cell stands against its column's standard."""


@dataclass(frozen=True)
class GridColumn:
    __pydantic_config__: ClassVar = {"extra": "forbid"}  # A misspelt standard must not just vanish.

    name: str
    question: str | None = None
    """A question, a phrase or instructions. Without one, the name is asked."""
    type: ColumnType | None = None
    """Without one, the question decides. `choice` takes one of `choices`, and `choices` several."""
    choices: tuple[str, ...] = ()
    formula: str | None = None
    """Over other columns: "{Price} / {Units}"."""
    standard: str | None = None
    """What a playbook accepts: "at most 2 years", "Delaware or New York", "yes"."""
    fallback: str | None = None
    """What it settles for."""

    @property
    def asked(self) -> str:
        return self.question or self.name

    @property
    def is_plain(self) -> bool:
        return self == GridColumn(self.name)

    def reads_like(self, other: "GridColumn") -> bool:
        """Whether a cell that was read for one holds for the other."""
        own, others = ((c.formula or c.asked, c.type, c.choices) for c in (self, other))
        return own == others


@dataclass(frozen=True)
class AspectList:
    id: str
    name: str
    aspects: tuple[str, ...]
    starter: bool = False
    """True for a list that comes with Abreast."""
    columns: tuple[GridColumn, ...] = ()
    """The aspects in full. With standards, the list is a playbook."""

    @classmethod
    def of(cls, id: str, name: str, columns: Sequence[GridColumn], starter: bool = False) -> Self:
        return cls(id, name, tuple(own.name for own in columns), starter, tuple(columns))


_COLUMNS = TypeAdapter(list[GridColumn])


def typed_json(columns: Iterable[GridColumn]) -> list[object]:
    typed = [column for column in columns if not column.is_plain]
    return [*_COLUMNS.dump_python(typed, mode="json", exclude_defaults=True)]


def columns_from(names: Sequence[str], typed: list[object]) -> tuple[GridColumn, ...]:
    known = {column.name: column for column in _COLUMNS.validate_python(typed)}
    return tuple(known.get(name) or GridColumn(name) for name in names)
