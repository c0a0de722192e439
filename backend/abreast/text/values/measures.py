"""Units of measure: their symbols, in which case matters, and how they convert."""

import re
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from abreast.text.values.units import MEASURES, TIME_UNITS

# Not all that a units library knows: to it "at" is an atmosphere and "pc" a parsec.
_PREFIXED = "[pnµμumcdkMGT]?(?:Hz|Wh|Ah|VA|Pa|eV|[VAWΩΩFHSJNgs]|[Oo]hms?|bar|mol|[Ll]|m[²³23]?)"
_DATA = "[kKMGT]i?(?:B|bps|bit)"
_PLAIN = "[°º˚] ?[CF]|℃|℉|K|N·?m|dBm?|dB\\(A\\)|hPa|psi|rpm|ppm|kcal|lm|lx|hp|oz|inch(?:es)?|min|h"
_ONE = rf"(?:{_PLAIN}|{_DATA}|{_PREFIXED})"
_SYMBOL = re.compile(
    rf"(?P<gap>[ \u00a0\u2009\u202f]?)(?P<unit>{_ONE}(?:/{_ONE})?)"
    r"(?: ?(?i:dc|ac|rms))?(?![\w&’']|[-.]\w)"
)
_SPELLINGS = str.maketrans(
    {"μ": "µ", "Ω": "Ω", "º": "°", "˚": "°", "℃": "°C", "℉": "°F", "2": "²", "3": "³", " ": ""}
)
_NAMES = {"m": "meter", "m²": "sq m", "l": "liter", "L": "liter", "h": "hour", "min": "minute"}
_WORDS_NOT_UNITS = re.compile(r"us|c[ls]|ds|p[gms]|G[ASLs]|M[AFHLNSms]|T[AFLNSVs]")
_FOR_PINT = {
    "acre": "international_acre",
    "sq ft": "ft**2",
    "sq m": "m**2",
    "ton": "short_ton",
    "mph": "mile/hour",
}
# A calendar's month and year, so that twelve months are exactly one year.
_DAYS = {
    "minute": "1/1440",
    "hour": "1/24",
    "day": "1",
    "week": "7",
    "month": "365/12",
    "year": "365",
}


def read_symbol(text: str, start: int) -> tuple[str, int] | None:
    """The unit of a number that ends at `start`, and where it ends."""
    found = _SYMBOL.match(text, start)
    if not found or _WORDS_NOT_UNITS.fullmatch(found["unit"]):
        return None
    if len(unit := found["unit"]) == 1 and unit.isalpha():
        # "5m" is money, "10K" a count, "1990s" a decade and "12 W Main Street" an address.
        is_initial = re.compile(r"\.? [A-Z][a-z]").match(text, found.end("unit"))
        if (unit in "msKFHSJN" and not found["gap"]) or (unit.isupper() and is_initial):
            return None
    return _standard(unit), found.end()


@lru_cache(maxsize=10_000)
def unit_named(text: str) -> str | None:
    """The unit that a cell or a bracket holds, and nothing else."""
    word = text.lower().strip()
    if word in ("%", "percent"):
        return "%"
    if word.removesuffix("s") in TIME_UNITS and word.endswith("s"):
        return word[:-1]
    found = _SYMBOL.fullmatch(text.strip())
    if found and not _WORDS_NOT_UNITS.fullmatch(found["unit"]):
        return _standard(found["unit"])
    return MEASURES.get(word) if word not in ("x", "×", "times") else None


def dimension_of(unit: str | None) -> str | None:
    """The same for units that convert into each other. A currency is a dimension of its own."""
    if unit in _DAYS:
        return "[time]"
    known = _parsed(unit) if unit else None
    if known is None:
        return unit
    powers = sorted(known.dimensionality.items() or known.to_root_units().unit_items())
    return " * ".join(f"{name} ** {power}".removesuffix(" ** 1") for name, power in powers)


def converted(number: Fraction, unit: str, to: str) -> Fraction:
    """Between two units of one dimension."""
    if unit in _DAYS and to in _DAYS:
        return number * Fraction(_DAYS[unit]) / Fraction(_DAYS[to])
    quantity = _registry().Quantity(number, _parsed(unit).units)
    return Fraction(quantity.to(_parsed(to).units).magnitude)


def _standard(symbol: str) -> str:
    symbol = re.sub(r"^u(?=.)", "µ", re.sub("[Oo]hms?", "Ω", symbol)).translate(_SPELLINGS)
    return _NAMES.get(symbol, symbol.replace("inches", "inch").replace("ml", "mL"))


@lru_cache(maxsize=1_000)
def _parsed(unit: str) -> Any:
    """None for a unit that is no measure, and for one that does not convert, such as dB."""
    is_measure = unit in _DAYS or unit in MEASURES.values() or _SYMBOL.fullmatch(unit)
    if not is_measure or unit == "x" or "dB" in unit:
        return None
    from pint import PintError

    spelt = _FOR_PINT.get(unit, unit.replace("Nm", "N*m").replace("KB", "kB"))
    try:
        return _registry().Quantity(Fraction(1), spelt)
    except PintError:
        return None


@cache
def _registry() -> Any:
    from pint import UnitRegistry  # It takes a third of a second, and most rows have one unit.

    registry: Any = UnitRegistry(non_int_type=Fraction)
    registry.define("international_acre = 43560 * foot ** 2")  # Its own is the surveyors'.
    return registry
