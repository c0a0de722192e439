import json

import pytest

QUESTION = "Compare the rent of Elm Street and Oak Avenue"


def events(server, method, path, **body):
    name, found = None, []
    with server.http.stream(method, path, json=body or None) as response:
        for line in response.raise_for_status().iter_lines():
            field, _, value = line.partition(": ")
            name = value if field == "event" else name
            found += [(name, json.loads(value))] if field == "data" else []
    return found


def test_a_report_is_written_followed_listed_and_deleted(server, leases):
    id = server.post("/v1/reports", question=QUESTION, document_ids=leases)["id"]
    path = f"/v1/reports/{id}"
    stream = events(server, "GET", f"{path}/events")
    assert {"progress", "outline", "section"} <= {name for name, _ in stream}
    report = server.get(path)
    assert stream[-1] == ("done", report) and report["status"] == "done"
    assert "$2,400" in report["markdown"] and "$1,900" in report["markdown"]
    assert id in [one["id"] for one in server.get("/v1/reports")["items"]]
    assert server.post(f"{path}/cancel")["status"] == "done"
    assert server.http.post(f"{path}/retry").status_code == 409
    assert server.http.delete(path).status_code == 204
    assert server.http.get(f"{path}/events").json()["code"] == "report_not_found"


@pytest.mark.parametrize(
    ("question", "ids", "status"),
    [
        (" ", ["a"], 422),
        ("Why?", [], 422),
        ("Why\0?", ["a"], 422),
        ("Why?", ["missing"], 404),
        ("Why?", [*map(str, range(21))], 413),
    ],
)
def test_a_bad_request_starts_nothing(server, question, ids, status):
    response = server.http.post("/v1/reports", json={"question": question, "document_ids": ids})
    assert response.status_code == status


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/evaluate", {"query": "Why?", "iid": "\ud800"}),
        ("/v1/graphs", {"items": [{"id": "a\0"}]}),
    ],
)
def test_text_that_cannot_be_stored_or_sent_back_is_refused(server, leases, path, body):
    headers = {"content-type": "application/json"}
    response = server.http.post(path, content=json.dumps(body), headers=headers)
    assert response.json()["code"] == "invalid_request"


def test_the_mmu_rag_routes_choose_from_the_library(server, leases):
    stream = events(server, "POST", "/run?structured=false", question=QUESTION)
    assert {name for name, _ in stream} == {None}
    *earlier, last = (state for _, state in stream)
    assert earlier and not any(state["complete"] for state in earlier)
    assert last["complete"] and not last["is_intermediate"] and "error" not in last
    assert "|||---|||" in last["intermediate_steps"] and "$1,900" in last["final_report"]
    assert {url.split("/")[-3] for url in last["citations"]} == {*leases}
    assert server.http.get(last["citations"][0]).headers["content-type"] == "image/png"

    answer = server.post("/evaluate?structured=false", query=QUESTION, iid="q-1")
    assert answer == {"query_id": "q-1", "generated_response": last["final_report"]}
