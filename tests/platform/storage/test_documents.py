import pytest

from abreast.platform.storage.documents import DocumentStore, StoredPassage

PASSAGES = [StoredPassage(1, "", f"Clause {n}", b"\x00\xff", {"lead_in": ""}) for n in range(4)]
READING = {"title": "Lease", "pages": 1, "warnings": [], "reader_version": 1, "embedder_id": "m"}


@pytest.fixture
def store(database):
    return DocumentStore(database)


def add(store, owner="ann"):
    return store.add(owner, store.reserve(owner), "lease.pdf", "same bytes")


def test_the_same_bytes_are_one_document_for_each_owner(store):
    first = add(store)
    assert add(store) is None
    assert add(store, "bob").id != first.id
    assert store.find("bob", first.id) is None


def test_a_reading_that_is_saved_twice_doubles_nothing(store):
    document = add(store)
    assert store.save_reading(document, PASSAGES, **READING).status == "searchable"
    assert store.save_reading(document, PASSAGES, **READING) is None
    assert store.passages("ann", document.id) == PASSAGES
    assert store.passages("ann", document.id, 1, 2) == PASSAGES[1:3]


def test_a_document_is_indexed_when_its_last_passage_is(store):
    document = store.save_progress(store.save_reading(add(store), PASSAGES, **READING), 3)
    assert (document.status, document.progress) == ("searchable", 0.75)
    document = store.save_progress(document, 4)
    assert (document.status, document.progress) == ("indexed", 1)


def test_a_job_for_an_older_revision_changes_nothing(store):
    old = store.save_reading(add(store), PASSAGES, **READING)
    new = store.embed_again(old, "another model")
    assert store.save_progress(old, 4) is None
    assert store.get("ann", old.id) == new


def test_a_deleted_document_is_a_leftover_and_cannot_be_brought_back(store):
    document = add(store)
    assert store.leftovers() == []
    store.delete("ann", document.id)
    assert store.save_reading(document, PASSAGES, **READING) is None
    assert store.passages("ann", document.id) == []
    assert store.leftovers() == [("ann", document.id)]
