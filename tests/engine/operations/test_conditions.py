from decimal import Decimal

import pytest

from abreast.engine.operations.calculation import calculations
from abreast.engine.operations.compute import over_years
from abreast.engine.operations.conditions import condition_in
from abreast.engine.reading.cell import Cell


def cell(value, unit, label=None):
    return Cell("doc", "found", "", Decimal(value), unit, label=label)


@pytest.mark.parametrize(
    ("text", "value", "unit", "holds"),
    [
        ("rate above 6%", "6", "%", False),
        ("rate not above 6%", "6", "%", True),
        ("rate of no less than 6%", "5.9", "%", False),
        ("rate above 5% and below 6.5%", "6.2", "%", True),
        ("rate above 5% and below 6.5%", "7", "%", False),
        ("built after 2010 or before 1990", "1928", "calendar year", True),
        ("term longer than a year", "18", "month", True),
        ("income higher than 2019", "5000", "USD", None),
        ("rent over $900", "1000", "EUR", None),
    ],
)
def test_a_bound_is_held_against_a_cell(text, value, unit, holds):
    condition, rest = condition_in(text)
    assert condition.holds_for(cell(value, unit)) is holds
    assert rest.split()[0] == text.split()[0] and not any(map(str.isdigit, rest))


@pytest.mark.parametrize(("label", "growth"), [("Net loss", 50), ("Interest expense", -50)])
def test_a_smaller_loss_is_a_rise_and_a_smaller_cost_a_fall(label, growth):
    years = {2022: cell("-100", "USD", label), 2023: cell("-50", "USD", label)}
    assert over_years("growth", years).value == growth


def test_a_run_of_one_word_is_parsed():
    assert [way.operator for way in calculations("change " * 55)] == ["change"]
