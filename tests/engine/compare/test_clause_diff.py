import pytest

from abreast.engine.compare.clause_diff import Contrast
from abreast.engine.compare.columns import tags_of
from abreast.engine.compare.rows import make_row
from abreast.engine.reading.cell import Cell

BAN = "The hirer shall keep the crane on the site named in the order and shall insure it there."


def cells(*texts):
    return [Cell(str(n), "found", text) for n, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [
        (
            "The owner repairs any fault in the crane within five days of a written report.",
            "Faults are put right by the lessor in two weeks from the day it learns of them.",
            "5 days vs 2 weeks",
        ),
        (
            BAN,
            "Equipment stays where it was delivered, unless flooding threatens that place.",
            "Only the second: “unless flooding threatens”",
        ),
        (
            BAN,
            "Equipment stays at the place of delivery, under the user's cover.",
            "Worded differently",
        ),
    ],
)
def test_the_difference_of_clauses_says_what_differs(first, second, said):
    assert make_row("Use", cells(first, second)).difference.text == said


def test_an_excerpt_keeps_who_is_bound_and_a_distant_exception():
    filler = "on any road, track, field, yard, quay, roof, bridge or other surface whatever " * 4
    both = cells(f"The hirer may not drive the crane {filler}except to escape a fire.", BAN)
    excerpt = Contrast(both[0], both).excerpt(24)
    assert excerpt.startswith("The hirer may not drive the crane")
    assert excerpt.endswith("… except to escape a fire.")
    assert len(excerpt.replace("…", "").split()) <= 24


@pytest.mark.parametrize("room", range(12, 40, 3))
def test_a_cut_never_drops_the_negation_of_what_it_keeps(room):
    text = (
        "The owner shall at its own cost and in its own good time have the right but not the duty "
        "to inspect the crane within ninety days."
    )
    both = cells(text, "The owner inspects it within ten days of each delivery to a site.")
    excerpt = Contrast(both[0], both).excerpt(room)
    assert "duty" not in excerpt or "not the duty" in excerpt


@pytest.mark.parametrize(
    ("names", "letters"),
    [
        (["Property B", "Property A"], "BA"),
        (["Plan B Summary", "Plan A (2025)"], "BA"),
        (["PropB", "Harbour"], "BA"),
        (["A Lease", "Exhibit A"], "BA"),
        (["Acme 10-K", "Zenith 10-Q"], "AB"),
    ],
)
def test_a_letter_in_a_name_is_its_tag(names, letters):
    assert tags_of(names) == [f"Doc{letter}" for letter in letters]


def test_a_shortened_rule_keeps_an_exception_that_both_have():
    filler = "to any person, firm, trust, estate, agency or body of any kind at any time " * 3
    rule = "The hirer may not lend the crane {}without the owner's consent."
    both = cells(rule.format(filler), f"{BAN} {rule.format('')}")
    assert "without the owner's consent" in Contrast(both[0], both).excerpt(22, from_start=True)
