"""`abreast add`, `list`, `ask`, `folders` and `watch`."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

import abreast
from abreast.documents.library.names import SHORT_ID
from abreast.errors import AbreastError, InvalidError, UnauthorizedError
from abreast.interfaces.cli.terminal import (
    AsJson,
    DataDir,
    InFolder,
    print_json,
    progress_bar,
    tell,
    warn,
)

folders = typer.Typer(help="Group the library's documents.", no_args_is_help=True)

FolderName = Annotated[str, typer.Argument(help="A folder's name or id.")]
NewName = Annotated[str, typer.Argument(help="The name to give it.")]
Documents = Annotated[list[str], typer.Argument(help="The names or ids of library documents.")]


def add(
    paths: Annotated[list[Path], typer.Argument(help="Files, or folders or ZIPs of them.")],
    folder: Annotated[
        str | None, typer.Option(help="A folder of the library to put them in.")
    ] = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """Add files to the library, and wait until they are indexed."""
    from abreast.interfaces.cli.inputs import warn_of

    errors: list[AbreastError] = []
    with abreast.Client(data_dir) as client, progress_bar("Adding") as progress:
        documents = client.add(*paths, progress=progress, on_error=errors.append, folder=folder)
    _print_documents(documents, as_json)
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
    from abreast.interfaces.cli.inputs import library_place, may_have_library
    from abreast.interfaces.client.library import find_documents

    documents = []
    if may_have_library(data_dir):
        with abreast.Client(data_dir) as client, progress_bar("Listing"):
            documents = find_documents(client.folders, name, folder)
    _print_documents(documents, as_json)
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
    from abreast.interfaces.cli.inputs import CommandInputs

    if not question.strip():
        raise InvalidError("The question is empty. Type one, in quotes.", "empty_message")
    if grid is not None and (documents or folder):
        raise InvalidError("Give --grid with no documents and no --folder.", "bad_arguments")
    inputs = CommandInputs(documents or (), data_dir, folder)
    with inputs.opened() as (client, found), progress_bar("Answering"):
        answer = client.ask(question, found or None, grid=grid)
    if as_json:
        print_json(answer, abreast.Answer)
    else:
        print(answer.markdown, flush=True)


@folders.command("list")
def list_folders(as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """List the folders. `abreast list --folder NAME` lists the documents of one."""
    from abreast.interfaces.cli.inputs import may_have_library

    found = []
    if may_have_library(data_dir):
        with abreast.Client(data_dir) as client:
            found = client.folders.list()
    if as_json:
        print_json(found, list[abreast.Folder])
    elif found:
        print(f"{'ID':<{SHORT_ID}}  DOCUMENTS  NAME")
        for folder in found:
            print(f"{folder.id[:SHORT_ID]}  {len(folder.documents):>9}  {folder.name}")
    else:
        tell("There are no folders. Make one with `abreast add PATH --folder NAME`.")


@folders.command("create")
def create_folder(name: NewName, data_dir: DataDir = None) -> None:
    """Make an empty folder."""
    with abreast.Client(data_dir) as client:
        client.folders.create(name)


@folders.command("rename")
def rename_folder(folder: FolderName, name: NewName, data_dir: DataDir = None) -> None:
    """Rename a folder."""
    with abreast.Client(data_dir) as client:
        client.folders.rename(folder, name)


@folders.command("delete")
def delete_folder(folder: FolderName, data_dir: DataDir = None) -> None:
    """Delete a folder. Its documents and grids stay."""
    with abreast.Client(data_dir) as client:
        client.folders.delete(folder)


@folders.command("add")
def add_to_folder(folder: FolderName, documents: Documents, data_dir: DataDir = None) -> None:
    """Put documents of the library in a folder. They stay in any other."""
    with abreast.Client(data_dir) as client:
        client.folders.add(folder, documents)


@folders.command("remove")
def remove_from_folder(folder: FolderName, documents: Documents, data_dir: DataDir = None) -> None:
    """Take documents out of a folder. They stay in the library."""
    with abreast.Client(data_dir) as client:
        client.folders.remove(folder, documents)


@folders.command("move")
def move_between_folders(
    source: FolderName, target: FolderName, documents: Documents, data_dir: DataDir = None
) -> None:
    """Move documents from one folder to another."""
    with abreast.Client(data_dir) as client:
        client.folders.move(source, target, documents)


def watch(
    directory: Annotated[Path, typer.Argument(help="The folder on disk.")],
    folder: Annotated[
        str | None, typer.Option(help="The library's folder. By default it has the same name.")
    ] = None,
    delete: Annotated[
        bool,
        typer.Option(
            "--delete",
            help="Delete the document of a removed or changed file, unless it has corrections or "
            "ticks or is in another folder.",
        ),
    ] = False,
    once: Annotated[bool, typer.Option("--once", help="Catch up, and then stop.")] = False,
    interval: Annotated[
        float, typer.Option(min=0.05, max=86_400, help="Seconds between two looks at the disk.")
    ] = 2,
    data_dir: DataDir = None,
) -> None:
    """Keep a folder of the library in step with one on disk, until Ctrl-C."""
    from abreast.interfaces.client.watcher import FolderWatcher

    directory = directory.expanduser().resolve()
    if not directory.is_dir():
        raise InvalidError(f"{directory} is not a folder. Check the path.", "no_such_file")
    problems: list[str] = []

    def on_problem(text: str) -> None:
        problems[:] = [text]
        warn(text)

    with abreast.Client(data_dir) as client:
        connection = client.folders.connection
        watcher = FolderWatcher(
            connection,
            directory,
            folder,
            delete=delete,
            on_change=lambda line: print(line, flush=True),
            on_problem=on_problem,
        )
        tell(f"Keeping the folder “{watcher.folder.name}” in step with {directory}.")
        # A private server would hold up one that is only restarting, or a restore.
        connection.may_start = connection.is_private
        outage = None
        while not (once and watcher.is_settled):
            try:
                watcher.step()
                outage = None
            except AbreastError as error:
                if once or isinstance(error, UnauthorizedError) or error.code == "folder_not_found":
                    raise
                if error.code != outage:
                    warn(f"{error} The watch goes on.")
                outage = error.code
            time.sleep(interval)
    raise typer.Exit(1 if problems else 0)


def _print_documents(documents: Sequence["abreast.Document"], as_json: bool) -> None:
    if as_json:
        print_json(documents, list[abreast.Document])
        return
    if documents:
        print(f"{'ID':<{SHORT_ID}}  {'STATUS':<10}  PAGES  NAME")
    for d in documents:
        print(f"{d.id[:SHORT_ID]}  {d.status:<10}  {d.pages or '':>5}  {d.name}", flush=True)
