import json

import pytest

from abreast.engine.planning.scope.by_model import ModelAnalyzer
from abreast.platform.llm.configuration import language_model
from abreast.platform.settings import Settings
from tests.engine.planning.scope.chats import chat
from tests.scripted_model import ScriptedModel

DOCUMENTS = chat("Property_A.pdf@Denver; Property_B.pdf@Miami Beach; Property_C.pdf@Omaha")
A, B, C = (document.id for document in DOCUMENTS)
MIAMI = json.dumps({"document": 2, "quote": "in Miami Beach"})


@pytest.fixture
def analyze(glossary):
    def run(text, reply, **script):
        with ScriptedModel(reply, **script) as server:
            settings = Settings(llm_base_url=server.url, llm_model="scripted")
            analyzer = ModelAnalyzer(glossary, settings, language_model(settings))
            return analyzer.analyze(text, DOCUMENTS), server.requests

    return run


@pytest.mark.parametrize("phrase", ["the Florida deal", "the seaside property", "the coastal one"])
def test_a_described_document_is_chosen_and_the_guess_is_told(analyze, phrase):
    text = f"Compare the price of {phrase} with Property A"
    question, _ = analyze(text, MIAMI)
    assert (question.text, question.route.document_ids) == (text, (B, A))
    assert [notice.code for notice in question.notices] == ["guessed_name"]
    assert "Property B" in question.notices[0].text


@pytest.mark.parametrize(
    "choice",
    [
        {"document": 2, "quote": "on the Florida coast"},
        {"document": 3, "quote": "in Miami Beach"},
        {"document": 2, "quote": "apartment community"},
        {"document": 2},
        {"document": None, "quote": None},
    ],
)
def test_a_choice_that_its_quote_does_not_single_out_is_ignored(analyze, choice):
    question, _ = analyze("Compare the Florida deal with Property A", json.dumps(choice))
    assert question.route.document_ids == (A, B, C)
    assert [notice.code for notice in question.notices] == ["unknown_name"]


@pytest.mark.parametrize(
    "text",
    [
        "Compare Property E with Property A",
        "Compare the Denver deal with the last one",
        "What is the property tax?",
        "Which is the cheaper property?",
        "What about the other one?",
    ],
)
def test_the_model_is_not_asked_what_words_settle(analyze, text):
    assert analyze(text, MIAMI)[1] == []


def test_a_failing_model_leaves_the_plain_analysis_and_a_warning(analyze):
    question, _ = analyze("Compare the Florida deal with Property A", "", status=400)
    assert [notice.code for notice in question.notices] == ["model_failed", "unknown_name"]
