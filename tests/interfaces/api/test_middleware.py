import json

import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from abreast.interfaces.api.middleware import Guard
from abreast.platform.settings import Settings
from tests.server import until


def status(headers, **settings):
    guard = Guard(PlainTextResponse("ok"), Settings(**settings))
    return (
        TestClient(guard, base_url="http://localhost:8000").post("/", headers=headers).status_code
    )


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:8000", "[::1]:8000"])
def test_loopback_names_are_answered(host):
    assert status({"Host": host}) == 200


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "192.0.2.1", "[", ""])
def test_other_host_names_are_refused(host):
    assert status({"Host": host}) == 403


def test_a_server_on_the_network_answers_to_addresses_and_listed_names_only():
    settings = {"host": "0.0.0.0", "allowed_hosts": ["Deals.example"]}
    hosts = ["192.0.2.1:8000", "deals.example", "other.example"]
    assert [status({"Host": host}, **settings) for host in hosts] == [200, 200, 403]


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ("http://localhost:8000", 200),
        ("https://deals.example", 200),
        ("http://localhost:3000", 403),
        ("https://other.example", 403),
        ("null", 403),
    ],
)
def test_only_its_own_page_may_call_it_from_a_browser(origin, expected):
    assert status({"Origin": origin}, allowed_hosts=["deals.example"]) == expected


def test_the_real_server_is_guarded(server):
    for header, code in (("Host", "bad_host"), ("Origin", "bad_origin")):
        response = server.http.get("/v1/documents", headers={header: "other.example"})
        assert (response.status_code, response.json()["code"]) == (403, code)


def test_a_body_that_does_not_state_its_length_is_still_limited(server):
    chunks = (b" " * 2**20 for _ in range(Settings().max_request_mb + 1))
    response = server.http.post("/v1/search", content=chunks)
    assert (response.status_code, response.json()["code"]) == (413, "too_large")


@pytest.mark.parametrize("path", ["/", "/docs", "/static/js/main.js", "/v1/documents", "/missing"])
def test_every_answer_forbids_foreign_and_inline_scripts(server, path):
    headers = server.http.get(path).headers
    assert "script-src 'self';" in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


def records(server, request_id):
    lines = (json.loads(line) for line in server.log.splitlines() if request_id in line)
    return [line for line in lines if line["request_id"] == request_id]


def test_what_a_request_logs_carries_its_id(server):
    body = {"paragraphs": [{"text": "The roof is new."}]}
    id = server.http.post("/v1/repetition/check", json=body).headers["x-request-id"]
    until(lambda: len(records(server, id)) == 2, "the request's last line")
    decision, request = records(server, id)
    assert "ACCEPT" in decision["message"]
    assert (request["route"], request["status"]) == ("/v1/repetition/check", 200)


def test_a_proxys_id_is_kept_only_if_it_is_plain(server):
    def answered(given):
        return server.http.get("/health", headers={"X-Request-ID": given}).headers["x-request-id"]

    assert answered("proxy-0001") == "proxy-0001"
    assert answered('a "quoted" id').isalnum()


def test_the_log_has_no_text_name_or_question(server):
    ids = [server.upload(f"Kestrel{n}.txt", f"Kestrel pays a rent of ${n}00.") for n in (7, 8)]
    server.ask(server.chat(*ids), "Compare the rent that Kestrel pays")
    server.http.get("/v1/memories", params={"user_id": "Kestrel"})
    server.http.get("/v1/documents/Kestrel")
    server.settled(server.send("Kestrel.pdf", b"%PDF-1.7 Kestrel").json()["id"])
    assert ids[0] in server.log and "kestrel" not in server.log.lower()
