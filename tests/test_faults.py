"""A real server that is killed, stopped and starved. Each test leaves it running for the next."""

import json
import shutil
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

import anyio
import mcp
import numpy as np
import psutil
import pytest

from abreast import Client
from abreast.interfaces.mcp.tools import create_server
from abreast.platform.storage.vectors import VectorStore
from tests.features.reports.leases import PAGES
from tests.features.reports.scripted_author import ScriptedAuthor
from tests.pdfs import pdf
from tests.scripted_model import ScriptedModel
from tests.server import Server, until

LOTS = 120
ASPECTS = ["rent", "security deposit", "governing law", "late fee", "term", "parking", "pets"]
ANSWER = "The tenant shall pay a monthly rent of $2,400 [DocA:p1]."


@pytest.fixture(scope="module")
def model():
    with ScriptedModel(ANSWER) as model:
        yield model


@pytest.fixture(scope="module")
def server(tmp_path_factory, model):
    with Server(
        tmp_path_factory.mktemp("faults"),
        ABREAST_LLM_BASE_URL=model.url,
        ABREAST_LLM_MODEL="scripted",
        ABREAST_LLM_TIMEOUT=3_600,  # A report hangs on purpose, until the kill.
        ABREAST_REPORT_PARALLEL_CHAPTERS=1,
    ) as server:
        yield server


@pytest.fixture(scope="module")
def leases(server):
    return [
        server.upload(f"{name}.pdf", pdf(*(f"<h2>{h}</h2><p>{p}</p>" for h, p in pages.items())))
        for name, pages in PAGES.items()
    ]


@pytest.fixture(scope="module")
def cell(server, leases):
    """The path of a cell that has been read."""
    grid = "/v1/grids/" + server.post("/v1/grids", document_ids=leases, aspects=["rent"])["id"]
    until(lambda: server.get(grid)["cells_read"] == len(leases))
    return f"{grid}/cell?document_id={leases[0]}&aspect=rent"


@pytest.fixture
def no_traceback(server):
    start = len(server.log)
    yield
    assert "Traceback" not in server.log[start:]


def sql(server, statement, *values):
    with closing(sqlite3.connect(server.data_dir / "abreast.sqlite3")) as database, database:
        return database.execute(statement, values).fetchall()


def part_indexed(server, subject):
    filler = "The parties shall keep records of every delivery, payment and inspection. " * 10
    content = pdf(*(f"<p>The {subject} of lot {n} is blue. {filler}</p>" for n in range(LOTS)))
    id = server.send(f"{subject}.pdf", content).json()["id"]
    assert until(lambda: server.get(f"/v1/documents/{id}")["progress"]) < 1
    return id


def half_written(server, model, leases):
    """The path of a report whose model hangs in the second chapter."""

    def hang(task):
        model.hang = task["section"] == "Is parking included?"
        return "" if model.hang else None

    model.respond = ScriptedAuthor(["Is parking included?"])
    model.respond.instead = hang
    report = server.post("/v1/reports", question="What is the rent?", document_ids=leases)
    until(lambda: model.hang)
    return f"/v1/reports/{report['id']}"


def assert_one_right_vector_a_passage(server, id, embedder, copy):
    texts = sql(server, "SELECT text FROM passages WHERE document_id = ? ORDER BY position", id)
    assert sum("The door of lot" in text for (text,) in texts) == LOTS
    shutil.copytree(server.data_dir / "vectors", copy)
    with closing(VectorStore(copy, embedder.id)) as vectors:
        assert [(vectors.count(),)] == sql(server, "SELECT count(*) FROM passages")
        last = vectors.load("local", id, len(texts))[-1]
    assert np.dot(last, embedder.embed(texts[-1])[0]) > 0.98


