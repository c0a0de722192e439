from decimal import Decimal

import pytest

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column
from abreast.engine.compare.rows import make_row
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.verifier.evidence import Evidence
from abreast.engine.writing.verifier.verify import verify

COLUMNS = [Column(id, f"Property {id.upper()}", f"Doc{id.upper()}") for id in "abc"]


def cited(document_id, page, quote):
    return Citation(document_id, page, quote, ())


def row(aspect, unit, page, *printed):
    cells = [
        Cell(id, "found", text, Decimal(value), unit, citation=cited(id, page, f"{aspect} {text}"))
        for id, (text, value) in zip("abc", printed, strict=False)
    ]
    return make_row(aspect, cells)


RATES = [("6.2%", "6.2"), ("5.8%", "5.8"), ("7.1%", "7.1")]
TWO = Evidence(
    COLUMNS[:2],
    [
        cited("a", 2, "The roof was replaced in 2019 at a cost of $240,000."),
        cited("a", 4, "Under Section 7.3 the loan runs for 24 months, until March 1, 2027."),
        cited("b", 4, "The building has 120 units, and tenants may not sublet their homes."),
        cited("b", 5, "(in thousands) Repairs 1,250"),
    ],
    [
        row("Cap rate", "%", 2, *RATES[:2]),
        row("NOI", "USD", 3, ("$1,234,000", 1_234_000), ("$1,134,000", 1_134_000)),
        row("Occupancy", "%", 3, ("95%", 95), ("91%", 91)),
    ],
    asked="Which meets my minimum cap rate of 6%?",
)
THREE = Evidence(COLUMNS, [], [row("Cap rate", "%", 2, *RATES)])


@pytest.mark.parametrize(
    "text",
    [
        "Put plainly, Property A has the higher cap rate, 6.2% against 5.8% [DocA:p2] [DocB:p2].",
        "Property A's cap rate is 6.2% [DocA:p2], while Property B's is 5.8% [DocB:p2].",
        "The cap rate is 5.8% for Property B and 6.2% for Property A.",
        "It is 6.2% for Property A, and Property B has 5.8%.",
        "Property A and Property B have cap rates of 6.2% and 5.8%, respectively.",
        "Cap rates are 6.2% and 5.8% for Property A and Property B respectively.",
        "Property A has a higher cap rate than Property B (6.2% vs. 5.8%).",
        "Property B's cap rate is lower than Property A's 6.2%.",
        "Property B is lower than Property A, at 5.8%.",
        "Unlike Property A, Property B is 91% occupied.",
        "At 6.2%, Property A yields more than Property B.",
        "The 6.2% cap rate of Property A beats the 5.8% cap rate of Property B.",
        "Property A offers 6.2%, 0.4 percentage points more than Property B.",
        "Property A leads by 40 basis points, and its NOI is $100,000 higher, or 8.8% more.",
        "**Property A** earns **$1.2 million** [DocA:p3]. Its roof dates from 2019 [DocA:p2].",
        "Property A earns about $1.23M, and B earns $1.134M.",
        "Property A's loan runs two years, until March 1, 2027, under Section 7.3 [DocA:p4].",
        "Property B says that “tenants may not sublet their homes” [DocB:p4].",
        "Property B spent $1.25 million on repairs [DocB:p5].",
        "The two properties show three key differences [DocA:p2].",
        "1. Property A: 6.2%\n2. Property B: 5.8%",
        "| | Property A | Property B |\n|---|---|---|\n| Cap rate | 6.2% | 5.8% |",
        "Cap rates lie between 5.8% and 6.2%.",
        "Only Property A, at 6.2%, meets your minimum of 6%.",
        "Property B earns 8.1% less than Property A.",
        "Overall, Property A has the higher NOI.",
        "Property B has higher occupancy risk [DocB:p3].",
    ],
)
def test_what_the_sources_bear_out_is_verified(text):
    assert verify(text, TWO).doubts == ()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Property B is priced at $987,654 [DocA:p2] [DocB:p2].", "$987,654"),
        ("Curiously, Property A has a cap rate of 5.8% [DocA:p2] [DocB:p2].", "for Property A"),
        ("Property B yields more, 6.2% against 5.8% [DocA:p2] [DocB:p2].", "for Property B"),
        ("The cap rate is 6.2% for Property B and 5.8% for Property A.", "for Property B"),
        ("Property A and Property B have cap rates of 5.8% and 6.2%.", "for Property A"),
        ("Property A and Property B both have a cap rate of 6.2%.", "for Property B"),
        ("At 5.8%, Property A is the dearer one.", "for Property A"),
        ("At 5.8%, Property A yields less than Property B.", "for Property A"),
        ("Property B is cheap [DocB:p2]. Its cap rate is 6.2% [DocA:p2].", "for Property B"),
        ("Property A is fine [DocA:p2]. The cap rate is 5.8% there.", "for Property A"),
        ("## Property A\n- Cap rate: 5.8%", "for Property A"),
        ("DocB is the best, at 6.2%.", "for Property B"),
        ("| | Property A | Property B |\n|---|---|---|\n| Cap rate | 5.8% | 6.2% |", "5.8%"),
        ("The cap rate is 6.2% [DocB:p2].", "wrong document"),
        ("Property A has a cap rate of 95% [DocA:p3].", "Occupancy"),
        ("Property A has a cap rate of 6% [DocA:p2].", "6%"),
        ("Property A has a cap rate of 0.4% [DocA:p2].", "0.4%"),
        ("Property A leads by 0.6 percentage points.", "0.6"),
        ("Property A earns $1.2 billion [DocA:p3].", "billion"),
        ("Property A earns €1,234,000 [DocA:p3].", "€"),
        ("Property A's loan runs for 24 years [DocA:p4].", "24 years"),
        ("Property A's loan ends on March 2, 2027 [DocA:p4].", "March 2"),
        ("Property B has 120 units [DocB:p2].", "120"),
        ("Property B has ninety units [DocB:p4].", "ninety"),
        ("Property B has two units [DocB:p4].", "two"),
        ("Property A's roof dates from 2020 [DocA:p2].", "2020"),
        ("See page 77 of Property A [DocA:p2].", "77"),
        ("Property B has the higher cap rate [DocB:p2].", "higher"),
        ("Property A's NOI is lower than Property B's [DocA:p3].", "lower"),
        ("Property B says that “tenants may sublet their homes” [DocB:p4].", "quotation"),
        ("Property A forbids subletting [DocB:p4].", "another document"),
        ("Property A is in a flood zone.", "cites nothing"),
    ],
)
def test_what_they_do_not_is_named(text, cause):
    verdict = verify(text, TWO)
    assert not verdict.verified
    assert cause in " ".join(verdict.doubts)


