"""Bob tries every route and every tool, and learns nothing of what Ann keeps."""

import json
import re
from contextlib import closing
from types import SimpleNamespace
from uuid import uuid4

import anyio
import mcp
from starlette.testclient import TestClient

import abreast
from abreast.interfaces.api.server import create_api
from abreast.interfaces.mcp import endpoint
from abreast.interfaces.mcp.tools import create_server
from abreast.platform.accounts import Accounts
from abreast.platform.settings import Settings
from abreast.platform.storage.accounts import AccountStore
from abreast.platform.storage.database import open_database
from tests.accounts import as_new_account
from tests.assistant import over_http
from tests.server import until
from tests.zips import zipped

LEASE = (
    "Quillfeather shall pay a monthly rent of {}.\n\nThe security deposit is $6,200.\n\n"
    "This lease expires on March 31, 2031.\n\nThe landlord repairs the roof and the drains.\n"
)
ANNS_LEASES = {
    "Quillfeather.txt": LEASE.format("$7,341"),
    "Later.txt": LEASE.format("$7,342").replace("$6,200", "$6,900"),
}
SECRETS = ("quillfeather", "7,341", "7,342")
QUESTION = "What is the monthly rent?"

PUBLIC = {"GET /health", "GET /v1/session", "POST /v1/session", "DELETE /v1/session"}

# In a request, `<kind>` is one of Ann's ids, and `<my kind>` is one of Bob's.
MIXED = ["<my document>", "<document>"]
COMPARED = {"document_ids": MIXED, "aspects": ["rent"]}
VERSIONS = {"before_id": "<my document>", "after_id": "<document>"}
CELL = "cell?aspect=rent&document_id=<document>"
SELECTION = CELL.replace("?", "/selection?")
CHAT = {"model": "abreast", "messages": [{"role": "user", "content": QUESTION}]}

WITH_ANNS_IDS = [
    ("GET /v1/documents/<document>", None),
    ("GET /v1/documents/<document>/file", None),
    ("GET /v1/documents/<document>/pages/1.png", None),
    ("GET /v1/documents/<document>/pages", None),
    ("GET /v1/documents/<document>/pages/1/words", None),
    ("GET /v1/documents/<document>/find?text=rent", None),
    ("GET /v1/documents/<document>/versions", None),
    ("POST /v1/documents/<document>/retry", {}),
    ("GET /v1/documents/<document>/checks", None),
    ("PATCH /v1/documents/<document>", {"name": "Bob's"}),
    ("DELETE /v1/documents/<document>", None),
    ("POST /v1/folders", {"name": "Hers", "document_ids": MIXED}),
    ("GET /v1/folders/<folder>", None),
    ("GET /v1/folders/<folder>/files", None),
    ("PATCH /v1/folders/<folder>", {"name": "Bob's"}),
    ("PATCH /v1/folders/<my folder>", {"add_documents": MIXED}),
    ("DELETE /v1/folders/<folder>", None),
    ("GET /v1/documents?folder_id=<folder>", None),
    ("POST /v1/search", {"query": "rent", "folder_id": "<folder>"}),
    ("POST /v1/chats", {"folder_id": "<folder>"}),
    ("POST /v1/grids", {"aspects": ["rent"], "folder_id": "<folder>"}),
    ("POST /v1/reports", {"question": QUESTION, "folder_id": "<folder>"}),
    ("POST /v1/search", {"query": "rent", "document_ids": MIXED}),
    ("POST /v1/compare", COMPARED),
    ("POST /v1/compare/export", COMPARED),
    ("POST /v1/redline", VERSIONS),
    ("POST /v1/redline/export", VERSIONS),
    ("POST /v1/chat/completions", CHAT | {"documents": ["<document>"]}),
    ("POST /v1/chats", {"document_ids": MIXED}),
    ("GET /v1/chats/<chat>", None),
    ("PATCH /v1/chats/<chat>", {"title": "Bob's"}),
    ("PATCH /v1/chats/<my chat>", {"document_ids": MIXED}),
    ("POST /v1/chats/<chat>/messages", {"text": QUESTION}),
    ("GET /v1/chats/<chat>/messages/<message>/export", None),
    ("GET /v1/chats/<my chat>/messages/<message>/export", None),
    ("GET /v1/chats/<chat>/messages/<message>/comparison/export", None),
    ("GET /v1/chats/<my chat>/messages/<message>/comparison/export", None),
    ("DELETE /v1/chats/<chat>", None),
    ("POST /v1/chats", {"grid_id": "<grid>"}),
    ("POST /v1/grids", COMPARED),
    ("POST /v1/grids/estimate", COMPARED),
    ("POST /v1/grids/<grid>/estimate", {"add_aspects": ["term"]}),
    ("POST /v1/grids/<my grid>/estimate", {"add_documents": ["<document>"]}),
    ("GET /v1/grids/<grid>", None),
    ("PATCH /v1/grids/<grid>", {"title": "Bob's"}),
    ("PATCH /v1/grids/<my grid>", {"add_documents": ["<document>"]}),
    ("POST /v1/grids/<grid>/retry", None),
    ("GET /v1/grids/<grid>/events", None),
    ("GET /v1/grids/<grid>/comparison", None),
    ("GET /v1/grids/<grid>/export", None),
    ("GET /v1/grids/<grid>/issues", None),
    ("GET /v1/grids/<grid>/review", None),
    ("POST /v1/grids/suggestions", {"document_ids": MIXED}),
    ("GET /v1/aspect-lists/<list>/export", None),
    (f"GET /v1/grids/<grid>/{CELL}", None),
    (f"GET /v1/grids/<my grid>/{CELL}", None),
    (f"PATCH /v1/grids/<grid>/{CELL}", {"text": "$1"}),
    (f"PATCH /v1/grids/<my grid>/{CELL}", {"text": "$1"}),
    (f"PUT /v1/grids/<grid>/{SELECTION}", {"quote": "rent"}),
    (f"PUT /v1/grids/<my grid>/{SELECTION}", {"quote": "rent"}),
    ("GET /v1/grids/<grid>/offers?aspect=rent", None),
    ("POST /v1/grids/<grid>/offers?aspect=rent", {"offers": []}),
    ("DELETE /v1/grids/<grid>", None),
    ("DELETE /v1/aspect-lists/<list>", None),
    ("POST /v1/reports", {"question": QUESTION, "document_ids": MIXED}),
    ("GET /v1/reports/<report>", None),
    ("GET /v1/reports/<report>/events", None),
    ("GET /v1/reports/<report>/export", None),
    ("POST /v1/reports/<report>/cancel", None),
    ("POST /v1/reports/<report>/retry", None),
    ("DELETE /v1/reports/<report>", None),
    ("POST /v1/graphs", {"document_ids": MIXED}),
    ("GET /v1/graphs/<graph>", None),
    ("GET /v1/graphs/<map>", None),
    ("POST /v1/graphs/<graph>/items", {"items": [{"id": "more"}]}),
    ("POST /v1/graphs/<my graph>/items", {"document_ids": ["<document>"]}),
    ("POST /v1/graphs/<graph>/tasks", {"task_type": "update_graph"}),
    ("POST /v1/graphs/<my graph>/tasks", {"task_type": "find_similar", "item_ids": ["<document>"]}),
    ("DELETE /v1/graphs/<graph>", None),
    ("PATCH /v1/memories/<memory>", {"text": "I am Bob."}),
    ("DELETE /v1/memories/<memory>", None),
    ("PATCH /v1/reviews/<review>", {"status": "kept"}),
]

