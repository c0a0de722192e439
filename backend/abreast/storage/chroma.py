"""The connection to Chroma, embedded or over HTTP. It is made at the first use, and made again."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from abreast.errors import UnavailableError
from abreast.logs import described

if TYPE_CHECKING:  # Importing it takes a third of a start.
    from chromadb import Collection
    from chromadb.api import ClientAPI

_TIMEOUT_SECONDS = 10
_CONNECT_SECONDS = 3
_PAUSE_SECONDS = 2
"""A server that has failed is left alone this long, so that a question waits for it only once."""


class Chroma:
    def __init__(self, location: Path | str, collection: str) -> None:
        """`location` is a folder, or a server's URL."""
        self._location = location
        self._name = collection
        self._client: ClientAPI | None = None
        self._collection: Collection | None = None
        self._opening = Lock()
        self._next_try = 0.0
        self.fault: str | None = None
        """Why the last use failed, if it did."""

    @contextmanager
    def collection(self) -> Iterator["Collection"]:
        """Whatever goes wrong in the block becomes `vectors_unavailable`."""
        with self._reporting_faults():
            yield self._opened()[1]

    def drop_collections(self, is_unwanted: Callable[[str], bool]) -> None:
        with self._reporting_faults():
            client = self._opened()[0]
            for collection in client.list_collections():
                if is_unwanted(collection.name):
                    client.delete_collection(collection.name)

    def close(self) -> None:
        with self._opening:
            if self._client:
                self._client.close()  # type: ignore[attr-defined]
            self._client = self._collection = None
            self._next_try = math.inf  # A chore that is late must not open it again.

    def _opened(self) -> tuple["ClientAPI", "Collection"]:
        with self._opening:
            if time.monotonic() < self._next_try:
                raise _unavailable(self._location, self.fault)
            if not self._client:
                self._client = _client(self._location)
            collection = self._collection or self._client.get_or_create_collection(
                self._name, configuration={"hnsw": {"space": "cosine"}}, embedding_function=None
            )
            self._collection = collection
            return self._client, collection

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except UnavailableError:
            raise
        except Exception as error:  # Its client raises anything, down to a bare Exception.
            self.fault = described(error)
            self._collection = None  # A server that lost its data needs a new one.
            if isinstance(self._location, str):
                self._next_try = time.monotonic() + _PAUSE_SECONDS
            raise _unavailable(self._location, self.fault) from error
        self.fault = None


def check_chroma(location: Path | str) -> None:
    """Raises if it cannot be used. Makes no collection."""
    try:
        client = _client(location)
        client.count_collections()
        client.close()  # type: ignore[attr-defined]
    except Exception as error:
        raise _unavailable(location, described(error)) from error


def _unavailable(location: Path | str, fault: str | None) -> UnavailableError:
    remedy = (
        "Check that it is running at ABREAST_CHROMA_URL."
        if isinstance(location, str)
        else "Check the data folder's free space, or stop and delete its vectors folder."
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
