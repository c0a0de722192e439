"""Gives up on a PostgreSQL that has stopped answering.

No setting of the driver does this: the system of a paused server still acknowledges all that is
sent to it. Nor would a limit on statements do, since one may rightly wait long for a lock. So when
a statement gets no answer, a new connection tells a silent server from a busy one.
"""

import time
from collections.abc import Generator
from typing import Any, TypeVar

import psycopg
from psycopg.errors import ConnectionTimeout
from psycopg.pq import TransactionStatus
from sqlalchemy import URL, CreateEnginePlugin, Engine, event

T = TypeVar("T")

QUIET_SECONDS = 2.0
"""Without an answer for this long, the server is tried. Nearly every statement takes far less."""
REFUSING_SECONDS = 2.0
"""After a try has timed out, the requests that queued up behind it fail without one."""
_SILENT = "it does not answer"


class WatchdogPlugin(CreateEnginePlugin):
    """Named in the URL, so that it also reaches the engines that DBOS makes."""

    _silent_until = 0.0

    def update_url(self, url: URL) -> URL:
        return url

    def engine_created(self, engine: Engine) -> None:
        event.listen(engine, "do_connect", self._connect)

    def _connect(self, *arguments: Any) -> "_WatchedConnection":
        *_, self._address, self._options = arguments
        return self._open()

    def _open(self) -> "_WatchedConnection":
        if time.monotonic() < self._silent_until:
            raise ConnectionTimeout(_SILENT)
        try:
            connection = _WatchedConnection.connect(*self._address, **self._options)
        except ConnectionTimeout:
            self._silent_until = time.monotonic() + REFUSING_SECONDS
            raise
        connection.plugin = self
        return connection

    def is_silent(self) -> bool:
        try:
            self._open().close()
        except psycopg.OperationalError as error:  # "Too many clients" is an answer.
            return isinstance(error, ConnectionTimeout)
        return False


class _WatchedConnection(psycopg.Connection[Any]):
    plugin: WatchdogPlugin

    def wait(self, gen: Generator[Any, Any, T], *args: Any, **kwargs: Any) -> T:
        return super().wait(self._watched(gen), *args, **kwargs)

    def _watched(self, steps: Generator[Any, Any, T]) -> Generator[Any, Any, T]:
        """The driver resumes this ten times a second, and says whether the socket is ready."""
        ready, heard_at = None, time.monotonic()
        while True:
            try:
                ready = yield steps.send(ready)
            except StopIteration as end:
                result: T = end.value
                return result
            # One that only listens for notifications is owed no answer.
            if ready or self.pgconn.transaction_status != TransactionStatus.ACTIVE:
                heard_at = time.monotonic()
            elif time.monotonic() > heard_at + QUIET_SECONDS:
                if self.plugin.is_silent():
                    self.close()
                    raise psycopg.OperationalError(_SILENT)
                heard_at = time.monotonic()
