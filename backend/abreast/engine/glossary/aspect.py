"""An aspect, as the reader needs it."""

from dataclasses import dataclass

from abreast.text.values.value import Kind


@dataclass(frozen=True)
class Aspect:
    text: str
    """As it was asked."""
    title: str
    """As the row is headed."""
    labels: tuple[str, ...]
    """How documents print it, best first."""
    question: str
    """What the reader model is asked."""
    kinds: tuple[Kind, ...] = ()
    """The types of answer that make sense. Empty when that is not known."""
    cues: tuple[str, ...] = ()
    """Wording of a sentence that states it without naming it."""
    avoid: tuple[str, ...] = ()
    """Wording that marks a look-alike."""
    sections: tuple[str, ...] = ()
    """Headings under which it is usually stated."""
    related: tuple[str, ...] = ()
    year: int | None = None
    """The year that the user asked for."""
    per: str | None = None
    """The "month" of "monthly rent"."""
    unsigned: bool = False
    """Statements print it with either sign."""
    opening: bool = False
    """It is usually stated in the first lines of a document."""
    several: bool = False
    """All the answers that one sentence gives belong in the cell."""
    is_listed: bool = False
    """The glossary has an entry for it."""
    keys: tuple[str, ...] = ()
    """The names and numbers in it, which pick a row or a column and have no synonyms."""
    end: int = 0
    """-1 if it asks for the lower end of a range, and 1 for the upper."""
    end_words: tuple[str, ...] = ()
    instructions: str = ""
    """What else the user said, which only a language model can follow."""
    hallmarks: tuple[str, ...] = ()
    """Wording that only the real thing has, and that settles the cell."""
    never: tuple[str, ...] = ()
    """Wording that rules a sentence or a value out, whatever its score."""
    period_of: str = ""
    """The clause whose length in time it asks for."""
    otherwise: str = ""
    """The aspect that decides it where nothing else does."""

    @property
    def in_full(self) -> str:
        return f"{self.text} ({self.instructions})" if self.instructions else self.text
