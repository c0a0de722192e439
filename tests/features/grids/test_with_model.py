"""Grids that a language model helps to read."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from threading import Barrier
from types import SimpleNamespace

import pytest

from abreast.documents.library.index import DocumentIndex
from abreast.documents.library.passages import to_stored
from abreast.features.grids.job import GridJob
from abreast.features.grids.plans import PlanChange
from abreast.platform.llm.configuration import language_model
from abreast.platform.llm.language import Estimate, PromptMessage, prompt_tokens
from abreast.platform.settings import Settings
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.grids import GridStore
from abreast.platform.work import Usage
from tests.answering import comparer_with, document
from tests.features.grids.in_process import JobsAtOnce, grids_with
from tests.scripted_model import INPUT_TOKENS, OUTPUT_TOKENS, ScriptedModel
from tests.server import PATIENCE, until

BOATS = ["Tern", "Gull", "Skua", "Auk", "Puffin", "Petrel"]
CHARTER = """<h1>Charter of the {}</h1><p>Security deposit: $900</p>
<p>Guests put down $1,400 before casting off.</p>"""
AS_READ = {"title": "", "pages": 1, "warnings": (), "reader_version": 1, "embedder_id": "any"}
SETTLED, IN_DOUBT = "security deposit", ["advance", "helipad fee"]


def sent(request):
    return request["messages"][-1]["content"]


def knowing(request):
    said = {"advance": {"answer": "$1,400", "quote": "put down $1,400"}}
    aspects = re.findall("<aspect>(.*)</aspect>", sent(request))
    return json.dumps({"cells": [{"aspect": own, **said.get(own, {})} for own in aspects]})


@pytest.fixture(scope="module")
def charters():
    return {boat: document(boat, CHARTER.format(boat)).passages for boat in BOATS}


@pytest.fixture
def server():
    with ScriptedModel(respond=knowing) as server:
        yield server


@pytest.fixture
def jobs():
    return JobsAtOnce()


@pytest.fixture
def start(tmp_path, server, jobs, charters, models, glossary):
    """Each call is a new start on the same database."""

    def start(**changes):
        settings = Settings(llm_base_url=server.url, llm_model="m", llm_retries=0, **changes)
        model = parts.enter_context(closing(language_model(settings)))
        database = parts.enter_context(closing(Database(tmp_path / "test.sqlite3")))
        documents = DocumentStore(database)
        for boat, passages in charters.items():
            if added := documents.add("me", boat, boat, boat):
                documents.save_reading(added, [*map(to_stored, passages)], **AS_READ)
        opened = {boat: DocumentIndex(boat, boat, "", own) for boat, own in charters.items()}
        library = SimpleNamespace(get=documents.get, open=lambda owner, id: opened[id])
        comparer = comparer_with(models, glossary, settings, model)
        return grids_with(GridStore(database), library, comparer, glossary, settings, model, jobs)

    with ExitStack() as parts:
        yield start


def made(grids, boats=BOATS):
    return grids.wait("me", grids.create("me", boats, [SETTLED, *IN_DOUBT]).id)


def marked(grids, grid):
    cells = ((own.id, aspect) for own in grid.documents for aspect in grid.aspects)
    return {cell for cell in cells if grids.cell("me", grid.id, *cell).warning}


def test_documents_are_read_at_once_a_request_each_and_the_use_is_kept(start, server):
    three = Barrier(3, timeout=PATIENCE)
    server.respond = lambda request: (three.wait(), knowing(request))[1]
    grids = start(llm_concurrency=3)
    grid = made(grids, BOATS[:3])
    assert len(server.requests) == 3
    assert grids.cell("me", grid.id, "Skua", "advance").cell.value == 1400
    assert start().get("me", grid.id).usage == Usage(3 * INPUT_TOKENS, 3 * OUTPUT_TOKENS)
    assert made(grids, BOATS[:3]).usage is None


def test_the_estimate_sends_nothing_and_covers_what_is_then_sent(start, server):
    grids = start(llm_max_tokens=100)
    estimate = grids.estimate("me", PlanChange(add_documents=BOATS[:2], add_aspects=IN_DOUBT))
    assert (estimate.requests, estimate.output_tokens, server.requests) == (2, 200, [])
    grid = made(grids, BOATS[:2])
    used = prompt_tokens(
        [PromptMessage(**own) for one in server.requests for own in one["messages"]]
    )
    assert used <= estimate.input_tokens < 2 * used

    assert grids.estimate("me", PlanChange(remove_aspects=["advance"]), grid.id) == Estimate()
    # One request for each old row's three new cells, and two for the new row's six.
    larger = PlanChange(add_documents=["Auk"], add_aspects=["skipper", "port", "fuel"])
    assert grids.estimate("me", larger, grid.id).requests == 4


def test_a_failed_request_marks_only_its_cells_in_doubt(start, server):
    server.stumbles = [404]
    grids = start(llm_concurrency=1)
    grid = made(grids, BOATS[:2])
    assert marked(grids, grid) == {("Tern", aspect) for aspect in IN_DOUBT}
    assert len(server.requests) == 2


def test_a_dead_model_is_given_up_until_the_cells_are_read_again(start, server, monkeypatch):
    # A job for each document, as when every wait outlasts a turn.
    read = GridJob._read_documents
    monkeypatch.setattr(GridJob, "_read_documents", lambda own, grid, ids: read(own, grid, ids[:1]))
    server.status = 503
    grids = start()
    grid = made(grids)
    assert len(server.requests) == 3
    assert marked(grids, grid) == {(boat, aspect) for boat in BOATS for aspect in IN_DOUBT}

    server.status = 200
    grids.retry("me", grid.id)
    assert grids.wait("me", grid.id).warnings == ()
    assert grids.cell("me", grid.id, "Petrel", "advance").cell.value == 1400


@pytest.mark.parametrize("end", ["stop", "delete"])
def test_a_stalled_model_is_hung_up_on_when_its_grid_ends(start, server, jobs, end):
    server.mute = True
    grids = start(llm_timeout=10 * PATIENCE)
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(grids.create, "me", BOATS[:2], IN_DOUBT)
        until(lambda: len(server.requests) == 2)
        (grid,) = grids.list("me").items
        jobs.stopping.set() if end == "stop" else grids.delete("me", grid.id)
        reading.result(PATIENCE)
    assert server.hung_up.wait(PATIENCE)
    assert [own.cells_read for own in grids.list("me").items] == [0] * (end == "stop")
