import pytest

STATED = [
    ("cap rate", "The cap rate is 7.1%.", "7.1%"),
    ("cap rate", "The pro forma cap rate is 8%. The cap rate is 6.5%.", "6.5%"),
    ("pro forma cap rate", "The pro forma cap rate is 8%. The cap rate is 6.5%.", "8%"),
    ("NOI", "Net operating income rose by $50,000 to $1.4 million.", "$1.4M"),
    ("monthly rent", "The deposit is $500. The tenant pays rent of $900 per month.", "$900/month"),
    ("management fee", "The annual charge for management is 2.0% of assets.", "2%"),
    (
        "headcount",
        "We employ more than 90,000 people, of whom 800 are in unions.",
        "more than 90,000",
    ),
    (
        "employees",
        "We had 3,700 total employees. Of these employees, 3,500 were full-time.",
        "3,700",
    ),
    ("employees", "In 2024 and 2023 we had 610 and 1,000 employees, respectively.", "610"),
    (
        "employees in 2023",
        "In 2024 and 2023 we had 610 and 1,000 employees, respectively.",
        "1,000",
    ),
    ("agreement date", "This Agreement is made the 3rd day of May, 2011.", "May 3, 2011"),
    (
        "date of the contract",
        "This Amendment, dated July 2, 2020, changes that certain Lease dated March 1, 2015.",
        "July 2, 2020",
    ),
    ("notice period", "Either party may terminate on forty-five (45) days' notice.", "45 days"),
    ("purchase price", "The purchase price is 1.234.567,89 €.", "€1,234,567.89"),
    (
        "auditor",
        "The accounts of Harbor Tools, Inc. were audited by Moss & Vale LLP.",
        "Moss & Vale LLP",
    ),
    (
        "parties",
        "This Agreement is between Harbor Tools, Inc., a Texas corporation, and Fenwick Mills LLC.",
        "Harbor Tools, Inc. and Fenwick Mills LLC",
    ),
]

CONTRACT = (
    "<p>Harbor Tools, Inc. is organized under the laws of the State of Nevada. It shall obey the "
    "export laws of the United States.</p><p>This Agreement shall continue for three (3) years. It "
    "renews for successive one-year periods unless a party gives notice at least sixty (60) days "
    "before the term ends.</p><p>The parties submit to the jurisdiction of the courts of Ohio. "
    "This Agreement is governed by the laws of the State of Delaware.</p>"
)

# No glossary has these aspects.
WARRANTY = (
    "<h2>Your heat pump</h2><p>The unit weighs 62 kg and has a noise level of 48 dB. Installation "
    "costs $1,450, and a call-out fee of $95 applies outside office hours.</p><p>The compressor is "
    "guaranteed for ten years. You may cancel within a cooling-off period of 14 days. The "
    "installer is Northgate Heating Ltd. Offers are valid until March 31, 2027.</p>"
)
JOB = (
    "<p>We are pleased to offer you the position of Senior Analyst. Your starting salary will be "
    "$98,000 per year, and you will receive a one-time signing bonus of $7,500. You will accrue 20 "
    "vacation days each year. The first 90 days are a probation period. The company matches "
    "retirement contributions up to 4% of pay.</p>"
)


@pytest.mark.parametrize(("aspect", "text", "answer"), STATED)
def test_a_stated_value_is_found(cell_of, aspect, text, answer):
    cell = cell_of(aspect, f"<p>{text}</p>")
    assert (cell.status, cell.text) == ("found", answer)
    assert cell.citation.quote in text


@pytest.mark.parametrize(
    ("aspect", "answer"),
    [
        ("governing law", "Delaware"),
        ("law governing the contract", "Delaware"),
        ("venue", "Ohio"),
        ("term of the agreement", "3 years"),
        ("renewal term", "1 year"),
        ("non-renewal notice", "at least 60 days"),
    ],
)
def test_values_of_one_type_are_told_apart(cell_of, aspect, answer):
    cell = cell_of(aspect, CONTRACT)
    assert (cell.status, cell.text) == ("found", answer)


@pytest.mark.parametrize(
    ("page", "aspect", "answer"),
    [
        (WARRANTY, "weight", "62 kg"),
        (WARRANTY, "noise level", "48 dB"),
        (WARRANTY, "installation cost", "$1,450"),
        (WARRANTY, "call-out fee", "$95"),
        (WARRANTY, "compressor guarantee", "10 years"),
        (WARRANTY, "cooling-off period", "14 days"),
        (WARRANTY, "installer", "Northgate Heating Ltd"),
        (JOB, "salary", "$98K/year"),
        (JOB, "base salary", "$98K/year"),
        (JOB, "signing bonus", "$7,500"),
        (JOB, "probation period", "90 days"),
        (JOB, "position", "Senior Analyst"),
        (JOB, "retirement match", "up to 4%"),
    ],
    ids=lambda value: value[:20],
)
def test_an_aspect_needs_no_glossary_entry(cell_of, page, aspect, answer):
    cell = cell_of(aspect, page)
    assert (cell.status, cell.text) == ("found", answer)


@pytest.mark.parametrize(
    ("page", "aspect"),
    [
        (WARRANTY, "delivery fee"),
        (WARRANTY, "interest rate"),
        (WARRANTY, "notice period"),
        (JOB, "relocation bonus"),
        (JOB, "number of stock options"),
        (JOB, "governing law"),
        (CONTRACT, "warranty period"),
    ],
    ids=lambda value: value[:20],
)
def test_a_look_alike_is_not_an_answer_and_the_cell_says_where_it_looked(cell_of, page, aspect):
    cell = cell_of(aspect, page)
    assert (cell.status, cell.searched_pages) == ("not_stated", (1,))


def test_two_equally_plain_answers_make_the_cell_unsure(cell_of):
    cell = cell_of("security deposit", "<p>The deposit is $900.</p>", "<p>The deposit is $950.</p>")
    assert cell.status == "unsure"
    assert {(c.value, c.citation.page) for c in cell.candidates} == {(900, 1), (950, 2)}


def test_a_clause_is_found_under_its_heading(cell_of):
    cell = cell_of(
        "subletting",
        "<p>7. Repairs. The landlord keeps the roof in good order.</p>"
        "<p>8. Subletting. The tenant may not sublet without written consent.</p>",
    )
    assert (cell.status, cell.text) == (
        "found",
        "The tenant may not sublet without written consent.",
    )


def test_the_only_value_under_the_aspects_own_heading_is_its_value(cell_of):
    page = (
        "<h2>Laytime period</h2><p>The vessel is to be loaded in 6 days.</p><h2>Law</h2><p>Any.</p>"
    )
    assert cell_of("laytime period", page).text == "6 days"


def test_a_word_after_a_value_says_whose_it_is(cell_of):
    page = "<p>The deductible is $500 individual / $900 family.</p>"
    cell = cell_of("family deductible", page)
    assert (cell.status, cell.value) == ("found", 900)


def test_a_value_in_its_customary_wording_is_never_called_absent(cell_of):
    page = (
        "<h1>Net Lease Offering</h1><p>We offer a 9,400 square foot bakery in Dayton, Ohio. "
        "Constructed in 2006, the building is 100% leased through 2036.</p>"
    )
    assert cell_of("occupancy", page).text == "100%"
