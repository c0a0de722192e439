"""The limits on requests: the rate in this process, and the sizes on the shared server."""

import threading
from contextlib import closing
from types import SimpleNamespace

import anyio
import httpx
import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from abreast.interfaces.api.limits import BURST_SECONDS, THREADS, in_thread
from abreast.interfaces.api.middleware import RateLimit
from abreast.interfaces.api.server import create_api
from abreast.interfaces.client.connection import MAX_RETRY_SECONDS, send_with_retries
from abreast.platform.accounts import Accounts
from abreast.platform.settings import Settings
from abreast.platform.storage.accounts import AccountStore
from abreast.platform.storage.backlog import RETRY_SECONDS, Backlog
from abreast.platform.storage.database import Database
from abreast.platform.work import Cancellation
from tests.server import PATIENCE

OK = PlainTextResponse("ok")


def limited(api=OK, clock=lambda: 0, **settings):
    """The header `Owner` stands in for a log-in."""
    inner = RateLimit(api, Settings(**settings), clock)

    async def signed_in(scope, receive, send):
        owner = dict(scope["headers"]).get(b"owner", b"").decode()
        await inner({**scope, "state": {"owner": owner}}, receive, send)

    return signed_in


def test_an_account_gets_its_burst_and_then_its_rate():
    clock = SimpleNamespace(now=0)
    http = TestClient(limited(clock=lambda: clock.now, max_requests_per_second=2))
    assert {http.get("/v1/chats").status_code for _ in range(2 * BURST_SECONDS)} == {200}

    refusal = http.get("/v1/chats")
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "1")
    assert "ABREAST_MAX_REQUESTS_PER_SECOND" in refusal.json()["detail"]
    assert http.post("/v1/chat/completions").json()["error"]["code"] == "rate_limited"
    assert http.get("/v1/chats", headers={"Owner": "other"}).status_code == 200
    assert {http.get(p).status_code for p in ("/", "/health", "/metrics", "/static/a.js")} == {200}

    clock.now += 1
    assert [http.get("/v1/chats").status_code for _ in range(3)] == [200, 200, 429]


def test_an_accounts_slow_requests_fill_its_own_share_alone():
    started, release = threading.Semaphore(0), threading.Event()

    def hang():
        started.release()
        release.wait(PATIENCE)

    async def api(scope, receive, send):
        await in_thread(hang if scope["path"] == "/slow" else int)
        await OK(scope, receive, send)

    async def ask():
        transport = httpx.ASGITransport(limited(api, max_open_requests=THREADS))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
            async with anyio.create_task_group() as tasks:
                for _ in range(THREADS):
                    tasks.start_soon(http.get, "/slow")
                    await anyio.to_thread.run_sync(started.acquire, True, PATIENCE)
                own = await http.get("/quick")
                other = await http.get("/quick", headers={"Owner": "other"})
                release.set()
            return own, other, await http.get("/quick")

    own, other, afterwards = anyio.run(ask)
    assert [response.status_code for response in (own, other, afterwards)] == [429, 200, 200]
    assert "ABREAST_MAX_OPEN_REQUESTS" in own.json()["detail"]


@pytest.mark.parametrize(
    ("path", "work"),
    [
        ("/v1/documents", "documents"),
        ("/v1/documents/a/retry", "documents"),
        ("/v1/samples/a", "documents"),
        ("/v1/grids", "grids"),
        ("/v1/grids/a/retry", "grids"),
        ("/v1/reports", "reports"),
        ("/v1/reports/a/retry", "reports"),
        ("/run", "reports"),
        ("/evaluate", "reports"),
        ("/v1/graphs", "graphs"),
        ("/v1/graphs/a/items", "graphs"),
    ],
)
def test_a_full_queue_refuses_more_work(without_room, path, work):
    response = without_room.post(path)
    assert (response.status_code, response.headers["Retry-After"]) == (429, str(RETRY_SECONDS))
    assert response.json()["code"] == "queue_full" and work in response.json()["detail"]


@pytest.mark.parametrize(
    "change",
    [{"add_documents": ["a"]}, {"add_aspects": ["a"]}, {"change_columns": {"a": {"name": "b"}}}],
)
def test_a_full_queue_refuses_new_cells_in_a_grid(without_room, change):
    response = without_room.patch("/v1/grids/a", json=change)
    assert (response.status_code, response.json()["code"]) == (429, "queue_full")


@pytest.fixture(scope="module")
def without_room(tmp_path_factory):
    """The real routes, on an app that has only what comes before any work."""
    settings = Settings().model_copy(update={"max_queued_documents": 0, "max_queued_jobs": 0})
    with closing(Database(tmp_path_factory.mktemp("full") / "test.sqlite3")) as database:
        app = SimpleNamespace(
            settings=settings,
            backlog=Backlog(database, settings),
            accounts=Accounts(AccountStore(database)),
        )
        yield TestClient(create_api(app), base_url="http://localhost")


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/v1/chats", {"document_ids": ["a"] * 1_001}, 422),
        ("/v1/aspect-lists", {"name": "a", "aspects": ["a"] * 1_001}, 422),
        ("/v1/repetition/check", {"paragraphs": [{"text": "a"}] * 1_001}, 422),
        ("/v1/chat/completions", {"documents": ["a"] * 1_001}, 400),
    ],
)
def test_a_list_that_is_too_long_is_invalid_and_is_told_the_setting(
    without_room, path, body, status
):
    response = without_room.post(path, json=body)
    assert (response.status_code, response.json()["code"]) == (status, "invalid_request")
    assert "ABREAST_MAX_ITEMS" in response.json()["detail"]


@pytest.mark.parametrize(
    ("path", "body", "setting"),
    [
        ("/v1/compare", {"document_ids": ["a", "b"], "aspects": ["a"] * 51}, "MAX_ASPECTS"),
        ("/v1/search", {"query": "a" * 20_001}, "MAX_MESSAGE_LENGTH"),
        ("/v1/search", {"query": "a" * 2**22}, "MAX_REQUEST_MB"),
    ],
)
def test_a_request_that_is_too_large_is_told_the_setting(server, path, body, setting):
    response = server.http.post(path, json=body)
    assert response.status_code == 413 and f"ABREAST_{setting}." in response.json()["detail"]


def test_the_client_waits_as_told_and_sends_the_whole_file_again(monkeypatch, tmp_path):
    waits, bodies = [], []
    monkeypatch.setattr(Cancellation, "sleep", lambda _, seconds: waits.append(seconds))

    def answer(request):
        bodies.append(request.read())
        return httpx.Response(202 if len(bodies) == 3 else 429, headers={"Retry-After": "200"})

    (tmp_path / "a.txt").write_text("Rent is due.")
    http = httpx.Client(base_url="http://localhost", transport=httpx.MockTransport(answer))
    with (tmp_path / "a.txt").open("rb") as file:
        assert send_with_retries(http, "POST", "/", files={"file": file}).status_code == 202
    assert waits == [200, 200] and all(b"Rent is due." in body for body in bodies)

    waits.clear()
    assert send_with_retries(http, "GET", "/").status_code == 429
    assert sum(waits) == MAX_RETRY_SECONDS
