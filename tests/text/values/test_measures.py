from fractions import Fraction

import pytest

from abreast.text.values.measures import converted, dimension_of


@pytest.mark.parametrize(
    ("number", "unit", "to", "result"),
    [
        (800, "mA", "A", "0.8"),
        (77, "°F", "°C", 25),
        (2, "GHz", "MHz", 2000),
        (1, "acre", "sq ft", 43560),
    ],
)
def test_units_of_one_dimension_convert_exactly(number, unit, to, result):
    assert dimension_of(unit) == dimension_of(to)
    assert converted(Fraction(number), unit, to) == Fraction(result)


@pytest.mark.parametrize(
    ("unit", "other"), [("V", "A"), ("dB", "dBm"), ("W/dB", "W"), ("USD", "EUR")]
)
def test_other_units_do_not(unit, other):
    assert dimension_of(unit) != dimension_of(other)
