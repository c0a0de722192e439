from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from abreast import GridColumn
from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.operations.standards import standing
from abreast.engine.operations.typed_cells import named_choices
from abreast.engine.reading.cell import Cell
from abreast.errors import InvalidError
from abreast.features.grids.corrections import Correction
from abreast.features.grids.formulas import formula_cell
from abreast.features.grids.plans import GridPlanner

NOTHING = Cell("a", "not_stated", "Not stated")
CLAUSE = "The parties agree that all disputes, wherever they arise, go before the courts of Ohio."


def cell(text):
    typed = Correction(text).of(NOTHING, None)
    return replace(typed, answer=text.lower()) if text in ("Yes", "No") else typed


@pytest.mark.parametrize(
    ("standard", "said", "expected"),
    [
        ("at most 2 years", "24 months", "meets"),
        ("at most 2 years", "25 months", "deviates"),
        ("2 years or less", "18 months", "meets"),
        ("max. 2 years", "3 years", "deviates"),
        ("≤ 2 years", "1 year", "meets"),
        ("no more than two years", "1 year", "meets"),
        ("1 to 3 years", "2 years", "meets"),
        ("between 1 and 3 years", "4 years", "deviates"),
        ("at most 2 years", "Perpetual", "deviates"),
        ("at least 5 years or perpetual", "In perpetuity", "meets"),
        ("at most 5 years", "at least 3 years", "could_not_tell"),
        ("at least 30 days", "at least 30 days", "meets"),
        ("at most 2 years", "not stated", "deviates"),
        ("at most 2 years or not stated", "not stated", "meets"),
        ("at most $5,000", "€4,000", "could_not_tell"),
        ("at most $30,000 per year", "$3,000 per month", "deviates"),
        ("before March 1, 2030", "2 May 2029", "meets"),
        ("Delaware, Ohio or New York", "State of New York", "meets"),
        ("Delaware or New York", "NEW YORK", "meets"),
        ("Delaware or New York", "New Jersey", "deviates"),
        ("Virginia", "West Virginia", "could_not_tell"),
        ("England", "England and Wales", "meets"),
        ("England and Wales", "England and Wales", "meets"),
        ("exclusive", "Non-exclusive", "deviates"),
        ("not California", "Texas", "meets"),
        ("neither Texas nor Ohio", "Ohio", "deviates"),
        ("Ohio", CLAUSE, "could_not_tell"),
        ("stated", CLAUSE, "meets"),
        ("Yes", "No", "deviates"),
        ("yes", "not stated", "deviates"),
        ("no", "not stated", "meets"),
        ("not to exceed 3 years", "5 years", "deviates"),
        ("must not be longer than 3 years", "2 years", "meets"),
        ("should not run for more than 3 years", "5 years", "deviates"),
        ("no cap", "$5,000", "deviates"),
        ("no standstill", "not stated", "meets"),
        ("30+ days", "45 days", "meets"),
        ("on or before 1 May 2030", "1 May 2030", "meets"),
        ("at least 1 year but not more than 3 years", "4 years", "deviates"),
        ("at most 90 days", "3 months", "could_not_tell"),
        ("net 30", "30 days", "could_not_tell"),
        ("at most 30 days", "25 business days", "could_not_tell"),
        ("at most 30 days", "10 business days", "meets"),
        ("Ohio law", "State of Ohio", "meets"),
        ("must be either NY or DE", "New York", "meets"),
        ("Ohio/Texas", "Texas", "meets"),
        ("English law", "England and Wales", "meets"),
        ("any US state except Texas", "Ohio", "meets"),
        ("any US state except Texas", "France", "deviates"),
        ("England and Wales", "England", "could_not_tell"),
        ("not Ohio and not Texas law", "Texas", "deviates"),
        ("not Ohio or Texas", "Texas", "deviates"),
        ("not Ohio or not stated", "not stated", "meets"),
        ("no", "None", "meets"),
        ("yes", "Not permitted", "could_not_tell"),
    ],
)
def test_a_cell_is_held_against_a_standard(glossary, standard, said, expected):
    assert standing(GridColumn("Any", standard=standard), cell(said), glossary) == expected


@pytest.mark.parametrize(
    ("name", "standard", "said", "expected"),
    [
        ("Indemnity cap", "at least $50,000", "up to $80,000", "meets"),
        ("Bonus", "at least $50,000", "up to $80,000", "could_not_tell"),
        ("Annual fee", "at most $1,000 a month", "$9,000", "meets"),
    ],
)
def test_a_figure_is_taken_as_its_column_names_it(glossary, name, standard, said, expected):
    assert standing(GridColumn(name, standard=standard), cell(said), glossary) == expected


