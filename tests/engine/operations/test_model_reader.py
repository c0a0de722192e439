"""A model that answers what a page does not say is kept away from plans and cells."""

import json
import re

import pytest

from abreast.engine.answers.operations import OPERATIONS
from abreast.engine.planning.by_model import ModelPlanner
from abreast.engine.planning.scope.analyzer import Analyzer
from abreast.platform.llm.configuration import language_model
from abreast.platform.settings import Settings
from tests.answering import comparer_with, document
from tests.scripted_model import ScriptedModel

PAGE = "<p>The security deposit is $900.</p><p>The security deposit is $700.</p>"
KNOWN = {
    "security deposit": "$700",
    "amount paid in advance": "$300",
    "who lets the hall": "Mill Lane",
}


def answering(guess):
    """Knows a few answers, and says `guess` for the rest."""

    def respond(request):
        aspects = re.findall("<aspect>(.*)</aspect>", request["messages"][-1]["content"])
        said = [(aspect, KNOWN.get(aspect, guess)) for aspect in aspects]
        cells = [{"aspect": aspect, "answer": words, "quote": words} for aspect, words in said]
        return json.dumps({"cells": cells})

    return respond


ONE_WRONG = {"cells": [{"aspect": "daily kitchen charge in 2023", "answer": "$410"}]}


def screened(server, request):
    return Settings(llm_base_url=server.url, llm_model=request.node.name, llm_screening=True)


@pytest.mark.parametrize(
    ("respond", "status", "requests"),
    [
        (answering(None), "found", 3),
        (answering("$445"), "unsure", 1),
        (lambda _: json.dumps(ONE_WRONG), "unsure", 1),
        (lambda _: "Hi", "unsure", 1),
    ],
    ids=["careful", "guesses", "stops after a guess", "no JSON"],
)
def test_a_model_is_screened_once_before_it_reads(
    models, glossary, request, respond, status, requests
):
    with ScriptedModel(respond=respond) as server:
        settings = screened(server, request)
        comparer = comparer_with(models, glossary, settings, language_model(settings))
        cells = [comparer.cell(document(name, PAGE), "security deposit") for name in ("Elm", "Oak")]
    assert [cell.status for cell in cells] == [status] * 2
    assert len(server.requests) == requests


def test_a_server_that_failed_is_screened_again(models, glossary, request):
    with ScriptedModel(respond=answering(None), stumbles=[401]) as server:
        settings = screened(server, request)
        comparer = comparer_with(models, glossary, settings, language_model(settings))
        cells = [comparer.cell(document(name, PAGE), "security deposit") for name in ("Elm", "Oak")]
    assert [cell.status for cell in cells] == ["unsure", "found"]


def test_a_model_that_guesses_does_not_plan(models, glossary, request):
    with ScriptedModel(respond=answering("$445")) as server:
        settings = screened(server, request)
        parts = Analyzer(glossary, settings), glossary, models.embedder, OPERATIONS
        planner = ModelPlanner(*parts, language_model(settings), settings)
        planner.plan("what does it cost us if we bail early", [document("Elm", PAGE)])
    [only] = server.requests
    assert "bail" not in json.dumps(only)
