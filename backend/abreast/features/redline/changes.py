"""What a redline is. These are also its JSON."""

from dataclasses import dataclass
from typing import Literal

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column

ChangeKind = Literal["added", "removed", "changed", "moved"]
RunKind = Literal["same", "removed", "added"]


@dataclass(frozen=True)
class Run:
    """Words with one fate. It includes its spaces."""

    kind: RunKind
    text: str


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    before: Citation | None
    after: Citation | None
    """The sentence, row or clause, as far as it stands on the page of its first edit."""
    material: bool
    """A number, date, party, negation or obligation changed, or a clause came or went."""
    summary: str
    """Such as "written notice: 30 → 45 days"."""
    section: str
    """The heading that it stands under, if any."""
    words: tuple[Run, ...]
    """Its whole text, with what was struck and what was put in."""
    before_page: int
    after_page: int
    """Where it stands, or where it would stand in the version that lacks it."""
    continued: tuple[Citation, ...] = ()
    """Its parts on other pages, in either version."""
    edits: tuple[Citation, ...] = ()
    """The very words that were struck or put in, when the rest stayed."""


@dataclass(frozen=True)
class Redline:
    before: Column
    after: Column
    changes: tuple[Change, ...]
    """The material ones, then the others, each in the order of the later version."""
