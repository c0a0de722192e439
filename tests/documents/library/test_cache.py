import weakref
from contextlib import closing

import numpy as np
import pytest

from abreast.documents.library.cache import PRELOAD_PASSAGES, IndexCache
from abreast.documents.passage import Passage
from abreast.documents.pdf.page import cleaned
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore, StoredPassage
from abreast.platform.storage.vectors import VectorStore
from abreast.text.values.periods import period_end
from abreast.text.words import stem


@pytest.fixture
def documents(tmp_path):
    with closing(Database(tmp_path / "test.sqlite3")) as database:
        yield DocumentStore(database)


@pytest.fixture
def vectors(tmp_path):
    with closing(VectorStore(tmp_path / "vectors", "model")) as vectors:
        yield vectors


def searchable(documents, passages):
    id = documents.reserve("ann")
    return documents.save_reading(
        documents.add("ann", id, "lease.pdf", id),
        [StoredPassage(1, "", f"Clause {n}", b"", {}) for n in range(passages)],
        title="Lease",
        pages=1,
        warnings=[],
        reader_version=1,
        embedder_id="model",
    )


def test_the_document_used_longest_ago_leaves_first(documents, vectors):
    cache = IndexCache(documents, vectors, capacity=4)
    first, second, third = (searchable(documents, 2) for _ in range(3))
    kept, evicted = cache.get(first), cache.get(second)
    cache.get(first)
    cache.get(third)
    assert cache.get(first) is kept
    assert cache.get(second) is not evicted


def test_a_document_larger_than_the_cache_still_opens(documents, vectors):
    index = IndexCache(documents, vectors, capacity=2).get(searchable(documents, 3))
    assert [passage.text for passage in index.passages] == ["Clause 0", "Clause 1", "Clause 2"]


def test_vectors_appear_only_once_all_are_in(documents, vectors):
    cache = IndexCache(documents, vectors, capacity=10)
    document, rows = searchable(documents, 2), np.eye(2, dtype=np.float32)
    vectors.save("ann", document.id, 0, rows[:1])
    assert cache.get(documents.save_progress(document, 1)).vectors is None
    vectors.save("ann", document.id, 1, rows[1:])
    np.testing.assert_allclose(cache.get(documents.save_progress(document, 2)).vectors, rows)


def test_a_long_document_that_was_just_read_is_not_loaded_again(documents, vectors):
    cache = IndexCache(documents, vectors, capacity=1_000)
    document = searchable(documents, PRELOAD_PASSAGES)
    passages = [Passage(1, "", f"Clause {n}", b"") for n in range(document.passages)]
    cache.preload(document, passages)
    assert cache.get(document).passages is passages


def test_one_that_was_deleted_meanwhile_is_not_held(documents, vectors):
    cache = IndexCache(documents, vectors, capacity=1_000)
    document = searchable(documents, PRELOAD_PASSAGES)
    documents.delete("ann", document.id)
    cache.preload(document, [Passage(1, "", "Secret", b"")] * document.passages)
    assert not cache.get(document).passages


class Word(str):
    """Unlike a plain string, it can be referred to weakly."""


def cached_word():
    word = Word("zorblaxian")
    for cached in (stem, period_end, cleaned):
        cached(word)
    return weakref.ref(word)


def test_a_dropped_documents_words_leave_the_process(documents, vectors):
    word = cached_word()
    assert word()
    IndexCache(documents, vectors, capacity=1).drop("ann", "lease")
    assert word() is None


def test_words_also_leave_a_process_that_hears_of_no_deletion(documents, vectors, monkeypatch):
    cache, word = IndexCache(documents, vectors, capacity=1), cached_word()
    cache.drop_deleted()
    assert word()
    monkeypatch.setattr("abreast.documents.library.cache.FORGET_SECONDS", 0)
    cache.drop_deleted()
    assert word() is None
