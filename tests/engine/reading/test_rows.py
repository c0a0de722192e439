from decimal import Decimal

import pytest

from tests.pdfs import table

INCOME = "<h2>Statement of Income</h2><p>(in thousands, except per share data)</p>" + table(
    ("", "2024", "2025"),
    ("Net sales", "$ 7,900", "$ 8,100"),
    ("Total revenues", "8,000", "8,250"),
    ("Benefit (provision) for income taxes", "(120)", "35"),
    ("Net income (loss) including noncontrolling interests", "410", "(417)"),
    ("Diluted earnings per share", "0.41", "(0.42)"),
)
SEGMENT = "<h2>Retail Segment</h2>" + table(("", "2025", "2024"), ("Revenue", "$900", "$850"))
BALANCE = "<h2>Balance Sheet</h2><p>(in millions)</p>" + table(
    ("", "2025", "2024"),
    ("ASSETS", "", ""),
    ("Current assets", "", ""),
    ("Cash", "$ 10", "$ 12"),
    ("Total current assets", "30", "31"),
    ("Goodwill", "45", "—"),
    ("", "$ 75", "$ 31"),
    ("Total current liabilities", "22", "20"),
)
CASH = "<h2>Statement of Cash Flows</h2><p>(in millions)</p>" + table(
    ("", "2025", "2024"),
    ("Operating activities:", "", ""),
    ("Net income", "$ 5", "$ 6"),
    ("Purchases of property and equipment", "(14)", "(9)"),
)
REPORT = (SEGMENT, INCOME, BALANCE, CASH)


@pytest.mark.parametrize(
    ("aspect", "value", "label"),
    [
        ("revenue", 8_250_000, "Total revenues"),
        ("revenue in 2024", 8_000_000, "Total revenues"),
        ("diluted EPS", Decimal("-0.42"), "Diluted earnings per share"),
        ("income tax expense", -35_000, "Benefit (provision) for income taxes"),
        ("capex", 14_000_000, "Purchases of property and equipment"),
        ("current assets", 30_000_000, "Total current assets"),
    ],
)
def test_a_row_is_read_in_the_right_column_and_scale(cell_of, aspect, value, label):
    cell = cell_of(aspect, *REPORT)
    assert (cell.status, cell.value, cell.unit, cell.label) == ("found", value, "USD", label)
    assert cell.period == ("2024" if "2024" in aspect else "2025")


def test_a_loss_in_parentheses_is_negative(cell_of):
    assert cell_of("net income", INCOME).value == -417_000


def test_a_total_with_no_label_belongs_to_the_section_that_it_closes(cell_of):
    cell = cell_of("total assets", *REPORT)
    assert (cell.status, cell.value) == ("found", 75_000_000)


@pytest.mark.parametrize("aspect", ["operating income", "total liabilities", "interest income"])
def test_a_row_that_only_shares_words_with_the_aspect_is_not_its_value(cell_of, aspect):
    assert cell_of(aspect, *REPORT).status == "not_stated"


def test_a_label_with_one_word_more_is_unsure(cell_of):
    cell = cell_of("backlog", table(("Orders", "$310"), ("Funded backlog", "$120")))
    assert (cell.status, cell.value) == ("unsure", 120)


def test_a_table_may_have_its_periods_down_the_side(cell_of):
    rows = table(("Year", "Revenue", "Goodwill"), ("2024", "$90", "$7"), ("2025", "$95", "$8"))
    cell = cell_of("revenue", rows)
    assert (cell.status, cell.value, cell.period) == ("found", 95, "2025")


PLAN = table(
    ("Service", "In network", "Out of network"),
    ("Annual deductible", "$1,500", "$4,000"),
    ("Urgent care", "$60 copay", "40% coinsurance"),
    ("Imaging (CT, MRI)", "$250 copay", "40% coinsurance"),
)
FUND = table(
    ("Inception date", "12 June 2015"),
    ("Expense ratio", "0.07%"),
    ("Number of holdings", "503"),
    ("Benchmark", "Broad Market Index"),
    ("Minimum investment", "$3,000"),
)


@pytest.mark.parametrize(
    ("page", "aspect", "answer"),
    [
        (PLAN, "deductible", "$1,500/year"),
        (PLAN, "out-of-network deductible", "$4,000/year"),
        (PLAN, "urgent care copay", "$60"),
        (PLAN, "imaging", "$250"),
        (FUND, "inception date", "June 12, 2015"),
        (FUND, "expense ratio", "0.07%"),
        (FUND, "holdings", "503"),
        (FUND, "benchmark index", "Broad Market Index"),
        (FUND, "minimum initial investment", "$3,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_term_sheet_of_any_kind_is_read(cell_of, page, aspect, answer):
    cell = cell_of(aspect, page)
    assert (cell.status, cell.text) == ("found", answer)


def test_a_row_outweighs_a_remark_and_its_label_gives_the_unit(cell_of):
    page = table(("Residences", "100"), ("Net rentable sq. ft.", "76,000"))
    page += "<p>The seller emptied a wing of 18 residences.</p>"
    assert (cell_of("units", page).status, cell_of("units", page).value) == ("found", 100)
    assert cell_of("floor area", page).text == "76,000 sq ft"


def test_another_known_rate_is_not_offered_for_one_that_the_document_lacks(cell_of):
    page = table(("Tax rate", "21%"), ("Occupancy", "94%"))
    assert cell_of("interest rate on the bridge loan", page).status == "not_stated"
