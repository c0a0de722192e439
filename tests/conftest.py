import pytest

from abreast.config import Settings
from abreast.glossary.glossary import load_glossary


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
