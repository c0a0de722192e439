"""`abreast serve`, `worker` and `mcp`."""

import json
import logging
import os
from contextlib import ExitStack, nullcontext
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from abreast.errors import InvalidError
from abreast.interfaces.cli.accounts import open_accounts
from abreast.interfaces.cli.terminal import DataDir, warn
from abreast.platform.logs import log_from
from abreast.platform.settings import FILE_VARIABLE, Settings, load_settings

_LAST_SERVER_FILE = "~/.local/state/abreast/last-server.json"
"""No variable but HOME may decide this place, for a host passes no other on."""
_LOCATION_VARIABLES = (
    FILE_VARIABLE,
    "ABREAST_DATA_DIR",
    "ABREAST_MODELS_DIR",
    "XDG_DATA_HOME",
    "XDG_CACHE_HOME",
)
"""Those that say where things are. Others may be secret, and are not written down."""


def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on.")] = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Serve the web app and the HTTP API."""
    settings = load_settings(host=host, port=port, data_dir=data_dir)
    _start_log(settings)
    from abreast.interfaces.api.listening import gc_frozen, listen, local_url, serve_forever
    from abreast.platform.storage.data_folder import taking_over

    _check_accounts(settings)
    with listen(settings.host, settings.port) as listener, ExitStack() as running:
        with gc_frozen(), nullcontext() if settings.is_shared else taking_over(settings.data_dir):
            from abreast.app import App
            from abreast.interfaces.api.server import create_api
            from abreast.interfaces.mcp import endpoint
            from abreast.platform.storage.data_folder import Address, announce

            api = create_api(running.enter_context(App(settings)), endpoint.router)
        if not settings.is_shared:
            announce(settings.data_dir, Address(local_url(listener)))
        if not data_dir:
            _record_last_server()
        address = f"[{settings.host}]" if ":" in settings.host else settings.host
        print(f"Abreast is ready at http://{address}:{settings.port}", flush=True)
        try:
            serve_forever(api, listener)
        except KeyboardInterrupt:
            logging.getLogger(__name__).info("Stopping.")


def worker(
    host: Annotated[str | None, typer.Option(help="The address for --port.")] = None,
    port: Annotated[int | None, typer.Option(help="Serve /health and /metrics here.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Run the jobs of a library that several machines share."""
    settings = load_settings(host=host, port=port, data_dir=data_dir, run_jobs=True)
    if not settings.is_shared:
        raise InvalidError(
            "A worker needs ABREAST_DATABASE_URL and ABREAST_CHROMA_URL. "
            "On one machine, `abreast serve` runs the jobs itself.",
            "bad_settings",
        )
    _start_log(settings)
    from abreast.interfaces.api.listening import gc_frozen, listen, serve_forever

    with ExitStack() as running:
        listener = running.enter_context(listen(settings.host, port)) if port else None
        with gc_frozen():
            from abreast.app import App
            from abreast.interfaces.api.routes.system import create_worker_api

            api = create_worker_api(running.enter_context(App(settings)))
        print("The worker is ready.", flush=True)
        try:
            if listener:
                serve_forever(api, listener)
            else:
                Event().wait()
        except KeyboardInterrupt:
            logging.getLogger(__name__).info("Stopping.")


def mcp(data_dir: DataDir = None) -> None:
    """Offer the library to an assistant: an MCP server on standard input and output."""
    from abreast.interfaces.client.client import Client
    from abreast.interfaces.mcp.tools import create_server

    own = load_settings(data_dir=data_dir)
    if not own.model_fields_set & {"data_dir", "server_url"}:
        _follow_last_server()
    key = own.api_key.get_secret_value() if own.api_key else None
    with Client(data_dir, api_key=key) as client:
        create_server(client).run()


def _start_log(settings: Settings) -> None:
    log_from(logging.getLevelNamesMapping()[settings.log_level.upper()], settings.log_format)


def _check_accounts(settings: Settings) -> None:
    """Before the port is opened."""
    if not settings.always_requires_login:
        return
    with open_accounts(settings.data_dir) as accounts:
        if accounts.store.any():
            return
    cause = "require_login is on" if settings.require_login else f"{settings.host} is not loopback"
    raise InvalidError(
        f"A log-in is required, because {cause}, but there is no account. Run `abreast accounts "
        "add NAME --library local` on the same data folder, which keeps what is stored for that "
        "account, and start again.",
        "no_account",
    )


def _record_last_server() -> None:
    """An assistant starts `abreast mcp` in a folder of its own and with few variables, where the
    same settings would lead to another library."""
    variables = {name: os.environ[name] for name in _LOCATION_VARIABLES if name in os.environ}
    try:
        note = Path(_LAST_SERVER_FILE).expanduser()
        note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        note.write_text(json.dumps({"cwd": str(Path.cwd()), "variables": variables}), "utf-8")
    except (OSError, RuntimeError) as error:  # The latter, for a user without a home.
        logging.getLogger(__name__).info("`abreast mcp` will need --data-dir: %s", error)


def _follow_last_server() -> None:
    """From here on, this process and its children read the settings that the server read."""
    if not os.path.exists(note := os.path.expanduser(_LAST_SERVER_FILE)):  # noqa: PTH110, PTH111
        return
    try:
        noted = json.loads(Path(note).read_text("utf-8"))
        os.chdir(noted["cwd"])
        for name, value in noted["variables"].items():
            os.environ.setdefault(name, value)
    except (OSError, ValueError, KeyError) as error:
        warn(f"The settings of the last `abreast serve` are not used: {error}. Start it again.")
