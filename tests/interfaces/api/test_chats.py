from concurrent.futures import ThreadPoolExecutor

from tests.pdfs import pdf
from tests.server import until


def test_an_answer_is_streamed_and_kept(server, leases):
    chat = server.chat(*leases)
    events = list(server.stream(chat, "Compare the rent"))
    assert (events[0][0], events[-1][0]) == ("route", "done")
    saved = server.get(f"/v1/chats/{chat}")
    question, answer = saved["messages"]
    assert saved["title"] == question["text"] == "Compare the rent"
    assert (answer["id"], answer["status"]) == (events[-1][1]["message_id"], "done")
    assert {"event": "comparison", "data": dict(events)["comparison"]} in answer["events"]


def test_a_chat_is_created_empty_changed_listed_and_deleted(server, leases):
    response = server.http.post("/v1/chats", json={})
    assert (response.status_code, response.json()["document_ids"]) == (201, [])
    path = f"/v1/chats/{response.json()['id']}"
    chat = server.http.patch(path, json={"title": "Flats", "document_ids": leases * 2}).json()
    assert (chat["title"], chat["document_ids"]) == ("Flats", leases)
    assert server.http.patch(path, json={"document_ids": ["missing"]}).status_code == 404
    assert server.get("/v1/chats", limit=1)["items"] == [chat]
    assert server.http.delete(path).status_code == 204
    assert server.http.get(path).status_code == 404


def test_a_chat_with_a_deleted_document_can_take_more(server, leases):
    gone = server.upload("gone.pdf", pdf("<p>Soon deleted.</p>"))
    path = f"/v1/chats/{server.chat(gone)}"
    server.http.delete(f"/v1/documents/{gone}")
    assert server.http.patch(path, json={"document_ids": [gone, *leases]}).is_success


def test_a_bad_question_is_refused_before_the_stream_and_not_kept(server, leases):
    path = f"/v1/chats/{server.chat(*leases)}"
    for text in (" ", "rent " * 5000):
        assert server.http.post(f"{path}/messages", json={"text": text}).is_client_error
    assert server.get(path)["messages"] == []


def test_a_reader_who_leaves_loses_nothing(server, leases):
    chat = server.chat(*leases)
    events = server.stream(chat, "What are the key differences?")
    next(events)
    events.close()
    (answer,) = until(lambda: server.get(f"/v1/chats/{chat}")["messages"][1:])
    assert answer["status"] in ("stopped", "done")
    assert len(server.ask(chat, "Compare the rent")["done"]) == 1


def test_twenty_chats_at_once_get_their_own_answers(server, leases):
    def rents(n):
        chat = server.chat(*(leases[::-1] if n % 2 else leases))
        row = server.ask(chat, "Compare the rent")["comparison"][0]["rows"][0]
        return [cell["value"] for cell in row["cells"]]

    with ThreadPoolExecutor(20) as threads:
        assert list(threads.map(rents, range(20))) == [[2400, 1900], [1900, 2400]] * 10
