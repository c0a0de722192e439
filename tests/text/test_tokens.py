import re

from abreast.text.grammar import CONDITIONS, NEGATIONS, STOP_WORDS
from abreast.text.tokens import COMPOUND, tokenizer
from abreast.text.words import terms, words


def test_figures_stay_whole_and_marks_are_passed_over():
    assert tokenizer().findall("Café_B2 costs $1,250.50.") == [
        "Café",
        "B",
        "2",
        "costs",
        "1,250.50",
    ]


def test_marks_that_are_asked_for_come_with_their_spans():
    found = tokenizer(mark="[<$]").finditer("rent < $5!")
    assert [token.span() for token in found] == [(0, 4), (5, 6), (7, 8), (8, 9)]


def test_a_compound_holds_its_hyphens_and_separators():
    found = re.findall(COMPOUND, "Tenant's non-compete: $1,500.00, 5%.")
    assert found == ["Tenant's", "non-compete", "$1,500.00", "5%"]


def test_words_lose_case_and_accents_and_cjk_goes_by_character():
    assert words("Café 6.2% 租金") == ["cafe", "6.2%", "租", "金"]


def test_search_keeps_the_small_words_that_change_a_meaning():
    assert terms("What may the tenant of Property A do?") == ["may", "tenant", "properti", "a"]
    assert STOP_WORDS.isdisjoint(NEGATIONS | (CONDITIONS - {"if"}))
