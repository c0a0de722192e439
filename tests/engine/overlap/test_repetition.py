import logging

import pytest

from abreast.engine.overlap.decision import Analysis, FilterParagraph
from abreast.engine.overlap.judge import Judge
from abreast.engine.overlap.repetition import RepetitionFilter, propose, tier_of
from abreast.engine.overlap.vectors import Vectors
from tests.engine.overlap.spies import Broken, Watched

SAID = "The lease requires that the tenant insures the building against fire."
AGAIN = "The lease requires that a tenant insures the building against fire!"
OTHER = "Knead the dough and let it rise."
TEMPLATE = (
    "{0} has the higher {2}: {3} [DocA:p5] against {4} [DocB:p3] for {1}, a gap of {5}. "
    "Which is better depends on your criteria."
)
CAP_RATE = ("cap rate", "6.2%", "5.8%", "0.4 percentage points")


@pytest.fixture
def decide(judge, models, settings):
    def check(*texts, **changes):
        repetition = RepetitionFilter(judge, models.embedder, settings.model_copy(update=changes))
        return [repetition.check(FilterParagraph(t) if isinstance(t, str) else t) for t in texts]

    return check


def test_a_repeat_is_skipped_and_points_at_its_original(decide):
    decisions = decide(OTHER, OTHER, SAID, AGAIN)
    assert [d.action for d in decisions] == ["ACCEPT", "SKIP", "ACCEPT", "SKIP"]
    assert [d.similar_to for d in decisions] == [None, 0, None, 2]


def test_earlier_paragraphs_come_first_in_the_numbering(judge, models, settings):
    earlier = [FilterParagraph("Pets are welcome."), FilterParagraph(SAID, section="Insurance")]
    repetition = RepetitionFilter(judge, models.embedder, settings, earlier)
    decisions = [repetition.check(FilterParagraph(text)) for text in (AGAIN, OTHER, OTHER)]
    assert [d.similar_to for d in decisions] == [1, None, 3]
    assert decisions[0].analysis.similar_section == "Insurance"


def test_a_repeat_that_adds_is_flagged_with_what_is_new(decide):
    decision = decide(SAID, f"{SAID} The policy comes from Harbor-Union.")[1]
    assert decision.action == "FLAG"
    assert "Harbor-Union" in decision.analysis.novel_concepts


@pytest.mark.parametrize(
    "slots",
    [
        ("Property A", "Property B", "NOI", "$1.2M", "$1.1M", "$100K"),
        ("Property A", "Property B", "vacancy", *CAP_RATE[1:]),
        ("Property A", "Property B", "pro forma cap rate", "6.9%", "6.5%", CAP_RATE[3]),
        ("Property B", "Property A", *CAP_RATE),
        ("Property A", "Property C", *CAP_RATE),
        ("Harbor Point", "Elm Court", *CAP_RATE),
    ],
)
def test_one_template_filled_differently_is_plainly_accepted(decide, slots):
    first = TEMPLATE.format("Property A", "Property B", *CAP_RATE)
    assert decide(first, TEMPLATE.format(*slots))[1].action == "ACCEPT"


def test_a_paragraph_made_of_two_earlier_ones_is_skipped(decide):
    flood = "The lease also requires the tenant to insure the stock against flood."
    assert decide(SAID, flood, f"{SAID} {flood}")[2].action == "SKIP"


def test_the_end_of_a_long_paragraph_counts(decide):
    long = " ".join(
        f"Suite {n} has a kitchen, a balcony and a view of the park." for n in range(40)
    )
    assert decide(long, f"{long} {SAID}")[1].action == "FLAG"
    assert decide(f"{long} Rent is $900.", f"{long} Rent is $950.")[1].action == "ACCEPT"
    ending = " ".join([SAID] * 15)
    assert decide(f"{long} {ending}", ending)[1].action == "SKIP"


def test_another_depth_moves_a_near_repeat_to_the_next_tier(decide):
    texts = FilterParagraph(SAID, depth=0), FilterParagraph(f"In practice, {SAID.lower()}", depth=1)
    assert decide(*texts, repetition_other_depth_threshold=1)[1].analysis.tier == "medium"
    assert decide(*texts, repetition_other_depth_threshold=0.9)[1].analysis.tier == "high"


def test_never_skip_flags_instead(decide):
    assert decide(SAID, SAID, repetition_never_skip=True)[1].action == "FLAG"


@pytest.mark.parametrize(
    ("text", "setting", "by_default"),
    [
        (SAID, "repetition_check_paragraphs", "SKIP"),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "repetition_check_tables", "SKIP"),
        ("$$S = A / 4G$$", "repetition_check_equations", "ACCEPT"),
        (FilterParagraph(SAID, content_type="equation"), "repetition_check_equations", "ACCEPT"),
    ],
)
def test_each_content_type_has_a_switch(decide, text, setting, by_default):
    assert decide(text, text)[1].action == by_default
    assert decide(text, text, **{setting: True})[1].action == "SKIP"
    assert decide(text, text, **{setting: False})[1].action == "ACCEPT"