LISTS = [
    "/v1/documents",
    "/v1/documents?name=txt",
    "/v1/folders",
    "/v1/chats",
    "/v1/grids",
    "/v1/aspect-lists",
    "/v1/reports",
    "/v1/graphs",
    "/v1/memories?user_id=boss",
    "/v1/memories/settings?user_id=boss",
    "/v1/reviews",
    "/v1/reviews/statistics",
    "/v1/reviews/export",
]

# The names that Bob chooses here are those that Ann chose.
WITHOUT_IDS = [
    *((f"GET {path}", None) for path in LISTS),
    ("GET /v1/map", None),
    ("PATCH /v1/map", {"goal": "Find rents"}),
    ("GET /v1/documents/<my document>/versions", None),
    ("POST /v1/search", {"query": QUESTION}),
    ("POST /v1/chat/completions", CHAT),
    ("POST /v1/chats/<my chat>/messages", {"text": "Who is my employer, and what is the rent?"}),
    ("POST /run?structured=false", {"question": QUESTION}),
    ("POST /evaluate?structured=false", {"query": QUESTION, "iid": 1}),
    ("POST /v1/aspect-lists", {"name": "Leases", "aspects": ["term"]}),
    ("POST /v1/memories", {"text": "I work for Acorn.", "user_id": "boss"}),
    ("POST /v1/maintenance/compact?user_id=boss", None),
    ("PUT /v1/memories/settings?user_id=boss", {"enabled": True}),
    ("DELETE /v1/memories?user_id=boss", None),
    ("POST /v1/reviews/resolve", None),
    ("POST /v1/repetition/check", {"paragraphs": [{"text": "The security deposit is $6,200."}]}),
    ("GET /v1/models", None),
    ("GET /v1/models/abreast", None),
    ("GET /v1/samples", None),
    ("GET /metrics", None),
]