def test_a_standard_knows_the_places_of_a_users_glossary(glossary, tmp_path):
    (tmp_path / "mine.toml").write_text('[lists]\nplace_codes = ["BW = Baden"]')
    column, said = GridColumn("Governing law", standard="BW"), cell("Baden")
    assert standing(column, said, load_glossary(tmp_path / "mine.toml")) == "meets"
    assert standing(column, said, glossary) == "deviates"


def test_a_choice_is_only_itself(glossary):
    choices = ("Permitted", "Permitted with consent", "Not permitted")
    column = GridColumn("Assignment", None, "choice", choices, None, "not permitted", "Permitted")
    assert [standing(column, cell(own), glossary) for own in choices] == [
        "fallback",
        "deviates",
        "meets",
    ]
    assert named_choices(column, cell("Freely assignable"), glossary) == []


def test_a_fallback_counts_only_after_the_standard_and_a_guess_never(glossary):
    column = GridColumn("Term", standard="at most 2 years", fallback="at most 3 years")
    cells = [*map(cell, ["1 year", "3 years", "4 years"]), replace(cell("1 year"), status="unsure")]
    expected = ["meets", "fallback", "deviates", "could_not_tell"]
    assert [standing(column, own, glossary) for own in cells] == expected


@pytest.mark.parametrize(
    ("name", "formula", "a", "b", "value", "unit"),
    [
        ("Each", "{a} / {b}", "$1.2M", "48", 25_000, "USD"),
        ("Yield", "{a} / {b}", "$60,000", "$1.2M", 5, "%"),
        ("Yield", "{a} / {b} * 100", "$60,000", "$1.2M", 5, "%"),
        ("Cover", "{a} / {b}", "$9,000", "$4,000", Decimal("2.25"), None),
        ("In all", "{a} * {b}", "$2,000 per month", "3 years", 72_000, "USD"),
        ("Raised", "{a} * (1 + {b})", "$2,000", "3%", 2_060, "USD"),
        ("Mean", "({a} + {b}) / 2", "5%", "3%", 4, "%"),
        ("Both", "{a} + {b}", "1 year", "6 months", 18, "month"),
        ("End", "{a} + {b}", "29 February 2024", "1 year", date(2025, 2, 28), "date"),
        ("Notice by", "{a} - {b}", "1 March 2027", "30 days", date(2027, 1, 30), "date"),
        ("Gap", "{a} - {b}", "1 March 2027", "1 February 2027", 28, "day"),
    ],
)
def test_a_formula_keeps_to_its_units(name, formula, a, b, value, unit):
    result = formula_cell(GridColumn(name, formula=formula), {"a": cell(a), "b": cell(b)})
    assert (result.status, result.value, result.unit) == ("found", value, unit)


@pytest.mark.parametrize(
    ("formula", "a", "b", "cause"),
    [
        ("{a} + {b}", "$5", "€5", "not in like units"),
        ("{a} / {b}", "$5", "€5", "not in like units"),
        ("{a} / {b}", "$5", "0", "by zero"),
        ("{a} * {b}", "$5", "$5", "cannot be multiplied"),
        ("{a} + {b}", "$5", "not stated", "“b” is not stated"),
        ("{a} + {b}", "1 March 2027", "10 business days", "whole days"),
    ],
)
def test_a_formula_that_cannot_be_worked_out_says_why(formula, a, b, cause):
    result = formula_cell(GridColumn("Sum", formula=formula), {"a": cell(a), "b": cell(b)})
    assert (result.status, result.value) == ("unsure", None)
    assert cause in result.why[0]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"formula": "{Price} / {Units}"}, "“Price”, and there is no such column"),
        ({"formula": "{Odd} + 1"}, "go in a circle"),
        ({"formula": "__import__('os') + {Rent}"}, "cannot be read"),
        ({"type": "formula"}, "both a formula"),
        ({"type": "choice", "choices": ("One", "one")}, "from 2 to"),
        ({"type": "duration", "standard": "at most 2"}, "at most 2 years"),
        ({"type": "money", "standard": "cheap"}, "“cheap”"),
        ({"type": "yes_no", "standard": "Delaware"}, "like “yes”"),
        ({"choices": ("Mutual", "One-way"), "standard": "Mutal"}, "“Mutal”"),
        ({"fallback": "yes"}, "no standard"),
        ({"name": "rent", "type": "money"}, "Two columns"),
    ],
)
def test_a_bad_column_is_refused_with_its_cause(glossary, settings, fields, cause):
    with pytest.raises(InvalidError, match=cause):
        GridPlanner(glossary, settings).checked(["Rent", GridColumn(**{"name": "Odd"} | fields)])
