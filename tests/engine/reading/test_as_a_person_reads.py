"""Ticked options, amendments, and figures in the document's own convention, from page to cell."""

from datetime import date

import pytest

from tests.pdfs import ruled, table

ORDER = "<h2>Storage Order</h2>"


@pytest.mark.parametrize(
    "options",
    [
        "<p>Notice period: ☐ 14 days ☒ 45 days ☐ 60 days</p>",
        "<p>Notice period: [ ] 14 days [x] 45 days</p>",
        "<p>Notice period: ( ) 14 days (X) 45 days</p>",
        "<p>Notice period: 14 days ☐ 45 days ☑ 60 days ☐</p>",
        "<p>Notice period (tick one):</p><p>☐ 14 days</p><p>✓ 45 days</p>",
        "<p>Either party may terminate this order on ☐ 14 days ☒ 45 days written notice.</p>",
        "<p>☐ The notice period is 14 days.</p><p>☒ The notice period is 45 days.</p>",
        ruled(("Notice period", "14 days", "☐"), ("", "45 days", "☒")),
        ruled(("Term", "14 days", "45 days", "60 days"), ("Notice period", "☐", "☒", "☐")),
        table(
            ("Plan", "Notice period", "Chosen"), ("Flex", "14 days", "☐"), ("Fix", "45 days", "☒")
        ),
    ],
    ids=range(10),
)
def test_the_ticked_option_is_the_value(cell_of, options):
    cell = cell_of("notice period", ORDER + options)
    assert (cell.status, cell.value) == ("found", 45)
    assert not {14, 60} & {other.value for other in cell.candidates}


def test_an_unticked_option_is_not_stated_and_the_field_after_it_is(cell_of):
    page = ORDER + (
        "<p>☐ Cleaning fee: $85</p><p>Governing law: ☒ Ohio ☐ New York<br>Monthly rent: $310</p>"
    )
    assert cell_of("cleaning fee", page).status == "not_stated"
    assert cell_of("governing law", page).text == "Ohio"
    assert cell_of("monthly rent", page).value == 310


def test_where_no_box_is_ticked_the_cell_is_unsure_and_says_so(cell_of):
    cell = cell_of("notice period", ORDER + "<p>Notice period: ☐ 14 days ☐ 45 days</p>")
    assert cell.status == "unsure"
    assert "no box on its page is ticked" in cell.why[0]


def test_the_items_of_a_list_and_the_blanks_of_a_draft_are_no_boxes(cell_of):
    page = ORDER + "<p>On [ ] the tenant shall (x) sign and (y) pay a security deposit of $620.</p>"
    cell = cell_of("security deposit", page)
    assert (cell.status, cell.value) == ("found", 620)


@pytest.mark.parametrize(
    "change",
    [
        "The annual fee of $9,100 is replaced by $9,800.",
        "The parties agree to increase the annual fee from $9,100 to $9,800.",
        "The annual fee shall be $9,800 instead of $9,100.",
        "In clause 6 (Annual Fee), “$9,100” is deleted and replaced with “$9,800”.",
    ],
    ids=range(4),
)
def test_a_changed_value_gives_the_new_one_and_notes_the_old(cell_of, change):
    cell = cell_of(
        "annual fee", f"<h2>Amendment No. 3 to the Support Agreement</h2><p>{change}</p>"
    )
    assert (cell.status, cell.value) == ("found", 9800)
    assert "$9,100" in cell.why[0]


LEASE = (
    "<h2>Studio Lease</h2><p>This lease is effective as of May 20, 2023.</p>"
    "<p>1. The monthly rent is $1,400.</p><p>2. The security deposit is $1,400.</p>"
)


def amendment(text, title="First Amendment to Lease"):
    return f"<h2>{title}</h2><p>This Amendment is effective as of June 9, 2025.</p><p>{text}</p>"


@pytest.mark.parametrize(
    "change",
    [
        "In Section 1, $1,400 is replaced by $1,520.",
        "The monthly rent is increased from $1,400 to $1,520.",
        "Section 1 is hereby amended to read as follows: Tenant shall pay $1,520 in advance.",
        "The monthly rent is $1,520.",
    ],
    ids=range(4),
)
def test_an_appended_amendment_changes_what_it_names_and_nothing_else(cell_of, change):
    rent, deposit, start = (
        cell_of(aspect, LEASE, amendment(change))
        for aspect in ("monthly rent", "security deposit", "effective date")
    )
    assert {rent.status, deposit.status, start.status} == {"found"}
    assert (rent.value, deposit.value, start.value) == (1520, 1400, date(2023, 5, 20))
    assert rent.citation.page == 2
    assert "“$1,400”, on page 1" in rent.why[0]


def test_the_last_amendment_stands_and_the_original_value_can_still_be_asked_for(cell_of):
    pages = (
        LEASE,
        amendment("The monthly rent is $1,520."),
        amendment("In Section 1, $1,520 is replaced by $1,610.", "Second Amendment to Lease"),
    )
    assert cell_of("monthly rent", *pages).value == 1610
    assert cell_of("original monthly rent", *pages).value == 1400