@pytest.mark.usefixtures("no_traceback")
def test_nothing_acknowledged_is_lost_or_doubled_by_a_kill(
    server, model, leases, cell, models, tmp_path
):
    chat = server.chat(leases[0])
    (done,) = server.ask(chat, "What is the monthly rent?")["done"]
    report = half_written(server, model, leases)
    first_chapter, author = server.get(report)["chapters"][0], model.respond

    deleted = part_indexed(server, "gate")
    new = server.send("new.pdf", pdf("<p>The shed is green.</p>")).json()["id"]
    assert (
        "green" in server.post("/v1/search", query="shed", document_ids=[new])["items"][0]["text"]
    )
    assert server.get(f"/v1/documents/{deleted}")["status"] == "searchable"
    server.http.delete(f"/v1/documents/{deleted}").raise_for_status()

    killed = part_indexed(server, "door")
    new_chat = server.chat(killed)
    server.post("/v1/memories", text="I keep a cat.", user_id="ann", verbatim=True)
    server.http.patch(cell, json={"text": "$2,450"}).raise_for_status()
    just_sent = server.send("note.txt", "The key is under the mat.").json()["id"]
    server.kill()
    model.hang, author.instead = False, lambda task: None
    server.start()

    assert [server.settled(id)["status"] for id in (killed, just_sent)] == ["indexed"] * 2
    assert server.get(f"/v1/chats/{new_chat}")["document_ids"] == [killed]
    texts = [message["text"] for message in server.get(f"/v1/chats/{chat}")["messages"]]
    assert texts == ["What is the monthly rent?", done["markdown"]]
    assert [m["text"] for m in server.get("/v1/memories", user_id="ann")["items"]] == [
        "I keep a cat."
    ]
    assert server.http.get(cell).json()["cell"]["value"] == 2450
    until(lambda: server.get(report)["status"] not in ("queued", "running"))
    model.respond = None
    assert server.get(report)["status"] == "done"
    assert server.get(report)["chapters"][0] == first_chapter
    assert [task["section"] for task in author.sections].count("What is the rent?") == 1

    assert_one_right_vector_a_passage(server, killed, models.embedder, tmp_path / "vectors")
    stored = {(path.name,) for path in server.data_dir.glob("files/*/*")}
    assert stored == set(sql(server, "SELECT id FROM documents")) and (deleted,) not in stored


@pytest.mark.usefixtures("no_traceback")
def test_a_start_goes_on_with_a_grid_redoes_stale_work_and_finishes_a_deletion(server, models):
    def versions():
        query = "SELECT document_id, aspect, version FROM grid_cells WHERE grid_id = ?"
        return set(sql(server, query, grid))

    old_reader, old_model, fresh, half_deleted = (
        server.upload(f"{n}.pdf", pdf(f"<p>The barn has {n} stalls.</p>")) for n in range(4)
    )
    rents = range(1000, 2200, 100)
    files = [pdf(f"<p>The tenant shall pay a monthly rent of ${n:,}.</p>") for n in rents]
    ids = [server.send(f"{n}.pdf", file).json()["id"] for n, file in enumerate(files)]
    grid = server.post("/v1/grids", document_ids=ids, aspects=ASPECTS)["id"]
    until(versions)
    server.kill()
    before = versions()
    assert 0 < len(before) < len(ids) * len(ASPECTS)
    sql(server, "UPDATE documents SET reader_version = 0 WHERE id = ?", old_reader)
    sql(server, "UPDATE passages SET text = 'misread' WHERE document_id = ?", old_reader)
    sql(server, "UPDATE documents SET embedder_id = 'old' WHERE id = ?", old_model)
    sql(server, "DELETE FROM passages WHERE document_id = ?", half_deleted)
    sql(server, "DELETE FROM documents WHERE id = ?", half_deleted)
    sql(server, "INSERT INTO leftovers (owner, document_id) VALUES ('local', ?)", half_deleted)
    server.start()

    # Nobody asks for the grid: the job goes on by itself, and reads no cell twice.
    until(lambda: len(versions()) == len(ids) * len(ASPECTS))
    assert before < versions()
    row = server.get(f"/v1/grids/{grid}/comparison")["rows"][0]
    assert [cell["value"] for cell in row["cells"]] == [*rents]

    for id, revision in ((old_reader, 2), (old_model, 2), (fresh, 1)):
        assert server.settled(id)["status"] == "indexed"
        state = sql(server, "SELECT revision, embedder_id FROM documents WHERE id = ?", id)
        assert state == [(revision, models.embedder.id)]
    hits = server.post("/v1/search", query="barn", document_ids=[old_reader])["items"]
    assert [hit["text"] for hit in hits] == ["The barn has 0 stalls."]
    assert not list(server.data_dir.glob(f"files/*/{half_deleted}"))


@pytest.mark.usefixtures("no_traceback")
def test_a_stop_leaves_no_child_and_the_next_start_goes_on(server):
    stopped = part_indexed(server, "roof")
    children = psutil.Process(server.process.pid).children()
    assert server.stop() == 0
    assert not any(child.is_running() for child in children)
    server.start()
    assert server.settled(stopped)["status"] == "indexed"


