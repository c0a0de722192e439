"""A typeset file: where each word stands, and what it is a part of."""

from dataclasses import dataclass, field

from abreast.documents.page import Word


@dataclass(frozen=True)
class SetText:
    words: list[Word]
    is_heading: bool


@dataclass(frozen=True)
class SetRow:
    label: list[Word]
    entries: list[list[Word]]
    headers: list[str]
    section: str


@dataclass(frozen=True)
class SetTable:
    header: list[list[Word]]
    rows: list[SetRow]


@dataclass
class SetPage:
    width: float
    height: float
    blocks: list[SetText | SetTable] = field(default_factory=list)
    rules: list[tuple[float, float, float]] = field(default_factory=list)
    """Lines under table rows: left, right and height on the page."""

    @property
    def words(self) -> list[Word]:
        runs = []
        for block in self.blocks:
            if isinstance(block, SetText):
                runs.append(block.words)
            else:
                runs += block.header
                runs += [run for row in block.rows for run in (row.label, *row.entries)]
        return [word for run in runs for word in run]


@dataclass(frozen=True)
class Layout:
    pages: list[SetPage]
    warnings: tuple[str, ...]
