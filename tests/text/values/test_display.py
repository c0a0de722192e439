from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from abreast.text.values.display import show
from abreast.text.values.prose import find_values
from abreast.text.values.value import YEAR_UNIT, Kind, Value


def dollars(magnitude, **rest):
    return Value(Kind.AMOUNT, Decimal(magnitude), "USD", **rest)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (dollars(1_200_000), "$1.2M"),
        (dollars(32_765_000_000), "$32.765B"),
        (dollars(17_626_600_000), "$17,626.6M"),
        (dollars(1_234_567), "$1,234,567"),
        (dollars(100_000), "$100K"),
        (dollars("8.9"), "$8.90"),
        (dollars(-41_700_000), "−$41.7M"),
        (dollars(4200, per="month"), "$4,200/month"),
        (dollars(5_000_000, range=(Decimal(5_000_000), Decimal(7_000_000))), "$5M–$7M"),
        (Value(Kind.PERCENT, Decimal("6.20"), "%"), "6.2%"),
        (Value(Kind.COUNT, Decimal(90_000), qualifier="more than"), "more than 90,000"),
        (Value(Kind.COUNT, Decimal(2018), YEAR_UNIT), "2018"),
        (Value(Kind.DURATION, Decimal(1), "year"), "1 year"),
        (Value(Kind.DURATION, Decimal(5), "day", qualifier="business days"), "5 business days"),
        (Value(Kind.DATE, date(2011, 5, 3), "date"), "May 3, 2011"),
    ],
)
def test_a_value_is_shown_short_with_every_digit(value, text):
    assert show(value) == text


SIZES = st.builds(
    lambda digits, power: Decimal(digits).scaleb(power), st.integers(2, 10**7), st.integers(-2, 9)
)
SIGNED = SIZES | SIZES.map(lambda size: -size)
BOUNDS = st.sampled_from([None, "more than", "less than", "at least", "up to", "about"])
PERS = st.sampled_from([None, "month", "year", "share", "sq ft", "sq ft/year"])
CURRENCIES = st.sampled_from(["USD", "EUR", "GBP", "CAD", "CHF"])
VALUES = st.one_of(
    st.builds(Value, st.just(Kind.AMOUNT), SIGNED, CURRENCIES, PERS, BOUNDS),
    st.builds(lambda low, more: dollars(low, range=(low, low + more)), SIZES, SIZES),
    st.builds(Value, st.just(Kind.PERCENT), SIGNED, st.just("%"), PERS, BOUNDS),
    st.builds(Value, st.just(Kind.COUNT), SIGNED, st.sampled_from([None, "sq ft", "acre", "x"])),
    st.builds(Value, st.just(Kind.DURATION), SIZES, st.sampled_from(["day", "month", "year"])),
    st.builds(
        Value, st.just(Kind.DATE), st.dates(date(1800, 1, 1), date(2199, 1, 1)), st.just("date")
    ),
)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(VALUES)
def test_what_is_shown_reads_back_as_the_same_value(value):
    assert [mention.value for mention in find_values(show(value))] == [value]
