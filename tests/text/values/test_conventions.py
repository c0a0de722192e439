from datetime import date
from decimal import Decimal

import pytest

from abreast.text.sentences import sentences
from abreast.text.values.conventions import Conventions, with_thin_spaces
from abreast.text.values.figures import Scale, find_scale, read_figure
from abreast.text.values.prose import find_values


def read(printed, rest="", currency=None, label=""):
    """The magnitude of `printed` in a document that also says `rest`, and the doubt about it."""
    (mention,) = find_values(printed)
    conventions = Conventions([printed, rest], lambda: currency)
    value, doubt = conventions.read(mention.value, printed, label)
    return value.magnitude, doubt


@pytest.mark.parametrize(
    ("printed", "rest", "meant"),
    [
        ("4.615", "The margin was 12,5 %.", "4615"),
        ("4.615", "Sales were 3.200.000 in all.", "4615"),
        ("4.615", "See 3.1 and 3.2. It costs EUR 7.400.", "4615"),
        ("4.615", "It costs $7,400.", "4.615"),
        ("4.615 kg", "It is 0.25 wide.", "4.615"),
        ("$4.615", "The fee is $1.200,50.", "4615"),
        ("2,875 %", "The fee is 99,50 €.", "2.875"),
        ("1,375 million", "The fee is 99,50 €.", "1375000"),
        ("4,615", "Sections 3,4 and 5 apply.", "4615"),
        ("DKK 4.615", "", "4615"),
        ("5.125%", "", "5.125"),
        ("€1.859 per litre", "Tax is €0.65.", "1.859"),
    ],
)
def test_a_number_is_read_as_the_others_are_written(printed, rest, meant):
    assert read(printed, rest) == (Decimal(meant), "")


def test_people_come_whole():
    assert read("4.615", label="Number of employees") == (4615, "")


@pytest.mark.parametrize(
    ("printed", "rest"), [("$4.615", ""), ("4.615 kg", ""), ("4.615", "It is 2,5 % or 3.5 %.")]
)
def test_a_number_that_nothing_settles_has_a_doubt(printed, rest):
    assert "“4.615” may have decimals or thousands" in read(printed, rest)[1]


@pytest.mark.parametrize(
    ("printed", "rest", "currency", "month"),
    [
        ("06/07/2026", "Signed 28/05/2026.", "USD", 7),
        ("06/07/2026", "Signed 28.05.2026.", None, 7),
        ("06/07/2026", "Signed 05/28/2026.", "GBP", 6),
        ("06/07/2026", "Dates are DD/MM/YYYY.", "USD", 7),
        ("06/07/2026", "It starts on July 6, 2026.", "USD", 7),
        ("06/07/2026", "Signed on 28 May 2026.", None, 7),
        ("06/07/2026", "Austin, TX 78701", None, 6),
        ("06/07/2026", "", "USD", 6),
        ("06/07/2026", "", "EUR", 7),
        ("06.07.2026", "", None, 7),
        ("06.07.2026", "Signed 05.28.2026.", None, 6),
    ],
)
def test_a_date_is_read_in_the_order_of_its_document(printed, rest, currency, month):
    assert read(printed, rest, currency) == (date(2026, month, 13 - month), "")


@pytest.mark.parametrize(
    ("rest", "currency"),
    [("", None), ("", "CAD"), ("Plus GST.", "USD"), ("From 28/05/2026 to 05/29/2026.", "USD")],
)
def test_a_date_that_nothing_settles_has_a_doubt(rest, currency):
    assert "may be June 7 or July 6" in read("06/07/2026", rest, currency)[1]


def test_spaces_group_thousands_but_not_in_telephone_numbers_or_addresses():
    assert with_thin_spaces("It has 12 400 seats") == "It has 12\u202f400 seats"
    for text in ("Tel. 555 210 300", "+44 20 794 600", "on May 3 250 came", "Level 2 100 King St"):
        assert with_thin_spaces(text) == text


def test_where_commas_group_thousands_spaces_do_not():
    assert Conventions(["Sales 120 340"], lambda: None).is_spaced
    assert not Conventions(["Sales 120 340", "Costs 1,200"], lambda: None).is_spaced


@pytest.mark.parametrize(
    ("text", "magnitude"),
    [
        ("$7,310-", "-7310"),
        ("7.310,25- €", "-7310.25"),
        ("2.5%-", "-2.5"),
        ("– 7,310", "-7310"),
        ("CHF 7’310.–", "7310"),
        ("7.310,- €", "7310"),
        ("Rs. 7,31,000/-", "731000"),
        ("7\u2009310,5", "7310.5"),
    ],
)
def test_a_dash_is_a_minus_unless_it_closes_a_round_sum(text, magnitude):
    assert read_figure(text).magnitude == Decimal(magnitude)


@pytest.mark.parametrize(
    ("text", "magnitude", "per"),
    [
        ("Rs 86,000/- per month", 86_000, "month"),
        ("Rs. 3 crore 20 lakh", 32_000_000, None),
        ("₹ 4.5 Cr", 45_000_000, None),
        ("Rs. 2,50,000 Cr", 250_000, None),
        ("₹1.5 lakh crore", 1_500_000_000_000, None),
        ("6 lacs rupees", 600_000, None),
        ("Rupees Two Lakh Forty Thousand only", 240_000, None),
    ],
)
def test_rupees_are_read_in_lakhs_and_crores(text, magnitude, per):
    (sentence,) = sentences(f"The price is {text}.")
    (mention,) = find_values(sentence)
    assert (mention.value.magnitude, mention.value.unit, mention.value.per) == (
        magnitude,
        "INR",
        per,
    )


@pytest.mark.parametrize(
    ("note", "power"),
    [
        ("(₹ in lakh)", 5),
        ("Rs. In Lacs", 5),
        ("(INR crore)", 7),
        ("₹ Cr", 7),
        ("Rupees in crores", 7),
    ],
)
def test_a_note_in_lakhs_or_crores_gives_the_scale(note, power):
    assert find_scale(note) == Scale(Decimal(10**power), "INR")


def test_look_alikes_are_no_sums_and_no_losses():
    assert find_values("It has an RS-485 port and RS232.") == []
    assert read_figure("2019-") is None
    assert [m.value.magnitude for m in find_values("The $500- and $900-level plans")] == [500, 900]


def test_a_list_of_pages_and_a_code_settle_nothing():
    assert read("4,615", "Pages 10,11 and 12,13 apply.") == (4615, "")
    assert read("06/07/2026", "Part 14-02-26", "USD") == (date(2026, 6, 7), "")
    assert read("06-07-26", "Signed 14-02-26", "USD") == (date(2026, 7, 6), "")


@pytest.mark.parametrize(("printed", "rest"), [("$1.659", ""), ("€1.659", "The fee is €40.00.")])
def test_a_price_with_three_decimals_is_not_made_a_thousand_times_larger(printed, rest):
    magnitude, doubt = read(printed, rest)
    assert magnitude == Decimal("1.659") and doubt


@pytest.mark.parametrize("text", ["24 330 ml cans", "3 100-watt lamps", "£15 100% of the time"])
def test_a_count_is_not_joined_to_a_size(text):
    assert with_thin_spaces(text) == text
