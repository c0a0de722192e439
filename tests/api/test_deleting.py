from tests.server import until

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
