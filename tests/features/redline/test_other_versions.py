from contextlib import closing
from random import Random

import pytest
from sqlalchemy import func, select

from abreast.documents.library.cache import IndexCache
from abreast.documents.library.passages import to_stored
from abreast.features.redline.other_versions import MOST_OPENED, VersionFinder
from abreast.features.redline.sketch import Sketch, share
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.indexes import SketchStore
from abreast.platform.storage.tables import SketchRow
from tests.features.redline.drafts import draft

WORDS = "buyer seller goods notice price order delivery risk title invoice audit defect".split()  # noqa: SIM905


def clauses(seed, count=20):
    random = Random(seed)
    return [f"The {' '.join(random.choices(WORDS, k=14))} applies." for _ in range(count)]


def memo(base):
    return [f"{text} It costs ${base + 37 * n:,}." for n, text in enumerate(clauses("memo"))]


class Shelf:
    """Searchable documents in real SQL, with no jobs and no vectors. It counts what is opened."""

    def __init__(self, database):
        self.database, self.opened = database, set()
        self.documents = DocumentStore(database)
        self.readable = self.documents.get
        self.finder = VersionFinder(self, self.documents, SketchStore(database))

    def add(self, name, paragraphs, owner="me", **layout):
        self.documents.add(owner, name, f"{name}.pdf", sha256=name)
        self.read(name, paragraphs, owner, **layout)

    def read(self, name, paragraphs, owner="me", **layout):
        passages = [to_stored(passage) for passage in draft(name, paragraphs, **layout).passages]
        facts = {"title": "", "pages": 1, "warnings": [], "reader_version": 1, "embedder_id": ""}
        self.documents.save_reading(self.documents.get(owner, name), passages, **facts)

    def open(self, owner, id):
        self.opened.add(id)
        return IndexCache(self.documents, None, 1_000).get(self.documents.get(owner, id))

    def versions(self, id):
        return {other.document_id: other for other in self.finder.find("me", id)}


@pytest.fixture
def shelf(tmp_path):
    with closing(Database(tmp_path / "test.sqlite3")) as database:
        yield Shelf(database)


def test_an_edited_copy_is_found_under_any_name_and_no_other_is_opened(shelf):
    shelf.add("Supply", clauses(1))
    shelf.add("Unrelated", clauses(2))
    shelf.add("Theirs", clauses(1), owner="someone else")
    shelf.add("Scan 4", [*clauses(1)[:15], *clauses(3, 5)], width=55, lines_a_page=30)
    (found,) = shelf.versions("Scan 4").values()
    assert (found.name, found.is_earlier) == ("Supply.pdf", True)
    assert found.shared >= 0.7
    assert not shelf.versions("Supply")["Scan 4"].is_earlier
    assert shelf.opened == {"Supply", "Scan 4"}


def test_names_say_which_is_earlier_whatever_came_first(shelf):
    shelf.add("Lease final", clauses(1))
    shelf.add("Lease draft", clauses(1)[1:])
    assert not shelf.versions("Lease draft")["Lease final"].is_earlier


@pytest.mark.parametrize(
    ("first", "second", "is_offered"),
    [("Elm", "Oak", False), ("Report 2023", "Report 2024", False), ("Elm v1", "Elm v2", True)],
)
def test_a_template_with_other_figures_is_a_version_only_by_name(shelf, first, second, is_offered):
    shelf.add(first, memo(1_000))
    shelf.add(second, memo(5_000))
    assert bool(shelf.versions(second)) == is_offered


def test_of_many_copies_only_the_closest_are_opened(shelf):
    for n in range(MOST_OPENED + 2):
        shelf.add(f"Copy {n}", clauses(1, 20 - 2 * n))
    assert [*shelf.versions("Copy 0")] == [f"Copy {n + 1}" for n in range(MOST_OPENED)]


def test_a_sketch_follows_a_new_reading_and_goes_with_its_document(shelf):
    shelf.add("One", clauses(1))
    shelf.add("Two", clauses(2))
    assert not shelf.versions("One")
    shelf.documents.read_again(shelf.documents.get("me", "Two"))
    shelf.read("Two", clauses(1))
    assert [*shelf.versions("One")] == ["Two"]
    shelf.documents.delete("me", "Two")
    with shelf.database.transaction() as session:
        assert session.scalar(select(func.count()).select_from(SketchRow)) == 1


def test_sketches_estimate_the_share_of_long_texts_and_cope_with_none():
    random = Random(1)
    text = [str(random.randrange(10**6)) for _ in range(30_000)]
    first, second, empty = map(Sketch.of, (text[:20_000], text[10_000:], []))
    assert share(first.phrases, second.phrases) == pytest.approx(0.5, abs=0.1)
    assert share(first.phrases, empty.phrases) == share(empty.phrases, empty.phrases) == 0
