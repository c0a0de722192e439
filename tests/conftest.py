import pytest

from abreast.config import Settings
from abreast.glossary.glossary import load_glossary

SLOWEST = ["api", "browser", "models", "cluster", "test_faults.py", "test_cli.py", "upkeep"]
"""They start first, so that no process is left with one of them after the others have ended."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """In a parallel run a folder's tests stay in one process, because they share a server."""

    def folder(item):
        return item.path.relative_to(config.rootpath / "tests").parts[0]

    items.sort(key=lambda item: [*SLOWEST, folder(item)].index(folder(item)))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(folder(item)))


@pytest.fixture(scope="session")
def settings():
    return Settings()


@pytest.fixture(scope="session")
def models(settings):
    from abreast.models.loading import load_models

    return load_models(settings)


@pytest.fixture(scope="session")
def glossary():
    return load_glossary()
