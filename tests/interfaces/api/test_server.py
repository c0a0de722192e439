"""The running server, and what its OpenAPI page says."""

import re
from pathlib import Path

import jsonschema
import psutil
import pytest

import abreast

STREAM = "text/event-stream"


@pytest.fixture(scope="module")
def schema(server):
    return server.get("/openapi.json")


def operations(schema):
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            yield f"{method.upper()} {path}", operation


def stream_of(operation):
    return operation["responses"].get("200", {}).get("content", {}).get(STREAM)


def test_it_prints_its_address_and_serves_the_web_app(server):
    assert server.url in server.log
    assert server.http.get("/").headers["content-type"].startswith("text/html")


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_the_schema_describes_the_routes(server):
    schema = server.get("/openapi.json")
    assert {"/v1/documents", "/v1/chats/{chat_id}/messages", "/v1/compare"} <= set(schema["paths"])


def test_answering_does_not_load_pytorch(server, leases):
    server.ask(server.chat(*leases), "Compare the rent")
    libraries = " ".join(part.path for part in psutil.Process(server.process.pid).memory_maps())
    assert "onnxruntime" in libraries and "libtorch" not in libraries


def test_every_route_has_a_group_and_a_description(schema):
    bare = [name for name, o in operations(schema) if not (o.get("description") and o.get("tags"))]
    assert bare == [], "give each a docstring, and its router a tag"


def test_every_route_says_what_it_gives_and_how_it_fails(schema):
    for name, operation in operations(schema):
        responses = operation["responses"]
        assert list(responses["4XX"]["content"]) == ["application/json"], name
        for status in {"200", "201", "202"} & set(responses):
            media = responses[status].get("content", {})
            assert media and all(kind.get("schema") for kind in media.values()), name


def test_every_stream_gives_the_shape_of_its_events(schema):
    streams = {name: found for name, o in operations(schema) if (found := stream_of(o))}
    assert "POST /v1/chats/{chat_id}/messages" in streams
    vague = [name for name, found in streams.items() if not {"anyOf", "$ref"} & {*found["schema"]}]
    assert vague == [], "use stream_responses and EventStream"


def test_every_event_that_the_code_sends_is_described(schema):
    source = "".join(path.read_text("utf-8") for path in Path(abreast.__path__[0]).rglob("*.py"))
    sent = set(re.findall(r'\b[eE]vent\(\s*"(\w+)"', source))
    described = {
        shape["properties"]["event"].get("const")
        for name, shape in schema["components"]["schemas"].items()
        if name.endswith("Event") and shape.get("description")
    }
    assert "done" in sent and sent - described == set()


def test_real_events_have_the_described_shapes(server, schema, leases):
    stream = stream_of(schema["paths"]["/v1/chats/{chat_id}/messages"]["post"])
    shapes = jsonschema.Draft202012Validator(
        stream["schema"] | {"components": schema["components"]}
    )
    chat = server.chat(*leases)
    events = [event for _ in range(2) for event in server.stream(chat, "Compare the rent")]
    assert {"route", "comparison", "paragraph", "done"} <= {name for name, _ in events}
    for name, data in events:
        shapes.validate({"event": name, "data": data})
    assert not shapes.is_valid({"event": "done", "data": {}})
