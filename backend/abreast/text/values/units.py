"""Currencies, measures and units of time: how they are spelt and how they convert."""

import re

from abreast.text.values.spelling import any_of, by_spelling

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
        "INR": "₹|rs.|rs|₨|inr.",
        "CAD": "c$|ca$|cdn$|cdn $|cad$|cad $|can$",
        "AUD": "a$|au$|aud$|aud $",
        "NZD": "nz$",
        "HKD": "hk$",
        "SGD": "s$",
        "TWD": "nt$",
        "BRL": "r$",
        "MXN": "mx$",
        "CHF": "sfr.|sfr|fr.",
        "CNY": "rmb|cn¥",
        "KRW": "₩",
        "ILS": "₪|nis",
        "MYR": "rm",
        "PLN": "zł",
    }
)
CURRENCIES = CURRENCY_SIGNS | by_spelling(
    {
        "USD": "dollar|dollars|us dollars|u.s. dollars|united states dollars",
        "EUR": "euro|euros",
        "GBP": "pounds sterling|british pounds|sterling",
        "JPY": "yen|japanese yen",
        "INR": "rupee|rupees|indian rupees",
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

MODEL_NUMBER = re.compile(r"RS[ -]?[0-9]+")
"""As printed. "RS-232" is no sum of rupees."""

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
        "second": "seconds",
        "V": "volt|volts",
        "W": "watt|watts",
        "°C": "degrees celsius|degrees c",
        "°F": "degrees fahrenheit|degrees f",
        "x": "x|×|times",
    }
)

TIME_UNITS = ("hour", "day", "week", "month", "year")
COUNTABLE = (
    frozenset(TIME_UNITS)
    | {name for name in MEASURES.values() if name + "s" in MEASURES and name != "lb"}
    | {"second"}
)
"""Units that take an "s" in the plural."""

TIMES_A_YEAR = {"week": 52, "month": 12, "quarter": 4, "year": 1}
BASES = {"weekly": "week", "monthly": "month", "annual": "year", "yearly": "year"}
"""The `per` of a value whose label has such a word, as in "monthly rent"."""
