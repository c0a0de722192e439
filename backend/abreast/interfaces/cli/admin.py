"""`abreast backup`, `restore`, `reindex`, `prepare`, `doctor` and `evaluate`."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from abreast.interfaces.cli.terminal import DataDir, progress_bar, tell, warn
from abreast.platform.logs import log_from
from abreast.platform.settings import load_settings


def backup(
    file: Annotated[Path, typer.Argument(help="The file to write. It is not encrypted.")],
    data_dir: DataDir = None,
) -> None:
    """Save the libraries of all accounts to one file. A server may be running."""
    from abreast.interfaces.admin.backup import back_up

    with progress_bar("Backing up") as progress:
        saved = back_up(load_settings(data_dir=data_dir), file.expanduser(), progress)
    for id in saved.without_file:
        warn(f"The data folder has lost the file of document {id}. Its text was saved.")
    print(f"Saved {_documents(saved.documents)} to {file}.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `abreast backup` wrote.")],
    data_dir: DataDir = None,
) -> None:
    """Check a backup, and put it into an empty library."""
    from abreast.interfaces.admin.backup import restore

    settings = load_settings(data_dir=data_dir)
    with progress_bar("Restoring") as progress:
        count = restore(settings, file.expanduser(), progress)
    print(f"Restored {_documents(count)} to {settings.data_dir}.")
    tell("Their vectors are made at the next start, or now by `abreast reindex`.")


def reindex(
    reread: Annotated[bool, typer.Option("--reread", help="Read the files again first.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Make all vectors again. On a single machine, stop the server first."""
    from abreast.interfaces.admin.reindex import reindex

    log_from(logging.WARNING)
    with progress_bar("Indexing") as progress:
        documents = reindex(load_settings(data_dir=data_dir), reread, progress)
    failed = [document for document in documents if document.error]
    for document in failed:
        tell(f"Error: “{document.name}”: {document.error}")
    print(f"Indexed {_documents(len(documents) - len(failed))}.")
    raise typer.Exit(1 if failed else 0)


def prepare() -> None:
    """Download the models and prepare them, so that the server starts quickly and offline."""
    from abreast.platform.models.loading import prepare_models

    log_from(logging.INFO)
    prepare_models(load_settings())


def doctor() -> None:
    """Test the set-up: the stores, the glossary, the models and the language model."""
    from abreast.interfaces.admin.doctor import examine

    log_from(logging.ERROR)
    is_sound = True
    for finding in examine(load_settings()):
        print(f"{finding.state:<8}{finding.part}: {finding.text}", flush=True)
        is_sound = is_sound and finding.state != "failed"
    raise typer.Exit(0 if is_sound else 1)


def evaluate(
    labels: Annotated[Path, typer.Argument(help="A CSV file of documents and known answers.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print every outcome as JSON.")] = False,
) -> None:
    """Measure accuracy on your own labelled documents. Adds nothing to the library."""
    from abreast.interfaces.admin import evaluation

    known = evaluation.read_labels(labels)
    log_from(logging.WARNING)
    from abreast.app import App

    with (
        TemporaryDirectory(prefix="abreast-") as folder,
        App(load_settings(data_dir=folder).alone()) as app,
    ):
        evaluation.print_outcomes(evaluation.evaluate(app, known), as_json)


def _documents(count: int) -> str:
    return f"{count:,} document{'s' * (count != 1)}"
