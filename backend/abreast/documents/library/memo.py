"""Results that are kept with an open document, and leave memory with it."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import TypeVar, cast

from cachetools import LRUCache

from abreast.platform.work import collect_fallbacks

T = TypeVar("T")

MOST_RESULTS = 192
"""A cell takes up to four, so this holds a long chat or a wide grid."""
_MISSING = object()


class Memo:
    """A result must not refer to its document, which would then outlive its deletion."""

    def __init__(self, size: int = MOST_RESULTS) -> None:
        self._results: LRUCache[Hashable, object] = LRUCache(size)
        self._lock = Lock()

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        """What came of a failed model is not kept: next time the model may be back."""
        with self._lock:
            known = self._results.get(key, _MISSING)
        if known is not _MISSING:
            return cast(T, known)
        with collect_fallbacks() as fallbacks:
            result = work()
        if not fallbacks:
            with self._lock:
                self._results[key] = result
        return result
