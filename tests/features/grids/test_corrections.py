from datetime import date
from decimal import Decimal

import pytest

from abreast.engine.magnitudes import cell_value
from abreast.engine.reading.cell import Cell
from abreast.features.grids.cells import (
    effective_cell,
    stored_cell,
)
from abreast.features.grids.corrections import Correction

RENT = Cell("d", "found", "$2,400 per month", Decimal(2400), "USD", "month")
RATE = Cell("d", "found", "6.2%", Decimal("6.2"), "%")
UNITS = Cell("d", "found", "96", Decimal(96))
YEAR = Cell("d", "found", "1998", Decimal(1998), "calendar year")
CLOSING = Cell("d", "found", "March 1, 2025", date(2025, 3, 1), "date")
NAME = Cell("d", "found", "Delaware")
ABSENT = Cell("d", "not_stated", "Not stated")


@pytest.mark.parametrize(
    ("reading", "text", "value", "unit", "per"),
    [
        (ABSENT, "$1.25M", 1_250_000, "USD", None),
        (RENT, "€30,000 per year", 30_000, "EUR", "year"),
        (RENT, "2,500", 2500, "USD", "month"),
        (RENT, "2000", 2000, "USD", "month"),
        (RENT, "$2,500", 2500, "USD", "month"),
        (RATE, "5.9", Decimal("5.9"), "%", None),
        (ABSENT, "(1,200)", -1200, None, None),
        (UNITS, "120 units", 120, None, None),
        (ABSENT, "45 days from written notice", 45, "day", None),
        (ABSENT, "1 March 2027", date(2027, 3, 1), "date", None),
        (ABSENT, "2027-03-01", date(2027, 3, 1), "date", None),
        (YEAR, "2004", 2004, "calendar year", None),
        (YEAR, "48", 48, None, None),
        (CLOSING, "2027", 2027, "calendar year", None),
        (RATE, "CPI + 2%", None, None, None),
        (RATE, "prime minus 1%", None, None, None),
        (RATE, "not more than 5%", 5, "%", None),
        (NAME, "New York", None, None, None),
        (NAME, "Suite 200", None, None, None),
        (RENT, "$2,400, then $2,600", None, None, None),
        (NAME, "The tenant may sublet after giving the landlord 30 days' notice", None, None, None),
    ],
)
def test_typed_text_becomes_a_typed_value(reading, text, value, unit, per):
    cell = Correction(text).of(reading, None)
    assert (cell.status, cell.origin) == ("found", "edited")
    assert (cell.value, cell.unit, cell.per) == (value, unit, per)


def test_the_text_stays_as_typed_unless_its_unit_was_filled_in():
    assert Correction("5.9 percent").of(RATE, None).text == "5.9 percent"
    assert Correction("New  York").of(NAME, None).text == "New York"
    assert Correction("5.9").of(RATE, None).text == "5.9%"


@pytest.mark.parametrize("text", ["$30,000 annual", "$30,000 one-time", "$30,000 (total)"])
def test_words_beside_a_figure_are_kept_and_get_no_basis_put_on_them(text):
    cell = Correction(text).of(RENT, None)
    assert (cell.text, cell.value, cell.per) == (text, 30_000, None)


def test_a_bare_number_over_business_days_is_business_days():
    notice = Cell("d", "found", "5 business days", Decimal(5), "day", qualifier="business days")
    assert Correction("10").of(notice, None).text == "10 business days"
    assert Correction("10 days").of(notice, None).qualifier is None


def test_a_bare_number_in_an_empty_cell_takes_the_unit_of_its_column():
    cell = Correction("1900").of(ABSENT, cell_value(RENT))
    assert (cell.value, cell.unit, cell.per) == (1900, "USD", "month")


@pytest.mark.parametrize("text", ["", "  ", "not stated", "-", "—"])
def test_a_cell_can_be_marked_as_not_stated(text):
    cell = Correction(text).of(RENT, None)
    assert (cell.status, cell.value, cell.origin) == ("not_stated", None, "edited")


@pytest.mark.parametrize(
    "value", [Decimal("12345678901234567.89"), Decimal(86400), Decimal(0), date(2027, 3, 1)]
)
def test_a_stored_cell_keeps_its_exact_value(value):
    cell = Cell("d", "found", "x", value)
    assert effective_cell(stored_cell("aspect", cell)) == cell
