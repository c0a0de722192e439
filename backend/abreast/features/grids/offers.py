"""What teaching offers, as data. The classes are also JSON: add fields, never rename or remove."""

from dataclasses import dataclass

from abreast.engine.reading.cell import Cell


@dataclass(frozen=True)
class Offer:
    """Another reading of a cell, which changes nothing until it is approved."""

    key: str
    """Names its words in the document."""
    name: str
    """Of the document."""
    now: Cell
    offered: Cell


@dataclass(frozen=True)
class TeachingProgress:
    """How far a column has been read again."""

    examples: int
    rows_read: int
    rows_total: int
    """Those whose cells are neither edited nor reviewed."""
    offer: Offer | None = None
    """For the row that was read last."""


@dataclass(frozen=True)
class Approved:
    approved: tuple[str, ...]
    """The ids of the documents whose cells were set."""
    left: tuple[str, ...]
    """And of those whose cells have been edited or reviewed since, or whose words are gone."""
