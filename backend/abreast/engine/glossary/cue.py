"""A pattern of wording, such as "governed ... laws of * _". docs/glossary.md has the syntax."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import lru_cache

from abreast.text.grammar import STOP_WORDS
from abreast.text.words import stem, terms, words

SLOT = "_"
"""Stands for the value."""

_SIGNS = {
    SLOT: "_ ",
    "*": r"(?:[^ _]+ ){0,4}?",
    "...": r"(?:[^ _]+ ){0,35}?",
    "^": "^",
    "$": "$",
}


@dataclass(frozen=True)
class Cue:
    pattern: re.Pattern[str]
    has_slot: bool
    needs: tuple[frozenset[str], ...]
    """A text can match only if it has one term of each of these."""
    phrase: tuple[str, ...]
    """The terms of one wording that matches, to search by."""

    def may_match(self, present: Set[str]) -> bool:
        """A quick test, on the terms of a text."""
        return not any(map(present.isdisjoint, self.needs))

    def find(self, stems: Sequence[str]) -> range | None:
        """The positions of the words that match. The value must be given as one `SLOT`."""
        line = " ".join(stems) + " "
        if not (found := self.pattern.search(line)):
            return None
        first = line.count(" ", 0, found.start())
        return range(first, first + found[0].count(" "))


@lru_cache(maxsize=2_000)
def parse_cue(text: str) -> Cue:
    parts, needs, phrase = [], [], []
    for token in text.split():
        if token in _SIGNS:
            parts.append(_SIGNS[token])
        elif choices := [spelt for choice in token.split("|") if (spelt := words(choice))]:
            stems = (re.escape(" ".join(map(stem, choice))) for choice in choices)
            parts.append(f"(?:{'|'.join(stems)}) ")
            phrase += terms(" ".join(choices[0]))
            if not any(choice[-1] in STOP_WORDS for choice in choices):
                needs.append(frozenset(stem(choice[-1]) for choice in choices))
    pattern = re.compile("(?<![^ ])" + "".join(parts) if parts else "(?!)")
    return Cue(pattern, SLOT in text.split(), tuple(needs), tuple(phrase))
