"""The `abreast` command. Each subcommand imports what it needs, so that `--help` is instant."""

import signal
import sys

import typer

from abreast.errors import AbreastError
from abreast.interfaces.cli import accounts, admin, comparing, library, serving
from abreast.interfaces.cli.terminal import tell

commands = typer.Typer(
    help="Compare documents side by side, with every value cited on its page.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

commands.command()(serving.serve)
commands.command()(serving.worker)
commands.command()(library.add)
commands.command("list")(library.list_documents)
commands.add_typer(library.folders, name="folders")
commands.command()(library.watch)
commands.command()(library.ask)
commands.command()(comparing.compare)
commands.command()(comparing.grid)
commands.command()(comparing.teach)
commands.command()(comparing.redline)
commands.command()(comparing.report)
commands.command()(serving.mcp)
commands.add_typer(accounts.accounts, name="accounts")
commands.add_typer(accounts.keys, name="keys")
commands.command()(admin.backup)
commands.command()(admin.restore)
commands.command()(admin.reindex)
commands.command()(admin.prepare)
commands.command()(admin.doctor)
commands.command()(admin.evaluate)


def main() -> None:
    # Being told to stop then tidies up just as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        commands()
    except AbreastError as error:
        tell(f"Error: {error}")
        sys.exit(1)
