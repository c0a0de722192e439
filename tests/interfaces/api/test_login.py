"""Keys, sessions, and when a log-in is required."""

import json
import re
import socket
import time
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest
from sqlalchemy import func, select
from starlette.testclient import TestClient

import abreast
from abreast.engine.answers.events import event
from abreast.interfaces.api import login
from abreast.interfaces.api.middleware import Authentication, RateLimit
from abreast.interfaces.api.responses import event_stream
from abreast.interfaces.api.server import create_api
from abreast.platform.accounts import Accounts
from abreast.platform.settings import Settings
from abreast.platform.storage.accounts import AccountStore
from abreast.platform.storage.columns import GridColumn
from abreast.platform.storage.database import open_database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.grids import AspectListStore
from abreast.platform.storage.tables import AspectListRow
from tests.accounts import add_account, as_new_account, bearer, revoke_keys
from tests.commands import complaint, run
from tests.server import free_port

PRIVATE = "/v1/models"
"""Needs a log-in like any other route, but no models."""


@pytest.fixture
def database(tmp_path):
    with closing(open_database(Settings(data_dir=tmp_path))) as database:
        yield database


@pytest.fixture
def api(database, monkeypatch):
    """The API with any settings, in this process and on no port. It has only its accounts."""
    monkeypatch.setattr(login, "WRONG_KEY_SECONDS", 0)

    def api(url="http://localhost", **settings):
        accounts = Accounts(AccountStore(database))
        app = SimpleNamespace(settings=Settings(**settings), accounts=accounts)
        app.jobs = SimpleNamespace(measure=lambda: None)
        return TestClient(create_api(app), base_url=url)

    return api


def test_on_loopback_only_a_key_of_ours_is_checked(api, tmp_path):
    key, http = add_account(tmp_path, "ann"), api()
    sent = [{}, bearer("sk-dummy"), bearer(key), bearer(key[:-1])]
    assert [http.get(PRIVATE, headers=h).status_code for h in sent] == [200, 200, 200, 401]


@pytest.mark.parametrize("settings", [{"host": "0.0.0.0"}, {"require_login": True}])
def test_elsewhere_a_key_is_needed_until_it_is_revoked(api, tmp_path, settings):
    key, http = add_account(tmp_path, "ann"), api(**settings)
    sent = [{}, bearer("sk-dummy"), bearer(key)]
    assert [http.get(PRIVATE, headers=h).status_code for h in sent] == [401, 401, 200]
    revoke_keys(tmp_path, "ann")
    assert http.get(PRIVATE, headers=bearer(key)).json()["code"] == "bad_key"


def test_behind_a_proxy_the_first_account_turns_the_log_in_on_for_good(api, tmp_path):
    http = api(allowed_hosts=["deals.example"])
    assert http.get(PRIVATE).status_code == 200
    key = add_account(tmp_path, "ann")
    assert http.get(PRIVATE).status_code == 401
    run(tmp_path, "accounts", "remove", "ann")
    assert [http.get(PRIVATE, headers=h).status_code for h in ({}, bearer(key))] == [401, 401]
    for _ in range(2):
        (left,) = json.loads(run(tmp_path, "accounts", "list", "--json").stdout)
        assert run(tmp_path, "accounts", "erase", left["owner"]).returncode == 0
        assert http.get(PRIVATE).status_code == 401


def test_an_open_stream_ends_when_its_key_is_revoked(database, tmp_path, monkeypatch):
    monkeypatch.setattr(login, "WRONG_KEY_SECONDS", 0)
    monkeypatch.setattr(login, "RECHECK_SECONDS", 0.01)
    key, settings, store = add_account(tmp_path, "ann"), Settings(), AccountStore(database)

    def events():
        for number in range(500):
            yield event("progress")
            time.sleep(0.01)
            if number == 5:
                store.revoke(store.list_keys()[0].id)
        yield event("done")

    async def stream(scope, receive, send):
        await event_stream(events())(scope, receive, send)

    rules = login.Login(Accounts(store), settings)
    http = TestClient(Authentication(RateLimit(stream, settings), rules))
    *before, last = http.get("/events", headers=bearer(key)).text.split("event: ")[1:]
    assert len(before) > 5 and last.startswith("error") and '"bad_key"' in last


