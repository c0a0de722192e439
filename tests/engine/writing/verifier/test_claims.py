from decimal import Decimal

import pytest

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column
from abreast.engine.compare.rows import make_row
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.verifier.claims import MOST_PAIRS
from abreast.engine.writing.verifier.evidence import Evidence
from abreast.engine.writing.verifier.verify import verify
from tests.answering import FailingModel

PLANS = Evidence(
    [Column("a", "Silver", "DocA"), Column("b", "Gold", "DocB")],
    [
        Citation("a", 1, "The plan does not cover dental care. Members choose any doctor.", ()),
        Citation("a", 2, "The insurer pays for ambulance rides. The deductible is $500.", ()),
        Citation("b", 1, "The plan covers dental care. Members choose any doctor.", ()),
    ],
    [
        make_row(
            "Premium", [Cell("a", "found", "$90", Decimal(90), "USD"), Cell("b", "not_stated", "")]
        )
    ],
    asked="Write to ask for a deductible of $300 on policy KX-77",
)


@pytest.mark.parametrize(
    "text",
    [
        "Dental care is not covered by Silver [DocA:p1].",
        "Both plans let members choose their doctor [DocA:p1] [DocB:p1].",
        "Silver does not cover dental care [DocA:p1], while Gold covers dental care [DocB:p1].",
        "Silver has a premium of $90. Gold does not state its premium.",
        "**Dental care**\nGold covers dental care [DocB:p1]. This suggests that it suits families.",
    ],
)
def test_words_that_follow_from_the_sources_are_verified(text, models):
    assert verify(text, PLANS, models.entailment).doubts == ()


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Silver covers dental care [DocA:p1].", "“Silver covers dental care” in Silver"),
        ("Both plans cover dental care [DocA:p1] [DocB:p1].", "dental care” in Silver"),
        ("The insurer pays for ambulance rides [DocA:p1].", "ambulance"),
        ("The deductible is $500 [DocA:p2]. Eye tests are free.", "Eye tests are free"),
        ("Silver costs $90 [DocA:p1], but Gold excludes dental care [DocB:p1].", "Gold excludes"),
        ("Yes. Gold covers dental care [DocB:p1].", "“Yes”"),
    ],
)
def test_words_that_do_not_are_named(text, doubt, models):
    (said,) = verify(text, PLANS, models.entailment).doubts
    assert doubt in said


@pytest.mark.parametrize(
    ("text", "verified"),
    [
        ("Dear Sir, I hope that you are well.", True),
        ("The deductible on policy KX-77 is $500. Please lower it to $300.", True),
        ("Der Versicherer bezahlt die Fahrten mit dem Krankenwagen [DocA:p2].", True),
        ("The deductible is $300 [DocA:p2].", False),
        ("Please lower it to $250.", False),
        ("You wrote that “all treatment is always free”.", False),
        ("Silver covers dental care [DocA:p1].", False),
    ],
)
def test_a_draft_claims_only_its_figures_quotations_and_cited_sentences(text, verified, models):
    assert verify(text, PLANS, models.entailment, is_draft=True).verified is verified


def test_a_long_paragraph_costs_no_more_than_a_few_readings(models):
    pairs = []

    class Counting:
        def infer(self, asked):
            pairs.extend(asked)
            return models.entailment.infer(asked)

    text = "Gold covers dental care [DocB:p1]. " * (MOST_PAIRS + 1)
    assert not verify(text, PLANS, Counting()).verified
    assert len(pairs) == MOST_PAIRS


def test_without_its_model_a_claim_is_not_called_verified():
    (doubt,) = verify("Gold covers dental care [DocB:p1].", PLANS, FailingModel()).doubts
    assert "could not be checked" in doubt
