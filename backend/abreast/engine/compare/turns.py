"""Taking turns, so that a long document cannot crowd out a short one."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def evenly(items: Sequence[T], owner: Callable[[T], str]) -> list[T]:
    """Each document's first, then each one's second, so that a cut leaves some of each."""
    turns: Counter[str] = Counter()

    def turn(item: T) -> int:
        turns[owner(item)] += 1
        return turns[owner(item)]

    return sorted(items, key=turn)
