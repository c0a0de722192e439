import json

import pytest

from abreast.engine.overlap.decision import Paragraph
from abreast.engine.overlap.repetition import RepetitionFilter
from abreast.platform.llm.configuration import language_model
from abreast.platform.settings import Settings
from abreast.platform.work import collect_fallbacks
from tests.scripted_model import ScriptedModel

SAID = "The tenant insures the building against fire."
MORE = f"{SAID} Flood cover costs $900."


@pytest.fixture
def analysed(judge, models):
    """The analysis of a text after SAID, and the model's requests. Every overlap is medium."""

    def analyse(reply, text=MORE):
        with ScriptedModel(reply if isinstance(reply, str) else json.dumps(reply)) as scripted:
            settings = Settings(
                llm_base_url=scripted.url,
                llm_model="scripted",
                repetition_medium_threshold=0.6,
                repetition_high_threshold=0.99,
                repetition_other_depth_threshold=0.99,
            )
            repetition = RepetitionFilter(
                judge, models.embedder, settings, [Paragraph(SAID)], language_model(settings)
            )
            return repetition.check(Paragraph(text)).analysis, scripted.requests

    return analyse


def test_the_model_names_the_concepts(analysed):
    analysis, (request,) = analysed({"new": ["flood cover", "$900"], "known": ["tenant", "fire"]})
    assert (analysis.novel_concepts, analysis.novelty) == (("flood cover", "$900"), 0.5)
    assert analysis.concepts_by == "model"
    assert json.loads(request["messages"][-1]["content"]) == {"earlier": [SAID], "text": MORE}


def test_invented_and_old_concepts_are_not_new_but_a_missed_figure_is(analysed):
    analysis, _ = analysed({"new": ["earthquake", "lood", "", "the building"], "known": ["$900"]})
    assert analysis.novel_concepts == ("$900",)


def test_concepts_that_are_all_invented_leave_those_of_the_words(analysed):
    analysis, _ = analysed({"new": ["earthquake"], "known": []})
    assert (analysis.concepts_by, analysis.novel_concepts[0]) == ("words", "Flood")


def test_a_failed_model_leaves_those_of_the_words_and_says_so(analysed):
    with collect_fallbacks() as notices:
        analysis, _ = analysed("I cannot help with that.")
    assert (analysis.concepts_by, analysis.novel_concepts[0]) == ("words", "Flood")
    assert [notice.code for notice in notices] == ["model_failed"]


@pytest.mark.parametrize("text", [SAID, "Knead the dough and let it rise."])
def test_the_model_is_not_asked_where_concepts_decide_nothing(analysed, text):
    assert analysed({"new": [], "known": []}, text)[1] == []
