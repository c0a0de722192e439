"""Matching the words of a message to those of a name.

A letter, number or year must match exactly; other words may be abbreviated or misspelt.
"""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

from abreast.engine.scope import language
from abreast.engine.scope.tokens import is_misspelling
from abreast.engine.scope.wording import Wording
from abreast.text.words import stem

# "J P Morgan Chase" may be one word of a file name.
MOST_JOINED = 4
# "MGM" for "MGMRESORTS". Two letters start too many words.
SHORTEST_ABBREVIATION = 3

_DETERMINERS = frozenset({"the", "this", "that", "each", "either", "which", "any", "every"})
BEFORE_LABEL = frozenset({"version", "number", "no", "fy", "fiscal"})
_GRADED = language.GRADES | {"comparison", "difference"}


@dataclass(frozen=True)
class Match:
    """How far one name goes on matching the message."""

    end: int
    keys: tuple[str, ...]
    exact: int
    """How many of the message's tokens matched letter for letter."""
    whole: bool
    leading: bool


class NameMatcher:
    def __init__(self, wording: Wording, vocabulary: Set[str]) -> None:
        """`vocabulary` holds the words of all names: one of them is no misspelling of another."""
        self._wording = wording
        self._vocabulary = vocabulary

    def match(self, start: int, name: Sequence[str]) -> Match | None:
        wording = self._wording
        used: list[int] = []
        at = end = start
        exact = 0
        while at < len(wording):
            if step := self._step(at, name, used, follows=at > start):
                length, positions, is_exact = step
                used += positions
                exact += length * is_exact
                at = end = at + length
            elif (at == end > start and wording.word(at) in ("'s", "&", "-", *BEFORE_LABEL)) or (
                at == end > start and wording.noun(at) == "DOC" and wording.word(at) != "one"
            ):
                at += 1
            else:
                break
        while end > start + 1 and wording.word(end - 1) in language.GRAMMAR - {"a", "i"}:
            if len(used) == len(name):
                break
            end, used, exact = end - 1, used[:-1], exact - 1
        if not used:
            return None
        return Match(end, tuple(name[p] for p in used), exact, len(used) == len(name), 0 in used)

    def _step(
        self, at: int, name: Sequence[str], used: Sequence[int], follows: bool
    ) -> tuple[int, range, bool] | None:
        """How many tokens match next, which words of the name they are, and whether exactly."""
        wording = self._wording
        token = wording.tokens[at]
        if token.is_mark or (token.word == "a" and self._is_article(at, follows)):
            return None
        free = [position for position in range(len(name)) if position not in used]
        if token.word in language.ORDINALS and wording.word(at + 1) == "quarter":
            quarter = ["q", str(language.ORDINALS[token.word])]
            return next(
                ((2, range(p, p + 2), True) for p in free if [*name[p : p + 2]] == quarter), None
            )
        if token.word in language.GRAMMAR - {"a", "i"}:  # only in its place: "Bank of America"
            free = [position for position in free if position == (used[-1] + 1 if used else 0)]
        for length in range(min(MOST_JOINED, len(wording) - at), 0, -1):
            typed = wording.tokens[at : at + length]
            if length > 1 and not all(t.word.isalpha() for t in typed):
                continue
            joined = "".join(t.word for t in typed)
            for first in free:
                if length > 1 and joined == name[first]:
                    return length, range(first, first + 1), True
                for last in range(first + 1, len(name) + 1) if length == 1 else ():
                    if joined == "".join(name[first:last]) and (
                        last == first + 1 or joined.isalpha()
                    ):
                        return 1, range(first, last), True
        for position in free:
            if self._resembles(at, name[position], follows):
                return 1, range(position, position + 1), False
        return None

    def _resembles(self, at: int, word: str, follows: bool) -> bool:
        typed, before = self._wording.word(at), self._wording.word(at - 1)
        if len(word) == 1 and follows and typed == f"{word}s" and before.isdigit():  # "10-Ks"
            return True
        if word.isdigit():
            spelt = follows and str(language.NUMBERS.get(typed)) == word
            return spelt or (before == "fy" and word == f"20{typed}")
        if {typed, word} in ({"v", "version"}, {"v", "rev"}):
            return self._wording.word(at + 1)[:1].isdigit()
        if follows and len(word) == 2 and word.isalpha() and typed not in language.NOT_NAMES:
            return bool(re.match(".*".join(word), typed))  # "Main St"
        if typed in language.NOT_NAMES or typed in self._vocabulary:
            return stem(typed) == stem(word) and len(typed) > SHORTEST_ABBREVIATION
        if self._wording.tokens[at].is_label:
            return False
        if follows and len(typed) == 2:
            return bool(re.match(".*".join(typed), word))
        return stem(typed) == stem(word) or is_misspelling(typed, word) or _abbreviates(typed, word)

    def _is_article(self, at: int, follows: bool) -> bool:
        wording = self._wording
        if not wording.is_content(at + 1) and wording.word(at + 1) not in _GRADED:
            return False
        if at > 0 and wording.is_capitalized(at):
            return False
        if follows:  # "is the property a good buy", against "is property a cheaper"
            return wording.word(at - 2) in _DETERMINERS and not self._has_other_letter(at)
        return (
            wording.word(at + 1) not in language.ASKING
            and not (
                "than" in (wording.word(at + 2), wording.word(at + 3))
                and self._has_other_letter(at)
            )
            and wording.word(at - 1) not in ("vs", "versus")
            and wording.word(at + 1) != "v"
        )

    def _has_other_letter(self, at: int) -> bool:
        letters = {word for word in self._vocabulary if len(word) == 1 and word.isalpha()} - {"a"}
        return any(token.word in letters for token in self._wording.tokens[at + 1 :])


def _abbreviates(one: str, other: str) -> bool:
    """ "prop" and "property", or "bldg" and "building"."""
    short, long = sorted((one, other), key=len)
    if len(short) < SHORTEST_ABBREVIATION or short[0] != long[0]:
        return False
    has_vowels = bool(re.search("[aeiouy]", short[1:]))
    return long.startswith(short) or (not has_vowels and bool(re.match(".*".join(short), long)))
