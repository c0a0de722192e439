"""`abreast prepare`, `doctor` and `evaluate`."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from abreast.platform.logs import log_from
from abreast.platform.settings import load_settings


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
    from abreast.interfaces.admin.evaluation.labels import read_labels

    known = read_labels(labels)
    log_from(logging.WARNING)
    from abreast.app import App
    from abreast.interfaces.admin.evaluation import command

    with (
        TemporaryDirectory(prefix="abreast-") as folder,
        App(load_settings(data_dir=folder).alone()) as app,
    ):
        command.print_outcomes(command.evaluate(app, known), as_json)
