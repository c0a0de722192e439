import pytest

from abreast.engine.overlap.judge import Judge


@pytest.fixture(scope="session")
def judge(models):
    return Judge(models.embedder, models.entailment)
