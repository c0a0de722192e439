import json
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from abreast.documents.library.passages import PassageEmbedder, from_stored, to_stored
from abreast.documents.passage import Passage, PassageTable, TableEntry, TableRow
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.vectors import VectorStore

RENT, TERM, PETS = "The rent is $900.", "The term is two years.", "No pets are allowed."


def test_a_passage_survives_storage_whole():
    table = PassageTable(
        (TableRow(0, 9, "Rent", (TableEntry(5, 9, "2025"),), "Costs"),), "In dollars"
    )
    passage = Passage(3, "Terms", "Rent $900", bytes(range(256)), table, lead_in="The")
    row = to_stored(passage)
    assert from_stored(replace(row, details=json.loads(json.dumps(row.details)))) == passage


def test_a_field_that_was_not_stored_gets_its_default():
    passage = Passage(1, "", "Rent", b"")
    assert from_stored(replace(to_stored(passage), details={})) == passage


class Recorder:
    """Indexes documents, and notes the texts that reach the model."""

    def __init__(self, documents, vectors, embedder):
        self.documents, self.vectors, self._embedder = documents, vectors, embedder
        self.id, self.embedded = embedder.id, []

    def embed(self, texts):
        self.embedded += texts
        return self._embedder.embed(texts)

    def index(self, owner, *texts):
        self.embedded.clear()
        id, rows = self.documents.reserve(owner), [to_stored(Passage(1, "", t, b"")) for t in texts]
        queued = self.documents.add(owner, id, "lease", id)
        document = self.documents.save_reading(
            queued, rows, title="", pages=1, warnings=[], reader_version=1, embedder_id=self.id
        )
        vectors = PassageEmbedder(self.documents, self.vectors, self).embed(owner, rows)
        self.vectors.save(owner, id, 0, vectors)
        self.documents.save_progress(document, len(rows))
        return id, vectors


@pytest.fixture
def recorder(tmp_path, models):
    with (
        closing(Database(tmp_path / "test.sqlite3")) as database,
        closing(VectorStore(tmp_path / "vectors", models.embedder.id)) as vectors,
    ):
        yield Recorder(DocumentStore(database), vectors, models.embedder)


def test_a_text_is_embedded_once_in_a_document_and_across_versions(recorder, models):
    recorder.index("one", RENT, TERM, RENT)
    assert recorder.embedded == [RENT, TERM]
    _, vectors = recorder.index("one", PETS, TERM, RENT)
    assert recorder.embedded == [PETS]
    np.testing.assert_allclose(vectors, models.embedder.embed([PETS, TERM, RENT]), atol=1e-5)


def test_another_owners_vector_or_a_lost_one_is_not_reused(recorder):
    id, _ = recorder.index("one", RENT)
    recorder.vectors.delete("one", id)
    recorder.index("one", RENT)
    assert recorder.embedded == [RENT]
    recorder.index("two", RENT)
    assert recorder.embedded == [RENT]
