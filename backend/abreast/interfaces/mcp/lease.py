"""Holding the data folder only while the assistant is at work."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from mcp.server.mcpserver.exceptions import ToolError

from abreast.errors import AbreastError
from abreast.interfaces.client.client import Client


class Lease:
    """Lends the client to one tool at a time, and lets go of the data folder when idle."""

    def __init__(self, client: Client, idle_seconds: float | None) -> None:
        """None is for a client that holds no folder."""
        self._client = client
        self._idle_seconds = idle_seconds
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    @contextmanager
    def taken(self) -> Iterator[None]:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            try:
                yield
            except AbreastError as error:
                raise ToolError(error.message) from error
            finally:
                if self._idle_seconds is not None:
                    self._timer = threading.Timer(self._idle_seconds, self._let_go)
                    self._timer.daemon = True
                    self._timer.start()

    def _let_go(self) -> None:
        with self._lock:
            self._client.close()
