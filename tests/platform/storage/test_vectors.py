import resource
from contextlib import closing, suppress

import numpy as np
import pytest

from abreast.errors import UnavailableError
from abreast.platform.storage.vectors import VectorStore
from tests.server import until

VECTORS = np.eye(12, dtype=np.float32)


def test_vectors_come_back_in_order_and_only_when_complete(tmp_path):
    with closing(VectorStore(tmp_path, "model")) as store:
        store.save("ann", "1", 6, VECTORS[6:])
        assert store.load("ann", "1", 12) is None
        store.save("ann", "1", 0, VECTORS[:6])
        store.save("ann", "1", 0, VECTORS[:6])
        assert store.count() == 12
        np.testing.assert_allclose(store.load("ann", "1", 12), VECTORS, atol=1e-6)


def test_deleting_touches_one_document_of_one_owner(tmp_path):
    with closing(VectorStore(tmp_path, "model")) as store:
        keys = [("ann", "1"), ("ann", "2"), ("bob", "1")]
        for key in keys:
            store.save(*key, 0, VECTORS)
        store.delete("ann", "1")
        assert [store.load(*key, 12) is not None for key in keys] == [False, True, True]


def test_the_nearest_are_the_owners_even_where_anothers_are_nearer(tmp_path):
    with closing(VectorStore(tmp_path, "model")) as store:
        store.save("ann", "1", 0, VECTORS[0] + 0.1 * VECTORS)
        store.save("bob", "2", 0, 0.5 * VECTORS[:2] + VECTORS[2:4])
        assert store.nearest("ann", VECTORS[0], 1) == [("1", 0)]
        assert store.nearest("bob", VECTORS[0], 2) == [("2", 0), ("2", 1)]
        assert store.nearest("cy", VECTORS[0], 2) == []


def test_another_model_sees_none_of_the_vectors(tmp_path):
    with closing(VectorStore(tmp_path, "old")) as store:
        store.save("ann", "1", 0, VECTORS)
    with closing(VectorStore(tmp_path, "new")) as store:
        assert store.load("ann", "1", 12) is None
        store.drop_other_models()
    with closing(VectorStore(tmp_path, "old")) as store:
        assert store.count() == 0


def test_saving_works_again_after_a_full_disk(tmp_path):
    many = np.tile(VECTORS, (4, 32))

    def is_saved():
        with suppress(UnavailableError):
            store.save("ann", "2", 0, many)
            return True

    with closing(VectorStore(tmp_path, "model")) as store:
        store.save("ann", "1", 0, many)
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, before[1]))
        try:
            with pytest.raises(UnavailableError, match="free space"):
                store.save("ann", "2", 0, many)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
        assert store.is_failing
        until(is_saved)
        assert store.count() == 2 * len(many) and not store.is_failing
