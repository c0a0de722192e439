import json

import pymupdf
import pytest

import abreast
from tests.interfaces.api.test_grids import Grid
from tests.pdfs import pdf, ruled, words_under

TICKETS = {
    "Aspen": ("KX-4471", "Harbour Gate", "$1,250.00", "$310.00", "The carrier may engage"),
    "Beech": ("LM-9002", "Cold Store North", "$980.00", "$95.50", "The carrier may engage"),
    "Cedar": ("PQ-1730", "Mill Lane Depot", "$2,045.00", "$412.25", "The carrier may not engage"),
    "Damson": ("RT-5518", "Quayside Yard", "$760.00", "$18.00", "The carrier may engage"),
}
COLUMNS = [
    "Where it goes",
    {"name": "Our share", "type": "money"},
    {"name": "Rule nine", "type": "yes_no"},
    {"name": "Small print", "type": "clause"},
    {"name": "Twice", "formula": "2 * {Our share}"},
]


def ticket(number, place, freight, levy, hauliers):
    """No column's name is printed on it, so only an example can say what is meant."""
    rows = ("Ticket", number), ("Origin", "Elm Works"), ("Drop", place), ("Freight", freight)
    return pdf(
        f"<h2>Haulage ticket</h2>{ruled(*rows, ('Levy', levy), ('Toll', '$40.00'))}"
        f"<p>{hauliers} other hauliers for any part of the journey, and answers for them as for "
        "its own drivers.</p><p>Complaints about damaged goods must reach the depot in writing "
        "within a week of the day on which they were unloaded.</p>"
    )


@pytest.fixture(scope="module")
def tickets(server):
    return {
        name: server.upload(f"{name} ticket.pdf", ticket(*own)) for name, own in TICKETS.items()
    }


@pytest.fixture(scope="module")
def grid(server, tickets):
    return Grid(server, [*tickets.values()], COLUMNS)


def select(grid, document_id, aspect, **body):
    place = {"document_id": document_id, "aspect": aspect}
    return grid.server.http.put(f"{grid.path}/cell/selection", params=place, json=body)


def offers(grid, aspect):
    lines = grid.server.http.get(f"{grid.path}/offers", params={"aspect": aspect}).text.splitlines()
    steps = [json.loads(line[len("data: ") :]) for line in lines if line.startswith("data: ")]
    assert steps[-1]["rows_read"] == steps[-1]["rows_total"]
    return steps[-1], {s["offer"]["name"].split()[0]: s["offer"] for s in steps if s["offer"]}


def approve(grid, aspect, *offered, **changed):
    sent = [{**own["offered"], "key": own["key"], **changed} for own in offered]
    path = f"{grid.path}/offers"
    return grid.server.http.post(path, params={"aspect": aspect}, json={"offers": sent}).json()


def test_a_selection_sets_its_cell_and_the_other_rows_follow_unless_settled(grid, tickets):
    aspect, content = "Our share", ticket(*TICKETS["Aspen"])
    assert offers(grid, aspect) == (
        {"examples": 0, "rows_read": 0, "rows_total": 0, "offer": None},
        {},
    )
    page = pymupdf.open(stream=content)[0]
    box = [*page.search_for("$310.00")[0] * pymupdf.Matrix(1 / page.rect.x1, 1 / page.rect.y1)]
    cell = select(grid, tickets["Aspen"], aspect, parts=[{"page": 1, "boxes": [box]}]).json()[
        "cell"
    ]
    assert (cell["value"], cell["unit"], cell["origin"]) == (310, "USD", "edited")
    assert (
        words_under(cell["citation"]["boxes"], content, 1) == cell["citation"]["quote"] == "$310.00"
    )

    grid.amend(tickets["Damson"], aspect, text="$1")
    _, offered = offers(grid, aspect)
    assert {name: own["offered"]["value"] for name, own in offered.items()} == {
        "Beech": 95.5,
        "Cedar": 412.25,
    }
    assert grid.values()[aspect][1] != 95.5

    assert approve(grid, aspect, offered["Beech"], text="$5")["approved"] == []
    assert approve(grid, aspect, offered["Beech"], key="0,99:0:4")["approved"] == []
    grid.amend(tickets["Cedar"], aspect, text="not stated", reviewed=True)
    done = approve(grid, aspect, *offered.values())
    assert done == {"approved": [tickets["Beech"]], "left": [tickets["Cedar"]]}
    assert grid.values()[aspect] == [310, 95.5, None, 1]
    assert grid.values()["Twice"][1] == 191
    taught = grid.cell(tickets["Beech"], aspect)["cell"]
    assert taught["origin"] == "taught" and "$95.50" in taught["citation"]["quote"]

    assert offers(grid, aspect) == (
        {"examples": 1, "rows_read": 1, "rows_total": 1, "offer": None},
        {},
    )
    grid.amend(tickets["Beech"], aspect, reviewed=True)
    assert offers(grid, aspect)[0]["examples"] == 2


