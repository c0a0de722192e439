"""Grids, and teaching a column by example."""

import csv
import io
import json

import openpyxl
import pymupdf
import pytest

import abreast
from tests.pdfs import pdf, words_under
from tests.server import until
from tests.tickets import TICKETS, ticket

COLUMNS = [
    "Where it goes",
    {"name": "Our share", "type": "money"},
    {"name": "Rule nine", "type": "yes_no"},
    {"name": "Small print", "type": "clause"},
    {"name": "Twice", "formula": "2 * {Our share}"},
]


def lease(rent, deposit="$500"):
    return pdf(
        f"<p>The tenant shall pay a monthly rent of {rent}. The security deposit is {deposit}.</p>"
    )


class Grid:
    def __init__(self, server, document_ids, aspects):
        self.server = server
        made = server.post("/v1/grids", document_ids=document_ids, aspects=aspects)
        self.path = f"/v1/grids/{made['id']}"
        self.events = self.follow()

    def follow(self):
        lines = self.server.http.get(f"{self.path}/events").text.splitlines()
        names = [line.removeprefix("event: ") for line in lines if line.startswith("event: ")]
        data = [json.loads(line[len("data: ") :]) for line in lines if line.startswith("data: ")]
        return list(zip(names, data, strict=True))

    def change(self, **body):
        return self.server.http.patch(self.path, json=body)

    def cell(self, document_id, aspect):
        return self.server.get(f"{self.path}/cell", document_id=document_id, aspect=aspect)

    def amend(self, document_id, aspect, **body):
        place = {"document_id": document_id, "aspect": aspect}
        return self.server.http.patch(f"{self.path}/cell", params=place, json=body).json()

    def values(self):
        rows = self.server.get(f"{self.path}/comparison")["rows"]
        return {row["aspect"]: [cell["value"] for cell in row["cells"]] for row in rows}


@pytest.fixture(scope="module")
def dear(server):
    return server.upload("Park Lane.pdf", lease("$9,000"))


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


def test_cells_stream_in_and_end_with_their_spread(server, leases, dear):
    grid = Grid(server, [*leases, dear], ["rent", "Rent ", "governing law"])
    *updates, (last, done) = grid.events
    assert (last, done["status"], done["cells_read"]) == ("done", "done", 6)
    assert done["aspects"] == ["rent", "governing law"]
    cells = {
        (one["cell"]["document_id"], one["aspect"]): one["cell"]
        for _, update in updates
        for one in update["cells"]
    }
    assert [cells[id, "rent"]["value"] for id in (*leases, dear)] == [2400, 1900, 9000]
    assert cells[dear, "governing law"]["status"] == "not_stated"
    rent = {s["aspect"]: s for _, update in updates for s in update["summaries"]}["rent"]
    assert (rent["spread"]["outliers"], rent["magnitudes"]) == ([dear], [2400, 1900, 9000])
    assert "$9,000" in grid.cell(dear, "rent")["cell"]["citation"]["quote"]


def test_without_a_language_model_a_grid_takes_no_tokens(server, leases):
    estimate = server.post("/v1/grids/estimate", document_ids=leases, aspects=["rent"])
    assert estimate == {"requests": 0, "input_tokens": 0, "output_tokens": 0}
    assert server.get(Grid(server, leases, ["rent"]).path)["usage"] is None


def test_a_correction_recomputes_the_difference_and_can_be_undone(server, leases):
    grid, elm = Grid(server, leases, ["rent"]), leases[0]
    assert grid.amend(elm, "rent", reviewed=True)["reviewed"]
    edited = grid.amend(elm, "rent", text="$2,000")
    assert (edited["cell"]["origin"], edited["reviewed"]) == ("edited", False)
    assert edited["summary"]["difference"]["value"] == 2000 - 1900
    assert edited["reading"]["value"] == 2400
    assert grid.values() == {"rent": [2000, 1900]}
    undone = grid.amend(elm, "rent", undo=True)
    assert (undone["cell"]["origin"], undone["summary"]["difference"]["value"]) == ("text", 500)


def test_a_picked_candidate_keeps_its_citation(server):
    text = "<p>The security deposit is $700.</p>", "<p>The security deposit is $850.</p>"
    id = server.upload("Twice.pdf", pdf(*text))
    grid = Grid(server, [id], ["security deposit"])
    candidates = grid.cell(id, "security deposit")["reading"]["candidates"]
    position = [candidate["value"] for candidate in candidates].index(850)
    cell = grid.amend(id, "security deposit", candidate=position)["cell"]
    assert (cell["status"], cell["origin"], cell["value"]) == ("found", "edited", 850)
    assert cell["citation"]["page"] == 2
    assert grid.amend(id, "security deposit", candidate=9)["code"] == "no_such_candidate"


