from datetime import date

from abreast.text.values.periods import Period, period_end, read_period


def test_a_label_gives_its_year_length_and_last_day():
    assert read_period("Six months ended June 30, 2023") == Period(2023, 6, end=date(2023, 6, 30))
    assert read_period("Q2 FY24") == Period(2024, 3, "2")
    assert read_period("Budget") is None


def test_a_period_without_a_day_ends_with_its_last_year():
    assert period_end("2022 to 2023") == date(2023, 12, 31)
    assert period_end("Year ended June 30, 2023") == date(2023, 6, 30)
    assert period_end("Total") is None
