"""Starting a server: its port, and the web server on it."""

import errno
import gc
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from abreast.errors import UnavailableError

STOP_SECONDS = 10
"""How long open requests get to finish when the server is told to stop."""


def listen(host: str, port: int) -> socket.socket:
    """Take the port. Doing so first reports a clash before the models have been loaded."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UnavailableError(
                f"Port {port} is in use. Stop what is using it, or choose another with --port.",
                "port_in_use",
            ) from error
        raise UnavailableError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Check --host and --port.",
            "cannot_listen",
        ) from error
    # asyncio sets this only on sockets of its own making. Without it, answers wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_url(listener: socket.socket) -> str:
    """How a program on this machine reaches the port."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve_forever(
    api: ASGIApp, listener: socket.socket, stop_seconds: int | None = STOP_SECONDS
) -> None:
    config = uvicorn.Config(
        api,
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        server_header=False,
        timeout_graceful_shutdown=stop_seconds,
    )
    uvicorn.Server(config).run([listener])


@contextmanager
def gc_frozen() -> Iterator[None]:
    """Nearly all that is imported and built in here stays, so no collection need ever walk it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