FOR_ADMINISTRATORS = [
    *(f"{method} /v1/language-model" for method in ("GET", "PUT", "DELETE")),
    *(f"POST /v1/language-model/{action}" for action in ("models", "test")),
]

TOOLS_WITH_ANNS_IDS = [
    ("search", {"query": "rent", "documents": ["<document>"]}),
    ("list_documents", {"folder": "<folder>"}),
    ("ask", {"question": QUESTION, "documents": MIXED}),
    ("ask", {"question": QUESTION, "grid": "<grid>"}),
    ("compare", {"documents": MIXED}),
    ("redline", {"before": "<my document>", "after": "<document>"}),
]
TOOLS_WITHOUT_IDS = [
    ("list_documents", {}),
    ("search", {"query": QUESTION}),
    ("ask", {"question": QUESTION}),
]


def test_a_second_account_can_read_change_search_and_infer_nothing(server):
    ann, bob = as_new_account(server, "ann"), as_new_account(server, "bob")
    empty = read(bob, LISTS)
    anns = fill_anns_library(ann)
    kept = all_of(ann, anns)
    assert all(secret in json.dumps(kept).lower() for secret in SECRETS)
    assert read(bob, LISTS) == empty and bob.get("/v1/map")["nodes"] == []
    assert all(hers != nothing for hers, nothing in zip(kept, empty, strict=False))

    mine = fill_bobs_library(bob)
    real, unknown = anns | mine, {kind: uuid4().hex for kind in anns} | mine
    secrets = [*SECRETS, *anns.values()]

    for request in WITH_ANNS_IDS:
        answers = [outcome(send(bob, request, ids), ids) for ids in (real, unknown)]
        assert answers[0] == answers[1] and answers[0][0] == 404, request
        assert "/openapi.json" not in answers[0][1], f"{request} is not a route"
    for request in WITHOUT_IDS:
        response = send(bob, request, mine)
        assert response.is_success, (request, response.text)
        assert not leaked(secrets, response.text), request
    assert {bob.http.request(*line.split()).status_code for line in FOR_ADMINISTRATORS} == {403}

    with abreast.Client(url=bob.url, api_key=bob.key) as client:
        for host in (mcp.Client(create_server(client)), over_http(bob.url, bob.key, "legacy")):
            tools, (of_real, of_unknown, open_ones) = anyio.run(use_tools, host, real, unknown)
            assert of_real == of_unknown and all(is_error for is_error, _ in of_real)
            assert all("Bob" in text and not leaked(secrets, text) for _, text in open_ones)
            assert tools == {name for name, _ in TOOLS_WITH_ANNS_IDS + TOOLS_WITHOUT_IDS}

    for path in ("/v1/documents", "/v1/archives"):
        file, hers = ("Bob.zip", zipped({"Bob.txt": "Rent"})), {"folder_id": anns["folder"]}
        assert bob.http.post(path, files={"file": file}, data=hers).status_code == 404
    upload_the_same_bytes(ann, bob)
    assert all_of(ann, anns) == kept
    assert "$7,341" in json.dumps(ann.post("/v1/search", query="rent"))
    assert not leaked(secrets, json.dumps(read(server, LISTS)))

    tried = [line for line, _ in WITH_ANNS_IDS + WITHOUT_IDS]
    tried += [
        "POST /v1/documents",
        "POST /v1/archives",
        "POST /v1/samples/any",
        *FOR_ADMINISTRATORS,
    ]
    routes = routes_of(server.get("/openapi.json"))
    assert [route for route in routes.keys() - PUBLIC if not is_among(route, tried)] == []
    with_id = [route for route in routes if re.search(r"(?<!sample)_id}", route)]
    assert [r for r in with_id if not is_among(r, [line for line, _ in WITH_ANNS_IDS])] == []
    assert {
        route for route, described in routes.items() if described.get("security") == []
    } == PUBLIC
    assert open_without_a_key(server, [*routes, "POST /mcp", "GET /docs", "GET /missing"]) == PUBLIC


def fill_anns_library(ann):
    """One of everything. Gives the ids by kind."""
    documents = [ann.upload(name, text) for name, text in ANNS_LEASES.items()]
    chat = ann.chat(*documents)
    for _ in range(2):  # The second answer repeats the first, which fills the review queue.
        ann.ask(chat, "Compare the rent and the deposit")
    ann.post("/v1/memories", text="I work for Quillfeather.", user_id="boss", verbatim=True)
    ann.http.put("/v1/memories/settings?user_id=boss", json={"enabled": False})
    item = {"id": "idea", "summary": "Buy Quillfeather."}
    report = {"question": QUESTION, "document_ids": documents, "structured": False}
    ids = {
        "document": documents[0],
        "other document": documents[1],
        "folder": ann.post("/v1/folders", name="Leases", document_ids=documents)["id"],
        "chat": chat,
        "message": ann.get(f"/v1/chats/{chat}")["messages"][1]["id"],
        "review": ann.get("/v1/reviews")["items"][0]["id"],
        "memory": ann.get("/v1/memories", user_id="boss")["items"][0]["id"],
        "list": ann.post("/v1/aspect-lists", name="Leases", aspects=["Quillfeather"])["id"],
        "grid": ann.post("/v1/grids", document_ids=documents, aspects=["rent"])["id"],
        "report": ann.post("/v1/reports", **report)["id"],
        "graph": ann.post("/v1/graphs", items=[item], document_ids=documents)["id"],
        "map": ann.get("/v1/map")["id"],
    }
    for path in ("grids/<grid>", "reports/<report>", "graphs/<graph>", "map"):
        wait_for(ann, filled(f"/v1/{path}", ids))
    return ids


