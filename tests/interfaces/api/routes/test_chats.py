"""Chats about documents and about grids, through the API, the client and the command."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import abreast
from tests.commands import run
from tests.pdfs import pdf
from tests.server import until

LEASES = {
    "Aspen": ("$2,500", "$900", "Ohio"),
    "Larch": ("$1,500", "$400", "Ohio"),
    "Rowan": ("$3,500", "$300", "Texas"),
}
TEXT = (
    "The tenant shall pay a monthly rent of {}.\n\nThe security deposit is {}.\n\n"
    "This lease is governed by the laws of the State of {}.\n"
)


@pytest.fixture(scope="module")
def ids(server):
    return {name: server.upload(f"{name}.txt", TEXT.format(*own)) for name, own in LEASES.items()}


def grid_of(server, document_ids, **fields):
    aspects = ["Rent", "Governing law"]
    id = server.post("/v1/grids", document_ids=[*document_ids], aspects=aspects, **fields)["id"]
    until(lambda: server.get(f"/v1/grids/{id}")["status"] == "done")
    return id


def correct(server, grid, document_id, text):
    place = {"document_id": document_id, "aspect": "Rent"}
    server.http.patch(
        f"/v1/grids/{grid}/cell", params=place, json={"text": text}
    ).raise_for_status()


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


def test_a_chat_answers_from_the_cells_as_they_stand(server, ids):
    grid = grid_of(server, ids.values())
    chat = server.post("/v1/chats", grid_id=grid)
    assert (chat["grid_id"], chat["document_ids"]) == (grid, [*ids.values()])
    question = "Which have a rent over $2,000 and are not under Texas law?"
    answer = server.ask(chat["id"], question)
    assert answer["selection"][0]["matches"] == [ids["Aspen"]] and not answer["progress"]
    assert "$2,500" in answer["paragraph"][1]["citations"][0]["quote"]

    correct(server, grid, ids["Larch"], "$2,100")
    markdown = server.ask(chat["id"], question)["done"][0]["markdown"]
    assert markdown.startswith("**2 of the 3 documents** match: Aspen and Larch.")
    assert "| Larch | $2,100/month *(edited)* |" in markdown

    answer = server.ask(chat["id"], "Of those, which have a deposit under $500?")
    assert answer["selection"][0]["matches"] == [ids["Larch"]]
    assert "was read from the documents" in answer["done"][0]["markdown"]

    answer = server.ask(chat["id"], "What is the security deposit in Rowan?")
    assert "$300" in answer["done"][0]["markdown"] and "grid_id" not in answer["route"][0]


def test_what_was_deleted_is_named_once(server, ids):
    gone = server.upload("Willow.txt", TEXT.format("$9,000", "$100", "Utah"))
    grid = grid_of(server, [*ids.values(), gone])
    chat, plain = server.post("/v1/chats", grid_id=grid)["id"], server.chat(ids["Aspen"], gone)

    def warnings(chat, question):
        return [own["text"] for own in server.ask(chat, question)["warning"]]

    server.http.delete(f"/v1/documents/{gone}").raise_for_status()
    for own in (chat, plain):
        [told] = warnings(own, "What is the rent?")
        assert "“Willow" in told and not warnings(own, "What is the deposit in Aspen?")

    server.http.delete(f"/v1/grids/{grid}").raise_for_status()
    [told] = warnings(chat, "What is the rent in Rowan?")
    assert "grid was deleted" in told and not warnings(chat, "What is the rent in Larch?")
    assert server.http.post("/v1/chats", json={"grid_id": grid}).status_code == 404


def test_the_client_and_the_command_ask_a_grid_by_its_title(server, ids):
    correct(server, grid_of(server, ids.values(), title="Three trees"), ids["Larch"], "$4,000")
    result = run(server.data_dir, "ask", "Which has the highest rent?", "--grid=three trees")
    assert result.stdout.startswith("**Larch** has the highest rent: $4,000")
    with abreast.Client(server.data_dir) as client, pytest.raises(abreast.AbreastError) as error:
        client.ask("How many?", grid="Four trees")
    assert error.value.code == "grid_not_found" and "Three trees" in str(error.value)
