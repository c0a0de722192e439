"""Plans, price lists and letters: kinds of document with few glossary entries."""

import pytest

from tests.pdfs import ruled, table

PLAN = ruled(
    ("Event", "Service", "In network", "Out of network"),
    ("At the<br>office", "Primary care visit to<br>treat an illness", "$30<br>copay", "40%"),
    ("", "Specialist visit", "$65 copay", "40%"),
    ("If it cannot wait", "Emergency room care", "$350 copay", "$350 copay"),
    ("", "Urgent care", "$75 copay", "Not<br>covered"),
)
CARD = ruled(
    ("Cash advance fee", "Either $10 or 5% of each advance,<br>whichever is greater."),
    ("Foreign transaction<br>fee", "None"),
    ("Late payment", "Up to $40"),
)
QUOTE = table(
    ("Item", "Description", "Qty", "Amount"),
    ("1", "Control panel", "2", "£1,320.00"),
    ("2", "Installation", "1", "£950.00"),
    ("", "Shipping", "", "£180.00"),
    ("", "Total", "", "£2,450.00"),
)
LOAN = table(
    ("Loan Amount", "$378,500"),
    (".25 % of Loan Amount", "$946"),
    ("A. Origination Charges", "$2,340"),
    ("Estimated Closing Costs", "$11,054"),
    ("Estimated Cash to Close", "$43,054"),
)
LEASE = (
    "<p><b>1. Term.</b> The lease runs for a year, beginning August 1, 2026 and ending "
    "July 31, 2027.</p><p><b>2. Rent.</b> Tenant shall pay $1,850.00 per month.</p>"
    "<p><b>3. Deposits.</b> Tenant has paid $2,200 as a security deposit.</p>"
    "<p><b>4. Smoking.</b> Smoking is prohibited anywhere on the premises.</p>"
)
LETTER = (
    "<p>March 2, 2026</p><p>We would like you to start on April 6, 2026. You will also receive a "
    "one-time signing bonus of $15,000, repayable if you leave within 12 months.</p>"
)


@pytest.mark.parametrize(
    ("page", "aspect", "answer"),
    [
        (PLAN, "primary care copay", "$30"),
        (PLAN, "urgent care", "$75"),
        (CARD, "foreign transaction fee", "None"),
        (QUOTE, "installation cost", "£950"),
        (QUOTE, "shipping cost", "£180"),
        (QUOTE, "total price", "£2,450"),
        (LOAN, "loan amount", "$378,500"),
        (LOAN, "origination charges", "$2,340"),
        (LOAN, "cash to close", "$43,054"),
        (LEASE, "end date", "July 31, 2027"),
        (LEASE, "smoking", "prohibited"),
        (LETTER, "start date", "April 6, 2026"),
        ("<p>Vendor: Tern Ltd</p><p>Start date: 2026-02-17</p>", "start date", "February 17, 2026"),
    ],
    ids=lambda value: value[:20],
)
def test_a_stated_value_is_found(cell_of, page, aspect, answer):
    cell = cell_of(aspect, page)
    assert cell.status == "found"
    assert answer in cell.text


@pytest.mark.parametrize(
    ("page", "aspect"),
    [
        (PLAN, "ambulance copay"),
        (CARD, "over-the-limit fee"),
        (LEASE, "key deposit"),
        (LEASE, "early termination fee"),
        (LETTER, "relocation bonus"),
    ],
    ids=lambda value: value[:20],
)
def test_the_value_of_a_sibling_is_not_the_answer(cell_of, page, aspect):
    assert cell_of(aspect, page).status == "not_stated"


def test_the_greater_of_two_amounts_is_shown_whole_and_has_no_value_to_subtract(cell_of):
    cell = cell_of("cash advance fee", CARD)
    assert (cell.text, cell.value) == ("$10 or 5% of each advance, whichever is greater", None)
