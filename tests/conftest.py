import os
from pathlib import Path

import pytest

from abreast.engine.glossary.glossary import load_glossary
from abreast.platform.settings import Settings

# A scripted model answers only what its test is about. The tests of screening turn it on.
os.environ["ABREAST_LLM_SCREENING"] = "false"

SLOWEST = [
    "interfaces/api",
    "browser",
    "platform/models",
    "cluster",
    "test_faults.py",
    "interfaces/cli",
    "interfaces/admin",
]
"""They start first, so that no process is left with one of them after the others have ended."""
QUICK = ["documents", "engine", "features/chat", "features/export", "text"]
"""The folders that lead from a file to an answer, and need no server, browser or PostgreSQL."""
NOT_QUICK = ["documents/library"]
TESTS = Path(__file__).parent


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the quick folders")


def pytest_ignore_collect(collection_path, config):
    def is_in(folders):
        return any(collection_path.is_relative_to(TESTS / folder) for folder in folders)

    is_left_out = collection_path.is_file() and (not is_in(QUICK) or is_in(NOT_QUICK))
    return (config.getoption("quick") and is_left_out) or None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In a parallel run a folder's tests stay in one process, because they share a server."""

    def folder(item):
        path = item.path.relative_to(TESTS)
        return "/".join(path.parent.parts[:2]) or path.name

    items.sort(key=lambda item: [*SLOWEST, folder(item)].index(folder(item)))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(folder(item).replace("/", "-")))


@pytest.fixture(scope="session")
def settings():
    return Settings()


@pytest.fixture(scope="session")
def models(settings):
    from abreast.platform.models.loading import load_models

    return load_models(settings)


@pytest.fixture(scope="session")
def glossary():
    return load_glossary()
