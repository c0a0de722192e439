"""The few words in which two nearly equal clauses differ."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from abreast.engine.compare.differences import wording
from abreast.engine.reading.cell import Cell

NEARLY_EQUAL = 0.75
"""The share of words, in order, from which one clause reads as an edit of the other."""
MOST_EDITS = 3
LONGEST_EDIT = 25

_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*\.?|\(\w{1,3}\))\s+")
_REFERENCE = re.compile(r"\b((?:section|article|clause|paragraph)s?)\s+\d+(?:\.\d+)*", re.I)


@dataclass(frozen=True)
class Edit:
    first: str
    second: str
    """Each with a word of context on either side."""
    removed: str
    added: str


def substance(text: str) -> str:
    """The same for clauses that differ only in their layout and their numbering."""
    return wording(_REFERENCE.sub(r"\1", _NUMBERING.sub("", text)))


def full_text(cell: Cell) -> str:
    quotes = (citation.quote for citation in (cell.citation, *cell.continued) if citation)
    return " ".join(quotes) or cell.text


def edits(first: Cell, second: Cell) -> list[Edit]:
    """Empty when the clauses are the same, or too unlike for a list of edits to be read."""
    texts = [_NUMBERING.sub("", full_text(cell)) for cell in (first, second)]
    old, new = (text.split() for text in texts)
    matcher = SequenceMatcher(None, [*map(wording, old)], [*map(wording, new)], autojunk=False)
    steps = matcher.get_opcodes()
    if matcher.ratio() < NEARLY_EQUAL:
        return []
    # A long clause is quoted only so far, and an edit moves the place where the quote ends.
    if steps[-1][0] != "equal" and not all(text.endswith(".") for text in texts):
        steps.pop()
    found = [
        Edit(
            _words(old, a - 1, b + 1),
            _words(new, c - 1, d + 1),
            _words(old, a, b),
            _words(new, c, d),
        )
        for tag, a, b, c, d in steps
        if tag != "equal"
    ]
    found = [edit for edit in found if substance(edit.first) != substance(edit.second)]
    is_short = all(len(f"{edit.removed} {edit.added}".split()) <= LONGEST_EDIT for edit in found)
    return found if is_short and len(found) <= MOST_EDITS else []


def _words(words: list[str], start: int, end: int) -> str:
    return " ".join(words[max(start, 0) : end]).strip(".,;:")
