"""`abreast serve`, `worker` and `mcp`."""

import logging
from contextlib import ExitStack, nullcontext
from threading import Event
from typing import Annotated

import typer

from abreast.errors import InvalidError
from abreast.interfaces.cli.accounts import opened
from abreast.interfaces.cli.last_server import follow_server, note_server
from abreast.interfaces.cli.options import DataDir
from abreast.platform.logs import log_from
from abreast.platform.settings import Settings, load_settings


def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on.")] = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Serve the web app and the HTTP API."""
    settings = load_settings(host=host, port=port, data_dir=data_dir)
    _start_log(settings)
    from abreast.interfaces.api.listening import listen, local_url, serve_forever
    from abreast.interfaces.api.starting import starting
    from abreast.platform.storage.data_folder import taking_over

    _check_accounts(settings)
    with listen(settings.host, settings.port) as listener, ExitStack() as running:
        with starting(), nullcontext() if settings.is_shared else taking_over(settings.data_dir):
            from abreast.app import App
            from abreast.interfaces.api.server import create_api
            from abreast.interfaces.mcp import endpoint
            from abreast.platform.storage.data_folder import Address, announce

            api = create_api(running.enter_context(App(settings)), endpoint.router)
        if not settings.is_shared:
            announce(settings.data_dir, Address(local_url(listener)))
        if not data_dir:
            note_server()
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
    from abreast.interfaces.api.listening import listen, serve_forever
    from abreast.interfaces.api.starting import starting

    with ExitStack() as running:
        listener = running.enter_context(listen(settings.host, port)) if port else None
        with starting():
            from abreast.app import App
            from abreast.interfaces.api.worker import create_worker_api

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
        follow_server()
    key = own.api_key.get_secret_value() if own.api_key else None
    with Client(data_dir, api_key=key) as client:
        create_server(client).run()


def _start_log(settings: Settings) -> None:
    log_from(logging.getLevelNamesMapping()[settings.log_level.upper()], settings.log_format)


def _check_accounts(settings: Settings) -> None:
    """Before the port is opened."""
    if not settings.always_requires_login:
        return
    with opened(settings.data_dir) as accounts:
        if accounts.store.any():
            return
    cause = "require_login is on" if settings.require_login else f"{settings.host} is not loopback"
    raise InvalidError(
        f"A log-in is required, because {cause}, but there is no account. Run `abreast accounts "
        "add NAME --library local` on the same data folder, which keeps what is stored for that "
        "account, and start again.",
        "no_account",
    )
