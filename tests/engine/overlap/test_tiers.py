import pytest

from abreast.engine.overlap.decision import Analysis, Paragraph
from abreast.engine.overlap.novelty import analyse
from abreast.engine.overlap.tiers import propose, tier_of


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


def test_new_concepts_keep_their_spelling_and_compounds():
    new = Paragraph("The roofs are triple-glazed in New York.")
    analysis = analyse(new, [Paragraph("The roof is old.")])
    assert analysis.novel_concepts == ("triple-glazed", "New York")
    assert analysis.novelty == pytest.approx(2 / 3, abs=0.001)


@pytest.mark.parametrize(
    ("new", "element"),
    [
        (Paragraph("Costs such as tax rise."), "example"),
        (Paragraph("Costs rise: C = 2t."), "equation"),
        (Paragraph("Costs rise (Section 4.2)."), "reference"),
        (Paragraph("Costs are defined as outlays."), "formalism"),
        (Paragraph("Costs rise.", depth=2), "depth"),
    ],
)
def test_an_element_is_new_only_once(new, element):
    assert analyse(new, [Paragraph("The costs rise every year.", depth=1)]).new_elements == (
        element,
    )
    assert analyse(new, [new]).new_elements == ()


def test_a_new_angle_is_a_new_perspective():
    analysis = analyse(Paragraph("In practice, costs rise."), [Paragraph("In theory, costs rise.")])
    assert analysis.new_perspectives == ("practical",)
