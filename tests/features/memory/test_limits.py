from decimal import Decimal

import pytest

from abreast.engine.compare.comparison import Column, Row
from abreast.engine.reading.cell import Cell
from abreast.features.memory.limits import is_about, limit_of, standings

COLUMNS = (Column("a", "Property A", "DocA"), Column("b", "Property B", "DocB"))


def row(aspect, unit, first, second, **fields):
    values = zip("ab", (first, second), strict=True)
    return Row(aspect, tuple(Cell(id, "found", "", Decimal(v), unit, **fields) for id, v in values))


CAP_RATE = row("Cap rate", "%", "6.2", "6")
PRICE = row("Price", "USD", 4_000_000, 5_500_000)
RENT = row("Rent", "USD", 24_000, 48_000, per="year")
ROWS = [CAP_RATE, row("Price per unit", "USD", 1, 2), PRICE, RENT, row("Dock doors", None, 4, 12)]


@pytest.mark.parametrize(
    ("text", "aspect", "meets"),
    [
        ("My minimum cap rate is 6%", "Cap rate", [True, True]),
        ("I need a capitalization rate above 6%", "Cap rate", [True, False]),
        ("We never buy below a 6.1% cap rate", "Cap rate", [True, False]),
        ("My budget is $5 million", "Price", [True, False]),
        ("I will not pay more than $4M", "Price", [True, False]),
        ("User's budget for Property B is $6 million.", "Price", [True]),
        ("My budget for Property C is $6 million", "Price", []),
        ("My maximum rent is $3,000 a month", "Rent", [True, False]),
        ("I need at least 10 dock doors", "Dock doors", [False, True]),
    ],
)
def test_a_limit_is_held_against_the_row_that_it_is_about(glossary, text, aspect, meets):
    limit = limit_of(text)
    [about] = [each for each in ROWS if is_about(limit, each, glossary)]
    assert about.aspect == aspect
    assert [standing.meets for standing in standings(limit, about, COLUMNS)] == meets


@pytest.mark.parametrize(
    "text",
    [
        "My minimum exit cap rate is 7%",
        "My marketing budget is $50,000",
        "My last building had a cap rate of 5%",
        "I no longer need a cap rate above 6%",
        "I have over 20 years of experience",
    ],
)
def test_other_figures_are_held_against_no_row(glossary, text):
    limit = limit_of(text)
    assert not (limit and any(is_about(limit, each, glossary) for each in ROWS))


def test_the_gap_is_in_common_units():
    found = standings(limit_of("My maximum rent is $3,000 a month"), RENT, COLUMNS)
    assert [(s.gap.magnitude, s.gap.per) for s in found] == [(-12_000, "year"), (12_000, "year")]


@pytest.mark.parametrize(
    "against", [row("Price", "EUR", 1, 2), row("Price", "USD", 1, 2, qualifier="more than")]
)
def test_another_currency_or_an_open_figure_is_not_judged(against):
    found = standings(limit_of("My budget is $5 million"), against, COLUMNS)
    assert [standing.gap for standing in found] == [None, None]
