"""Numbers in digits and in words. Patterns here are for folded text."""

import re
from decimal import Decimal

from abreast.text.values.spelling import any_of

_SMALL = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen",
)
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
CARDINALS = {word: n for n, word in enumerate(_SMALL)} | {
    word: 10 * n for n, word in enumerate(_TENS, start=2)
}
FIRST_ORDINALS = re.findall(
    r"\w+",
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
)
_ORDINALS = {word: n for n, word in enumerate(FIRST_ORDINALS, start=1)} | {"thirtieth": 30}

INDIAN_SCALES = {"lakh": 10**5, "lac": 10**5, "crore": 10**7}
_SCALE_NAMES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SCALE_WORDS = _SCALE_NAMES | INDIAN_SCALES | {f"{w}s": n for w, n in INDIAN_SCALES.items()}
SCALES = (
    SCALE_WORDS
    | {f"{word}s": factor for word, factor in _SCALE_NAMES.items()}
    | {"lakh crore": 10**12, "lakh crores": 10**12, "cr": 10**7, "crs": 10**7}
    | dict.fromkeys(["mm", "mn", "mio", "mil", "mln"], 10**6)
    | dict.fromkeys(["bn", "bln", "mrd"], 10**9)
    | {"k": 10**3, "tsd": 10**3, "m": 10**6, "b": 10**9, "t": 10**12, "tn": 10**12}
)

NO_CENTS = r"(?: ?/[-=]|[.,] ?[-—]{1,2})(?![0-9])"
"""What closes a round sum: "Rs. 500/-", "CHF 500.–", "500,- €"."""
DIGITS = r"(?:[0-9]++(?:[.,'\u202f\u2009][0-9]++)*+|(?<![\w.)])\.[0-9]++)"
_UNDER_100 = rf"(?:{any_of(_TENS)}(?:[ -]{{0,3}}{any_of(_SMALL[1:10])})?|{any_of(_SMALL)})\b"
_AND = r"(?:[ -]++and)?[ -]++"
_A = r"(?<!half )a(?= (?:hundred|thousand|[mb]illion)\b)"
_UNDER_1000 = rf"(?:{_UNDER_100}|{_A})(?:[ -]++hundred\b(?:{_AND}{_UNDER_100})?)?"
_SCALED = rf"[ -]++{any_of(SCALE_WORDS)}\b"
WORDS = rf"{_UNDER_1000}(?:{_SCALED},?{_AND}{_UNDER_1000}){{0,4}}(?:{_SCALED})?"
ORDINAL = (
    rf"(?:[0-9]{{1,2}} {{0,2}}(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -]{{1,3}})?{any_of(_ORDINALS)})"
)

_LONGEST = 24  # Characters. Anything longer is an identifier, and would outgrow Decimal.
_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*,\d{3})+|\d*)(?:\.\d+)?")
_COMMA = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,\d{1,2}|0,\d+")
_OTHER_GROUPING = re.compile(r"['\u202f\u2009 ](?=\d{3}(?!\d))")


def read_digits(digits: str, *, decimal_comma: bool = False) -> Decimal | None:
    """None for "4.2.1". `decimal_comma` decides only what is ambiguous: "1.500"."""
    if not 0 < len(digits) <= _LONGEST:
        return None
    digits, groups = _OTHER_GROUPING.subn("", digits)
    digits = digits.replace(",", ".") if groups else digits
    has_point = _POINT.fullmatch(digits)
    if (decimal_comma or not has_point) and _COMMA.fullmatch(digits):
        return Decimal(digits.replace(".", "").replace(",", "."))
    return Decimal(digits.replace(",", "")) if has_point else None


_WORD = re.compile(any_of([*CARDINALS, *_ORDINALS, *SCALE_WORDS, "hundred"]))


def read_words(words: str) -> int:
    """The value of a match of `WORDS` or `ORDINAL`, or of plain digits."""
    if digits := re.match(r"[0-9]+", words):
        return int(digits[0])
    total, group = 0, int(words.startswith("a "))
    for word in _WORD.findall(words):
        if word == "hundred":
            group *= 100
        elif word.startswith("crore"):  # It multiplies all before it: "two thousand ten crore".
            total, group = (total + group) * SCALE_WORDS[word], 0
        elif word in SCALE_WORDS:
            total, group = total + group * SCALE_WORDS[word], 0
        else:
            group += CARDINALS.get(word) or _ORDINALS.get(word, 0)
    return total + group
