from tests.server import until

ITEMS = [
    {"id": "a", "summary": "Solar panels lower a warehouse's power bill.", "protocol": None},
    {"id": "b", "summary": "Rooftop solar cuts electricity costs.", "parents": ["a"]},
]


def ready(server, path):
    return until(lambda: (graph := server.http.get(path).json())["status"] == "ready" and graph)


def test_a_graph_is_made_grown_asked_and_deleted(server):
    created = server.http.post("/v1/graphs", json={"goal": "Find repeats", "items": ITEMS[:1]})
    assert created.status_code == 201
    path = f"/v1/graphs/{created.json()['id']}"
    assert server.http.post(f"{path}/items", json={"items": ITEMS[1:]}).status_code == 202
    again = server.http.post(f"{path}/items", json={"items": ITEMS[1:]})
    assert (again.status_code, again.json()["code"]) == (409, "duplicate_item")
    assert ready(server, path)["clusters"][0]["item_ids"] == ["a", "b"]

    task = {"task_type": "find_similar", "item_ids": ["a"]}
    (similar,) = server.http.post(f"{path}/tasks", json=task).json()["similar"]
    assert similar["id"] == "b"
    assert "solar" in similar["reason"].lower()
    assert server.http.delete(path).status_code == 204
    assert server.http.get(path).json()["code"] == "graph_not_found"


def test_half_a_character_is_refused(server):
    body = '{"items": [{"id": "a", "summary": "\\ud800"}]}'
    headers = {"content-type": "application/json"}
    assert server.http.post("/v1/graphs", content=body, headers=headers).status_code == 422
