import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.engine.overlap.judge import Judge
from abreast.platform.work import working
from tests.engine.overlap.spies import Broken, Watched

FACTS = [
    "The building has 120 units.",
    "The roof was replaced in 2019.",
    "The tenant pays for water and power.",
]


@pytest.mark.parametrize(
    ("earlier", "new"),
    [
        ("NOI is $1.2M.", "NOI is $1,200,000."),
        ("The lease ends on March 1, 2030.", "The lease ends on 1 March 2030."),
        ("The cap rate is 6.2% [DocA:p5].", "- The **cap rate** is 6.2% [DocA:p9]."),
        ("The tenant cannot sublet.", "In other words, the tenant can't sublet."),
        ("The landlord repairs the roof.", "The roof is repaired by the landlord."),
        ("The tenant keeps the key.", "The key is kept by the tenant."),
        ("The seller bought the site in 2015.", "In 2015, the seller purchased the site."),
        ("The building is close to the subway.", "The building is near the subway."),
        ("The building has 120 units and a large garden.", "The building has 120 units."),
        ("NOI is $1.2M. The cap rate is 6.2%.", "NOI is $1.2M and the cap rate is 6.2%."),
    ],
)
def test_a_restatement_is_the_same(judge, earlier, new):
    assert judge.relate(new, [earlier]).relation == "same"


@pytest.mark.parametrize(
    ("earlier", "new"),
    [
        ("The price is $18.5M.", "The price is $18.5B."),
        ("The price is $18.5M.", "The price is €18.5M."),
        ("Rent is $5,000 per month.", "Rent is $5,000 per year."),
        ("Growth was 3%.", "Growth was -3%."),
        ("The lease ends in May.", "The lease ends in June."),
        ("The lease ends on March 1, 2030.", "The lease ends on March 31, 2030."),
        ("Property A has a new roof.", "Property B has a new roof."),
        ("property b has a new roof.", "property a has a new roof."),
        ("The roof of deal_1 is new.", "The roof of deal_12 is new."),
        ("Harbor has the newer roof.", "Summit has the newer roof."),
        ("The B shares carry a vote.", "The A shares carry a vote."),
        ("The pro forma cap rate is 6.9%.", "The cap rate is 6.9%."),
        ("East does not state the rent.", "Eastside does not state the rent."),
        ("Net income was ($1.2M).", "Net income was $1.2M."),
        ("The guest is allergic to nuts.", "The guest isn't allergic to nuts."),
        ("The tenant may repair the roof.", "The tenant shall repair the roof."),
        ("The tenant may sublet only if the owner agrees.", "The tenant may sublet."),
        ("The lender must notify the borrower.", "The borrower must notify the lender."),
        ("The lender notifies the borrower.", "The lender is notified by the borrower."),
        ("Rent rose from $40 to $45.", "Rent rose from $45 to $40."),
        ("Property A has the higher rent.", "Property A has the lower rent."),
        ("Rent is due before the inspection.", "Rent is due after the inspection."),
        ("The tenant may paint but may not drill.", "The tenant may not paint but may drill."),
        ("Plan A costs $300 and Plan B costs $450.", "Plan B costs $300 and Plan A costs $450."),
        ("Plan A costs $300 and Plan B costs $450.", "Plan A costs $450."),
        ("The deposit is $300 and the fee is $450.", "The deposit is $450 and the fee is $300."),
        ("Property B does not state the occupancy.", "Property B does not state the zoning."),
    ],
)
def test_one_changed_fact_is_a_conflict(judge, earlier, new):
    assert judge.relate(new, [earlier]).relation == "conflicts"


def test_a_guess_from_the_earlier_text_is_not_the_same(judge):
    assert judge.relate("The user likes fantasy.", ["The user is a sci-fi fan."]).relation != "same"


@pytest.mark.parametrize("more", ["The building has 45 parking spaces.", "Pets are welcome."])
def test_three_old_sentences_and_a_new_one_add(judge, more):
    assert judge.relate(" ".join([*FACTS, more]), [" ".join(FACTS)]).relation == "adds"


def test_a_sentence_made_more_exact_adds(judge):
    assert judge.relate(FACTS[1], ["The roof was replaced."]).relation == "adds"


def test_claims_made_across_earlier_texts_are_the_same(judge):
    assert judge.relate(" ".join(reversed(FACTS)), FACTS).relation == "same"


def test_a_pronoun_stands_for_the_name_before_it(judge):
    earlier = ["Property A is in Brooklyn. It is fully leased.", "Property B is in Queens."]
    assert judge.relate("Property B is in Queens. It is fully leased.", earlier).relation != "same"


@pytest.mark.parametrize("earlier", [FACTS, [], [""]])
def test_another_subject_is_unrelated(judge, earlier):
    assert judge.relate("Knead the dough well.", earlier).relation == "unrelated"


def test_a_difference_that_code_finds_needs_no_entailment_model(models):
    entailment = Watched(models.entailment)
    verdict = Judge(models.embedder, entailment).relate("NOI is $1.1M.", ["NOI is $1.2M."])
    assert (verdict.relation, entailment.inputs) == ("conflicts", [])


def test_a_sentence_too_long_for_the_model_is_kept(judge):
    opening = "The site has a lawn and a pond, " * 40
    verdict = judge.relate(f"{opening}and it is dry.", [f"{opening}and it is wet."])
    assert verdict.relation == "adds"
    assert "too long" in verdict.reason


def test_a_failing_model_keeps_the_text_and_says_so(models):
    verdict = Judge(models.embedder, Broken()).relate("The site is big.", ["The site is large."])
    assert verdict.relation == "adds"
    assert "unavailable" in verdict.reason


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(alphabet="ab AB1.,-$%|*_\n[]:=é字", max_size=60))
def test_any_text_repeats_itself(judge, text):
    assert judge.relate(f"Note {text}", [f"Note {text}"]).relation == "same"


def test_the_judge_embeds_a_text_once_for_each_owner(models):
    embedder, counts = Watched(models.embedder), []
    judge = Judge(embedder, models.entailment)
    for owner in ("ann", "ann", "bob"):
        with working(owner=owner):
            judge.vectors.similarities("The rent is due.", ["The roof leaks."])
        counts.append(len(embedder.inputs))
    assert counts == [2, 2, 4]
