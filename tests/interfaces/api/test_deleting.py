from contextlib import closing
from http.client import HTTPConnection

from abreast.platform.settings import Settings
from abreast.platform.storage.accounts import AccountStore
from abreast.platform.storage.database import open_database
from abreast.platform.storage.documents import DocumentStore
from tests.accounts import add_account, bearer
from tests.server import PATIENCE, until

WORD = "Zorblaxian"


def holders(server):
    """The files of the data folder that hold the word, or the stem that keyword search uses."""
    paths = (path for path in server.data_dir.rglob("*") if path.is_file())
    return {path.name for path in paths if b"zorblax" in path.read_bytes().lower()}


def test_a_deleted_document_leaves_its_words_only_in_saved_answers(server, leases):
    text = f"# The {WORD} lease\n\nThe tenant shall pay {WORD} Ltd a monthly rent of $2,750.\n"
    id = server.upload("Planted.md", text)
    both = [id, leases[0]]
    assert WORD in server.post("/v1/search", query=WORD)["items"][0]["text"]
    server.http.get(f"/v1/documents/{id}/pages/1.png").raise_for_status()
    server.get(f"/v1/documents/{id}/versions")
    grid = "/v1/grids/" + server.post("/v1/grids", document_ids=both, aspects=["rent"])["id"]
    until(lambda: server.get(grid)["cells_read"] == 2)
    cell = {"document_id": id, "aspect": "rent"}
    server.http.patch(f"{grid}/cell", params=cell, json={"text": WORD}).raise_for_status()
    graph = "/v1/graphs/" + server.post("/v1/graphs", document_ids=both)["id"]
    for path in (graph, "/v1/map"):
        until(lambda: id in [node["id"] for node in server.get(path)["nodes"]])  # noqa: B023
    chat = server.chat(id)
    assert WORD in str(server.ask(chat, "What is the monthly rent?"))
    assert "original" in holders(server)

    server.http.delete(f"/v1/documents/{id}").raise_for_status()
    assert holders(server) == {"abreast.sqlite3"}
    assert WORD in str(server.get(f"/v1/chats/{chat}"))
    assert server.http.get(f"/v1/documents/{id}/pages/1.png").status_code == 404
    server.http.delete(f"/v1/chats/{chat}").raise_for_status()
    assert holders(server) == set()
    for path in (grid, graph):
        server.http.delete(path).raise_for_status()


def test_an_upload_that_outlasts_the_erasure_of_its_account_is_erased_too(server):
    key = add_account(server.data_dir, "late")
    upload = server.http.build_request("POST", "/v1/documents", files={"file": ("a.txt", "Late.")})
    with (
        closing(open_database(Settings(data_dir=server.data_dir))) as database,
        closing(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)) as http,
    ):
        headers = {**upload.headers, **bearer(key), "Expect": "100-continue"}
        http.request("POST", "/v1/documents", headers=headers)
        assert b" 100 " in http.sock.recv(100)  # The key has been accepted.
        accounts = AccountStore(database)
        accounts.erase(owner := accounts.remove("late"))
        http.send(upload.read())
        assert http.getresponse().status == 202
        until(lambda: not DocumentStore(database).list(owner).items, "its row to go")
        until(lambda: not list(server.data_dir.glob(f"files/{owner}/*")), "its file to go")
