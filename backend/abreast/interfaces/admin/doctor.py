"""Tries each part of the set-up, and says what to change."""

import shutil
from collections.abc import Iterator
from contextlib import closing

from abreast.engine.glossary.glossary import load_glossary
from abreast.errors import AbreastError, UnavailableError
from abreast.features.model_setup import CheckResult, ModelSetup, State, run_check, try_model
from abreast.platform.llm.configuration import ActiveModel
from abreast.platform.models.loading import load_models, sources
from abreast.platform.settings import Settings
from abreast.platform.storage.chroma import check_chroma
from abreast.platform.storage.data_folder import DataFolder, has_library, is_held
from abreast.platform.storage.database import open_database
from abreast.platform.storage.processes import ProcessStore

_SAMPLE = "The monthly rent is $2,400. The deposit is $900."


def examine(settings: Settings) -> Iterator[CheckResult]:
    """No document of the user's is read or sent."""
    yield run_check("Data folder", lambda: _data_folder(settings))
    yield run_check("Database", lambda: _database(settings))
    yield run_check("Chroma", lambda: _chroma(settings))
    yield run_check("Glossary", lambda: _glossary(settings))
    yield run_check("Models", lambda: _models(settings))
    yield from _language_model(settings)


def _language_model(settings: Settings) -> Iterator[CheckResult]:
    try:
        model = ActiveModel(settings)
    except AbreastError as error:
        yield CheckResult("Language model", "failed", error.message)
        return
    with closing(model):
        in_use = ModelSetup(settings, model).in_use()
        if in_use.model:
            yield from try_model(model, in_use.model)
        elif in_use.problem:
            yield CheckResult("Language model", "failed", in_use.problem)
        else:
            none = "None is set, so the composer writes the answers."
            yield CheckResult("Language model", "note", none)


def _data_folder(settings: Settings) -> tuple[State, str]:
    path = settings.data_dir.expanduser()
    try:
        DataFolder(path, settings.is_shared).close()
    except UnavailableError as error:
        if error.code != "data_folder_in_use":
            raise
        return "note", f"{path} is in use by a running Abreast."
    return "ok", f"{path} can be written, and has {shutil.disk_usage(path).free / 1e9:.1f} GB free."


def _database(settings: Settings) -> tuple[State, str]:
    if not settings.is_shared and not has_library(settings.data_dir):
        return "ok", "SQLite will make its file at the first start."
    with closing(open_database(settings)) as database:
        processes = ProcessStore(database).all()
    if not settings.is_shared:
        return "ok", "The SQLite file opens, and is up to date."
    workers = sum(process.runs_jobs for process in processes)
    if processes and not workers:
        return "note", "PostgreSQL answers, but no process runs jobs. Start `abreast worker`."
    return "ok", f"PostgreSQL answers. Processes: {len(processes)}, of which {workers} run jobs."


def _chroma(settings: Settings) -> tuple[State, str]:
    if settings.chroma_url:
        check_chroma(settings.chroma_url)
        return "ok", f"The server at {settings.chroma_url} answers."
    if is_held(settings.data_dir):
        return "note", "It is in use by the running Abreast, and was not tried."
    with closing(DataFolder(settings.data_dir)) as folder:
        check_chroma(folder.vectors)
    return "ok", "It opens its folder."


def _glossary(settings: Settings) -> tuple[State, str]:
    load_glossary(settings.glossary_file)
    return "ok", f"{settings.glossary_file or 'The built-in one'} is valid."


def _models(settings: Settings) -> tuple[State, str]:
    folder = settings.models_dir.expanduser()
    if missing := [source.name for source in sources(settings) if not source.is_prepared(folder)]:
        return "note", f"Not prepared yet: {', '.join(missing)}. Run `abreast prepare`."
    models = load_models(settings)
    models.embedder.embed([_SAMPLE])
    models.reranker.score([("rent", _SAMPLE)])
    models.reader.read("What is the rent?", [_SAMPLE])
    models.entailment.infer([(_SAMPLE, _SAMPLE)])
    return "ok", "The embedder, reranker, reader and entailment model run."
