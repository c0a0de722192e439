"""Requests that schemathesis makes up from the OpenAPI schema, both valid and invalid.

None may get a 5xx, or a response that the schema does not describe. Set REQUESTS_A_ROUTE for a
deeper run.
"""

import json
import os
from copy import copy
from random import Random

import httpx
import jsonschema
import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from abreast.interfaces.cli.accounts import open_accounts
from tests.server import PATIENCE

REQUESTS_A_ROUTE = int(os.environ.get("REQUESTS_A_ROUTE", 4))
REAL_SHARE = 0.9
"""How often a made-up id gives way to a real one, so that requests get past the 404s."""
ODD_SHARE = 0.25
ODD = {
    str: ["\ud800", "a\0", "İ²٣", "9" * 400, "rent in 0000", "(", "=1+1", "\u200b", "a\r\nb", "%"],
    int: [10**30, -1, 2**31, 0],
}
"""What generated values seldom are. Half a character cannot be put in an address."""
STREAM = "text/event-stream"
QUESTION = "Compare the rent"
SEEDED = settings(
    max_examples=REQUESTS_A_ROUTE,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture(scope="module")
def server(server):
    """The shared server under an account of its own, where deleting harms no other test."""
    with open_accounts(server.data_dir) as accounts:
        accounts.add("schemathesis")
        own = copy(server)
        own.key = {"Authorization": f"Bearer {accounts.add_key('schemathesis')}"}
        own.http = httpx.Client(
            base_url=server.url, headers=own.key, timeout=PATIENCE, trust_env=False
        )
        with own.http:
            yield own
        accounts.store.remove("schemathesis")


@pytest.fixture(scope="module")
def real(server):
    """Real values, by the name of the field that takes them."""
    text = "The tenant shall pay a monthly rent of ${0},750.\n\nThe deposit is ${0},000.\n"
    ids = [server.upload(f"Yew_v{n}.txt", text.format(n)) for n in (1, 2)]
    chat = server.chat(*ids)
    for _ in range(2):  # The second answer repeats the first, which fills the review queue.
        server.ask(chat, "Compare the rent and the deposit")
    grid = server.post("/v1/grids", document_ids=ids, aspects=["rent"])["id"]
    report = server.post("/v1/reports", question=QUESTION, document_ids=ids, structured=False)["id"]
    items = [{"id": "a", "summary": "Solar panels."}, {"id": "b", "summary": "Rooftop solar."}]
    graph = server.post("/v1/graphs", items=items)["id"]
    server.post("/v1/memories", text="My budget is $2,000 a month.", verbatim=True)
    server.http.get(f"/v1/reports/{report}/events")  # It ends when the report is written.
    return {
        "document_id": ids[0],
        "before_id": ids[0],
        "after_id": ids[1],
        "document_ids": ids,
        "documents": ids,
        "add_documents": ids,
        "folder_id": server.post("/v1/folders", name="Yews", document_ids=ids)["id"],
        "page": 1,
        "chat_id": chat,
        "message_id": server.get(f"/v1/chats/{chat}")["messages"][1]["id"],
        "grid_id": grid,
        "aspect": "rent",
        "list_id": server.post("/v1/aspect-lists", name="Rents", aspects=["rent"])["id"],
        "report_id": report,
        "graph_id": graph,
        "item_ids": ["a", "b"],
        "memory_id": server.get("/v1/memories")["items"][0]["id"],
        "entry_id": server.get("/v1/reviews")["items"][0]["id"],
        "model": "abreast",
        "messages": [{"role": "user", "content": QUESTION}],
    }


def with_real(made_up, real, rng):
    """A value of the wrong type stays, or an invalid request would become a valid one."""
    if isinstance(made_up, list):
        return [with_real(item, real, rng) for item in made_up]
    if not isinstance(made_up, dict):
        return made_up
    return {
        name: real[name]
        if name in real and type(value) is type(real[name]) and rng.random() < REAL_SHARE
        else with_real(value, real, rng)
        for name, value in made_up.items()
    }


def with_odd(made_up, rng):
    if isinstance(made_up, list):
        return [with_odd(item, rng) for item in made_up]
    if isinstance(made_up, dict):
        return {name: with_odd(value, rng) for name, value in made_up.items()}
    is_odd = type(made_up) in ODD and rng.random() < ODD_SHARE
    return rng.choice(ODD[type(made_up)]) if is_odd else made_up


def events(response):
    """As the schema describes them: a named event as `{event, data}`, an unnamed one bare."""
    for block in response.content.decode().replace("\r\n", "\n").split("\n\n"):
        fields = dict(line.partition(": ")[::2] for line in block.split("\n"))
        if fields.get("data", "[DONE]") != "[DONE]":
            data = json.loads(fields["data"])
            yield {"event": fields["event"], "data": data} if "event" in fields else data


def check(case, response, described):
    checks = [not_a_server_error, status_code_conformance, content_type_conformance]
    if not response.headers.get("content-type", [""])[0].startswith(STREAM):
        case.validate_response(response, [*checks, response_schema_conformance])
        return
    case.validate_response(response, checks)
    shape = case.operation.definition.raw["responses"]["200"]["content"][STREAM]["schema"]
    validator = jsonschema.Draft202012Validator(shape | {"components": described["components"]})
    for event in events(response):
        validator.validate(event)
    # A stream has had its 200 before it can fail.
    assert b'"internal_error"' not in response.content


def in_order(operation):
    """Deleting comes last, and documents last of all, because the rest is made of them."""
    return (operation.method == "delete") * (1 + operation.path.startswith("/v1/documents"))


def test_no_request_gets_a_server_error_or_an_answer_outside_the_schema(server, real, subtests):
    described = server.get("/openapi.json")
    schema = schemathesis.openapi.from_dict(described)
    schema.config.generation.update(with_security_parameters=False)
    # A wrong key is refused only after a wait.
    routes = schema.exclude(name="POST /v1/session").get_all_operations()
    operations = sorted((route.ok() for route in routes), key=in_order)
    served = set()

    def try_route(operation, session):
        rng = Random(operation.label)

        @SEEDED
        @given(operation.as_strategy() | operation.as_strategy(GenerationMode.NEGATIVE))
        def send(made_up):
            body = with_odd(made_up.body, rng)
            # A new case, because schemathesis checks a changed one and fails on half a character.
            case = operation.Case(
                path_parameters=with_real(made_up.path_parameters, real, rng),
                query=with_real(made_up.query, real, rng),
                body=with_real(body, real, rng),
                media_type=made_up.media_type,
            )
            response = case.call(server.url, session, server.key, timeout=PATIENCE)
            check(case, response, described)
            if response.status_code < 400:
                served.add(operation.label)

        send()

    with requests.Session() as session:
        session.trust_env = False
        for operation in operations:
            with subtests.test(operation.label):
                try_route(operation, session)
    refused = [operation.label for operation in operations if operation.label not in served]
    assert len(refused) < len(operations) / 4, "too few requests got past the 404s"
