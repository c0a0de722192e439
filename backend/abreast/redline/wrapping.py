"""Table cells that wrap in one layout and not in another, so that their words change order."""

from collections.abc import Iterator, Sequence

MOST_LINES = 6
"""In the two versions of one row together."""


def is_rewrapped(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether these lines are one row, broken in two ways. No figure may have changed places."""
    first, second = ([line.split() for line in side] for side in (old, new))
    if sorted(word for line in first for word in line) != sorted(w for ln in second for w in ln):
        return False
    whole, broken = sorted((first, second), key=len)
    if len(whole) == 1:
        return len(broken) > 1 and all(_is_among(line, iter(whole[0])) for line in broken)
    figures = _figures(first)
    return len(figures) == 1 and figures == _figures(second)


def _is_among(words: list[str], others: Iterator[str]) -> bool:
    """In order."""
    return all(word in others for word in words)


def _figures(lines: list[list[str]]) -> list[list[str]]:
    """Those of each line that has any."""
    found = ([word for word in line if any(map(str.isdigit, word))] for line in lines)
    return [figures for figures in found if figures]
