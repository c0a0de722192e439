"""A comparison as data. These classes are also its JSON: add fields, never rename or remove."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal, Self

from abreast.documents.passage import Citation
from abreast.engine.reading.cell import Cell
from abreast.errors import Notice
from abreast.platform.storage.columns import Standing
from abreast.text.values.value import Number


@dataclass(frozen=True)
class Difference:
    """The first of two cells minus the second."""

    kind: Literal["same", "number", "date", "text", "incomparable"]
    text: str
    value: Number | None = None
    unit: str | None = None
    percent: Number | None = None
    approximate: bool = False


@dataclass(frozen=True)
class Spread:
    """How three or more cells lie. `lowest`, `highest` and `outliers` are document ids."""

    text: str
    lowest: str | None = None
    highest: str | None = None
    outliers: tuple[str, ...] = ()
    median: Number | date | None = None


@dataclass(frozen=True)
class Row:
    aspect: str
    cells: tuple[Cell, ...]
    difference: Difference | None = None
    spread: Spread | None = None
    notes: tuple[str, ...] = ()
    """What to know before trusting the difference: other periods, converted units."""
    related: bool = False
    """True for a row that was not asked for, but explains one that was."""
    under: str | None = None
    """The broad aspect, when the row is one of the topics that the documents list under it."""
    standard: str | None = None
    fallback: str | None = None
    standings: tuple[Standing, ...] = ()
    """How each cell stands against the standard, in a grid with a playbook."""


@dataclass(frozen=True)
class Match:
    """Passages on one topic, at most one from each document."""

    topic: str
    similarity: float
    passages: tuple[Citation, ...]


@dataclass(frozen=True)
class Unpaired(Citation):
    """A passage on something that no other document deals with."""

    topic: str = ""

    @classmethod
    def of(cls, citation: Citation, topic: str) -> Self:
        return cls(**vars(citation), topic=topic)

    @property
    def citation(self) -> Citation:
        return Citation(self.document_id, self.page, self.quote, self.boxes, self.locator)


@dataclass(frozen=True)
class Column:
    """How a document is named in an answer."""

    document_id: str
    name: str
    """For people: "Property A"."""
    tag: str
    """For citations: "DocA"."""


@dataclass(frozen=True)
class Comparison:
    document_ids: tuple[str, ...]
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    matches: tuple[Match, ...] = ()
    unpaired: tuple[Unpaired, ...] = ()
    warnings: tuple[Notice, ...] = ()
    """What was done without a model that failed."""


def cited_in(rows: Iterable[Row]) -> list[Citation]:
    return [
        citation
        for row in rows
        for cell in row.cells
        for citation in (cell.citation, *cell.continued)
        if citation
    ]
