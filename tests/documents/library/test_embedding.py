from contextlib import closing

import numpy as np
import pytest

from abreast.documents.library.embedding import PassageEmbedder
from abreast.documents.library.passages import stored
from abreast.documents.passage import Passage
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.vectors import VectorStore

RENT, TERM, PETS = "The rent is $900.", "The term is two years.", "No pets are allowed."


class Shelf:
    """Indexes documents, and notes the texts that reach the model."""

    def __init__(self, documents, vectors, embedder):
        self.documents, self.vectors, self._embedder = documents, vectors, embedder
        self.id, self.embedded = embedder.id, []

    def embed(self, texts):
        self.embedded += texts
        return self._embedder.embed(texts)

    def index(self, owner, *texts):
        self.embedded.clear()
        id, rows = self.documents.reserve(owner), [stored(Passage(1, "", t, b"")) for t in texts]
        queued = self.documents.add(owner, id, "lease", id)
        document = self.documents.save_reading(
            queued, rows, title="", pages=1, warnings=[], reader_version=1, embedder_id=self.id
        )
        vectors = PassageEmbedder(self.documents, self.vectors, self).embed(owner, rows)
        self.vectors.save(owner, id, 0, vectors)
        self.documents.save_progress(document, len(rows))
        return id, vectors


@pytest.fixture
def shelf(tmp_path, models):
    with (
        closing(Database(tmp_path / "test.sqlite3")) as database,
        closing(VectorStore(tmp_path / "vectors", models.embedder.id)) as vectors,
    ):
        yield Shelf(DocumentStore(database), vectors, models.embedder)


def test_a_text_is_embedded_once_in_a_document_and_across_versions(shelf, models):
    shelf.index("one", RENT, TERM, RENT)
    assert shelf.embedded == [RENT, TERM]
    _, vectors = shelf.index("one", PETS, TERM, RENT)
    assert shelf.embedded == [PETS]
    np.testing.assert_allclose(vectors, models.embedder.embed([PETS, TERM, RENT]), atol=1e-5)


def test_another_owners_vector_or_a_lost_one_is_not_reused(shelf):
    id, _ = shelf.index("one", RENT)
    shelf.vectors.delete("one", id)
    shelf.index("one", RENT)
    assert shelf.embedded == [RENT]
    shelf.index("two", RENT)
    assert shelf.embedded == [RENT]
