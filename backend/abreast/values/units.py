"""Currencies, measures and units of time: how they are spelt and how they convert."""

from fractions import Fraction

from abreast.values.spelling import any_of, by_spelling

SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "CAD": "C$", "AUD": "A$"}

_CODES = (
    "USD|EUR|GBP|JPY|INR|CAD|AUD|NZD|HKD|SGD|TWD|CHF|CNY|KRW|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|"
    "ILS|AED|SAR|THB|MYR|IDR"
)
CURRENCY_CODES = frozenset(_CODES.split("|"))
CURRENCY_SIGNS = {code.lower(): code for code in CURRENCY_CODES} | by_spelling(
    {
        "USD": "$|us$|us $|u.s.$|u.s. $|usd$|usd $|$us",
        "EUR": "€",
        "GBP": "£",
        "JPY": "¥",
        "INR": "₹|rs.",
        "CAD": "c$|ca$|cdn$|cdn $|cad$|cad $|can$",
        "AUD": "a$|au$|aud$|aud $",
        "NZD": "nz$",
        "HKD": "hk$",
        "SGD": "s$",
        "TWD": "nt$",
        "BRL": "r$",
        "MXN": "mx$",
        "CNY": "rmb|cn¥",
        "KRW": "₩",
        "ILS": "₪|nis",
    }
)
CURRENCIES = CURRENCY_SIGNS | by_spelling(
    {
        "USD": "dollar|dollars|us dollars|u.s. dollars|united states dollars",
        "EUR": "euro|euros",
        "GBP": "pounds sterling|british pounds|sterling",
        "JPY": "yen|japanese yen",
        "INR": "rupees|indian rupees",
        "CAD": "canadian dollars",
        "AUD": "australian dollars",
        "NZD": "new zealand dollars",
        "HKD": "hong kong dollars",
        "SGD": "singapore dollars",
        "CHF": "swiss francs",
        "CNY": "yuan|renminbi",
    }
)
CURRENCY_SIGN = rf"(?:(?<![a-z]){any_of(CURRENCY_SIGNS)}|[$€£])"
CURRENCY = rf"{any_of(CURRENCIES)}(?![a-z])"

MEASURES = by_spelling(
    {
        "sq ft": "sq ft|sq. ft.|sq. ft|sq.ft.|sqft|sf|rsf|gsf|ft²|square feet|square foot"
        "|rentable square feet|rentable square foot|gross square feet|leasable square feet",
        "sq m": "sq m|sq. m.|sqm|m²|m2|square meters|square metres|square meter|square metre",
        "acre": "acre|acres",
        "hectare": "hectare|hectares",
        "ft": "ft|foot|feet",
        "meter": "meter|meters|metre|metres",
        "km": "km|kilometer|kilometers|kilometre|kilometres",
        "mile": "mile|miles",
        "mg": "mg",
        "g": "gram|grams",
        "dB": "db|decibel|decibels",
        "kg": "kg|kilogram|kilograms",
        "lb": "lb|lbs",
        "ton": "ton|tons",
        "tonne": "tonne|tonnes|metric ton|metric tons",
        "liter": "liter|liters|litre|litres",
        "gallon": "gallon|gallons",
        "barrel": "barrel|barrels",
        "kWh": "kwh|kilowatt hours|kilowatt hour",
        "MWh": "mwh|megawatt hours|megawatt hour",
        "GWh": "gwh",
        "kW": "kw|kilowatt|kilowatts",
        "MW": "mw|megawatt|megawatts",
        "GW": "gw|gigawatt|gigawatts",
        "MB": "mb",
        "GB": "gb",
        "TB": "tb",
        "mph": "mph",
        "minute": "minute|minutes",
        "x": "x|×|times",
    }
)

TIME_UNITS = ("hour", "day", "week", "month", "year")
COUNTABLE = frozenset(TIME_UNITS) | {
    name for name in MEASURES.values() if name + "s" in MEASURES and name != "lb"
}
"""Units that take an "s" in the plural."""

SIZES: dict[str, tuple[str, Fraction]] = {
    unit: (dimension, Fraction(size))
    for dimension, sizes in {
        "time": {"minute": "1/1440", "hour": "1/24", "day": "1", "week": "7"}
        | {"month": "365/12", "year": "365"},
        "area": {"sq ft": "0.09290304", "sq m": "1", "acre": "4046.8564224", "hectare": "10000"},
        "length": {"ft": "0.3048", "meter": "1", "km": "1000", "mile": "1609.344"},
        "mass": {"mg": "0.001", "g": "1", "lb": "453.59237", "kg": "1000", "tonne": "1000000"},
        "energy": {"kWh": "1", "MWh": "1000", "GWh": "1000000"},
        "power": {"kW": "1", "MW": "1000", "GW": "1000000"},
    }.items()
    for unit, size in sizes.items()
}
"""What a unit measures, and how large it is among the units that measure the same."""

TIMES_A_YEAR = {"week": 52, "month": 12, "quarter": 4, "year": 1}
BASES = {"weekly": "week", "monthly": "month", "annual": "year", "yearly": "year"}
"""The `per` of a value whose label has such a word, as in "monthly rent"."""
