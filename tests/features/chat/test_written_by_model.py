import json

import pytest

from abreast.platform.llm.language import PromptMessage, prompt_tokens
from abreast.platform.settings import Settings
from tests.answering import document
from tests.scripted_model import ScriptedModel

CLAIM = "Put plainly, Elm has the higher rent, $2,400 against $1,900 [DocA:p1]."
LEAD = "Elm has the higher rent, by $500"


def material_of(request):
    return json.loads(request["messages"][-1]["content"])


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def lease(chat, model):
    text = (
        "<p>The tenant shall pay a monthly rent of $2,400. The security deposit is $900.</p>",
        "<p>4. Repairs</p><p>The landlord shall maintain the roof. Repairs were delayed because "
        "the contractor went bankrupt.</p>",
    )
    model.status = 200
    settings = Settings(llm_base_url=model.url, llm_model="scripted")
    return chat(document("Elm", *text), settings=settings)


@pytest.fixture
def written(chat, flats):
    def ask(*reply, question="Compare the rent", **script):
        with ScriptedModel("\n\n".join(reply), **script) as model:
            settings = Settings(llm_base_url=model.url, llm_model="scripted")
            return chat(*flats[:2], settings=settings).ask(question), model.requests

    return ask


def test_the_model_writes_the_prose_and_code_the_table(written):
    answer, (*_, request) = written(CLAIM)
    lead, prose, conclusion = answer.paragraphs
    assert lead.startswith(LEAD) and prose == CLAIM and conclusion.startswith("**In short:**")
    assert answer.values("Rent") == [2400, 1900]
    assert "$2,400" in answer.events["paragraph"][1]["citations"][0]["quote"]
    material = material_of(request)
    assert material["opening"] == lead
    assert {passage["mark"] for passage in material["passages"]} == {"[DocA:p1]", "[DocB:p1]"}


def test_a_repeated_paragraph_is_held_back(written):
    repeat = CLAIM.replace("has the", "has a")
    answer, _ = written(CLAIM, repeat)
    assert answer.paragraphs[1:-1] == [CLAIM]
    assert [held["text"] for held in answer.events["skipped"]] == [repeat]


def test_a_mark_for_a_page_that_was_not_supplied_is_taken_out(written):
    answer, _ = written("Elm costs more [DocA:p7].")
    assert "p7" not in answer.markdown


@pytest.mark.parametrize("script", [{"status": 400}, {}], ids=["refuses", "says nothing"])
def test_the_composer_answers_when_the_model_fails(written, script):
    answer, _ = written(**script)
    assert answer.warnings == ["model_failed"]
    assert "Elm has the higher rent" in answer.paragraphs[-2]


def test_a_cut_stream_keeps_its_whole_paragraphs_only(written):
    answer, _ = written(CLAIM, "On the other", cut=True)
    assert answer.warnings == ["model_failed"]
    assert answer.paragraphs[1] == CLAIM
    assert "On the other" not in answer.markdown


def test_the_model_is_not_asked_what_the_documents_do_not_say(written):
    answer, requests = written(CLAIM, question="Is there a swimming pool?")
    assert (answer.warnings, requests) == (["not_found"], [])


def test_a_false_paragraph_is_marked_in_its_event_and_in_the_markdown(written):
    answer, _ = written(CLAIM, "Oak asks a deposit of $987 [DocB:p1].")
    _, true, false, _ = answer.events["paragraph"]
    assert (true["verified"], true["doubts"], false["verified"]) == (True, [], False)
    assert "$987" in false["doubts"][0]
    assert answer.markdown.count("Unverified") == 1
    assert answer.markdown.index("Unverified") > answer.markdown.index("$987")


def test_prose_with_nothing_verified_gives_way_to_the_keyless_answer(written, chat, flats):
    answer, _ = written("Oak has a rent of $2,400 [DocB:p1].", "Elm has a garden [DocA:p1].")
    assert answer.warnings == ["unverified"]
    assert answer.markdown == chat(*flats[:2]).ask("Compare the rent").markdown


def test_true_prose_that_misses_the_point_does_not_displace_the_value(lease, model):
    model.reply = "The landlord has to maintain the roof [DocA:p2]."
    lead, prose = lease.ask("What is the deposit?").events["paragraph"]
    assert "**$900**" in lead["markdown"] and lead["citations"]
    assert (prose["markdown"], prose["verified"]) == (model.reply, True)


def test_a_summary_that_leaves_out_the_key_values_is_followed_by_them(lease, model):
    model.reply = "The landlord has to maintain the roof [DocA:p2]."
    answer = lease.ask("Summarize it")
    assert model.reply in answer.paragraphs
    assert "$2,400" in answer.markdown and "$900" in answer.markdown


def test_a_model_that_rambles_is_stopped(lease, model):
    model.reply = "\n\n".join(
        ["The landlord has to maintain the roof [DocA:p2]."]
        + [f"This is remark {number}, which goes on for a while." for number in range(60)]
    )
    answer = lease.ask("What is the deposit?")
    assert len(answer.paragraphs) + len(answer.events["skipped"]) < 15


def test_the_last_two_turns_are_sent_only_where_the_question_needs_them(lease, model):
    model.reply = "The landlord has to maintain the roof [DocA:p2]."
    for question in ("What is the rent?", "Summarize it", "What is the deposit?"):
        lease.ask(question)
    lease.ask("Why were the roof repairs delayed?")
    assert "earlier" not in material_of(model.requests[-1])
    lease.ask("Why did that happen?")
    deposit, repairs = material_of(model.requests[-1])["earlier"]
    assert "$900" in deposit["answer"] and "repairs" in repairs["question"]


def test_a_draft_is_written_from_the_key_cells_and_what_was_last_cited(lease, model):
    letter = [
        "Dear landlord,",
        "The rent is $2,400 a month. I propose $2,200, and hope that we can agree.",
        "The landlord has to maintain the roof [DocA:p2].",
        "I have paid a deposit of $5,000.",
    ]
    model.reply = "\n\n".join(letter)
    for _ in range(2):  # A second draft is no repeat to hold back.
        answer = lease.ask("Draft an email to the landlord proposing $2,200")
        assert answer.events["route"][0]["plan"]["operation"] == "draft"
        assert (answer.paragraphs, answer.warnings) == (letter, ["drafted"])
        assert [own["verified"] for own in answer.events["paragraph"]] == [True] * 3 + [False]
    sent = [passage["text"] for passage in material_of(model.requests[-1])["passages"]]
    assert "roof" in sent[0] and "$900" in " ".join(sent)


def test_a_draft_that_fails_says_so(lease, model):
    model.status = 400
    answer = lease.ask("Translate section 4 into German")
    assert answer.warnings == ["model_failed"]
    assert "could not be written" in answer.markdown


def test_progress_comes_before_the_first_paragraph_and_tokens_are_counted(written):
    answer, _ = written(CLAIM)
    assert any("token" in progress["text"] for progress in answer.events["progress"])
    assert answer.events["usage"] == [{"input_tokens": 31, "output_tokens": 7, "estimated": False}]


def test_passages_are_left_out_until_the_prompt_fits(chat):
    with ScriptedModel("Yes.") as model:
        settings = Settings(
            llm_base_url=model.url, llm_model="scripted", llm_max_tokens=100, llm_context_tokens=550
        )
        answer = chat("Property_A", settings=settings).ask("What is the cap rate?")
    messages = [PromptMessage(**message) for message in model.requests[-1]["messages"]]
    assert prompt_tokens(messages) <= 450
    assert "6.2%" in messages[-1].content
    assert "context_full" in answer.warnings