def test_serving_the_network_without_an_account_is_refused(tmp_path):
    # The port is taken, so that this test could never open one to the network.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run(tmp_path, "serve", "--host", "0.0.0.0", "--port", taken.getsockname()[1])
    assert "abreast accounts add NAME --library local" in complaint(result)


def test_the_metrics_open_to_their_own_token_alone(api, tmp_path):
    key = add_account(tmp_path, "ann")
    assert api(require_login=True).get("/metrics", headers=bearer(key)).status_code == 401
    http = api(require_login=True, metrics_token="scraper")
    sent = [{}, bearer(key), bearer("scraper")]
    assert [http.get("/metrics", headers=h).status_code for h in sent] == [401, 401, 200]
    assert http.get(PRIVATE, headers=bearer("scraper")).status_code == 401


@pytest.mark.parametrize("ending", ["sign out", "revoke", "remove"])
def test_a_session_ends_on_the_server(api, tmp_path, ending):
    key, http = add_account(tmp_path, "ann"), api()
    assert http.post("/v1/session", json={"key": f" {key}\n"}).status_code == 204
    token = http.cookies[login.COOKIE]
    assert http.get("/v1/session").json()["account"] == "ann"
    assert http.get(PRIVATE).headers["cache-control"] == "no-store"
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("abreast.sqlite3*"))
    assert b"ann" in stored and key[4:].encode() not in stored and token.encode() not in stored
    {
        "sign out": lambda: http.delete("/v1/session"),
        "revoke": lambda: revoke_keys(tmp_path, "ann"),
        "remove": lambda: run(tmp_path, "accounts", "remove", "ann"),
    }[ending]()
    again = http.get(PRIVATE, headers={"Cookie": f"{login.COOKIE}={token}"})
    assert (again.status_code, again.json()["code"]) == (401, "session_ended")


def test_a_session_expires_and_its_cookie_is_then_taken_away(api, tmp_path):
    http = api(session_hours=1e-9)
    http.post("/v1/session", json={"key": add_account(tmp_path, "ann")})
    assert http.get(PRIVATE).status_code == 401
    assert http.get("/v1/session").json()["account"] is None
    assert http.get(PRIVATE).status_code == 200


def test_the_cookie_is_kept_from_scripts_other_sites_and_plain_http(api, tmp_path):
    body, http = {"key": add_account(tmp_path, "ann")}, api()
    plain, proxied = (
        set(http.post("/v1/session", json=body, headers=h).headers["set-cookie"].split("; "))
        for h in ({}, {"Origin": "https://localhost"})
    )
    assert {"HttpOnly", "SameSite=strict"} < plain & proxied
    assert "Secure" in proxied - plain


