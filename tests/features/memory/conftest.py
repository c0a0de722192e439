from contextlib import closing
from uuid import uuid4

import pytest

from abreast.engine.overlap.judge import Judge
from abreast.features.memory.memories import Memories
from abreast.platform.storage.database import Database
from abreast.platform.storage.memories import MemoryStore, Profile


@pytest.fixture(scope="session")
def memory_database(tmp_path_factory):
    with closing(Database(tmp_path_factory.mktemp("memory") / "test.sqlite3")) as database:
        yield database


@pytest.fixture(scope="session")
def new_memories(memory_database, models, settings):
    store, judge = MemoryStore(memory_database), Judge(models.embedder, models.entailment)

    def new_memories(model=None, settings=settings):
        return Memories(store, judge, model, settings)

    return new_memories


@pytest.fixture(scope="session")
def memories(new_memories):
    return new_memories()


@pytest.fixture
def profile():
    return Profile("local", uuid4().hex)
