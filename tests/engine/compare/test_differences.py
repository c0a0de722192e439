from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.engine.compare.differences import difference, notes, period_note, spread
from abreast.engine.magnitudes import in_common_units
from abreast.engine.reading.cell import Cell
from abreast.text.values.prose import find_values

MISSING = Cell("doc", "not_stated", "Not stated")


def cell(text, **rest):
    if not (mentions := find_values(text)):
        return Cell("doc", "found", text, **rest)
    v = mentions[0].value
    return Cell("doc", "found", text, v.magnitude, v.unit, v.per, v.qualifier, v.range, **rest)


@pytest.mark.parametrize(
    ("first", "second", "kind", "text", "value", "unit"),
    [
        ("6.2%", "5.8%", "number", "+0.4 pp", "0.4", "pp"),
        ("$1.2M", "$1.1M", "number", "+$100K", "100000", "USD"),
        ("$1.1M", "$1,100,000", "same", "Same", "0", "USD"),
        ("30 days", "45 days", "number", "−15 days", "-15", "day"),
        ("12 months", "one year", "same", "Same", "0", "month"),
        ("2 years", "18 months", "number", "+6 months", "6", "month"),
        ("June 17, 2011", "May 3, 2011", "date", "45 days later", "45", "day"),
        ("1998", "2004", "number", "6 years earlier", "-6", "year"),
        ("$4,200 per month", "$4,000", "number", "+$200", "200", "USD"),
        ("2 acres", "43,560 sq ft", "number", "+43,560 sq ft", "43560", "sq ft"),
    ],
)
def test_a_difference_is_exact(first, second, kind, text, value, unit):
    result = difference(cell(first), cell(second))
    assert (result.kind, result.text, result.unit) == (kind, text, unit)
    assert (result.value, result.approximate) == (Decimal(value), False)


def test_the_percent_is_of_the_size_of_the_second():
    percents = [difference(cell("$50"), cell(second)).percent for second in ("$40", "-$50", "$0")]
    assert percents == [25, 200, None]


def test_a_yearly_amount_is_converted_to_the_monthly_one_and_says_so():
    cells = [cell("$4,200 per month"), cell("$48,000 a year")]
    assert difference(*cells).value == 200
    assert difference(*cells).text == "+$200/month (per year converted to per month)"
    assert notes(cells) == ("Values per year were converted to per month.",)


@pytest.mark.parametrize(
    ("first", "second", "value"),
    [
        ("400 days", "1 year", 35),
        ("30 days", "1 month", 0),
        ("more than 90,000", "80,000", 10_000),
        ("$5–7 million", "$4 million", 1_000_000),
        ("10 business days", "7 days", 3),
    ],
)
def test_loose_values_give_an_approximate_difference(first, second, value):
    result = difference(cell(first), cell(second))
    assert (result.value, result.approximate) == (value, True)


def test_opposite_bounds_on_one_figure_are_not_called_just_the_same():
    assert "qualified differently" in difference(cell("at least 5%"), cell("up to 5%")).text


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        (cell("€5"), "Different currencies"),
        (cell("5%"), "Different units"),
        (cell("$5 per month"), "Different bases"),
        (MISSING, "Not stated"),
        (replace(cell("$5"), status="unsure"), "Could not tell"),
    ],
)
def test_cells_that_do_not_compare_say_why(second, reason):
    result = difference(cell("$5 per share"), second)
    assert (result.kind, result.value) == ("incomparable", None)
    assert reason in result.text


def test_texts_are_the_same_but_for_case_punctuation_and_spacing():
    assert difference(cell("Acme, Inc."), cell("ACME  Inc")).kind == "same"
    assert difference(cell("Delaware"), cell("New York")).kind == "text"
    clauses = [Cell("doc", "found", text) for text in ("A fee of 1.5%", "A fee of 15%")]
    assert difference(*clauses).kind == "text"


def test_notes_name_what_is_not_like_for_like():
    assert notes([cell("$5"), cell("$6"), MISSING]) == ()
    assert "USD and EUR" in notes([cell("$5"), cell("€6")])[0]
    assert "per month" in notes([cell("$5 monthly"), cell("$6")])[0]
    assert "2018 and 2022" in notes([cell("$5", period="2018"), cell("$6", period="2022")])[0]


def test_common_units_leave_out_what_cannot_be_ranked():
    cells = [cell("$5"), cell("2 years"), MISSING, cell("18 months"), cell("Delaware")]
    assert in_common_units(cells) == [None, 24, None, 18, None]
    days = [date(2011, 5, 3), date(2012, 1, 1)]
    assert in_common_units([cell(str(day)) for day in days]) == [day.toordinal() for day in days]


NUMBERS = st.decimals(-(10**13), 10**13, places=4)
UNITS = st.sampled_from(["USD", "EUR", "%", "day", "month", "year", "sq ft", "acre", None])
CELLS = st.builds(Cell, st.just("doc"), st.just("found"), st.just(""), NUMBERS, UNITS)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(CELLS, CELLS)
def test_swapping_the_cells_changes_only_the_sign(first, second):
    forth, back = difference(first, second), difference(second, first)
    assert (forth.kind, forth.unit, forth.approximate) == (back.kind, back.unit, back.approximate)
    assert forth.value == (None if back.value is None else -back.value)


@settings(derandomize=True, deadline=None)
@given(CELLS, NUMBERS)
def test_numbers_of_one_unit_are_simply_subtracted(first, number):
    assert difference(first, replace(first, value=number)).value == first.value - number


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        ("2025 Actual", "FY25", False),
        ("Year ended December 31, 2022", "2022", False),
        ("December 31, 2022", "January 1, 2023", False),
        ("December 31, 2022", "June 30, 2022", True),
        ("Three months ended December 31, 2022", "Year ended December 31, 2022", True),
        ("Q1 2022", "Q2 2022", True),
        ("2021", "2022", True),
        ("2021", None, False),
    ],
)
def test_periods_are_noted_only_when_they_differ(first, second, differ):
    cells = [Cell("d", "found", "$5", period=period) for period in (first, second)]
    assert bool(period_note(cells)) == differ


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
