"""The few words in which two nearly equal clauses differ."""

import re
from dataclasses import dataclass

from abreast.engine.compare.differences import wording
from abreast.engine.reading.cell import Cell
from abreast.text.diff import changes, shared_in_order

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
    keys = [*map(wording, old)], [*map(wording, new)]
    if shared_in_order(*keys) < NEARLY_EQUAL:
        return []
    places = changes(*keys)
    is_at_end = places and (places[-1][0].stop, places[-1][1].stop) == (len(old), len(new))
    # A long clause is quoted only so far, and an edit moves the place where the quote ends.
    if is_at_end and not all(text.endswith(".") for text in texts):
        places.pop()
    found = [
        Edit(_words(old, was, 1), _words(new, now, 1), _words(old, was), _words(new, now))
        for was, now in places
    ]
    found = [edit for edit in found if substance(edit.first) != substance(edit.second)]
    is_short = all(len(f"{edit.removed} {edit.added}".split()) <= LONGEST_EDIT for edit in found)
    return found if is_short and len(found) <= MOST_EDITS else []


def _words(words: list[str], part: slice, context: int = 0) -> str:
    return " ".join(words[max(part.start - context, 0) : part.stop + context]).strip(".,;:")
