"""One spelling of a text for the patterns of this package, with every character in its place."""

import re
import string
from collections.abc import Iterable

_SPACES = "\t\n\r\f\v\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u200a\u200b_"
_HYPHENS = "\u2010\u2011\u2012\u2013"
_FOLDED = str.maketrans(
    string.ascii_uppercase + _SPACES + _HYPHENS + "’‘ʼ´",
    string.ascii_lowercase + " " * len(_SPACES) + "-" * len(_HYPHENS) + "''''",
)
_THIN_SPACE = re.compile("[\u2009\u202f](?:(?<![0-9].)|(?![0-9]{3}(?![0-9])))")


def fold(text: str) -> str:
    """Lower case, plain spaces and plain hyphens. The blanks of a form ("__") become spaces.
    A thin space stays where it groups thousands."""
    folded = text.translate(_FOLDED)
    return folded if folded.isascii() else _THIN_SPACE.sub(" ", folded)


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of the phrases, however wide the gaps between their words."""
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    choices = ("[ -]++".join(map(re.escape, phrase.split())) for phrase in longest_first)
    return f"(?:{'|'.join(choices)})"


def phrase(matched: str) -> str:
    """The phrase that `any_of` matched, as it was listed."""
    return " ".join(matched.replace("-", " ").split())


def by_spelling(spellings: dict[str, str]) -> dict[str, str]:
    """Turns {"USD": "$|dollars"} into {"$": "USD", "dollars": "USD"}."""
    return {one: name for name, many in spellings.items() for one in many.split("|")}
