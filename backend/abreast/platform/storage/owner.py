"""Whose data it is. Every row, file, vector and cache key carries an owner."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LOCAL_OWNER = "local"
"""The owner of everything that is stored without an account."""

current_owner: ContextVar[str | None] = ContextVar("current_owner", default=None)
"""Only for the keys of caches of what a model made of a text. Were those shared, a quick answer
would tell one account that another has the same text. Stores are always told the owner."""


@contextmanager
def working_for(owner: str | None) -> Iterator[None]:
    earlier = current_owner.set(owner)
    try:
        yield
    finally:
        current_owner.reset(earlier)
