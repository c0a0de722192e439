"""HTTP to a server, or to the process that holds a data folder, which is started if there is none.

Embedded Chroma is for one process, so nothing else may open the folder.
"""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

import httpx

from abreast.errors import AbreastError, InvalidError, UnauthorizedError, UnavailableError
from abreast.platform.settings import KEY_PREFIX
from abreast.platform.storage.data_folder import Address, announced, is_held, is_server_starting
from abreast.platform.work import current_work

_WAIT_SECONDS = 60
"""For another process to finish starting or stopping, which takes about ten."""
_POLL_SECONDS = 0.2
_HEALTH_SECONDS = 10

MAX_RETRY_SECONDS = 600
"""Twice what one file may take to read, so a full queue that moves at all makes room."""


class Connection:
    """Connects at the first request, and again after `close` or if the server has gone."""

    def __init__(self, data_dir: Path, url: str | None = None, api_key: str = "") -> None:
        """With a `url`, the data folder is left alone."""
        self._url = url
        self._headers = _authorization(api_key)
        self._data_dir = data_dir.expanduser().resolve()
        self._lock = threading.Lock()
        self._http: httpx.Client | None = None
        self._child: subprocess.Popen[str] | None = None
        self.may_start = True
        """Whether to start a private server when no process holds the data folder."""

    @property
    def is_private(self) -> bool:
        return self._child is not None

    @property
    def is_connected(self) -> bool:
        return self._http is not None

    def request(self, method: str, path: str, *, repeatable: bool = True, **parts: Any) -> bytes:
        """A request that is `repeatable` does no harm if the server gets it twice."""
        try:
            try:
                response = send_with_retries(self._connected(), method, path, **parts)
            except httpx.TransportError as error:
                self._http = None
                if not (repeatable or isinstance(error, httpx.ConnectError)):
                    raise
                response = send_with_retries(self._connected(), method, path, **parts)
        except httpx.TransportError as error:
            raise UnavailableError(
                "The server stopped before it had answered. Try again.", "server_gone"
            ) from error
        return content_of(response)

    def close(self, at_once: bool = False) -> None:
        """Stopping `at_once` loses nothing: jobs carry on at the next start."""
        with self._lock:
            if self._http:
                self._http.close()
            self._http = None
            self._stop_child(at_once)

    def _connected(self) -> httpx.Client:
        with self._lock:
            if self._url:
                self._http = self._http or _reach_remote(self._url, self._headers)
                return self._http
            deadline = time.monotonic() + _WAIT_SECONDS
            while (is_starting := is_server_starting(self._data_dir)) or not self._http:
                if is_starting:  # It may take minutes. A private server is about to stop.
                    self._http, deadline = None, time.monotonic() + _WAIT_SECONDS
                else:
                    address = None if is_held(self._data_dir) else self._start_child()
                    if address := address or self._holder():
                        self._http = _reach(address, self._headers)
                if not self._http:
                    self._wait(deadline)
            return self._http

    def _holder(self) -> Address | None:
        address = announced(self._data_dir)
        return address if is_held(self._data_dir) else None

    def _wait(self, deadline: float) -> None:
        if time.monotonic() > deadline:
            raise UnavailableError(
                f"Another Abreast process holds the data folder {self._data_dir}, and does not "
                "answer. Try again once it is ready, or stop it.",
                "data_folder_in_use",
            )
        time.sleep(_POLL_SECONDS)

    def _start_child(self) -> Address | None:
        if not self.may_start:
            raise UnavailableError("The server has stopped. Start it again.", "server_gone")
        self._stop_child(at_once=True)
        self._child = child = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-m",
                "abreast.interfaces.api.private_server",
                str(self._data_dir),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,  # Ctrl-C is for this process, which may well carry on.
        )
        line = child.stdout.readline() if child.stdout else ""
        if line.startswith("{"):
            return Address(**json.loads(line))
        self._stop_child(at_once=True)
        if not line:
            raise UnavailableError("Abreast could not start. Run `abreast doctor`.", "cannot_start")
        message, code = json.loads(line)
        if code != "data_folder_in_use":  # Another process was quicker, and will answer instead.
            raise UnavailableError(message, code)
        return None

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


def content_of(response: httpx.Response) -> bytes:
    if response.is_error:
        raise _error_in(response)
    return response.content


def send_with_retries(http: httpx.Client, method: str, path: str, **parts: Any) -> httpx.Response:
    """A request that got 429 did nothing, so it is safe to repeat."""
    waited = 0
    while (response := _send_cancellable(http, method, path, **parts)).status_code == 429:
        retry_after = response.headers.get("Retry-After", "")
        seconds = max(int(retry_after), 1) if retry_after.isdecimal() else 1
        if (waited := waited + seconds) > MAX_RETRY_SECONDS:
            break
        current_work().cancellation.sleep(seconds)
    return response


def _authorization(key: str) -> dict[str, str]:
    """A server takes anything else for an OpenAI client's dummy, and would act as no account."""
    if key and not (key.startswith(KEY_PREFIX) and key.isascii() and key.isprintable()):
        raise InvalidError(
            f"That is not an Abreast key, which starts with {KEY_PREFIX}. Check ABREAST_API_KEY.",
            "bad_key",
        )
    return {"Authorization": f"Bearer {key}"} if key else {}


def _reach_remote(url: str, headers: dict[str, str]) -> httpx.Client:
    http = _client(Address(url), headers)
    try:
        response = http.get("/health", timeout=_HEALTH_SECONDS)
        if response.is_success:
            return http
        cause = _error_in(response).message if response.status_code == 403 else ""
        cause = cause or f"It answered with status {response.status_code}"
    except httpx.TransportError as error:
        cause = str(error) or type(error).__name__
    http.close()
    raise UnavailableError(
        f"No Abreast answers at {url}: {cause.rstrip('.')}. Check ABREAST_SERVER_URL.",
        "server_unreachable",
    )


def _reach(address: Address, headers: dict[str, str]) -> httpx.Client | None:
    http = _client(address, headers)
    with suppress(httpx.TransportError):
        if http.get("/health", timeout=_HEALTH_SECONDS).is_success:
            return http
    http.close()
    return None


def _client(address: Address, headers: dict[str, str]) -> httpx.Client:
    # No connection is kept, so a server that has gone is noticed before anything is sent to it.
    transport = httpx.HTTPTransport(
        uds=address.socket, limits=httpx.Limits(max_keepalive_connections=0)
    )
    return httpx.Client(
        base_url=address.url, headers=headers, transport=transport, timeout=None, trust_env=False
    )


def _error_in(response: httpx.Response) -> AbreastError:
    try:
        body = response.json()
        kind = UnauthorizedError if response.status_code == 401 else AbreastError
        return kind(body["detail"], body["code"])
    except (ValueError, KeyError):
        return UnavailableError(
            f"The server answered with status {response.status_code}. Try again.", "server_gone"
        )


def _send_cancellable(http: httpx.Client, method: str, path: str, **parts: Any) -> httpx.Response:
    """Hangs up when cancelled, which stops the server's work too."""
    cancellation = current_work().cancellation
    cancellation.check()
    with ExitStack() as watching:

        def trace(event: str, info: dict[str, Any]) -> None:
            if event.endswith(("connect_tcp.complete", "unix_socket.complete", "tls.complete")):
                own = info["return_value"].get_extra_info("socket")
                watching.enter_context(cancellation.calling(partial(_hang_up, own)))

        return http.request(method, path, extensions={"trace": trace}, **parts)


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):  # It has ended already.
        connection.shutdown(socket.SHUT_RDWR)
