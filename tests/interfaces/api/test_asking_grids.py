"""A chat about a grid, through the API, the client and the command."""

import pytest

import abreast
from tests.commands import run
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
