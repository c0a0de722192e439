"""The pattern that finds typed words in a document, however they were typeset."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

_DASHES = "-\u2010\u2011\u2012\u2013\u2014\u2212"
_LOOK_ALIKES = (_DASHES, "'\u2018\u2019\u02bc", '"\u201c\u201d\u201e')
_ACCENTED = (range(0xC0, 0x250), range(0x386, 0x3CF), range(0x1E00, 0x2000))
"""Latin and Greek letters."""


def phrase_pattern(phrase: str) -> re.Pattern[str]:
    """It ignores case, line breaks, the shapes of quotes and dashes, and accents not typed."""
    typed = " ".join(unicodedata.normalize("NFC", phrase).split())
    around = zip(f" {typed}", typed, f"{typed[1:]} ", strict=False)
    return re.compile("".join(_pattern(*three) for three in around), re.IGNORECASE)


def _pattern(before: str, character: str, after: str) -> str:
    if character == " " and _may_part(before, after):
        return r"\s*"
    if before.isalpha() and after.isalpha():
        if character in _DASHES:  # Reading takes out a hyphen at the end of a line.
            return rf"[{_DASHES}\s]*"
        if character == " ":
            return rf"[{_DASHES}\s]+"
    if character == " ":
        return r"\s+"
    alike = _alike().get(character.lower())
    own = f"[{alike}]" if alike else re.escape(character)
    return own + r"\s*" * (after != " " and _may_part(character, after))


def _may_part(first: str, second: str) -> bool:
    """Tables set a sign apart from its figure, and Chinese lines break between any characters."""
    is_wide = unicodedata.east_asian_width(first) == "W"
    return is_wide or unicodedata.category(first) == "Sc" or second == "%"


@cache
def _alike() -> dict[str, str]:
    accented: dict[str, str] = defaultdict(str)
    for letter in (chr(code) for codes in _ACCENTED for code in codes):
        plain = unicodedata.normalize("NFD", letter)[0]
        if plain != letter and plain.isalpha():
            accented[plain.lower()] += letter
    marks = {mark: group for group in _LOOK_ALIKES for mark in group}
    return marks | {plain: plain + letters for plain, letters in accented.items()}
