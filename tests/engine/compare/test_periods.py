import pytest

from abreast.engine.compare.differences import period_note
from abreast.engine.reading.cell import Cell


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
