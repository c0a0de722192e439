"""PostgreSQL, a Chroma server, two servers and two workers. One story, as starting them is dear."""

import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from types import SimpleNamespace

import psycopg
import pymupdf
import pytest

from abreast.platform.storage.vectors import VectorStore
from tests.assistant import call
from tests.cluster.machines import Chroma, Machine
from tests.pdfs import pdf
from tests.postgres import Postgres
from tests.server import until

FILLER = "The parties shall keep records of every delivery, payment and inspection. " * 3


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as running:
        postgres = running.enter_context(Postgres())
        chroma = running.enter_context(Chroma(tmp_path / "chroma"))
        env = {
            "ABREAST_DATABASE_URL": postgres.url,
            "ABREAST_CHROMA_URL": chroma.url,
            "ABREAST_RUN_JOBS": "false",
            "ABREAST_HEARTBEAT_SECONDS": 0.5,
            "ABREAST_THREADS": 1,
        }
        machines = [
            running.enter_context(Machine(command, tmp_path, f"{command}{n}", **env))
            for n, command in enumerate(["serve", "serve", "worker", "worker"])
        ]
        for machine in machines:
            machine.wait_until_ready()
        yield SimpleNamespace(
            postgres=postgres, chroma=chroma, servers=machines[:2], workers=machines[2:]
        )


def sql(cluster, query):
    with psycopg.connect(cluster.postgres.url) as connection:
        return connection.execute(query).fetchall()


def eventually(probe, what):
    """Seldom enough to leave the cores to the processes."""
    return until(lambda: probe() or time.sleep(0.25), what)


def lease(rent):
    return pdf(f"<p>The tenant shall pay a monthly rent of ${rent:,}.</p>")


def has_all_vectors(cluster):
    (embedder_id, passages), *_ = sql(
        cluster, "SELECT embedder_id, sum(passages) FROM documents GROUP BY 1"
    )
    with closing(VectorStore(cluster.chroma.url, embedder_id)) as vectors:
        is_indexed = sql(cluster, "SELECT DISTINCT status FROM documents") == [("indexed",)]
        return is_indexed and vectors.count() == passages


def one_server_streams_what_the_other_began(cluster):
    first, second = cluster.servers
    ids = [first.send(f"{rent}.pdf", lease(rent)).json()["id"] for rent in (900, 1200)]
    grid = first.post("/v1/grids", document_ids=ids, aspects=["rent"])["id"]
    streamed = second.http.get(f"/v1/grids/{grid}/events").raise_for_status().text
    assert "$900" in streamed and "$1,200" in streamed
    assert second.http.get(f"/v1/documents/{ids[0]}/pages/1.png").is_success
    assert ids[0] in call(second, "list_documents").text
    return ids


def a_password_given_to_one_server_unlocks_the_file_for_all(cluster):
    first, second = cluster.servers
    with pymupdf.open(stream=lease(700)) as plain:
        locked = plain.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")
    id = first.send("locked.pdf", locked).json()["id"]
    assert second.settled(id)["error_code"] == "locked"
    second.post(f"/v1/documents/{id}/retry", password="sesame")
    assert first.settled(id)["status"] == "indexed"


def a_killed_workers_job_is_taken_over(cluster):
    first, second = cluster.servers
    pages = (f"<p>The door of lot {n} is blue. {FILLER}</p>" for n in range(100))
    id = first.send("lots.pdf", pdf(*pages)).json()["id"]
    embedding = f"status = 'PENDING' AND workflow_uuid LIKE 'embed/%{id}%'"
    query = f"SELECT executor_id FROM dbos.workflow_status WHERE {embedding}"
    [(worker_id,)] = until(lambda: sql(cluster, query), "a worker to begin")
    doomed, survivor = sorted(cluster.workers, key=lambda worker: worker_id not in worker.log)
    doomed.kill()
    assert second.get(f"/v1/documents/{id}")["status"] == "searchable"

    eventually(lambda: has_all_vectors(cluster), "the other worker to finish")
    assert f"jobs of worker {worker_id}" in survivor.log
    assert 'abreast_queued_jobs{queue="embed"}' in survivor.http.get("/metrics").text
    return id, survivor


