"""`abreast folders` and `abreast watch`."""

import time
from pathlib import Path
from typing import Annotated

import typer

import abreast
from abreast.documents.library.names import SHORT_ID
from abreast.errors import AbreastError, InvalidError, UnauthorizedError
from abreast.interfaces.cli.options import AsJson, DataDir
from abreast.interfaces.cli.terminal import print_json, tell, warn

folders = typer.Typer(help="Group the library's documents.", no_args_is_help=True)

FolderName = Annotated[str, typer.Argument(help="A folder's name or id.")]
NewName = Annotated[str, typer.Argument(help="The name to give it.")]
Documents = Annotated[list[str], typer.Argument(help="The names or ids of library documents.")]


@folders.command("list")
def list_folders(as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """List the folders. `abreast list --folder NAME` lists the documents of one."""
    from abreast.interfaces.cli.sources import may_have_library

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


@folders.command()
def create(name: NewName, data_dir: DataDir = None) -> None:
    """Make an empty folder."""
    with abreast.Client(data_dir) as client:
        client.folders.create(name)


@folders.command()
def rename(folder: FolderName, name: NewName, data_dir: DataDir = None) -> None:
    """Rename a folder."""
    with abreast.Client(data_dir) as client:
        client.folders.rename(folder, name)


@folders.command()
def delete(folder: FolderName, data_dir: DataDir = None) -> None:
    """Delete a folder. Its documents and grids stay."""
    with abreast.Client(data_dir) as client:
        client.folders.delete(folder)


@folders.command()
def add(folder: FolderName, documents: Documents, data_dir: DataDir = None) -> None:
    """Put documents of the library in a folder. They stay in any other."""
    with abreast.Client(data_dir) as client:
        client.folders.add(folder, documents)


@folders.command()
def remove(folder: FolderName, documents: Documents, data_dir: DataDir = None) -> None:
    """Take documents out of a folder. They stay in the library."""
    with abreast.Client(data_dir) as client:
        client.folders.remove(folder, documents)


@folders.command()
def move(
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
    from abreast.interfaces.client.watching import Watch

    directory = directory.expanduser().resolve()
    if not directory.is_dir():
        raise InvalidError(f"{directory} is not a folder. Check the path.", "no_such_file")
    problems: list[str] = []

    def on_problem(text: str) -> None:
        problems[:] = [text]
        warn(text)

    with abreast.Client(data_dir) as client:
        connection = client.folders.connection
        watching = Watch(
            connection,
            directory,
            folder,
            delete=delete,
            on_change=lambda line: print(line, flush=True),
            on_problem=on_problem,
        )
        tell(f"Keeping the folder “{watching.folder.name}” in step with {directory}.")
        # A private server would hold up one that is only restarting, or a restore.
        connection.may_start = connection.is_private
        outage = None
        while not (once and watching.is_settled):
            try:
                watching.step()
                outage = None
            except AbreastError as error:
                if once or isinstance(error, UnauthorizedError) or error.code == "folder_not_found":
                    raise
                if error.code != outage:
                    warn(f"{error} The watch goes on.")
                outage = error.code
            time.sleep(interval)
    raise typer.Exit(1 if problems else 0)