def test_adding_and_removing_leave_the_other_cells_alone(server, leases, dear):
    grid = Grid(server, leases, ["rent"])
    grid.amend(leases[0], "rent", text="$2,000", reviewed=True)
    changed = grid.change(add_documents=[dear, leases[0]], add_aspects=["security deposit"]).json()
    assert (changed["cells_read"], changed["cells_total"]) == (2, 6)
    grid.follow()
    assert grid.values() == {"rent": [2000, 1900, 9000], "security deposit": [None, None, 500]}
    assert grid.cell(leases[0], "rent")["reviewed"]
    changed = grid.change(remove_documents=[leases[1]], remove_aspects=["Security deposit"]).json()
    assert (changed["cells_read"], grid.values()) == (2, {"rent": [2000, 9000]})


def test_a_deleted_document_keeps_its_row_and_loses_its_cells(server, leases):
    gone = server.upload("Gone.pdf", lease("$7,777"))
    grid = Grid(server, [*leases, gone], ["rent"])
    server.http.delete(f"/v1/documents/{gone}").raise_for_status()
    comparison = server.get(f"{grid.path}/comparison")
    assert "7,777" not in json.dumps([comparison, grid.follow()])
    assert comparison["rows"][0]["cells"][2]["text"] == "Document deleted"
    assert [warning["code"] for warning in comparison["warnings"]] == ["document_deleted"]


def test_a_failed_document_is_read_once_it_is_unlocked(server, leases):
    locked = pymupdf.open(stream=lease("$3,100")).tobytes(
        encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open", owner_pw="open"
    )
    id = server.send("Locked lease.pdf", locked).json()["id"]
    grid = Grid(server, [id, leases[0]], ["rent"])
    done = grid.events[-1][1]
    assert (done["documents"][0]["status"], done["cells_total"]) == ("failed", 1)
    assert done["warnings"][0]["code"] == "document_failed"
    server.post(f"/v1/documents/{id}/retry", password="open")
    until(lambda: grid.values() == {"rent": [3100, 2400]})


def test_an_export_has_a_row_for_each_document_and_the_corrections(server, leases):
    grid = Grid(server, leases, ["rent"])
    grid.amend(leases[1], "rent", text="=1+cmd|' /C calc'!A0")
    text = server.http.get(f"{grid.path}/export?format=csv").content.decode("utf-8-sig")
    rows = {row[0]: row[1:] for row in csv.reader(io.StringIO(text)) if row}
    assert any("2400" in field.replace(",", "") for field in rows["Elm Street"])
    assert any("calc" in field for field in rows["Oak Avenue"])
    assert not any(field.startswith("=") for field in rows["Oak Avenue"])


def test_a_workbook_says_which_cells_were_reviewed(server, leases):
    grid = Grid(server, leases, ["rent"])
    grid.amend(leases[1], "rent", reviewed=True)
    book = openpyxl.load_workbook(io.BytesIO(server.http.get(f"{grid.path}/export").content))
    ticks = {line[0]: line[-1] for line in book["Sources"].values}
    assert ticks == {"Document": "Reviewed", "Elm Street": None, "Oak Avenue": "yes"}


def test_bad_requests_name_their_cause_and_change_nothing(server, leases):
    def refusal(ids, aspects):
        body = {"document_ids": ids, "aspects": aspects}
        return server.http.post("/v1/grids", json=body).json()["code"]

    assert refusal([], ["rent"]) == "too_few_documents"
    assert refusal(["nope"], ["rent"]) == "document_not_found"
    assert refusal(leases, []) == "no_aspects"
    grid = Grid(server, leases, ["rent"])
    too_many = grid.change(add_aspects=[f"fee {n}" for n in range(50)], remove_documents=leases[:1])
    assert too_many.status_code == 413
    assert "ABREAST_GRID_MAX_ASPECTS" in too_many.json()["detail"]
    assert grid.amend(leases[0], "pets", text="No")["code"] == "cell_not_found"
    assert grid.amend(leases[0], "rent", text="1", undo=True)["code"] == "invalid_request"
    assert grid.values() == {"rent": [2400, 1900]}
    server.http.delete(grid.path).raise_for_status()
    assert server.http.get(f"{grid.path}/events").json()["code"] == "grid_not_found"