def test_a_wrong_key_has_to_wait(api, tmp_path, monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    key, http = add_account(tmp_path, "ann"), api()
    monkeypatch.setattr(login, "anyio", SimpleNamespace(sleep=sleep))
    assert http.post("/v1/session", json={"key": "wrong"}).status_code == 401
    assert http.get(PRIVATE, headers=bearer("abk_wrong")).status_code == 401
    assert http.post("/v1/session", json={"key": key}).status_code == 204
    assert len(waits) == 2


def test_openais_routes_refuse_in_openais_shape(api):
    refused = api(require_login=True).get(PRIVATE)
    assert refused.json()["error"]["code"] == "login_required"
    assert refused.headers["www-authenticate"] == "Bearer"
    assert "default-src 'none'" in refused.headers["content-security-policy"]


def test_a_library_is_taken_over_handed_on_and_erased(tmp_path, database):
    def listed():
        found = json.loads(run(tmp_path, "accounts", "list", "--json").stdout)
        return [(account["name"], account["documents"], account["keys"]) for account in found]

    documents, lists = DocumentStore(database), AspectListStore(database)
    id = documents.reserve("local")
    documents.add("local", id, "Elm.pdf", "digest")
    for owner in ("local", "other"):
        lists.save(owner, "Leases", [GridColumn("rent")])

    first = run(tmp_path, "accounts", "add", "ann")
    assert re.fullmatch(r"abk_[0-9a-f]{64}\n", first.stdout) and "--library local" in first.stderr
    add_account(tmp_path, "bob", "--library", "local")
    assert listed() == [("ann", 0, 1), ("bob", 1, 1)]
    assert "belongs to bob" in complaint(
        run(tmp_path, "accounts", "add", "c", "--library", "local")
    )
    assert "No removed account" in complaint(run(tmp_path, "accounts", "erase", "local"))

    assert "are kept" in run(tmp_path, "accounts", "remove", "bob").stderr
    add_account(tmp_path, "bob")
    add_account(tmp_path, "cy", "--library", "local")
    assert listed() == [("ann", 0, 1), ("cy", 1, 1), ("bob", 0, 1)]

    run(tmp_path, "accounts", "remove", "cy")
    assert run(tmp_path, "accounts", "erase", "local").returncode == 0
    assert listed() == [("ann", 0, 1), ("bob", 0, 1)]
    assert documents.leftovers() == [("local", id)] and not documents.find("local", id)
    with database.transaction() as session:
        assert session.scalar(select(func.count(AspectListRow.id))) == len(lists.all("other")) == 1


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["accounts", "add", "ann"], "already an account"),
        (["accounts", "add", "../ann"], "A name has"),
        (["accounts", "add", "bob", "--library", "../x"], "No removed account"),
        (["accounts", "remove", "bob"], "no account “bob”"),
        (["keys", "add", "bob"], "no account “bob”"),
        (["keys", "add", "ann", "--label", "a\nb"], "one line"),
        (["keys", "revoke", "123"], "no key with that id"),
    ],
)
def test_a_bad_command_names_its_cause(tmp_path, command, cause):
    add_account(tmp_path, "ann")
    assert cause in complaint(run(tmp_path, *command))


def test_commands_act_as_the_keys_account_on_a_folder_or_a_url(server, tmp_path, monkeypatch):
    dee = as_new_account(server, "dee")
    dee.upload("Mistlethorn.txt", "The rent is $700.")
    assert "Mistlethorn" not in run(server.data_dir, "list").stdout
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text(f"ABREAST_API_KEY={dee.key}\n")
    assert "Mistlethorn" in run(server.data_dir, "list").stdout
    (tmp_path / ".env").write_text(f"ABREAST_API_KEY={dee.key}\nABREAST_SERVER_URL={server.url}\n")
    assert "$700" in run(tmp_path / "none", "ask", "What is the rent?", "Mistlethorn").stdout
    assert not (tmp_path / "none").exists()
    revoke_keys(server.data_dir, "dee")
    assert "has been revoked" in complaint(run(tmp_path / "none", "list"))
    assert dee.key not in server.log


def test_a_client_says_what_is_wrong_with_its_key_or_url():
    with pytest.raises(abreast.AbreastError, match="not an Abreast key"):
        abreast.Client(api_key="sk-other")
    with pytest.raises(abreast.AbreastError, match=r"No Abreast answers at http://127\.0\.0\.1"):
        abreast.Client(url=f"http://127.0.0.1:{free_port()}").documents()


def test_a_page_never_reads_or_writes_as_another_than_it_was_opened_as(server):
    key = add_account(server.data_dir, "stale-tab")
    with httpx.Client(base_url=server.url, trust_env=False) as browser:

        def identity():
            return browser.get("/v1/session").json()["identity"]

        def statuses(who):
            said = {"Abreast-Identity": who}
            asked = [
                browser.get("/v1/documents", headers=said),
                browser.post("/v1/chats", json={}, headers=said),
                browser.get("/v1/reviews/export", params={"as_identity": who}),
            ]
            return [answer.json()["code"] if answer.is_error else "ok" for answer in asked]

        nobody = identity()
        browser.post("/v1/session", json={"key": key})
        signed_in = identity()
        assert (statuses(signed_in), statuses(nobody)) == (["ok"] * 3, ["account_changed"] * 3)

        revoke_keys(server.data_dir, "stale-tab")
        assert identity() == nobody  # Another tab asks, which takes the cookie away.
        assert (statuses(signed_in), statuses(nobody)) == (["account_changed"] * 3, ["ok"] * 3)
