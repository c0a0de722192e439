"""Whole paragraphs through the filter, claim by claim."""

import pytest

from abreast.engine.overlap.decision import Paragraph
from abreast.engine.overlap.judge import Judge
from abreast.engine.overlap.repetition import RepetitionFilter
from tests.engine.overlap.spies import Watched

UNITS = "Alder Court has 120 apartments on six floors."
ROOF = "The roof was replaced in 2019."
BILLS = "Tenants pay for water and power."
RATE = "The loan carries an interest rate of 5.4%."
CRIME = "Crime has fallen since 2015."
BUILDING = f"{UNITS} {ROOF} {BILLS}"
LOAN = f"{RATE} The lender may call it if payments are late. It matures on March 1, 2030."
AREA = f"The neighbourhood has two schools and a hospital. {CRIME}"


@pytest.fixture
def examine(judge, models, settings):
    def examine(text, earlier=(BUILDING, LOAN, AREA)):
        before = [Paragraph(old) for old in earlier]
        return RepetitionFilter(judge, models.embedder, settings, before).examine(Paragraph(text))

    return examine


@pytest.mark.parametrize(
    ("text", "sources"),
    [
        (BILLS, {BUILDING}),
        (f"{ROOF} {RATE}", {BUILDING, LOAN}),
        (f"{UNITS} {RATE}", {BUILDING, LOAN}),
        (f"{BUILDING} {LOAN}", {BUILDING, LOAN}),
        (f"{CRIME} {RATE} {ROOF}", {BUILDING, LOAN, AREA}),
        (
            "Water and power are paid for by tenants. The interest rate on the loan is 5.4%.",
            {BUILDING, LOAN},
        ),
        (
            "There are 120 apartments on six floors at Alder Court. In 2019 the roof was replaced.",
            {BUILDING},
        ),
    ],
)
def test_claims_that_were_all_made_before_are_skipped_and_traced(examine, text, sources):
    checked = examine(text)
    assert (checked.decision.action, set(checked.earlier)) == ("SKIP", sources)


@pytest.mark.parametrize(
    "text",
    [
        f"{BUILDING} There are 45 parking spaces.",
        BUILDING.replace("six floors", "six floors and 45 parking spaces"),
    ],
)
def test_three_repeated_sentences_and_one_figure_are_flagged_with_that_figure(examine, text):
    decision = examine(text).decision
    assert (decision.action, decision.analysis.relation) == ("FLAG", "adds")
    assert any("45" in concept for concept in decision.analysis.novel_concepts)


@pytest.mark.parametrize(
    "text",
    [
        BUILDING.replace("2019", "2021"),
        BUILDING.replace("Alder Court", "Birch House"),
        f"{ROOF} {RATE.replace('5.4', '5.9')}",
        f"{ROOF} {RATE} The fee is $900.",
        f"{ROOF} {RATE} Tenants do not pay for water and power.",
        "The roof was replaced in 2015. Crime has fallen since 2019.",
    ],
)
def test_one_new_or_changed_claim_among_old_ones_is_shown(examine, text):
    assert examine(text).decision.action != "SKIP"


@pytest.mark.parametrize(
    ("earlier", "subject"),
    [
        ("Alder Court is in Tacoma. It is fully leased.", "Birch Court"),
        ("The annex is small. It is fully leased.", "Birch Court"),
        ("At Elm Street North the rent is low. It is fully leased.", "Elm Street South"),
    ],
)
def test_an_old_sentence_under_another_subject_is_shown(examine, earlier, subject):
    opening = f"{subject} is in Portland."
    assert examine(f"{opening} It is fully leased.", [earlier, opening]).decision.action != "SKIP"


def test_only_unchanged_sentences_count_as_the_same_wording(examine):
    assert examine(f"{RATE} {ROOF}").decision.analysis.same_wording
    assert not examine(f"{RATE} In 2019 the roof was replaced.").decision.analysis.same_wording


def test_a_repeat_is_found_in_a_long_chat_without_embedding_all_of_it(models, settings):
    embedder = Watched(models.embedder)
    suites = [Paragraph(f"Suite {n} has a balcony, a roof light and power.") for n in range(200)]
    earlier = [*suites[:100], Paragraph(BUILDING), *suites[100:]]
    repetition = RepetitionFilter(Judge(embedder, models.entailment), embedder, settings, earlier)
    decision = repetition.check(Paragraph(f"{UNITS} In 2019 the roof was replaced."))
    assert (decision.action, decision.similar_to) == ("SKIP", 100)
    assert len(embedder.inputs) < 25
