"""Work that goes on without a failed part says so here, and whoever answers tells the user."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from abreast.errors import Notice, UnavailableError
from abreast.platform.llm.outages import waiting_once
from abreast.platform.metrics import FALLBACKS

log = logging.getLogger(__name__)

_collectors: ContextVar[tuple[list[Notice], ...]] = ContextVar("fallbacks", default=())


def fall_back(what_happened: str, error: UnavailableError, code: str = "model_failed") -> Notice:
    """`what_happened` is a sentence for the user; the cause goes to the log."""
    log.warning("%s %s", what_happened, error)
    FALLBACKS.inc()
    return _collect(Notice(code, what_happened))


def has_fallen_back(what_happened: str) -> bool:
    """Whether it already happened in this piece of work, which need not wait for it again.

    If so, the part of the work that asks goes without it too, and is told so.
    """
    notice = Notice("model_failed", what_happened)
    if has_happened := any(notice in notices for notices in _collectors.get()):
        _collect(notice)
    return has_happened


def _collect(notice: Notice) -> Notice:
    for notices in _collectors.get():
        if notice not in notices:
            notices.append(notice)
    return notice


@contextmanager
def collect_fallbacks() -> Iterator[list[Notice]]:
    """The list holds each fallback of the block once. A stalled model is waited for once."""
    notices: list[Notice] = []
    token = _collectors.set((*_collectors.get(), notices))
    try:
        with waiting_once():
            yield notices
    finally:
        _collectors.reset(token)