def without_chroma_words_are_searched_and_work_waits(cluster, unopened, deleted):
    first, second = cluster.servers
    cluster.chroma.kill()
    found = first.post("/v1/search", query="rent", document_ids=[unopened])
    assert "$900" in found["items"][0]["text"]
    assert [warning["code"] for warning in found["warnings"]] == ["vectors_unavailable"]
    answer = second.ask(second.chat(unopened), "What is the rent?")
    assert "$900" in answer["done"][0]["markdown"]
    assert "vectors_unavailable" in [warning["code"] for warning in answer["warning"]]

    waiting = first.send("1500.pdf", lease(1500)).json()["id"]
    assert second.post("/v1/search", query="rent", document_ids=[waiting])["items"]
    assert second.post("/v1/search", query="door", document_ids=[deleted])["items"]
    first.http.delete(f"/v1/documents/{deleted}").raise_for_status()
    assert not list(first.data_dir.glob(f"files/*/{deleted}"))
    search = {"query": "door", "document_ids": [deleted]}
    assert second.http.post("/v1/search", json=search).status_code == 404

    shutil.rmtree(cluster.chroma.folder)
    cluster.chroma.start()
    eventually(lambda: has_all_vectors(cluster), "the lost vectors to be rebuilt")
    eventually(lambda: not sql(cluster, "SELECT * FROM leftovers"), "the deletion to finish")
    search = {"query": "rent", "document_ids": [unopened]}
    eventually(lambda: not first.post("/v1/search", **search)["warnings"], "a search by meaning")


def a_paused_database_is_not_waited_for(cluster):
    first, second = cluster.servers
    paths = ["/v1/documents"] * 50  # More than a server has connections, or threads.
    with ThreadPoolExecutor(len(paths)) as threads, cluster.postgres.paused():
        refused = threads.map(first.http.get, paths)
        assert "abreast_queued_jobs" in first.http.get("/metrics").raise_for_status().text
        told = {(response.status_code, response.json()["code"]) for response in refused}
        assert told == {(503, "database_unavailable")}
    for server in first, second:
        eventually(lambda: server.http.get("/v1/documents").is_success, "an answer")  # noqa: B023


def without_the_database_requests_are_refused_and_then_all_goes_on(cluster, ids):
    first, second = cluster.servers
    report = first.post("/v1/reports", question="Compare the rents", document_ids=ids)["id"]
    cluster.postgres.stop()
    for response in first.http.get("/v1/documents"), second.send("1800.pdf", lease(1800)):
        assert (response.status_code, response.json()["code"]) == (503, "database_unavailable")
    assert first.http.get("/health").is_success and first.http.get("/metrics").is_success

    cluster.postgres.start()
    second.upload("1800.pdf", lease(1800))
    assert "event: done" in second.http.get(f"/v1/reports/{report}/events").text
    assert second.get(f"/v1/reports/{report}")["status"] == "done"


def test_work_goes_on_when_a_worker_chroma_or_the_database_dies(cluster):
    leases = one_server_streams_what_the_other_began(cluster)
    a_password_given_to_one_server_unlocks_the_file_for_all(cluster)
    lots, survivor = a_killed_workers_job_is_taken_over(cluster)
    without_chroma_words_are_searched_and_work_waits(cluster, unopened=leases[0], deleted=lots)
    without_the_database_requests_are_refused_and_then_all_goes_on(cluster, leases)
    a_paused_database_is_not_waited_for(cluster)

    jobs = "SELECT * FROM dbos.workflow_status"
    eventually(lambda: not sql(cluster, jobs), "the records of finished jobs to go")
    assert survivor.stop() == 0
    assert sql(cluster, "SELECT * FROM processes WHERE runs_jobs") == []
    for server in cluster.servers:
        records = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
        assert not [record for record in records if record.get("status") == 500]
