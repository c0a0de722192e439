from decimal import Decimal

import pytest

from abreast.engine.glossary.glossary import load_glossary
from abreast.errors import InvalidError
from tests.answering import comparer_with, document
from tests.pdfs import ruled

STATEMENT = "<h2>Statement of income</h2><p>(in thousands of dollars)</p>" + ruled(
    ("", "2023", "2022", "2021"),
    ("Ferry tickets", "$1,500", "$1,200", "$900"),
    ("Freight", "500", "400", "350"),
    ("Total revenue", "2,000", "1,600", "1,250"),
    ("Cost of sales", "1,400", "1,200", "1,000"),
    ("Other costs", "90", "60", "30"),
    ("Total other costs", "190", "160", "130"),
    ("Operating income", "410", "(40)", "120"),
    ("Average fare surcharge", "12", "11", "9"),
)


@pytest.fixture(scope="module")
def cell(models, glossary, settings):
    comparer, accounts = comparer_with(models, glossary, settings), document("Ferries", STATEMENT)
    return lambda aspect, of=accounts: comparer.cell(of, aspect)


@pytest.mark.parametrize(
    ("aspect", "value", "unit"),
    [
        ("What was the change in freight from 2021 to 2023?", 150_000, "USD"),
        ("How much did other costs increase between 2022 and 2023?", 30_000, "USD"),
        ("percentage change in ferry tickets in 2022", 100 / 3, "%"),
        ("revenue growth", 25, "%"),
        ("growth of operating income", 1125, "%"),
        ("revenue CAGR from FY21 to FY23", 100 * (1.6**0.5 - 1), "%"),
        ("average freight for 2021-2023", 1_250_000 / 3, "USD"),
        ("total ferry tickets for 2022 and 2023", 2_700_000, "USD"),
        ("freight as a % of total revenue in 2021", 28, "%"),
        ("What percentage of revenue comes from ferry tickets?", 75, "%"),
        ("ratio of ferry tickets to freight in 2022", 3, "x"),
        ("difference between ferry tickets and freight", 1_000_000, "USD"),
        ("gross margin", 30, "%"),
        ("operating margin in 2022", -2.5, "%"),
        ("change in gross margin from 2022 to 2023", 5, "pp"),
    ],
)
def test_a_figure_that_is_printed_nowhere_is_computed(cell, aspect, value, unit):
    found = cell(aspect)
    assert (found.status, found.origin, found.unit) == ("found", "computed", unit)
    assert float(found.value) == pytest.approx(value, abs=0.005)
    assert found.formula and all(operand.citation.page == 1 for operand in found.operands)


def test_a_computed_cell_shows_its_formula_and_the_figures_in_it(cell):
    found = cell("gross margin")
    assert found.formula == "(Revenue − Cost of revenue) ÷ Revenue"
    assert [operand.value for operand in found.operands] == [2_000_000, 1_400_000]
    assert "1,400" in found.operands[1].citation.quote


def test_a_printed_figure_goes_before_a_computed_one(cell):
    report = document("Ferries", f"{STATEMENT}<p>Our gross margin was 30.0% in 2023.</p>")
    assert (cell("gross margin", report).origin, cell("gross margin", report).value) == ("text", 30)
    assert cell("average fare surcharge").label == "Average fare surcharge"


def test_a_year_that_the_document_lacks_is_named_and_not_replaced(cell):
    found = cell("change in freight from 2018 to 2023")
    assert (found.status, found.value) == ("unsure", None)
    assert "2018" in found.why[0]


def test_figures_in_two_currencies_are_not_divided(cell):
    mixed = document("Mixed", "<p>Net income was €40 million. Total assets were $800 million.</p>")
    assert cell("net income as a percentage of total assets", mixed).status == "unsure"


def test_a_change_of_control_is_no_arithmetic(cell):
    text = "<p>Change of Control. The Lender may demand repayment upon a change of control.</p>"
    assert "demand repayment" in cell("change of control", document("Loan", text)).text


def test_a_user_can_add_a_formula(models, settings, tmp_path):
    path = tmp_path / "own.toml"
    path.write_text('[formulas."Cargo share"]\nformulas = ["{Freight} / {Revenue}"]\nunit = "%"')
    comparer = comparer_with(models, load_glossary(path), settings)
    assert comparer.cell(document("Ferries", STATEMENT), "cargo share").value == Decimal(25)


@pytest.mark.parametrize("formula", ["open({Revenue})", "{Revenue} ** 99", "{Revenue} +", "7"])
def test_a_formula_that_is_not_arithmetic_is_refused(tmp_path, formula):
    path = tmp_path / "own.toml"
    path.write_text(f'[formulas.Odd]\nformulas = ["{formula}"]')
    with pytest.raises(InvalidError, match=r"formulas\.Odd.*may hold only"):
        load_glossary(path)
