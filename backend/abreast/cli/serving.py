"""`abreast serve` and `mcp`."""

import logging
from contextlib import ExitStack
from typing import Annotated

import typer

from abreast.cli.options import DataDir
from abreast.cli.terminal import tell
from abreast.config import load_settings
from abreast.logs import log_from


def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on.")] = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Serve the web app and the HTTP API."""
    settings = load_settings(host=host, port=port, data_dir=data_dir)
    log_from(logging.getLevelNamesMapping()[settings.log_level.upper()], settings.log_format)
    from abreast.api.guard import is_loopback
    from abreast.api.listening import listen, local_url, serve_forever
    from abreast.api.starting import starting

    if not is_loopback(settings.host):
        tell(
            f"Warning: there is no log-in. Anyone who can reach {settings.host} on port "
            f"{settings.port} can read and delete every document and chat."
        )
    with listen(settings.host, settings.port) as listener, ExitStack() as running:
        with starting():
            from abreast.api.server import create_api
            from abreast.app import App
            from abreast.storage.folder import Address, announce

            api = create_api(running.enter_context(App(settings)))
        announce(settings.data_dir, Address(local_url(listener)))
        address = f"[{settings.host}]" if ":" in settings.host else settings.host
        print(f"Abreast is ready at http://{address}:{settings.port}", flush=True)
        try:
            serve_forever(api, listener)
        except KeyboardInterrupt:
            logging.getLogger(__name__).info("Stopping.")


def mcp(data_dir: DataDir = None) -> None:
    """Offer the library to an assistant: an MCP server on standard input and output."""
    from abreast.client.client import Client
    from abreast.mcp_server.tools import create_server

    with Client(data_dir) as client:
        create_server(client).run()