def test_a_yes_goes_to_like_clauses_but_not_to_their_denial(grid, tickets):
    for id in tickets.values():
        assert grid.cell(id, "Rule nine")["cell"]["answer"] != "yes"
    quote = "The carrier may engage other hauliers for any part of the journey"
    assert select(grid, tickets["Aspen"], "Rule nine", quote=quote).json()["code"] == "value_needed"
    select(grid, tickets["Aspen"], "Rule nine", quote=quote, text="yes")
    _, offered = offers(grid, "Rule nine")
    assert {name: own["offered"]["answer"] for name, own in offered.items()} == {
        "Beech": "yes",
        "Damson": "yes",
    }
    assert len(approve(grid, "Rule nine", *offered.values())["approved"]) == 2
    assert "other hauliers" in grid.cell(tickets["Beech"], "Rule nine")["cell"]["citation"]["quote"]


def test_a_clause_is_taught_word_for_word(grid, tickets):
    clause = (
        "Complaints about damaged goods must reach the depot in writing within a week of the day "
        "on which they were unloaded."
    )
    assert (
        select(grid, tickets["Aspen"], "Small print", quote=clause).json()["cell"]["text"] == clause
    )
    approve(grid, "Small print", *offers(grid, "Small print")[1].values())
    assert {grid.cell(id, "Small print")["cell"]["text"] for id in tickets.values()} == {clause}


@pytest.mark.parametrize(
    ("aspect", "body", "code"),
    [
        ("Our share", {"quote": "no such words"}, "no_words"),
        ("Our share", {"quote": "$412.25", "page": 2}, "no_words"),
        ("Our share", {"parts": [{"page": 1, "boxes": [[0, 0.9, 1, 1]]}]}, "no_words"),
        ("Our share", {"parts": [{"page": 1, "boxes": [[0, 0, 1, 1]]}]}, "value_needed"),
        ("Our share", {"quote": "$412.25", "text": "not stated"}, "bad_value"),
        ("Rule nine", {"quote": "may not engage", "text": "perhaps"}, "bad_value"),
        ("Twice", {"quote": "$412.25"}, "bad_value"),
        ("Nothing", {"quote": "$412.25"}, "cell_not_found"),
    ],
)
def test_a_selection_that_does_not_fit_changes_nothing(grid, tickets, aspect, body, code):
    before = grid.server.get(grid.path)["version"]
    assert select(grid, tickets["Cedar"], aspect, **body).json()["code"] == code
    assert grid.server.get(grid.path)["version"] == before


def test_the_client_teaches_by_quoting(server, grid, tickets):
    grid.change(title="Haulage")
    with abreast.Client(url=server.url) as client:
        cell = client.teach("haulage", "where it goes", "Aspen ticket", "harbour gate")
        assert (cell.text, cell.citation.page) == ("Harbour Gate", 1)
        client.approve("haulage", "where it goes", client.offers("haulage", "where it goes"))
        with pytest.raises(abreast.AbreastError, match="“Haulage”"):
            client.offers("Shipping", "where it goes")
    places = [grid.cell(id, "Where it goes")["cell"]["text"] for id in tickets.values()]
    assert places == [own[1] for own in TICKETS.values()]
