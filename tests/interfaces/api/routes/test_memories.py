from uuid import uuid4

import pytest


@pytest.fixture
def user():
    return {"user_id": uuid4().hex}


def test_a_memory_is_stored_replaced_edited_and_deleted(server, user):
    [first] = server.post("/v1/memories", text="I live in Boston", **user)["stored"]
    again = server.post("/v1/memories", text="I live in Boston.", **user)
    assert [skipped["memory_id"] for skipped in again["skipped"]] == [first["id"]]
    moved = server.post("/v1/memories", text="I live in Austin now", **user)
    assert moved["superseded"] == [first]

    path = f"/v1/memories/{moved['stored'][0]['id']}"
    edited = server.http.patch(path, json={"text": "I live in Quixadá"}).json()
    assert [version["ending"] for version in edited["history"]] == ["edited", "superseded"]
    assert server.get("/v1/memories", **user) == {"items": [edited], "next": None}

    assert server.http.delete(path).status_code == 204
    assert server.http.delete(path).json()["code"] == "memory_not_found"
    files = list(server.data_dir.glob("*.sqlite*"))
    assert files and not any("Quixadá".encode() in file.read_bytes() for file in files)


def test_imports_are_stored_unchecked_until_compacted(server, user):
    for _ in range(2):
        server.post("/v1/memories", text="Reports in euros.", verbatim=True, **user)
    compacted = server.http.post("/v1/maintenance/compact", params=user).json()
    assert compacted == {"scanned": 2, "removed": 1}
    server.http.delete("/v1/memories", params=user).raise_for_status()
    assert server.get("/v1/memories", **user)["items"] == []


def test_memory_is_switched_off_for_one_profile(server, user):
    server.http.put("/v1/memories/settings", params=user, json={"enabled": False})
    assert server.get("/v1/memories/settings", **user) == {"enabled": False}
    assert server.get("/v1/memories/settings") == {"enabled": True}
    refusal = server.http.post("/v1/memories", json={"text": "I am a lawyer", **user})
    assert (refusal.status_code, refusal.json()["code"]) == (409, "memory_off")


@pytest.mark.parametrize(("text", "status"), [(" ", 422), ("x" * 1001, 413)])
def test_an_empty_or_overlong_memory_is_refused(server, user, text, status):
    body = {"text": text, "verbatim": True, **user}
    assert server.http.post("/v1/memories", json=body).status_code == status
