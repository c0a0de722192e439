"""A cell as data. The class is also its JSON: add fields, never rename or remove."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from abreast.documents.passage import Citation
from abreast.text.values.value import Number, Value

Status = Literal["found", "unsure", "not_stated"]
NOT_STATED = "Not stated"
"""The text of a cell with that status."""
COULD_NOT_TELL = "Could not tell"
"""The text of an unsure cell that has no likely value to show."""


@dataclass(frozen=True)
class Cell:
    """What one document says about one aspect."""

    document_id: str
    status: Status
    text: str
    value: Number | date | None = None
    unit: str | None = None
    per: str | None = None
    qualifier: str | None = None
    range: tuple[Number, Number] | None = None
    label: str | None = None
    period: str | None = None
    origin: Literal["text", "ocr", "model", "edited", "computed", "taught"] = "text"
    citation: Citation | None = None
    candidates: tuple["Cell", ...] = ()
    """Other readings, best first."""
    searched_pages: tuple[int, ...] = ()
    """Where it looked, when the status is `not_stated`."""
    continued: tuple[Citation, ...] = ()
    """The rest of a clause that runs past its citation's page, one for each page."""
    confidence: float | None = None
    """The probability that the value is right or, for `not_stated`, that there is none."""
    why: tuple[str, ...] = ()
    """Why this value was chosen, or why none could be: sentences, the weightiest first."""
    answer: Literal["yes", "no"] | None = None
    """To a question that asks for one. The citation is then the clause that decides it."""
    formula: str | None = None
    operands: tuple["Cell", ...] = ()
    """The figures that a computed value is made of, in the order of its formula."""

    @property
    def worded(self) -> str:
        """Its text, with a guess marked as one."""
        if (
            self.status == "unsure"
            and self.text != COULD_NOT_TELL
            and (self.citation or self.value)
        ):
            return f"{COULD_NOT_TELL} (perhaps {self.text})"
        return NOT_STATED if self.status == "not_stated" else self.text

    @property
    def sureness(self) -> tuple[bool, float]:
        """To sort by, for a review: unsure cells come first."""
        return self.status != "unsure", self.confidence or 0


def with_value(cell: Cell, value: Value) -> Cell:
    return replace(
        cell,
        value=value.magnitude,
        unit=value.unit,
        per=value.per,
        qualifier=value.qualifier,
        range=value.range,
    )
