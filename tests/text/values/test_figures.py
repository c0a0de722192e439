from decimal import Decimal

import pytest

from abreast.text.values.figures import Scale, find_scale, read_figure
from abreast.text.values.value import Kind, Value


@pytest.mark.parametrize(
    ("text", "kind", "magnitude", "unit"),
    [
        ("$ 1,234", Kind.AMOUNT, "1234", "USD"),
        ("$ (1,577)", Kind.AMOUNT, "-1577", "USD"),
        ("($1,577)", Kind.AMOUNT, "-1577", "USD"),
        ("1.234,50 €", Kind.AMOUNT, "1234.5", "EUR"),
        ("$ —", Kind.AMOUNT, "0", "USD"),
        ("(41.7)", Kind.COUNT, "-41.7", None),
        ("(41.7", Kind.COUNT, "-41.7", None),
        ("(3)", Kind.COUNT, "-3", None),
        ("−12", Kind.COUNT, "-12", None),
        ("(3.2)%", Kind.PERCENT, "-3.2", "%"),
        ("(3.2%)", Kind.PERCENT, "-3.2", "%"),
        ("1,020(a)", Kind.COUNT, "1020", None),
        ("1,020 (1)", Kind.COUNT, "1020", None),
        ("12.3*", Kind.COUNT, "12.3", None),
        ("1.234,5", Kind.COUNT, "1234.5", None),
        ("—", Kind.COUNT, "0", None),
        ("–", Kind.COUNT, "0", None),
    ],
)
def test_a_printed_figure_is_read(text, kind, magnitude, unit):
    assert read_figure(text) == Value(kind, Decimal(magnitude), unit)


@pytest.mark.parametrize(
    "text", ["", "$", "(a)", "N/A", "12 345", "5 years", "4.2.1", "31,", "1)", "10-K", "5/3/2011"]
)
def test_anything_but_one_bare_figure_is_none(text):
    assert read_figure(text) is None


@pytest.mark.parametrize(
    ("text", "factor", "currency", "share_factor"),
    [
        ("(Dollars in millions, except per share amounts)", 10**6, "USD", None),
        ("(Millions)", 10**6, None, None),
        ("(Millions, except per share amounts) 2018 2017", 10**6, None, None),
        ("$000s", 1000, "USD", None),
        ("£'000", 1000, "GBP", None),
        ("In millions of US dollars", 10**6, "USD", None),
        ("€m", 10**6, "EUR", None),
        ("$ in millions", 10**6, "USD", None),
        ("(USD)", 1, "USD", None),
        ("(in millions, except number of shares, which are in thousands)", 10**6, None, 1000),
        ("(Shares in thousands; dollars in millions)", 10**6, "USD", 1000),
        ("(in thousands, except share and per share data)", 1000, None, 1),
        ("$ and shares in millions, except per share amounts", 10**6, "USD", 10**6),
    ],
)
def test_a_note_gives_the_scale(text, factor, currency, share_factor):
    assert find_scale(text) == Scale(factor, currency, share_factor)


@pytest.mark.parametrize(
    "text",
    [
        "rose by $5 million",
        "sold in thousands of stores",
        "Millions of people",
        "$5,000",
        "$2m",
        "$",
        "It may result in millions of dollars of losses",
    ],
)
def test_prose_about_large_numbers_gives_no_scale(text):
    assert find_scale(text) is None
