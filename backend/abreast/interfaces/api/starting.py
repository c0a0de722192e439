"""Starting a server without the garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def starting() -> Iterator[None]:
    """Nearly all that is imported and built in here stays, so no collection need ever walk it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
