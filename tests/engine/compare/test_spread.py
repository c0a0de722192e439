from datetime import date
from decimal import Decimal

import pytest

from abreast.engine.compare.spread import spread
from abreast.engine.reading.cell import Cell


def numbers(*values, unit="%"):
    return [Cell(str(value), "found", "", Decimal(str(value)), unit) for value in values]


def texts(*values):
    return [Cell(str(n), "found", text) for n, text in enumerate(values)]


def test_the_ends_and_the_middle_are_named():
    result = spread(numbers(5.25, 11.4, 5.1))
    assert (result.lowest, result.highest, result.median) == ("5.1", "11.4", Decimal("5.25"))
    assert result.text == "5.1% to 11.4%, median 5.25%"


@pytest.mark.parametrize(
    ("values", "outliers"),
    [
        ((5.1, 5.25, 11.4), ("11.4",)),
        ((1, 9.5, 10), ("1",)),
        ((5.1, 5.2, 5.9), ()),
        ((10, 12, 15), ()),
        ((5, 5, 5.1), ()),
        ((5, 50), ()),
        ((*range(1000, 1499), 9000), ("9000",)),
    ],
)
def test_only_values_far_from_the_median_are_outliers(values, outliers):
    assert spread(numbers(*values)).outliers == outliers


def test_equal_values_have_no_lowest_or_highest():
    result = spread(numbers(12, 12, unit="month") + numbers(1, unit="year"))
    assert (result.text, result.lowest, result.highest) == ("All 12 months", None, None)


def test_dates_have_a_date_as_median():
    days = [date(2011, 5, 3), date(2011, 6, 1), date(2019, 1, 1)]
    result = spread([Cell(str(day), "found", "", day, "date") for day in days])
    assert (result.median, result.outliers) == (days[1], ("2019-01-01",))


def test_other_currencies_and_missing_cells_are_left_out_and_counted():
    cells = numbers(1, 3, unit="USD") + numbers(900, unit="EUR") + [Cell("x", "not_stated", "")]
    assert spread(cells).highest == "3"
    assert spread(cells).text.endswith("(2 of 4 compared)")
    assert spread(cells[2:]).text == "Found in 1 of 2"


def test_the_odd_text_out_is_the_outlier():
    result = spread(texts("Delaware", "New York", "DELAWARE"))
    assert (result.text, result.outliers) == ("2 of 3 say Delaware", ("1",))


def test_texts_with_no_consensus_have_no_outlier():
    assert spread(texts("Ohio", "Utah", "Iowa")).text == "All differ"
    assert spread(texts("Ohio", "Ohio", "Utah", "Utah")).outliers == ()
