import psutil


def test_it_prints_its_address_and_serves_the_web_app(server):
    assert server.url in server.log
    assert server.http.get("/").headers["content-type"].startswith("text/html")


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_the_schema_describes_the_routes(server):
    schema = server.get("/openapi.json")
    assert {"/v1/documents", "/v1/chats/{chat_id}/messages", "/v1/compare"} <= set(schema["paths"])


def test_a_comparison_has_json_numbers(server, leases):
    row = server.post("/v1/compare", document_ids=leases, aspects=["rent"])["rows"][0]
    assert [cell["value"] for cell in row["cells"]] == [2400, 1900]
    assert row["difference"]["value"] == 2400 - 1900


def test_a_repeated_paragraph_is_skipped_and_the_decision_is_logged(server):
    paragraphs = [{"text": "The roof was replaced in 2021 and is under warranty."}] * 2
    first, second = server.post("/v1/repetition/check", paragraphs=paragraphs)["decisions"]
    assert (first["action"], second["action"], second["similar_to"]) == ("ACCEPT", "SKIP", 0)
    assert second["reason"] in server.log


def test_answering_does_not_load_pytorch(server, leases):
    server.ask(server.chat(*leases), "Compare the rent")
    libraries = " ".join(part.path for part in psutil.Process(server.process.pid).memory_maps())
    assert "onnxruntime" in libraries and "libtorch" not in libraries
