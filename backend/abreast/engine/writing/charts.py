"""Figures for a chart. These classes are also their JSON."""

from dataclasses import dataclass

from abreast.engine.reading.cell import Cell


@dataclass(frozen=True)
class Point:
    label: str
    cell: Cell


@dataclass(frozen=True)
class Line:
    name: str
    points: tuple[Point, ...]


@dataclass(frozen=True)
class Series:
    """The figures of a table: by year, or else the parts of a whole."""

    title: str
    is_by_year: bool
    lines: tuple[Line, ...]