def test_a_step_that_keeps_failing_leaves_an_error_that_a_retry_clears(server):
    refusal = "BEGIN SELECT RAISE(ABORT, 'refused'); END"
    sql(server, f"CREATE TRIGGER refuse BEFORE INSERT ON passages {refusal}")
    id = server.send("pond.pdf", pdf("<p>The pond is shallow.</p>")).json()["id"]
    assert server.settled(id)["error_code"] == "job_failed"
    assert "refused" in server.log and "shallow" not in server.log
    sql(server, "DROP TRIGGER refuse")
    server.post(f"/v1/documents/{id}/retry")
    assert server.settled(id)["status"] == "indexed"


def test_answers_go_on_while_the_model_fails_and_use_it_once_it_is_back(server, model, leases):
    model.status = 404
    without = server.ask(server.chat(leases[0]), "What is the monthly rent?")
    model.status = 200
    assert "model_failed" in [warning["code"] for warning in without["warning"]]
    assert "$2,400" in without["done"][0]["markdown"]
    again = server.ask(server.chat(leases[0]), "What is the monthly rent?")
    assert again["paragraph"][-1]["markdown"] == ANSWER and not again["warning"]


@contextmanager
def no_room(server):
    """The system refuses the server's writes to files, as on a full disk."""
    process = psutil.Process(server.process.pid)
    before = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (100, before[1]))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, before)


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can limit a running process")
def test_a_full_disk_is_named_and_the_server_recovers(server, leases, cell):
    chat = server.chat(leases[0])
    writes = [
        lambda: server.send("spooled.bin", b"\0" * 2**21),
        lambda: server.send("small.txt", "The attic is dry."),
        lambda: server.http.post(f"/v1/chats/{chat}/messages", json={"text": "The rent?"}),
        lambda: server.http.patch(cell, json={"text": "$2,500"}),
        lambda: server.http.post("/v1/memories", json={"text": "I row.", "verbatim": True}),
    ]
    with no_room(server):
        for write in writes:
            response = write()
            assert response.status_code == 503 and "free space" in response.json()["detail"]
        assert server.post("/v1/search", query="pets", document_ids=leases)["items"]
    assert all(write().is_success for write in writes[1:])
    assert server.settled(writes[1]().json()["id"])["status"] == "indexed"


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can limit a running process")
def test_an_answer_that_cannot_be_saved_does_not_say_done(server, model, leases):
    with ExitStack() as full:
        model.respond = lambda request: full.enter_context(no_room(server)) or ANSWER
        events = server.ask(server.chat(leases[0]), "What is the monthly rent?")
    model.respond = None
    assert not events["done"] and "could not be saved" in events["error"][0]["detail"]


def hang_when_asked(model):
    def hang(request):
        model.hang = True
        return ""

    model.respond = hang


@pytest.mark.usefixtures("no_traceback")
def test_a_request_whose_client_goes_stops_its_work(server, model):
    """The model hangs, so only the client's leaving can end the request."""
    hang_when_asked(model)
    body = json.dumps({"text": "Long leases are a must for me."})
    with closing(HTTPConnection("127.0.0.1", server.port)) as http:
        http.request("POST", "/v1/memories", body, {"Content-Type": "application/json"})
        until(lambda: model.hang, "the model to be asked")
    until(lambda: '"route": "/v1/memories", "status": 499' in server.log, "the request to end")
    model.respond, model.hang = None, False


@pytest.mark.usefixtures("no_traceback")
def test_a_tool_call_that_is_cancelled_stops_its_work_and_holds_up_no_other(server, model, leases):
    async def session(client):
        async with mcp.Client(create_server(client, idle_seconds=None)) as assistant:
            async with anyio.create_task_group() as calls:
                arguments = {"documents": leases, "aspects": ["colour of the doorbell"]}
                calls.start_soon(assistant.call_tool, "compare", arguments)
                await anyio.to_thread.run_sync(until, lambda: model.hang)
                calls.cancel_scope.cancel()
            return await assistant.call_tool("list_documents", {"limit": 1})

    hang_when_asked(model)
    with Client(url=server.url) as client:
        assert len(anyio.run(session, client).structured_content["result"]) == 1
    until(lambda: '"route": "/v1/compare", "status": 499' in server.log, "the request to end")
    model.respond, model.hang = None, False
