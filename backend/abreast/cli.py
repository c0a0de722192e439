"""The `abreast` command. Each subcommand imports what it needs, so that `--help` is instant."""

import logging
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from abreast.config import load_settings
from abreast.errors import AbreastError, InvalidError
from abreast.storage.owner import LOCAL_OWNER

if TYPE_CHECKING:
    from abreast.app import App

commands = typer.Typer(
    help="Compare documents side by side, with every value cited on its page.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@commands.command()
def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on.")] = None,
    port: Annotated[int | None, typer.Option(help="The port to listen on.")] = None,
    data_dir: Annotated[Path | None, typer.Option(help="Where documents and chats live.")] = None,
) -> None:
    """Serve the web app and the HTTP API."""
    settings = load_settings(host=host, port=port, data_dir=data_dir)
    _log_from(logging.INFO)
    from abreast.api.guard import is_loopback
    from abreast.api.listening import listen, serve_forever

    if not is_loopback(settings.host):
        _tell(
            f"Warning: there is no log-in. Anyone who can reach {settings.host} on port "
            f"{settings.port} can read and delete every document and chat."
        )
    with listen(settings.host, settings.port) as listener:
        from abreast.api.server import create_api
        from abreast.app import App

        with App(settings) as app:
            api = create_api(app)
            address = f"[{settings.host}]" if ":" in settings.host else settings.host
            print(f"Abreast is ready at http://{address}:{settings.port}", flush=True)
            try:
                serve_forever(api, listener)
            except KeyboardInterrupt:
                _tell("Stopping.")


@commands.command()
def prepare() -> None:
    """Download the models and prepare them, so that the server starts quickly and offline."""
    from abreast.models.loading import prepare_models

    _log_from(logging.INFO)
    prepare_models(load_settings())


@commands.command()
def doctor() -> None:
    """Test the set-up: the data folder, the glossary, the models and the language model."""
    from abreast.doctor import examine

    _log_from(logging.ERROR)
    is_sound = True
    for finding in examine(load_settings()):
        print(f"{finding.state:<8}{finding.part}: {finding.text}", flush=True)
        is_sound = is_sound and finding.state != "failed"
    raise typer.Exit(0 if is_sound else 1)


@commands.command()
def compare(
    files: Annotated[list[Path], typer.Argument(help="Two or more PDF, Office or text files.")],
    aspect: Annotated[
        list[str] | None, typer.Option(help="What to compare. Repeat it for more rows.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with citations.")] = False,
) -> None:
    """Compare files and print the table. Needs no server, and adds nothing to the library."""
    aspects = [text.strip() for text in aspect or ()]
    if len(files) < 2:
        raise InvalidError("Give two or more files to compare.", "too_few_documents")
    if not all(aspects):
        raise InvalidError('An aspect is empty. Name one, as in --aspect "rent".', "empty_aspect")
    for path in files:
        if not path.is_file():
            raise InvalidError(f"{path} is not a file. Check the path.", "no_such_file")
    _log_from(logging.WARNING)
    from pydantic import TypeAdapter

    from abreast.app import App
    from abreast.compare.comparison import Comparison
    from abreast.writing.table import markdown_table

    with (
        TemporaryDirectory(prefix="abreast-") as folder,
        App(load_settings(data_dir=folder)) as app,
    ):
        ids = [_add(app, path) for path in files]
        comparison = app.compare(LOCAL_OWNER, ids, aspects)
        for document in (app.library.get(LOCAL_OWNER, id) for id in ids):
            for warning in document.warnings:
                _tell(f"Warning: {document.name}: {warning}")
        if as_json:
            print(TypeAdapter(Comparison).dump_json(comparison, indent=2).decode(), flush=True)
        else:
            print(markdown_table(comparison), flush=True)


@commands.command()
def evaluate(
    labels: Annotated[Path, typer.Argument(help="A CSV file of documents and known answers.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print every outcome as JSON.")] = False,
) -> None:
    """Measure accuracy on your own labelled documents. Adds nothing to the library."""
    from abreast.evaluation.labels import read_labels

    known = read_labels(labels)
    _log_from(logging.WARNING)
    from abreast.app import App
    from abreast.evaluation import command

    with (
        TemporaryDirectory(prefix="abreast-") as folder,
        App(load_settings(data_dir=folder)) as app,
    ):
        command.print_outcomes(command.evaluate(app, known), as_json)


def main() -> None:
    # Being told to stop then tidies up just as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        commands()
    except AbreastError as error:
        _tell(f"Error: {error}")
        sys.exit(1)


def _add(app: "App", path: Path) -> str:
    try:
        with path.open("rb") as content:
            upload = app.library.add(LOCAL_OWNER, path.name, content)
    except OSError as error:
        raise InvalidError(f"{path} cannot be opened: {error.strerror}.", "bad_file") from error
    if not upload.is_new:
        raise InvalidError(
            f"{path} has the same content as {upload.document.name}. Give different files.",
            "same_file",
        )
    return upload.document.id


def _tell(text: str) -> None:
    print(text, file=sys.stderr)


def _log_from(level: int) -> None:
    """Abreast's own records from `level` up go to stderr, with other libraries' warnings."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("abreast").setLevel(level)
