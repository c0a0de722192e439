import json

import pytest

from abreast.config import Settings
from tests.scripted_model import ScriptedModel

CLAIM = "Put plainly, Elm has the higher rent, $2,400 against $1,900 [DocA:p1]."


@pytest.fixture
def written(chat, flats):
    def ask(*reply, question="Compare the rent", **script):
        with ScriptedModel("\n\n".join(reply), **script) as model:
            settings = Settings(llm_base_url=model.url, llm_model="scripted")
            return chat(*flats[:2], settings=settings).ask(question), model.requests

    return ask


def test_the_model_writes_the_prose_and_code_the_table(written):
    answer, (request,) = written(CLAIM)
    assert answer.paragraphs == [CLAIM]
    assert answer.values("Rent") == [2400, 1900]
    assert "$2,400" in answer.events["paragraph"][0]["citations"][0]["quote"]
    material = json.loads(request["messages"][-1]["content"])
    assert {passage["mark"] for passage in material["passages"]} == {"[DocA:p1]", "[DocB:p1]"}


def test_a_repeated_paragraph_is_held_back(written):
    repeat = CLAIM.replace("has the", "has a")
    answer, _ = written(CLAIM, repeat)
    assert answer.paragraphs == [CLAIM]
    assert [held["text"] for held in answer.events["skipped"]] == [repeat]


def test_a_mark_for_a_page_that_was_not_supplied_is_taken_out(written):
    answer, _ = written("Elm costs more [DocA:p7].")
    assert "p7" not in answer.markdown


@pytest.mark.parametrize("script", [{"status": 400}, {}], ids=["refuses", "says nothing"])
def test_the_composer_answers_when_the_model_fails(written, script):
    answer, _ = written(**script)
    assert answer.warnings == ["model_failed"]
    assert "Elm has the higher rent" in answer.paragraphs[-1]


def test_a_cut_stream_keeps_its_whole_paragraphs_only(written):
    answer, _ = written(CLAIM, "On the other", cut=True)
    assert answer.warnings == ["model_failed"]
    assert answer.paragraphs[0] == CLAIM
    assert "On the other" not in answer.markdown


def test_the_model_is_not_asked_what_the_documents_do_not_say(written):
    answer, requests = written(CLAIM, question="Is there a swimming pool?")
    assert (answer.warnings, requests) == (["not_found"], [])
