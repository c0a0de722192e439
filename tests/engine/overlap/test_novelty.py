import json

import pytest

from abreast.engine.overlap.decision import FilterParagraph
from abreast.engine.overlap.novelty import analyse
from abreast.engine.overlap.repetition import RepetitionFilter
from abreast.platform.llm.configuration import language_model
from abreast.platform.settings import Settings
from abreast.platform.work import collect_fallbacks
from tests.scripted_model import ScriptedModel


def test_new_concepts_keep_their_spelling_and_compounds():
    new = FilterParagraph("The roofs are triple-glazed in New York.")
    analysis = analyse(new, [FilterParagraph("The roof is old.")])
    assert analysis.novel_concepts == ("triple-glazed", "New York")
    assert analysis.novelty == pytest.approx(2 / 3, abs=0.001)


@pytest.mark.parametrize(
    ("new", "element"),
    [
        (FilterParagraph("Costs such as tax rise."), "example"),
        (FilterParagraph("Costs rise: C = 2t."), "equation"),
        (FilterParagraph("Costs rise (Section 4.2)."), "reference"),
        (FilterParagraph("Costs are defined as outlays."), "formalism"),
        (FilterParagraph("Costs rise.", depth=2), "depth"),
    ],
)
def test_an_element_is_new_only_once(new, element):
    assert analyse(new, [FilterParagraph("The costs rise every year.", depth=1)]).new_elements == (
        element,
    )
    assert analyse(new, [new]).new_elements == ()


def test_a_new_angle_is_a_new_perspective():
    analysis = analyse(
        FilterParagraph("In practice, costs rise."), [FilterParagraph("In theory, costs rise.")]
    )
    assert analysis.new_perspectives == ("practical",)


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
                judge, models.embedder, settings, [FilterParagraph(SAID)], language_model(settings)
            )
            return repetition.check(FilterParagraph(text)).analysis, scripted.requests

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
