"""Parties, and the covenants that are known by their wording."""

import pytest

TITLE = "<h2>Confidentiality Agreement</h2>"
DUTY = "<p>1. The Recipient shall keep the Confidential Information secret and safe.</p>"
LAW = "<p>9. This Agreement is governed by the laws of the State of Ohio.</p>"
STANDSTILL = (
    "For a period of eighteen (18) months from the date hereof, the Recipient will not acquire, or "
    "offer to acquire, any voting securities of the Company."
)
NO_HIRE = (
    "For two (2) years the Recipient will not solicit for employment any employee of the Company "
    "whom it met within the six (6) months before."
)
COMPELLED = (
    "If the Recipient is required by law or a court to disclose any of it, it will first give the "
    "Company notice."
)


def nda(*clauses):
    numbered = "".join(f"<p>{n}. {text}</p>" for n, text in enumerate(clauses, 2))
    return TITLE + DUTY + numbered + LAW


@pytest.mark.parametrize(
    ("opening", "parties"),
    [
        (
            "This Agreement is made on 3 May 2031 between Alder Mills, Inc., a Delaware "
            "corporation (the “Company”), and Birch and Sons Ltd (the “Recipient”).",
            "Alder Mills, Inc. and Birch and Sons Ltd",
        ),
        (
            "This Agreement is entered into by and among Alder Mills LLC (“Seller”), Cedar Freight "
            "GmbH (“Carrier”) and Damson Bank plc (“Agent”).",
            "Alder Mills LLC, Cedar Freight GmbH and Damson Bank plc",
        ),
        (
            "This Agreement is between Alder Mills, Inc. (the “Company”) and ____ (“Employee”).",
            "Alder Mills, Inc. and Employee (not named)",
        ),
    ],
)
def test_the_parties_are_those_of_the_preamble(cell_of, opening, parties):
    outsider = "<p>WHEREAS the Company has talks with Elder Holdings Corp. (“Elder”).</p>"
    cell = cell_of("Parties", f"{TITLE}<p>{opening}</p>{outsider}{DUTY}{LAW}")
    assert (cell.status, cell.text) == ("found", parties)


@pytest.mark.parametrize(
    ("aspect", "clause"),
    [
        ("Standstill", STANDSTILL),
        ("Non-solicitation", NO_HIRE),
        ("Compelled disclosure", COMPELLED),
    ],
)
def test_a_covenant_is_found_under_no_heading(cell_of, aspect, clause):
    cell = cell_of(aspect, nda(STANDSTILL, NO_HIRE, COMPELLED))
    assert cell.status == "found" and cell.citation.quote.endswith(clause)


@pytest.mark.parametrize(
    ("aspect", "clause"),
    [
        ("Non-solicitation", "This Agreement is not an offer, nor a solicitation of one."),
        ("Standstill", "The Recipient knows that the securities laws restrict trading in shares."),
        (
            "Compelled disclosure",
            "The Company requires the Recipient to honour its legal duties to others, and to "
            "avoid any disclosure of their information.",
        ),
    ],
)
def test_a_clause_that_only_shares_its_words_is_not_the_covenant(cell_of, aspect, clause):
    assert cell_of(aspect, nda(clause)).status != "found"


def test_a_covenants_period_is_its_own(cell_of):
    page = nda(STANDSTILL, NO_HIRE, COMPELLED)
    cells = [cell_of(aspect, page) for aspect in ("Standstill period", "Non-solicitation period")]
    assert [(cell.value, cell.unit) for cell in cells] == [(18, "month"), (2, "year")]
    assert cell_of("Term", page).status != "found"


@pytest.mark.parametrize(
    ("clause", "period"),
    [
        ("The obligations of confidentiality survive its end for five (5) years.", "5 years"),
        ("This Agreement shall expire three (3) years after its date.", "3 years"),
        ("For as long as it remains secret, the Recipient shall not disclose it.", "Indefinite"),
    ],
)
def test_secrecy_lasts_as_stated_or_else_as_long_as_the_agreement(cell_of, clause, period):
    cell = cell_of("Confidentiality period", nda(clause))
    assert (cell.status, cell.text) == ("found", period)


@pytest.mark.parametrize(
    ("aspect", "clause", "said"),
    [
        ("Liability cap", "The Carrier's liability is limited to the fees paid.", "fees paid"),
        ("Liability cap", "The liability of the Carrier is unlimited.", "unlimited"),
        ("late interest", "Overdue sums carry interest at 8% per year.", "8%"),
    ],
)
def test_a_term_in_other_words_is_not_called_absent(cell_of, aspect, clause, said):
    assert said in cell_of(aspect, f"<p>1. The Carrier hauls the goods.</p><p>2. {clause}</p>").text


def test_a_period_of_notice_is_not_the_term(cell_of):
    cell = cell_of("Term", nda("This Agreement continues until terminated on six months' notice."))
    assert cell.value is None
