"""Waiting while the server says that this account has too much going on, or until cancelled."""

import socket
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

import httpx

from abreast.platform.work import current_work

PATIENCE_SECONDS = 600
"""Twice what one file may take to read, so a full queue that moves at all makes room."""


def patiently(http: httpx.Client, method: str, path: str, **parts: Any) -> httpx.Response:
    """A request that got 429 did nothing, so it is safe to repeat."""
    waited = 0
    while (response := _request(http, method, path, **parts)).status_code == 429:
        told = response.headers.get("Retry-After", "")
        seconds = max(int(told), 1) if told.isdecimal() else 1
        if (waited := waited + seconds) > PATIENCE_SECONDS:
            break
        current_work().cancellation.sleep(seconds)
    return response


def _request(http: httpx.Client, method: str, path: str, **parts: Any) -> httpx.Response:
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