@pytest.mark.parametrize(
    ("text", "verified"),
    [
        ("Property C has the highest cap rate, 7.1%, and the median is 6.2%.", True),
        ("Property A, Property B and Property C yield 6.2%, 5.8% and 7.1%.", True),
        ("Property A, Property B and Property C yield 6.2%, 7.1% and 5.8%.", False),
        ("Property A has the highest cap rate.", False),
        ("Property A has a higher cap rate than Property B.", True),
        ("The cap rates have a range of 1.3 percentage points.", True),
        ("Property B is up at 7.1%.", False),
    ],
)
def test_three_documents(text, verified):
    assert verify(text, THREE).verified is verified


@pytest.mark.parametrize(
    ("text", "verified"),
    [
        ("3M 2022 yields 6.2% and 3M 2021 yields 5.8%.", True),
        ("The rate rose from 5.8% in 2021 to 6.2% in 2022.", True),
        ("The rate rose from 6.2% in 2021 to 5.8% in 2022.", False),
    ],
)
def test_digits_in_a_name_are_no_figures(text, verified):
    columns = [Column("a", "3M 2022", "DocA"), Column("b", "3M 2021", "DocB")]
    assert verify(text, Evidence(columns, [], TWO.rows)).verified is verified


@pytest.mark.parametrize("mark", ["[DocA:p77]", "[DocZ:p2]", "[DocA:p[DocZ:p1]9]"])
def test_a_mark_that_points_at_nothing_is_taken_out(mark):
    verdict = verify(f"Property A has a cap rate of 6.2% {mark}.", TWO)
    assert (verdict.markdown, verdict.citations) == ("Property A has a cap rate of 6.2%.", ())
    assert not verdict.verified


@pytest.mark.parametrize(
    "ending", [" [DocA:p2, DocB:p2].", " (DocA, p. 2; DocB, p. 2).", ". [DocA: p2] [DocB: page 2]"]
)
def test_marks_are_brought_into_one_form(ending):
    verdict = verify(f"They differ{ending}", TWO)
    assert verdict.markdown == "They differ [DocA:p2] [DocB:p2]."
    assert [citation.document_id for citation in verdict.citations] == ["a", "b"]


def test_a_mark_opens_the_passage_of_its_page_that_the_sentence_rests_on():
    verdict = verify("The roof cost $240,000 [DocA:p2]. The cap rate is 6.2% [DocA:p2].", TWO)
    assert [citation.quote[:8] for citation in verdict.citations] == ["The roof", "Cap rate"]


def test_the_difference_of_an_unsure_cell_cannot_be_claimed():
    unsure = Cell("b", "unsure", "5.8%", Decimal("5.8"), "%")
    rows = [make_row("Cap rate", [TWO.rows[0].cells[0], unsure])]
    assert not verify("Property A leads by 0.4 pp.", Evidence(COLUMNS[:2], [], rows)).verified


@pytest.mark.parametrize(("figure", "verified"), [("$32.8 billion", True), ("$32,765", False)])
def test_a_figure_from_a_scaled_table_needs_its_scale(figure, verified):
    printed = cited("a", 9, "Net sales $ 32,765 31,657")
    cell = Cell("a", "found", "$32.765B", Decimal(32_765_000_000), "USD", citation=printed)
    evidence = Evidence(COLUMNS[:1], [printed], [make_row("Revenue", [cell])])
    assert verify(f"Revenue was {figure} [DocA:p9].", evidence).verified is verified


def test_a_long_rule_between_a_figure_and_a_name_holds_nothing_up():
    assert verify(f"Property A has 6.2% {'-' * 300}; Property B has 5.8%.", TWO).doubts == ()
