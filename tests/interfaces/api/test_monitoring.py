import json

from prometheus_client.parser import text_string_to_metric_families

from tests.server import until


def samples(server):
    families = text_string_to_metric_families(server.http.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def records(server, request_id):
    lines = (json.loads(line) for line in server.log.splitlines() if request_id in line)
    return [line for line in lines if line["request_id"] == request_id]


def test_what_a_request_logs_carries_its_id(server):
    body = {"paragraphs": [{"text": "The roof is new."}]}
    id = server.http.post("/v1/repetition/check", json=body).headers["x-request-id"]
    until(lambda: len(records(server, id)) == 2, "the request's last line")
    decision, request = records(server, id)
    assert "ACCEPT" in decision["message"]
    assert (request["route"], request["status"]) == ("/v1/repetition/check", 200)


def test_a_proxys_id_is_kept_only_if_it_is_plain(server):
    def answered(given):
        return server.http.get("/health", headers={"X-Request-ID": given}).headers["x-request-id"]

    assert answered("proxy-0001") == "proxy-0001"
    assert answered('a "quoted" id').isalnum()


def test_the_log_has_no_text_name_or_question(server):
    ids = [server.upload(f"Kestrel{n}.txt", f"Kestrel pays a rent of ${n}00.") for n in (7, 8)]
    server.ask(server.chat(*ids), "Compare the rent that Kestrel pays")
    server.http.get("/v1/memories", params={"user_id": "Kestrel"})
    server.http.get("/v1/documents/Kestrel")
    server.settled(server.send("Kestrel.pdf", b"%PDF-1.7 Kestrel").json()["id"])
    assert ids[0] in server.log and "kestrel" not in server.log.lower()


def test_metrics_count_stages_decisions_and_queues(server, leases):
    before = samples(server)
    server.post("/v1/compare", document_ids=leases, aspects=["rent"])
    server.post("/v1/repetition/check", paragraphs=[{"text": "The roof is new."}] * 3)
    after = samples(server)

    def rise(*key):
        return after[key] - before.get(key, 0)

    assert rise("abreast_stage_seconds_count", "compare") == 1
    assert rise("abreast_filter_decisions_total", "SKIP") == 2
    assert {("abreast_queued_jobs", queue) for queue in ("read", "embed", "report")} <= set(after)
