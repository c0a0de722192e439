from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.planning.scope.analyzer import Analyzer
from abreast.engine.planning.scope.question import Route
from abreast.platform.settings import Settings
from tests.engine.planning.scope.chats import chat, document

GLOSSARY = load_glossary()
TWO = chat("Property_A.pdf; Property_B.pdf")
FOUR = chat("PropA.pdf; PropB.pdf; PropC.pdf; PropD.pdf")
LINES = Path(__file__).with_name("questions.txt").read_text("utf-8").splitlines()


def analyze(text, documents=TWO, previous=None, **options):
    return Analyzer(GLOSSARY, Settings(**options)).analyze(text, documents, previous)


def labelled_questions():
    for line in LINES:
        if line.startswith("["):
            documents = chat(line.strip("[]"))
        elif not line.startswith("#"):
            text, route, *aspects = (part.strip() for part in line.split("|"))
            yield pytest.param(documents, text, route, aspects, id=text)


@pytest.mark.parametrize(("documents", "text", "route", "aspects"), list(labelled_questions()))
def test_a_question_is_routed_as_labelled(documents, text, route, aspects):
    previous = None
    for message in text.split(" >> "):
        question = analyze(message, documents, previous)
        previous = question.route

    ids = [d.id for d in documents]
    places = "".join(str(ids.index(id)) for id in question.route.document_ids)
    codes = [notice.code for notice in question.notices]
    assert " ".join([question.route.mode[0], places, *codes]) == route
    if aspects:
        assert "; ".join(question.route.aspects) == aspects[0]


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("Compare the cap rates", "differences"),
        ("Similarities and differences?", "differences"),
        ("What do they have in common?", "similarities"),
        ("Which is cheaper?", "lowest"),
        ("Which is less expensive?", "lowest"),
        ("Which has the higher occupancy?", "highest"),
        ("Which has fewer units?", "lowest"),
        ("Rank them by NOI", "highest"),
        ("Which is better?", "better"),
        ("Which one should I buy?", "better"),
    ],
)
def test_the_goal_is_what_the_conclusion_should_answer(text, goal):
    assert analyze(text).goal == goal


def test_an_unknown_name_is_quoted_beside_the_names_that_exist():
    (notice,) = analyze("Compare Property A with Zephyr Plaza").notices
    assert "“Zephyr Plaza”" in notice.text
    assert "Property A and Property B" in notice.text


def test_of_too_many_documents_those_that_speak_of_the_aspect_are_compared():
    flood = ["Flood insurance costs $8,000."]
    documents = [document(f"Site {n}.pdf", more=flood * (n in (2, 4, 5))) for n in range(1, 6)]
    question = analyze("Compare the flood insurance", documents)

    assert question.route.document_ids == tuple(documents[n].id for n in (1, 3, 4))
    assert "Site 2, Site 4 and Site 5" in question.notices[0].text
    assert "Compare Site 2 with Site 1" in question.notices[0].text


def test_the_limit_on_documents_is_a_setting():
    question = analyze("Compare the prices", FOUR, comparison_max_documents=4)
    assert len(question.route.document_ids) == 4
    assert not question.notices


def test_with_comparison_switched_off_every_question_is_standard():
    question = analyze("Compare the prices", FOUR, comparison_enabled=False)
    assert question.route == Route("standard", tuple(d.id for d in FOUR), ("prices",))
    assert not question.notices


def test_a_follow_up_leaves_out_a_document_that_was_removed():
    previous = Route("comparison", (FOUR[3].id, "removed", FOUR[1].id), ("price",))
    assert analyze("And the NOI?", FOUR, previous).route.document_ids == (FOUR[3].id, FOUR[1].id)


def test_the_query_has_no_document_names():
    assert analyze("Is Property B's roof leaking?").query == "Is roof leaking?"


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Sales in 2023 and 2022", "Sales in 2023 and 2022"),
        ("Acme 2023 sales against 2022", "2023 sales against 2022"),
        ("FY23 sales", "FY23 sales"),
        ("Who audited the 2023 report?", "Who audited the ?"),
    ],
)
def test_a_year_is_a_period_and_not_the_name_of_the_only_document(text, query):
    assert analyze(text, chat("Acme_2023.pdf")).query == query


def test_a_place_to_select_by_stays_in_the_query():
    question = analyze("Which ones are in Reno?", chat("a.pdf@Reno; b.pdf@Boise"))
    assert question.query == "Which ones are in Reno?" and not question.names_documents


def test_the_query_of_a_follow_up_is_filled_in():
    previous = Route("standard", (FOUR[2].id,), ("cap rate",))
    assert analyze("What about Property D?", FOUR, previous).query == "cap rate"


VOCABULARY = sorted({word for line in LINES for word in line.split()})


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    text=st.text(max_size=40) | st.lists(st.sampled_from(VOCABULARY), max_size=9).map(" ".join),
    files=st.lists(st.text(max_size=8) | st.sampled_from(VOCABULARY), min_size=1, max_size=5),
    follows=st.booleans(),
)
def test_any_message_gets_a_usable_route(text, files, follows):
    documents = [document(name, city=f"City{n}") for n, name in enumerate(files)]
    previous = Route("comparison", (documents[-1].id, "removed"), ("price",)) if follows else None
    route = analyze(text, documents, previous).route

    assert len(set(route.document_ids)) == len(route.document_ids) > 0
    assert set(route.document_ids) <= {d.id for d in documents}
    assert route.mode == "standard" or 2 <= len(route.document_ids) <= 3
