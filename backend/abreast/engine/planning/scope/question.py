"""What the analyzer makes of a message."""

from dataclasses import dataclass
from typing import Literal

from abreast.errors import Notice

Mode = Literal["comparison", "standard"]
Goal = Literal["differences", "similarities", "highest", "lowest", "better"]


@dataclass(frozen=True)
class Route:
    """Where a question goes. Stored with the chat, so that a follow-up can carry it on."""

    mode: Mode
    document_ids: tuple[str, ...]
    """The documents really used, in column order."""
    aspects: tuple[str, ...] = ()
    """In the user's words and order. Empty when none was named."""


@dataclass(frozen=True)
class Question:
    text: str
    route: Route
    query: str
    """What to search for: the text without document names, with a follow-up filled in."""
    goal: Goal = "differences"
    """What the conclusion should answer. "highest" and "lowest" are of the first aspect."""
    notices: tuple[Notice, ...] = ()
    phrases: tuple[str, ...] = ()
    """The runs of words that could name an aspect."""
    considered: tuple[str, ...] = ()
    """The documents that it is about, before a comparison is cut to its limit."""
    names_documents: bool = False
    direction: Goal | None = None
    """Which end of the scale a word such as "highest" asks for."""
    contrasts: bool = False
    """It sets the documents against each other, and does not just ask the same of each."""
    goes_on: bool = False
    """It opens as a follow-up does."""
    asks_changes: bool = False
    """It asks for all that changed between two documents, and not about one subject."""
    versions: tuple[str, ...] = ()
    """Those two, the earlier first."""
    names_redline: bool = False
    """It says "redline" or the like, so it gets one even of documents that share little."""
