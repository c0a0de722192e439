"""HTTP to the process that holds a data folder, which is started if there is none.

Embedded Chroma is for one process, so nothing else may open the folder.
"""

import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx

from abreast.errors import AbreastError, UnavailableError
from abreast.storage.folder import Address, announced, is_held

_WAIT_SECONDS = 60
"""For another process to finish starting or stopping, which takes about ten."""
_POLL_SECONDS = 0.2
_HEALTH_SECONDS = 10


class Connection:
    """Connects at the first request, and again after `close` or if the server has gone."""

    def __init__(self, data_dir: Path) -> None:
        self._data_dir = data_dir.expanduser().resolve()
        self._lock = threading.Lock()
        self._http: httpx.Client | None = None
        self._child: subprocess.Popen[str] | None = None

    def request(self, method: str, path: str, *, repeatable: bool = True, **parts: Any) -> bytes:
        """A request that is `repeatable` does no harm if the server gets it twice."""
        try:
            try:
                response = self._connected().request(method, path, **parts)
            except httpx.TransportError as error:
                self._http = None
                if not (repeatable or isinstance(error, httpx.ConnectError)):
                    raise
                response = self._connected().request(method, path, **parts)
        except httpx.TransportError as error:
            raise UnavailableError(
                "The server stopped before it had answered. Try again.", "server_gone"
            ) from error
        if response.is_error:
            raise _error_in(response)
        return response.content

    def close(self, at_once: bool = False) -> None:
        """Stopping `at_once` loses nothing: jobs carry on at the next start."""
        with self._lock:
            if self._http:
                self._http.close()
            self._http = None
            self._stop_child(at_once)

    def _connected(self) -> httpx.Client:
        with self._lock:
            deadline = time.monotonic() + _WAIT_SECONDS
            while not self._http:
                if not is_held(self._data_dir):
                    self._start_child()
                if (address := announced(self._data_dir)) and is_held(self._data_dir):
                    self._http = _reach(address)
                if not self._http:
                    self._wait(deadline)
            return self._http

    def _wait(self, deadline: float) -> None:
        if time.monotonic() > deadline:
            raise UnavailableError(
                f"Another Abreast process holds the data folder {self._data_dir}, and does not "
                "answer. Try again once it is ready, or stop it.",
                "data_folder_in_use",
            )
        time.sleep(_POLL_SECONDS)

    def _start_child(self) -> None:
        self._stop_child(at_once=True)
        self._child = child = subprocess.Popen(
            [sys.executable, "-P", "-m", "abreast.api.private", str(self._data_dir)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,  # Ctrl-C is for this process, which may well carry on.
        )
        line = child.stdout.readline() if child.stdout else ""
        if line == "\n":
            return
        self._stop_child(at_once=True)
        if not line:
            raise UnavailableError("Abreast could not start. Run `abreast doctor`.", "cannot_start")
        message, code = json.loads(line)
        if code != "data_folder_in_use":  # Another process was quicker, and will answer instead.
            raise UnavailableError(message, code)

    def _stop_child(self, at_once: bool) -> None:
        child, self._child = self._child, None
        if child is None:
            return
        with child:
            try:
                if not at_once:
                    child.terminate()
                    child.wait()
            finally:
                child.kill()


def _reach(address: Address) -> httpx.Client | None:
    # No connection is kept, so a server that has gone is noticed before anything is sent to it.
    transport = httpx.HTTPTransport(
        uds=address.socket, limits=httpx.Limits(max_keepalive_connections=0)
    )
    http = httpx.Client(base_url=address.url, transport=transport, timeout=None, trust_env=False)
    with suppress(httpx.TransportError):
        if http.get("/health", timeout=_HEALTH_SECONDS).is_success:
            return http
    http.close()
    return None


def _error_in(response: httpx.Response) -> AbreastError:
    try:
        body = response.json()
        return AbreastError(body["detail"], body["code"])
    except (ValueError, KeyError):
        return UnavailableError(
            f"The server answered with status {response.status_code}. Try again.", "server_gone"
        )
