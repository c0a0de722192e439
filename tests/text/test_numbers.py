import pytest

from abreast.text.numbers import (
    has_amount,
    is_figure,
    is_year,
    printed_figures,
    years_in,
    years_in_label,
)


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("From 1998 to 2023.", [1998, 2023]),
        ("FY19, FY '20 and FY2021", [2019, 2020, 2021]),
        ("$2019, €2000 or £1999", []),
        ("2019% of 2019.5 and 12019", []),
        ("In 1850 and 2150", []),
    ],
)
def test_a_year_is_no_part_of_another_figure(text, years):
    assert years_in(text) == years


def test_in_a_label_a_mark_may_touch_the_year():
    assert years_in_label("31.12.2019 / June 30,2020 / FY21 / 120225") == [2019, 2020, 2021]


def test_a_word_is_a_year_only_as_a_whole():
    assert [is_year(word) for word in ("2024", "2024a", "24", "3024")] == [True] + [False] * 3


@pytest.mark.parametrize("text", ["1,250", "$ (3.5)", "12%", "2.5x", "—"])
def test_a_cell_of_one_figure_is_a_figure(text):
    assert is_figure(text)


@pytest.mark.parametrize("text", ["", "Note 4", "12 months"])
def test_a_cell_with_words_is_no_figure(text):
    assert not is_figure(text)


def test_figures_keep_their_sign_and_scale():
    said = "Sales rose 4.2% to $31.8 billion, or €5M a store, in 2023."
    assert printed_figures(said) == ["4.2%", "$31.8 billion", "€5M", "2023"]


def test_a_date_is_no_amount():
    assert has_amount("It employs 12,400 people.")
    assert not has_amount("It opened on March 3, 2019.")
