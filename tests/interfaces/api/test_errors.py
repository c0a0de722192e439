import pytest
from fastapi import FastAPI
from starlette.testclient import TestClient

from abreast.interfaces.api.errors import handle_errors


@pytest.mark.parametrize(
    ("request_line", "body", "status", "code"),
    [
        ("GET /missing", None, 404, "not_found"),
        ("GET /static/missing.js", None, 404, "not_found"),
        ("PUT /v1/documents", None, 405, "method_not_allowed"),
        ("POST /v1/documents", {}, 422, "invalid_request"),
        ("GET /v1/documents?limit=0", None, 422, "invalid_request"),
        ("GET /v1/documents?cursor=abc", None, 422, "bad_cursor"),
        ("DELETE /v1/documents/missing", None, 404, "document_not_found"),
        ("POST /v1/samples/missing", None, 404, "sample_not_found"),
        ("POST /v1/search", {"query": " "}, 422, "invalid_request"),
        ("POST /v1/search", {"query": "rent", "limit": -1}, 422, "invalid_request"),
        ("POST /v1/search", {"query": "rent " * 5000}, 413, "too_long"),
        ("POST /v1/search", {"query": "a", "document_ids": ["x"]}, 404, "document_not_found"),
        ("POST /v1/chats", {"document_ids": ["missing"]}, 404, "document_not_found"),
        ("POST /v1/chats/missing/messages", {"text": "Hello"}, 404, "chat_not_found"),
        ("POST /v1/compare", {"document_ids": ["a"]}, 422, "too_few_documents"),
        ("POST /v1/compare", {"document_ids": ["a", "a"]}, 422, "too_few_documents"),
        (
            "POST /v1/compare",
            {"document_ids": ["a", "b"], "aspects": ["rent"] * 51},
            413,
            "too_many_aspects",
        ),
    ],
)
def test_a_bad_request_gets_a_reason(server, request_line, body, status, code):
    response = server.http.request(*request_line.split(), json=body)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert response.json()["detail"].endswith(".")


@pytest.mark.parametrize("body", [b'{"query": ', b'{"query": "\\ud800"}', b'{"query": "\xff"}'])
def test_a_body_that_is_not_sound_json_gets_a_reason(server, body):
    headers = {"Content-Type": "application/json"}
    response = server.http.post("/v1/search", content=body, headers=headers)
    assert response.is_client_error and set(response.json()) == {"detail", "code"}


def test_a_fault_in_the_server_has_the_same_shape_and_reveals_nothing():
    api = FastAPI()
    handle_errors(api)
    api.get("/")(lambda: {}["secret"])
    response = TestClient(api, raise_server_exceptions=False).get("/")
    assert (response.status_code, response.json()["code"]) == (500, "internal_error")
    assert "secret" not in response.text