def fill_bobs_library(bob):
    """His lease is so like Ann's that it would be offered as another version of hers."""
    document = bob.upload("Bob.txt", LEASE.replace("Quillfeather", "Bob").format("$900"))
    item = {"id": "idea", "summary": "Buy a shop."}
    ids = {
        "my document": document,
        "my folder": bob.post("/v1/folders", name="Leases")["id"],
        "my chat": bob.post("/v1/chats", document_ids=[document], user_id="boss")["id"],
        "my grid": bob.post("/v1/grids", document_ids=[document], aspects=["rent"])["id"],
        "my graph": bob.post("/v1/graphs", items=[item])["id"],
    }
    for path in ("grids/<my grid>", "graphs/<my graph>", "map"):
        wait_for(bob, filled(f"/v1/{path}", ids))
    return ids


def upload_the_same_bytes(ann, bob):
    """Deleting his copies must then leave hers whole."""
    anns = {document["id"] for document in ann.get("/v1/documents")["items"]}
    response = bob.send("Copy.txt", ANNS_LEASES["Quillfeather.txt"])
    copy = response.json()
    assert (response.status_code, copy["name"], copy["pages"]) == (202, "Copy.txt", None)
    bob.settled(copy["id"])
    assert not leaked(anns, copy["id"] + bob.http.get(f"/v1/documents/{copy['id']}/versions").text)
    samples = bob.post(f"/v1/samples/{bob.get('/v1/samples')['items'][-1]['id']}")["items"]
    for document in [copy, *samples]:
        bob.http.delete(f"/v1/documents/{document['id']}").raise_for_status()


def all_of(ann, ids):
    paths = ["chats/<chat>", "grids/<grid>/comparison", "reports/<report>", "graphs/<graph>", "map"]
    return read(ann, [*LISTS, *(filled(f"/v1/{path}", ids) for path in paths)])


def read(account, paths):
    return [account.http.get(path).raise_for_status().json() for path in paths]


async def use_tools(host, real, unknown):
    async def results(calls, ids):
        found = [await assistant.call_tool(name, filled(given, ids)) for name, given in calls]
        return [(one.is_error, without(ids, str(one.content))) for one in found]

    async with host as assistant:
        return {tool.name for tool in (await assistant.list_tools()).tools}, [
            await results(TOOLS_WITH_ANNS_IDS, real),
            await results(TOOLS_WITH_ANNS_IDS, unknown),
            await results(TOOLS_WITHOUT_IDS, {}),
        ]


def open_without_a_key(server, routes):
    """Of the same API with a log-in required. It has no library, so nothing may get that far."""
    settings = Settings(data_dir=server.data_dir, require_login=True)
    with closing(open_database(settings)) as database:
        app = SimpleNamespace(settings=settings, accounts=Accounts(AccountStore(database)))
        http = TestClient(create_api(app, endpoint.router), base_url="http://localhost")
        return {route for route in routes if http.request(*route.split()).status_code != 401}


def routes_of(schema):
    paths = schema["paths"].items()
    return {f"{m.upper()} {path}": one for path, methods in paths for m, one in methods.items()}


def is_among(route, lines):
    pattern = re.sub(r"{\w+}", "[^/]+", route)
    return any(re.fullmatch(pattern, line.partition("?")[0]) for line in lines)


def wait_for(account, path):
    until(lambda: account.get(path)["status"] in ("done", "ready"), path)


def send(account, request, ids):
    line, body = filled(request, ids)
    return account.http.request(*line.split(), json=body)


def filled(template, ids):
    return json.loads(re.sub(r"<([a-z ]+)>", lambda kind: ids[kind[1]], json.dumps(template)))


def outcome(response, ids):
    return response.status_code, without(ids, response.text), sorted(response.headers)


def without(ids, text):
    """An error may quote the id that it was sent."""
    for kind, id in ids.items():
        text = text.replace(id, kind)
    return text


def leaked(secrets, text):
    return [secret for secret in secrets if secret in text.lower()]
