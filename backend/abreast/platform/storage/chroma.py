"""The connection to Chroma, embedded or over HTTP. It is made at the first use, and made again."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from abreast.errors import UnavailableError
from abreast.platform.logs import described

if TYPE_CHECKING:  # Importing it takes a third of a start.
    from chromadb import Collection
    from chromadb.api import ClientAPI

_TIMEOUT_SECONDS = 10
_CONNECT_SECONDS = 3
_PAUSE_SECONDS = 2
"""After a fault it is left alone this long, so that a question waits for it only once."""


class Chroma:
    def __init__(self, location: Path | str, collection: str) -> None:
        """`location` is a folder, or a server's URL."""
        self._location = location
        self._name = collection
        self._open: tuple[ClientAPI, Collection] | None = None
        self._lock = RLock()
        self._next_try = 0.0
        self.fault: str | None = None
        """Why the last use failed, if it did."""

    @contextmanager
    def collection(self) -> Iterator["Collection"]:
        """Whatever goes wrong in the block becomes `vectors_unavailable`."""
        with self._in_use() as (_, collection):
            yield collection

    def drop_collections(self, is_unwanted: Callable[[str], bool]) -> None:
        with self._in_use() as (client, _):
            for collection in client.list_collections():
                if is_unwanted(collection.name):
                    client.delete_collection(collection.name)

    def close(self) -> None:
        self._shut(math.inf)  # A periodic task that is late must not open it again.

    @contextmanager
    def _in_use(self) -> Iterator[tuple["ClientAPI", "Collection"]]:
        """A write that fails leaves embedded Chroma in its transaction, and the next one would
        wait for that while it holds the interpreter. So uses take turns, and a fault closes it.
        """
        with self._lock if isinstance(self._location, Path) else nullcontext():
            try:
                yield self._opened()
            except UnavailableError:
                raise
            except Exception as error:  # Its client raises anything, down to a bare Exception.
                self.fault = described(error)
                self._shut(time.monotonic() + _PAUSE_SECONDS)
                raise _unavailable(self._location, self.fault) from error
            self.fault = None

    def _opened(self) -> tuple["ClientAPI", "Collection"]:
        with self._lock:
            if time.monotonic() < self._next_try:
                raise _unavailable(self._location, self.fault)
            if not self._open:
                with ExitStack() as opening:
                    client = _client(self._location)
                    opening.callback(_close, client)
                    collection = client.get_or_create_collection(
                        self._name,
                        configuration={"hnsw": {"space": "cosine"}},
                        embedding_function=None,
                    )
                    opening.pop_all()
                self._open = client, collection
            return self._open

    def _shut(self, until: float) -> None:
        self._next_try = max(self._next_try, until)
        with self._lock:
            if self._open:
                _close(self._open[0])
            self._open = None


def check_chroma(location: Path | str) -> None:
    """Raises if it cannot be used. Makes no collection."""
    try:
        client = _client(location)
        client.count_collections()
        _close(client)
    except Exception as error:
        raise _unavailable(location, described(error)) from error


def _unavailable(location: Path | str, fault: str | None) -> UnavailableError:
    remedy = (
        "Check that it is running at ABREAST_CHROMA_URL."
        if isinstance(location, str)
        else "Check the data folder's free space, or stop and run `abreast reindex`."
    )
    return UnavailableError(f"Chroma cannot be used ({fault}). {remedy}", "vectors_unavailable")


def _client(location: Path | str) -> "ClientAPI":
    import chromadb
    import httpx
    from chromadb.config import Settings

    settings = Settings(anonymized_telemetry=False)
    if isinstance(location, Path):
        return chromadb.PersistentClient(location, settings)
    url = urlsplit(location)
    is_secure = url.scheme == "https"
    timeout = httpx.Timeout(_TIMEOUT_SECONDS, connect=_CONNECT_SECONDS)
    # Chroma's client has no setting for a time-out, and calls the server while it is being made.
    httpx.get(f"{location.rstrip('/')}/api/v2/heartbeat", timeout=timeout).raise_for_status()
    port = url.port or (443 if is_secure else 80)
    client = chromadb.HttpClient(location.rstrip("/"), port, is_secure, settings=settings)
    client._server._session.timeout = timeout  # type: ignore[attr-defined]
    return client


def _close(client: "ClientAPI") -> None:
    client.close()  # type: ignore[attr-defined]
