"""The word diff, of whole documents and of single sentences.

`diff` keeps the most items, and is fast at any length. `changes` keeps the longest phrases, so that
a moved phrase reads as moved and not as words that traded places, but it suits only short texts.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from rapidfuzz.distance import Indel, LCSseq, Levenshtein

_LARGEST_TABLE = 400_000_000
"""Bits: 50 MB. Beyond it, a method that needs no table takes over."""


@dataclass(frozen=True)
class Hunk:
    """A stretch of each sequence. Where they differ, one of the two may be empty."""

    old: slice
    new: slice
    is_same: bool


def diff(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Hunk]:
    """Both sequences from end to end, in hunks that are the same and differ by turns."""
    method = LCSseq if len(old) * len(new) <= _LARGEST_TABLE else Levenshtein
    hunks = []
    i = j = 0
    for block in method.opcodes(old, new).as_matching_blocks():
        if (block.a, block.b) != (i, j):
            hunks.append(Hunk(slice(i, block.a), slice(j, block.b), is_same=False))
        i, j = block.a + block.size, block.b + block.size
        if block.size:
            hunks.append(Hunk(slice(block.a, i), slice(block.b, j), is_same=True))
    return hunks


def matches(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """The two places of each item that stayed."""
    for hunk in diff(old, new):
        if hunk.is_same:
            yield from zip(range(len(old))[hunk.old], range(len(new))[hunk.new], strict=True)


def distance(old: Sequence[Hashable], new: Sequence[Hashable]) -> int:
    """How many items were taken out or put in."""
    return Indel.distance(old, new)


def changes(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[slice, slice]]:
    """What was taken out of `old`, each with what stands in its place in `new`."""
    steps = _by_phrase(old, new).get_opcodes()
    return [(slice(a, b), slice(c, d)) for tag, a, b, c, d in steps if tag != "equal"]


def shared_in_order(old: Sequence[Hashable], new: Sequence[Hashable]) -> float:
    """The share of all their items that `changes` leaves alone, from 0 to 1."""
    return _by_phrase(old, new).ratio()


def _by_phrase(old: Sequence[Hashable], new: Sequence[Hashable]) -> SequenceMatcher[Hashable]:
    return SequenceMatcher(None, old, new, autojunk=False)