@pytest.mark.parametrize("new", ["y = x + 2", "y = x / 2", "y = (x - 2)!", "x = y - 2"])
def test_an_equation_with_another_sign_is_kept(decide, new):
    assert decide("y = x - 2", new, repetition_check_equations=True)[1].action != "SKIP"


@pytest.mark.parametrize("text", ["", " \n", "[DocA:p5]"])
def test_text_without_content_is_accepted(decide, text):
    assert [d.action for d in decide(text, text, SAID)] == ["ACCEPT"] * 3


def test_every_decision_is_logged_without_the_text(decide, caplog):
    with caplog.at_level(logging.INFO, logger="abreast.engine.overlap"):
        decisions = decide(SAID, AGAIN, SAID.replace("fire", "Martians"))
    for decision, line in zip(decisions, caplog.messages, strict=True):
        assert decision.action in line and decision.reason in line
        assert f"{decision.similarity:.3f}" in line
    assert not any(word in caplog.text for word in ("tenant", "fire", "Martians"))


def test_an_exact_repeat_needs_no_model(settings):
    broken = Broken()
    repetition = RepetitionFilter(Judge(broken, broken), broken, settings, [FilterParagraph(SAID)])
    assert repetition.check(FilterParagraph(f"**{SAID}** [DocA:p2]")).action == "SKIP"


def test_a_failing_embedder_keeps_the_text_and_says_so(settings):
    broken = Broken()
    repetition = RepetitionFilter(Judge(broken, broken), broken, settings, [FilterParagraph(SAID)])
    decision = repetition.check(FilterParagraph(AGAIN))
    assert decision.action == "ACCEPT"
    assert "unavailable" in decision.reason


def test_a_later_turn_embeds_only_its_own_paragraph(models, settings):
    embedder, entailment = Watched(models.embedder), Watched(models.entailment)
    judge = Judge(embedder, entailment)
    history = [FilterParagraph(f"Suite {n} has a balcony.") for n in range(10)]
    RepetitionFilter(judge, embedder, settings, history).check(FilterParagraph(OTHER))
    embedder.inputs.clear()
    RepetitionFilter(judge, embedder, settings, history).check(FilterParagraph(SAID))
    assert [text.strip() for text in embedder.inputs] == [SAID]
    assert entailment.inputs == []


def test_the_cache_forgets_the_least_recently_used(models):
    embedder = Watched(models.embedder)
    vectors = Vectors(embedder, size=2)
    for text in ["one", "two", "one", "three", "one", "two"]:
        vectors.similarities(text, [])
    assert [text.strip() for text in embedder.inputs] == ["one", "two", "three", "two"]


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
        before = [FilterParagraph(old) for old in earlier]
        return RepetitionFilter(judge, models.embedder, settings, before).examine(
            FilterParagraph(text)
        )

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
    suites = [
        FilterParagraph(f"Suite {n} has a balcony, a roof light and power.") for n in range(200)
    ]
    earlier = [*suites[:100], FilterParagraph(BUILDING), *suites[100:]]
    repetition = RepetitionFilter(Judge(embedder, models.entailment), embedder, settings, earlier)
    decision = repetition.check(FilterParagraph(f"{UNITS} In 2019 the roof was replaced."))
    assert (decision.action, decision.similar_to) == ("SKIP", 100)
    assert len(embedder.inputs) < 25


@pytest.mark.parametrize(
    ("similarity", "at_other_depth", "tier"),
    [
        (0.95, True, "high"),
        (0.94, True, "medium"),
        (0.90, False, "high"),
        (0.89, False, "medium"),
        (0.75, False, "medium"),
        (0.74, False, "low"),
        (0.60, False, "low"),
        (0.59, False, "none"),
    ],
)
def test_each_tier_starts_at_its_threshold(settings, similarity, at_other_depth, tier):
    assert tier_of(similarity, at_other_depth, settings) == tier


@pytest.mark.parametrize(
    ("analysis", "action"),
    [
        (Analysis(tier="high", novelty=1), "SKIP"),
        (Analysis(tier="medium", novelty=0.40), "FLAG"),
        (Analysis(tier="medium", novelty=0.39), "SKIP"),
        (Analysis(tier="medium", new_perspectives=("legal",)), "FLAG"),
        (Analysis(tier="low", new_elements=("example",)), "ACCEPT"),
        (Analysis(tier="low", novelty=1), "FLAG"),
        (Analysis(tier="none"), "ACCEPT"),
    ],
)
def test_each_tier_proposes_by_its_own_rule(settings, analysis, action):
    assert propose(analysis, settings)[0] == action