def test_lists_are_saved_replaced_and_deleted_beside_the_starters(server, glossary):
    starters = server.get("/v1/aspect-lists")["items"]
    assert len(starters) == 6
    for aspect in (aspect for starter in starters for aspect in starter["aspects"]):
        assert glossary.knows(aspect) and not glossary.members(aspect), aspect
    server.post("/v1/aspect-lists", name="Mine", aspects=["rent"])
    mine = server.post("/v1/aspect-lists", name="Mine", aspects=["term", "Term", "pets"])
    assert mine["aspects"] == ["term", "pets"]
    assert server.get("/v1/aspect-lists")["items"] == [mine, *starters]
    assert server.http.delete("/v1/aspect-lists/leases").status_code == 404
    server.http.delete(f"/v1/aspect-lists/{mine['id']}").raise_for_status()
    assert server.get("/v1/aspect-lists")["items"] == starters


def test_confirming_a_value_keeps_its_citation_and_a_tick_confirms_a_guess(server, leases):
    grid = Grid(server, leases, ["rent"])
    confirmed = grid.amend(leases[0], "rent", text="2,400")["cell"]
    assert "$2,400" in confirmed["citation"]["quote"]

    text = "<p>The security deposit is $700.</p>", "<p>The security deposit is $850.</p>"
    twice = server.upload("Twice.pdf", pdf(*text))
    once = server.upload("Once.pdf", lease("$1,000"))
    grid = Grid(server, [once, twice], [{"name": "security deposit", "standard": "under $900"}])
    order = server.get(f"{grid.path}/review")["items"]
    assert [own["cell"]["document_id"] for own in order] == [twice, once]
    for reviewed, expected in [(True, ("found", "meets")), (False, ("unsure", "could_not_tell"))]:
        ticked = grid.amend(twice, "security deposit", reviewed=reviewed)
        assert (ticked["cell"]["status"], ticked["standing"]) == expected


def test_a_changed_question_is_read_again_except_where_a_person_has_been(server, leases, dear):
    cost = {"name": "Cost", "question": "security deposit"}
    grid = Grid(server, [dear, leases[0]], [cost, {"name": "Twice", "formula": "2 * {cost}"}])
    grid.amend(leases[0], "Cost", text="$77")
    assert grid.values() == {"Cost": [500, 77], "Twice": [1000, 154]}
    rent = {"name": "Monthly", "question": "What is the rent?", "type": "money"}
    grid.change(change_columns={"cost": rent}, order=["Twice"]).raise_for_status()
    grid.follow()
    assert [*grid.values().items()] == [("Twice", [18_000, 154]), ("Monthly", [9000, 77])]
    assert "no such column" in grid.change(remove_aspects=["Monthly"]).json()["detail"]
    assert "standart" in grid.change(add_aspects=[cost | {"standart": "yes"}]).json()["detail"]


def test_exports_put_a_column_in_one_unit_and_say_what_deviates(server, leases):
    grid = Grid(server, leases, [{"name": "Term", "standard": "at most 2 years"}])
    for id, term in zip(leases, ["12 months", "5 years"], strict=True):
        grid.amend(id, "Term", text=term)

    def workbook(path):
        return openpyxl.load_workbook(io.BytesIO(server.http.get(f"{grid.path}/{path}").content))

    assert [line[1:] for line in workbook("export").worksheets[0].values][1:3] == [
        (12, "Meets every standard."),
        (60, "Deviates: Term."),
    ]
    text = server.http.get(f"{grid.path}/export?format=csv").content.decode("utf-8-sig")
    assert [*csv.reader(io.StringIO(text))][2][1:4] == ["5 years (edited)", "60", "month"]
    _, issue = workbook("issues?format=xlsx")["Issues"].values
    assert issue[:5] == ("Oak Avenue", "Term", "Deviates", "5 years (edited)", "at most 2 years")
    plain = Grid(server, leases, ["rent"])
    assert server.http.get(f"{plain.path}/issues").json()["code"] == "no_standards"


def test_columns_are_suggested_from_what_the_documents_state(server, leases):
    columns = server.post("/v1/grids/suggestions", document_ids=leases)["items"]
    types = {column["name"]: column["type"] for column in columns}
    assert types["Rent"] == "money"
    assert "Revenue" not in types


def test_a_choice_is_not_sure_where_the_clause_names_another(server):
    clauses = {
        "Kiln.txt": "Any dispute shall be finally settled by arbitration in Leeds.",
        "Forge.txt": "The parties shall first attempt mediation, failing which the dispute goes to "
        "the courts of Ohio.",
    }
    ids = [server.upload(name, f"Disputes. {text}\n") for name, text in clauses.items()]
    column = {"name": "How are disputes resolved?", "choices": ["Courts", "Arbitration"]}
    grid = Grid(server, ids, [column])
    cells = [grid.cell(id, column["name"])["cell"] for id in ids]
    found = [cell["status"] == "found" and cell["text"] for cell in cells]
    assert found[0] == "Arbitration" != found[1]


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
