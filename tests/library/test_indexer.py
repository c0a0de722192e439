"""The jobs, in a real server that is stopped, killed and started again."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import psutil
import pytest

from abreast.storage.vectors import VectorStore
from tests.pdfs import pdf
from tests.server import Server, until

PAGES = 120


def long_pdf(subject):
    filler = "The parties shall keep records of every delivery, payment and inspection. " * 10
    return pdf(*(f"<p>The {subject} of lot {n} is blue. {filler}</p>" for n in range(PAGES)))


def sql(server, statement, *values):
    with closing(sqlite3.connect(server.data_dir / "abreast.sqlite3")) as database, database:
        return database.execute(statement, values).fetchall()


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server


def part_indexed(server, subject):
    id = server.send(f"{subject}.pdf", long_pdf(subject)).json()["id"]
    assert until(lambda: server.get(f"/v1/documents/{id}")["progress"]) < 1
    return id


def test_nothing_is_lost_or_doubled_by_a_kill_or_a_stop(tmp_path, models):
    with Server(tmp_path) as server:
        deleted = part_indexed(server, "gate")
        server.http.delete(f"/v1/documents/{deleted}").raise_for_status()
        killed = part_indexed(server, "door")
        chat = server.chat(killed)
        just_sent = server.send("note.pdf", pdf("<p>The key is under the mat.</p>")).json()["id"]
        server.kill()

        server.start()
        assert [server.settled(id)["status"] for id in (killed, just_sent)] == ["indexed"] * 2
        assert server.get(f"/v1/chats/{chat}")["document_ids"] == [killed]
        stopped = part_indexed(server, "roof")
        children = psutil.Process(server.process.pid).children()
        assert server.stop() == 0
        assert not any(child.is_running() for child in children)

        server.start()
        assert server.settled(stopped)["status"] == "indexed"
        assert "Traceback" not in server.log

    texts = sql(server, "SELECT text FROM passages WHERE document_id = ? ORDER BY position", killed)
    assert sum("The door of lot" in text for (text,) in texts) == PAGES
    with closing(VectorStore(tmp_path / "vectors", models.embedder.id)) as vectors:
        assert [(vectors.count(),)] == sql(server, "SELECT count(*) FROM passages")
        last = vectors.load("local", killed, len(texts))[-1]
    assert np.dot(last, models.embedder.embed(texts[-1])[0]) > 0.98
    assert {path.name for path in tmp_path.glob("files/*/*")} == {killed, just_sent, stopped}


def test_a_new_upload_is_searched_while_another_is_embedded(server):
    slow = part_indexed(server, "fence")
    id = server.send("new.pdf", pdf("<p>The shed is green.</p>")).json()["id"]
    assert "green" in server.post("/v1/search", query="shed", document_ids=[id])["items"][0]["text"]
    assert server.get(f"/v1/documents/{slow}")["status"] == "searchable"
    server.http.delete(f"/v1/documents/{slow}").raise_for_status()


def test_a_start_redoes_stale_work_and_finishes_a_deletion(server, models):
    old_reader, old_model, fresh, half_deleted = (
        server.upload(f"{n}.pdf", pdf(f"<p>The barn has {n} stalls.</p>")) for n in range(4)
    )
    server.kill()
    sql(server, "UPDATE documents SET reader_version = 0 WHERE id = ?", old_reader)
    sql(server, "UPDATE passages SET text = 'misread' WHERE document_id = ?", old_reader)
    sql(server, "UPDATE documents SET embedder_id = 'old' WHERE id = ?", old_model)
    sql(server, "DELETE FROM documents WHERE id = ?", half_deleted)
    sql(server, "INSERT INTO leftovers (owner, document_id) VALUES ('local', ?)", half_deleted)
    server.start()

    for id, revision in ((old_reader, 2), (old_model, 2), (fresh, 1)):
        assert server.settled(id)["status"] == "indexed"
        state = sql(server, "SELECT revision, embedder_id FROM documents WHERE id = ?", id)
        assert state == [(revision, models.embedder.id)]
    hits = server.post("/v1/search", query="barn", document_ids=[old_reader])["items"]
    assert [hit["text"] for hit in hits] == ["The barn has 0 stalls."]
    assert not list(server.data_dir.glob(f"files/*/{half_deleted}"))


def test_lost_vectors_and_jobs_are_rebuilt(server, models):
    id = server.upload("well.pdf", pdf("<p>The well is deep.</p>"))
    server.kill()
    shutil.rmtree(server.data_dir / "vectors")
    for path in server.data_dir.glob("jobs.sqlite3*"):
        path.unlink()
    server.start()
    assert server.settled(id)["status"] == "indexed"
    server.kill()
    with closing(VectorStore(server.data_dir / "vectors", models.embedder.id)) as vectors:
        assert vectors.load("local", id, 1) is not None


def test_a_step_that_keeps_failing_leaves_an_error_that_a_retry_clears(server):
    refusal = "BEGIN SELECT RAISE(ABORT, 'refused'); END"
    sql(server, f"CREATE TRIGGER refuse BEFORE INSERT ON passages {refusal}")
    id = server.send("pond.pdf", pdf("<p>The pond is shallow.</p>")).json()["id"]
    assert server.settled(id)["error_code"] == "job_failed"
    assert "refused" in server.log and "shallow" not in server.log
    sql(server, "DROP TRIGGER refuse")
    server.post(f"/v1/documents/{id}/retry")
    assert server.settled(id)["status"] == "indexed"
