import pytest

from abreast.overlap.judge import Judge


@pytest.fixture(scope="session")
def judge(models):
    return Judge(models.embedder, models.entailment)
