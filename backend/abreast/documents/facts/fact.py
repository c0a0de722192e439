"""A fact: something printed, and the words that name it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from abreast.documents.passage import Passage
from abreast.text.tokens import Span
from abreast.text.values.conventions import with_thin_spaces
from abreast.text.values.prose import find_values
from abreast.text.values.value import Kind, Mention, Value
from abreast.text.words import located_stems, located_terms, terms


class Place(NamedTuple):
    """Characters of the passage at a position in its document."""

    position: int
    start: int
    end: int

    def overlaps(self, other: "Place") -> bool:
        return self.position == other.position and self.start < other.end and other.start < self.end


class Relation(StrEnum):
    """Where a label stands, seen from its value."""

    BEFORE = "before"
    AFTER = "after"
    DEFINED = "defined"
    LEFT = "left"
    ABOVE = "above"
    RIGHT = "right"
    BELOW = "below"
    ROW = "row"
    COLUMN = "column"
    BLOCK = "block"
    HEADING = "heading"


class Label(NamedTuple):
    text: str
    relation: Relation
    distance: float = 0
    """In a sentence, the words between it and the value. On a page, the gap in line heights."""
    marked: bool = False
    """A colon, a change of type or a shared box sets it off as a label."""
    taken: bool = False
    """It seems to have another value of its own."""
    place: Place | None = None


@dataclass(frozen=True, eq=False)
class Sentence:
    passage: Passage
    position: int
    """Of its passage in the document."""
    text: str
    """With its start, if that stands in the passage before."""
    offset: int
    """Where `text` starts in the passage. Negative when it starts before it."""
    is_spaced: bool = False
    """Its document groups thousands with spaces."""

    @cached_property
    def terms(self) -> list[tuple[str, Span]]:
        return located_terms(self.text)

    @cached_property
    def term_set(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def stems(self) -> list[tuple[str, Span]]:
        return located_stems(self.text)

    @cached_property
    def mentions(self) -> list[Mention]:
        return find_values(with_thin_spaces(self.text) if self.is_spaced else self.text)

    @property
    def place(self) -> Place:
        return Place(self.position, max(self.offset, 0), self.offset + len(self.text))

    def blanked(self, spans: Sequence[Span]) -> "Sentence":
        """With spaces for those characters, so that every other keeps its place."""
        letters = list(self.text)
        for start, end in spans:
            letters[start:end] = " " * len(letters[start:end])
        return replace(self, text="".join(letters))

    def without(self, places: Sequence[Place]) -> "Sentence | None":
        """Blanked there, and trimmed. None if no word is left in its passage."""
        own = [place for place in places if place.overlaps(self.place)]
        spans = [(max(p.start - self.offset, 0), p.end - self.offset) for p in own]
        text = self.blanked(spans).text.rstrip()
        offset = self.offset + len(text) - len(text.lstrip())
        is_worded = any(map(str.isalnum, text[max(-self.offset, 0) :]))
        return replace(self, text=text.lstrip(), offset=offset) if is_worded else None


@dataclass(frozen=True)
class Surroundings:
    """What names a table cell or a form field, and so each value inside it."""

    labels: tuple[Label, ...] = ()
    header: str = ""
    """The column's path, from its top header row down."""
    row: str = ""
    """The other worded cells of its row."""
    section: str = ""
    """The label that its row or block stands under."""
    unit: str = ""
    """From a column of units."""
    peers: tuple[str, ...] = ()
    """The headers over the like values of its row, its own included, from the left."""
    order: int = 0
    """Its place among `peers`."""
    column_size: int = 0
    """How many different values its column holds."""
    line: Place | None = None
    """The table row to quote."""
    height: float = 1
    """Of its type, against the page's usual."""
    top: float = 0.5
    """How far down the page it stands, from 0 to 1."""
    bold: bool = False
    is_label: bool = False
    """It looks like a label or header itself."""


Holder = tuple[Sentence, Surroundings, bool]
"""A sentence, cell or field, with what names it and whether it is prose."""


@dataclass(frozen=True, eq=False)
class Fact:
    places: tuple[Place, ...]
    text: str
    """As printed."""
    kind: Kind
    value: Value | None
    """Before any scale or unit from around it."""
    sentence: Sentence
    """The sentence, cell or field that it stands in."""
    span: Span
    """Its characters in `sentence`."""
    labels: tuple[Label, ...]
    around: Surroundings = field(default_factory=Surroundings)
    in_prose: bool = False
    is_whole: bool = False
    """It fills its cell or field."""
    year: int | None = None
    """Its own, in a list that ends in "respectively"."""
    doubt: str = ""
    """Why it may not mean what it was read as, in a sentence."""
    replaces: str = ""
    """The earlier value that its own sentence or row changes, as printed."""
    is_replaced: bool = False
    """It is that earlier value."""

    @property
    def position(self) -> int:
        return self.places[0].position

    @property
    def passage(self) -> Passage:
        return self.sentence.passage
