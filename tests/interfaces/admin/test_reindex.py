from contextlib import closing

from sqlalchemy import update

from abreast.platform.storage.data_folder import DataFolder
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.tables import PassageRow
from abreast.platform.storage.vectors import VectorStore
from tests.commands import complaint, run


def test_corrupt_vectors_and_misread_text_are_made_again(folder, models):
    (folder / "vectors").mkdir()
    (folder / "vectors" / "chroma.sqlite3").write_text("not a database " * 100)
    with closing(Database(folder / "abreast.sqlite3")) as database:
        with database.transaction() as session:
            session.execute(update(PassageRow).values(text="misread"))

        result = run(folder, "reindex", "--reread")
        assert (result.returncode, result.stdout) == (0, "Indexed 2 documents.\n")
        documents = DocumentStore(database)
        elm, oak = documents.usable("local")
        assert "$2,400" in documents.passages("local", elm.id)[0].text
    with closing(VectorStore(folder / "vectors", models.embedder.id)) as vectors:
        assert vectors.count() == elm.passages + oak.passages


def test_a_held_folder_keeps_its_vectors(folder):
    (folder / "vectors").mkdir()
    with closing(DataFolder(folder)):
        assert "Another Abreast" in complaint(run(folder, "reindex"))
    assert (folder / "vectors").exists()
