from decimal import Decimal

import pytest

from abreast.engine.compare.comparison import Column, Comparison
from abreast.engine.compare.rows import make_row
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.composer import compose

COLUMNS = (Column("a", "Elm", "DocA"), Column("b", "Oak", "DocB"))


def prose(aspect, first, second, unit=None, goal="differences"):
    cells = [
        Cell(id, "found", str(value), Decimal(value), unit)
        if isinstance(value, int)
        else Cell(id, "found" if value else "not_stated", value or "Not stated")
        for id, value in zip("ab", (first, second), strict=True)
    ]
    comparison = Comparison(("a", "b"), COLUMNS, (make_row(aspect, cells),))
    return " ".join(paragraph.markdown for paragraph in compose([aspect], goal, comparison))


@pytest.mark.parametrize(
    ("aspect", "unit", "lead"),
    [
        ("Parking spaces", None, "more parking spaces"),
        ("Floor area", "sq ft", "the larger floor area"),
        ("Term", "year", "the longer term"),
        ("NOI", "USD", "the higher NOI"),
    ],
)
def test_the_comparative_suits_the_value(aspect, unit, lead):
    assert prose(aspect, 4, 5, unit).startswith(f"Oak has {lead}, by ")


def test_a_question_for_the_lowest_names_the_lower():
    assert "Elm has the lower price" in prose("Price", 4, 5, "USD", goal="lowest")


def test_the_prose_gives_the_gap_and_leaves_the_values_to_the_table():
    text = prose("Price", 640, 800, "USD")
    assert "by $160" in text
    assert "640" not in text and "800" not in text


@pytest.mark.parametrize(("first", "second", "said"), [(4, 5, "20% below"), (5, 4, "25% above")])
def test_a_percentage_is_of_the_second_document(first, second, said):
    assert f"Elm is {said} Oak" in prose("Price", first, second, "USD")


def test_a_loss_is_not_given_as_a_percentage():
    assert "%" not in prose("Net income", -4, 5, "USD")


def test_equal_values_have_no_leader():
    assert "the documents agree on term" in prose("Term", 4, 4, "year")


def test_a_missing_value_gives_no_verdict():
    text = prose("Price", 4, None, "USD")
    assert "Nothing on the price was found in Oak" in text
    assert "higher" not in text


def test_unlike_clauses_are_told_by_their_figures():
    text = prose(
        "Non-solicitation",
        "For two years the buyer will not hire any employee of the seller.",
        "Neither side shall approach staff of the other within eighteen months.",
    )
    assert "Elm names 2 years and Oak names 18 months" in text
