"""The server that a client starts, as a child process, for a data folder that nobody holds.

It opens no port: its Unix socket is in a folder that only this user can enter. It writes one line
to standard output, as JSON: its address once it is ready, and otherwise the error. It stops
with its parent, or when `abreast serve` wants the folder.
"""

import json
import logging
import os
import signal
import socket
import sys
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from abreast.errors import AbreastError
from abreast.interfaces.api.listening import gc_frozen, serve_forever
from abreast.platform.logs import log_from
from abreast.platform.settings import Settings, load_settings
from abreast.platform.storage.data_folder import (
    Address,
    announce,
    borrowing,
    is_server_starting,
    is_shared,
)

_NO_LOGIN = {"host": "localhost", "allowed_hosts": [], "require_login": False}
"""Whoever can reach the socket can read the data folder too."""
_HANDOVER_SECONDS = 0.3


def _serve(data_dir: Path, parent: TextIO) -> None:
    with ExitStack() as running:
        with gc_frozen():
            from abreast.app import App
            from abreast.interfaces.api.server import create_api

            settings = _settings_for(data_dir)
            if not settings.is_shared:
                running.enter_context(borrowing(data_dir))
            api = create_api(running.enter_context(App(settings)))
        folder = running.enter_context(TemporaryDirectory(prefix="abreast-"))
        listener = running.enter_context(socket.socket(socket.AF_UNIX))
        path = f"{folder}/socket"
        listener.bind(path)
        listener.listen()
        address = Address("http://localhost", path)
        if not settings.is_shared:
            announce(data_dir, address)
        print(json.dumps(asdict(address)), file=parent, flush=True)
        threading.Thread(target=_stop_for_server, args=[data_dir], daemon=True).start()
        # Other clients may be using this server too, and their requests get to finish.
        serve_forever(api, listener, stop_seconds=None)


def _settings_for(data_dir: Path) -> Settings:
    settings = load_settings(data_dir=data_dir, **_NO_LOGIN)
    is_usual = data_dir == load_settings().data_dir.expanduser().resolve()
    return settings if is_usual or is_shared(data_dir) else settings.alone()


def _stop_with_parent() -> None:
    """Nothing is ever written to standard input: it ends when the parent does, however it does."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


def _stop_for_server(data_dir: Path) -> None:
    while not is_server_starting(data_dir):
        time.sleep(_HANDOVER_SECONDS)
    time.sleep(_HANDOVER_SECONDS)  # Clients send nothing more, but a request may be on its way.
    os.kill(os.getpid(), signal.SIGTERM)


def _interrupt_once(*_: object) -> None:
    """Parent and server may both ask. A second interrupt would free the folder while jobs write."""
    signal.signal(signal.SIGTERM, lambda *_: None)
    raise KeyboardInterrupt


def _main(data_dir: Path) -> None:
    # Whatever a library prints must reach neither that line nor the parent's own output.
    parent = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    log_from(logging.WARNING)
    signal.signal(signal.SIGTERM, _interrupt_once)
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        _serve(data_dir, parent)
    except AbreastError as error:
        print(json.dumps([error.message, error.code]), file=parent, flush=True)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _main(Path(sys.argv[1]))
