"""A library that is too large to open, on real stores."""

from contextlib import closing

import pytest

from abreast.documents.library.cache import IndexCache
from abreast.documents.library.library import Library
from abreast.documents.library.passages import to_stored
from abreast.documents.library.postings import MOST_OPENED, Postings
from abreast.documents.passage import Passage
from abreast.engine.search.library_search import LibrarySearch
from abreast.engine.search.retriever import TOP_RERANKED, Retriever
from abreast.platform.settings import Settings
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.indexes import PostingStore
from abreast.platform.storage.vectors import VectorStore


class Stores:
    def __init__(self, database, vectors, models, glossary):
        self.documents, self.rows = DocumentStore(database), PostingStore(database)
        self.vectors, self.embedder = vectors, models.embedder
        self.postings = Postings(self.documents, self.rows, 1000)
        cache = IndexCache(self.documents, vectors, 1000)
        library = Library(self.documents, None, None, cache, None, Settings())  # It opens nothing.
        retriever = Retriever(models.embedder, models.reranker, glossary)
        self.library = LibrarySearch(
            library, self.documents, self.postings, vectors, models.embedder, retriever, Settings()
        )

    def add(self, name, *texts, owner="ann", embedded=False):
        document = self.read(self.documents.add(owner, name, f"{name}.pdf", name), *texts)
        if embedded:
            self.vectors.save(owner, name, 0, self.embedder.embed(texts))
            self.documents.save_progress(document, len(texts))
        return document

    def read(self, document, *texts):
        rows = [to_stored(Passage(page, "", text, b"")) for page, text in enumerate(texts, 1)]
        return self.documents.save_reading(
            document, rows, title="", pages=len(rows), warnings=[], reader_version=1, embedder_id=""
        )

    def found(self, query):
        hits = self.library.search("ann", query, None, 3)
        return [(hit.document.id, hit.passage.page) for hit in hits]


@pytest.fixture(scope="module")
def stores(tmp_path_factory, models, glossary):
    folder = tmp_path_factory.mktemp("wide")
    with (
        closing(Database(folder / "test.sqlite3")) as database,
        closing(VectorStore(folder / "vectors", "model")) as vectors,
    ):
        stores = Stores(database, vectors, models, glossary)
        stores.add("Zephyr lease", "The rent is due monthly.")
        stores.add("pets", "Parking is free.", "Dogs and cats are forbidden.", embedded=True)
        stores.add("secret", "No animals allowed. The safe is mauve.", owner="bob", embedded=True)
        for number in range(MOST_OPENED):
            stores.add(f"lease {number}", "The rent is due monthly.", f"Gate {number} is blue.")
        yield stores


def test_a_passage_is_found_by_its_words_before_it_has_a_vector(stores):
    stores.add("barn", "It has a loft.", "The weathervane is copper.")
    assert stores.found("weathervane")[0] == ("barn", 2)


def test_a_passage_is_found_by_meaning_alone(stores):
    assert stores.found("animals allowed?")[0] == ("pets", 2)


def test_a_passage_is_found_by_a_synonym_from_the_glossary(stores):
    stores.add("memo", "NOI came to $1.2M.")
    assert stores.found("net operating income")[0] == ("memo", 1)


def test_nothing_of_another_owner_is_found(stores):
    stores.postings.fill("bob", "secret")
    assert ("secret", 1) not in stores.found("mauve safe")
    assert stores.documents.passages_at("ann", [("secret", 0)]) == {}
    nearest = stores.vectors.nearest("ann", stores.embedder.embed_query("mauve safe"), 9)
    assert sorted(nearest) == [("pets", 0), ("pets", 1)]


def test_a_document_that_is_read_again_is_found_by_its_new_words(stores):
    document = stores.add("scan", "Nothing.", "The turret is tall.")
    assert stores.found("turret")[0] == ("scan", 2)
    stores.read(stores.documents.read_again(document), "The moat is deep.")
    assert stores.found("moat")[0] == ("scan", 1)
    assert ("scan", 2) not in stores.found("turret")


def test_a_deleted_document_leaves_no_postings(stores):
    stores.add("gone", "The drawbridge is up.")
    assert stores.found("drawbridge")[0] == ("gone", 1)
    stores.documents.delete("ann", "gone")
    assert "gone" not in {id for id, _, _ in stores.rows.bucket("ann", 0)}


def test_documents_are_shortlisted_by_name_and_by_text_for_each_question(stores):
    questions = ["When is Zephyr's rent due?", "Are dogs forbidden?"]
    ids = stores.library.shortlist("ann", questions, 2)
    assert ids[:2] == ["Zephyr lease", "pets"]
    assert len(ids) <= 4


def test_only_a_large_library_is_shortlisted_and_wants_postings(stores):
    stores.add("only", "A note.", owner="cy")
    stores.add("newest", "A note.")
    assert stores.library.shortlist("cy", ["Anything?"], 0) == ["only"]
    assert ("ann", "newest") in stores.postings.pending()
    assert stores.postings.pending("cy") == []


def test_the_document_that_a_search_names_comes_first_among_equal_passages(stores):
    assert stores.found("When is the rent due at Zephyr?")[0] == ("Zephyr lease", 1)


def test_a_document_named_after_a_party_does_not_bury_what_others_say_of_it(stores):
    stores.add("Quillon", *(f"Quillon opened depot {n}. " + "It is large. " * 50 for n in range(9)))
    stores.add("minutes", "Quillon still owes us $7,000.")
    assert stores.found("How much does Quillon owe us?")[0] == ("minutes", 1)


def test_a_search_reranks_a_few_passages_and_still_gives_as_many_as_asked(
    stores, models, monkeypatch
):
    for number in range(20):
        stores.add(f"survey {number}", f"Fence {number} is green. " + "It was looked at. " * 40)
    pairs, score = [], models.reranker.score
    monkeypatch.setattr(models.reranker, "score", lambda own: pairs.extend(own) or score(own))
    hits = stores.library.search("ann", "What colour is the fence?", None, 20)
    assert TOP_RERANKED <= len(pairs) < 10
    assert ["is green" in hit.passage.text for hit in hits] == [True] * 20
    scores = [hit.score for hit in hits]
    assert scores == sorted(scores, reverse=True)
