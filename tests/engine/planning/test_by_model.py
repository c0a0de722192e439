import json

import pytest

from abreast.engine.answers.operations import OPERATIONS
from abreast.engine.planning.by_model import ModelPlanner
from abreast.engine.planning.plan import Plan
from abreast.engine.planning.planner import Planner
from abreast.engine.planning.scope.analyzer import Analyzer
from abreast.platform.llm.configuration import language_model
from abreast.platform.settings import Settings
from tests.answering import document
from tests.scripted_model import ScriptedModel

EVERYDAY = "what does it cost us if we bail early"


@pytest.fixture(scope="module")
def leases():
    page = "<h1>Lease</h1><h2>Break option</h2><p>The early termination fee is ${}.</p>"
    return [document(name, page.format(fee)) for name, fee in (("Elm", 900), ("Oak", 700))]


@pytest.fixture
def plan(models, glossary, leases):
    def run(message, proposal, previous=None, **script):
        said = proposal if isinstance(proposal, str) else json.dumps(proposal)
        with ScriptedModel(said, **script) as server:
            settings = Settings(llm_base_url=server.url, llm_model="scripted")
            parts = Analyzer(glossary, settings), glossary, models.embedder, OPERATIONS
            planned, notices = ModelPlanner(*parts, language_model(settings), settings).plan(
                message, leases, previous
            )
        is_keyless = planned == Planner(*parts).plan(message, leases, previous)[0]
        return None if is_keyless else planned, [n.code for n in notices], server.requests

    return run


def test_the_model_fills_the_plan_from_the_message_the_last_turn_and_the_outline(plan):
    before = Plan("read", ("Elm", "Oak"), ("rent",), "what is the rent")
    proposal = {"operation": "read", "aspects": ["early termination fee"], "documents": [2]}
    planned, codes, [request] = plan(EVERYDAY, proposal, before)
    assert (planned.aspects, planned.document_ids, codes) == (
        ("early termination fee",),
        ("Oak",),
        [],
    )
    assert planned.text.endswith("termination fee · Oak")
    sent = json.loads(request["messages"][-1]["content"])
    assert (
        sent["before"]["aspects"] == ["rent"] and "Break option" in sent["documents"][0]["headings"]
    )


def test_a_document_that_the_message_names_is_not_the_models_to_change(plan):
    proposal = {"operation": "read", "aspects": ["early termination fee"], "documents": [2]}
    assert plan(f"{EVERYDAY} on Elm", proposal)[0].document_ids == ("Elm",)


def test_a_selection_gets_its_bound(plan):
    proposal = {"operation": "select", "aspects": ["early termination fee"], "selection": "bound"}
    planned, *_ = plan(
        "which ones are cheap to leave early", proposal | {"condition": "under $800"}
    )
    assert (planned.selection, planned.condition) == ("bound", "under $800")


@pytest.mark.parametrize(
    "proposal",
    [
        "Certainly! I would read it.",
        {"operation": "sing"},
        {"operation": "read"},
        {"operation": "read", "aspects": ["early termination fee"], "documents": [3]},
        {"operation": "read", "aspects": ["capital of Peru"]},
        {"operation": "judge", "aspects": ["early termination fee"]},
        {"operation": "breakdown", "aspects": ["early termination fee"]},
    ],
)
def test_an_invalid_plan_gives_way_quietly_to_the_keyless_one(plan, proposal):
    assert plan(EVERYDAY, proposal)[:2] == (None, [])


def test_a_failing_server_is_reported(plan):
    assert plan(EVERYDAY, "", status=400)[:2] == (None, ["model_failed"])


def test_a_plain_message_is_not_put_to_the_model(plan):
    assert plan("Compare the rent and the security deposit", "") == (None, [], [])