@pytest.mark.parametrize(
    "change", ["Section 1 is deleted.", "The monthly rent is increased by $90."]
)
def test_an_amendment_that_gives_no_new_value_makes_the_old_one_unsure(cell_of, change):
    cell = cell_of("monthly rent", LEASE, amendment(change))
    assert (cell.status, cell.value) == ("unsure", 1400)
    assert change in cell.why[0]


def test_a_clause_on_amending_and_a_conditional_step_change_nothing(cell_of):
    page = LEASE + (
        "<h3>Amendment</h3><p>This lease may be amended only in writing.</p>"
        "<p>If a pet is kept, the security deposit is increased from $1,400 to $1,900.</p>"
    )
    assert cell_of("security deposit", page).value == 1400


def test_a_european_table_is_read_with_its_signs_and_separators(cell_of):
    page = "<h2>Key figures</h2>" + table(
        ("", "2025", "2024"),
        ("Revenue", "2.640.300,00 €", "2.115.000,00 €"),
        ("Net income", "71.850,00- €", "12.400,00 €"),
        ("Employees", "1.075", "980"),
    )
    values = [cell_of(aspect, page).value for aspect in ("revenue", "net income", "employees")]
    assert values == [2_640_300, -71_850, 1075]


def test_a_caption_in_lakhs_scales_its_table(cell_of):
    page = "<h2>Results</h2><p>(Rs. In Lakhs)</p>" + table(
        ("Particulars", "FY2025", "FY2024"),
        ("Revenue", "3,120.50", "2,870.00"),
        ("Tax", "41", "38"),
    )
    cell = cell_of("revenue", page)
    assert (cell.value, cell.unit) == (312_050_000, "INR")


def test_thousands_may_be_grouped_by_a_space_in_prose(cell_of):
    assert cell_of("annual fee", ORDER + "<p>The annual fee is £17\u00a0350.</p>").value == 17_350


def test_a_date_that_nothing_settles_is_unsure_and_says_why(cell_of):
    cell = cell_of("effective date", ORDER + "<p>The effective date is 02/09/2026.</p>")
    assert cell.status == "unsure"
    assert "may be February 9 or September 2" in cell.why[0]


def test_an_amendment_in_a_table_gives_its_new_column(cell_of):
    page = "<h2>Amendment No. 1 to the Support Agreement</h2>" + ruled(
        ("Item", "Previous", "New"),
        ("Annual fee", "$9,100", "$9,800"),
        ("Notice period", "14 days", "45 days"),
    )
    assert [cell_of(aspect, page).value for aspect in ("annual fee", "notice period")] == [9800, 45]


@pytest.mark.parametrize("bullet", ["❑", "○", "✗"])
def test_a_list_apart_from_one_of_checks_has_bullets_and_no_empty_boxes(cell_of, bullet):
    page = ORDER + (
        "<p>✓ Open all day</p><p>✓ Lit and guarded.</p>"
        "<p>The order is placed on these further terms, which both of its parties accept.</p>"
        f"<p>{bullet} Annual fee: $4,200</p><p>{bullet} Notice period: 60 days</p>"
    )
    cell = cell_of("annual fee", page)
    assert (cell.status, cell.value) == ("found", 4200)


def test_a_clause_on_a_later_step_is_no_amendment(cell_of):
    step = "<h3>Rent Increase</h3><p>Beginning May 1, 2028, the monthly rent will be $1,550.</p>"
    cell = cell_of("monthly rent", LEASE + step)
    assert "amendment" not in " ".join(cell.why)


def test_a_change_for_some_people_replaces_nothing(cell_of):
    page = "<p>The annual fee is reduced from $900 to $500 for members who volunteer.</p>"
    cell = cell_of("annual fee", ORDER + page)
    assert not (cell.status == "found" and cell.value == 500)


def test_a_rider_on_its_own_subject_only_raises_a_doubt(cell_of):
    policy = "<h2>Life Policy</h2><p>The death benefit is $250,000.</p>"
    rider = "<h2>Rider A - Child Term</h2><p>The death benefit is $10,000.</p>"
    cell = cell_of("death benefit", policy, rider)
    assert (cell.status, cell.value) == ("unsure", 250_000)


@pytest.mark.parametrize("edge", ["On Monday, Bob wrote:", "From: Bob</p><p>Sent: Monday"])
def test_a_reply_goes_before_the_email_that_it_quotes(cell_of, edge):
    page = (
        "<p>From: ann@example.com</p><p>We can do better: the annual fee is $9,500.</p>"
        f"<p>{edge}</p><p>The annual fee is $12,000. The notice period is 30 days.</p>"
    )
    assert [cell_of(aspect, page).value for aspect in ("annual fee", "notice period")] == [9500, 30]
