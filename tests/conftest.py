import pytest

from abreast.config import Settings
from abreast.glossary.glossary import load_glossary


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """In a parallel run a folder's tests stay in one process, because they share a server."""
    for item in items:
        folder = item.path.relative_to(config.rootpath / "tests").parts[0]
        item.add_marker(pytest.mark.xdist_group(folder))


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
