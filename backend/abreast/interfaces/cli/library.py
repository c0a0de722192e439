"""`abreast add`, `list` and `ask`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

import abreast
from abreast.documents.library.names import SHORT_ID, has_words
from abreast.errors import AbreastError, InvalidError
from abreast.interfaces.cli.options import AsJson, DataDir, InFolder
from abreast.interfaces.cli.terminal import print_json, progress_bar, tell


def add(
    paths: Annotated[list[Path], typer.Argument(help="Files, or folders or ZIPs of them.")],
    folder: Annotated[
        str | None, typer.Option(help="A folder of the library to put them in.")
    ] = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """Add files to the library, and wait until they are indexed."""
    from abreast.interfaces.cli.sources import warn_of

    errors: list[AbreastError] = []
    with abreast.Client(data_dir) as client, progress_bar("Adding") as progress:
        documents = client.add(*paths, progress=progress, on_error=errors.append, folder=folder)
    _print(documents, as_json)
    warn_of(documents)
    for error in errors:
        tell(f"Error: {error}")
    raise typer.Exit(1 if errors else 0)


def list_documents(
    name: Annotated[str, typer.Option(help="Only those whose name or title has these words.")] = "",
    folder: Annotated[str | None, typer.Option(help="Only those in this folder.")] = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """List the documents of the library."""
    from abreast.interfaces.cli.sources import library_place, may_have_library

    documents = []
    if may_have_library(data_dir):
        with abreast.Client(data_dir) as client, progress_bar("Listing"):
            documents = [*client.folders.get(folder).documents] if folder else client.documents()
    documents = [own for own in documents if has_words(f"{own.name} {own.title}", name)]
    _print(documents, as_json)
    if not documents and (name or folder):
        tell("No document has that name." if name else "The folder is empty.")
    elif not documents:
        tell(f"The library {library_place(data_dir)} is empty. Fill it with `abreast add`.")


def ask(
    question: Annotated[str, typer.Argument(help="The question, in quotes.")],
    documents: Annotated[
        list[str] | None,
        typer.Argument(help="Files, folders or library documents. By default, the whole library."),
    ] = None,
    folder: InFolder = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
    grid: Annotated[
        str | None, typer.Option(help="The title or id of a saved grid to answer from.")
    ] = None,
) -> None:
    """Answer one question, with citations. Saves no chat."""
    from abreast.interfaces.cli.sources import Sources

    if not question.strip():
        raise InvalidError("The question is empty. Type one, in quotes.", "empty_message")
    if grid is not None and (documents or folder):
        raise InvalidError("Give --grid with no documents and no --folder.", "bad_arguments")
    sources = Sources(documents or (), data_dir, folder)
    with sources.opened() as (client, found), progress_bar("Answering"):
        answer = client.ask(question, found or None, grid=grid)
    if as_json:
        print_json(answer, abreast.Answer)
    else:
        print(answer.markdown, flush=True)


def _print(documents: Sequence["abreast.Document"], as_json: bool) -> None:
    if as_json:
        print_json(documents, list[abreast.Document])
        return
    if documents:
        print(f"{'ID':<{SHORT_ID}}  {'STATUS':<10}  PAGES  NAME")
    for d in documents:
        print(f"{d.id[:SHORT_ID]}  {d.status:<10}  {d.pages or '':>5}  {d.name}", flush=True)
