"""Whether an edit is material. It is, unless the two texts can be shown to say the same."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA, Prefix

from abreast.engine.overlap.claims import FILLERS, TypedToken, typed_tokens
from abreast.features.redline.changes import Run
from abreast.features.redline.numbering import references
from abreast.features.redline.spelling import plain
from abreast.text.grammar import word_set
from abreast.text.words import singular, words

SHORTEST_TYPO = 6
"""Letters. Shorter words that are one letter apart are often two words: "form", "from"."""
SURE_LETTERS = 3
"""A typing error leaves so many of the first alone. "Prescribe" is not "proscribe"."""

# What is missing from these two only makes a harmless edit material, which is the safe side.
_IDLE = FILLERS | word_set("such said hereby hereto herein hereof")
_SAME = {
    word: group.split()[0]
    for group in (
        "is are",
        "was were",
        "has have",
        "on upon",
        "while whilst",
        "among amongst",
        "begin commence start",
        "use utilize utilise",
        "buy purchase",
        "give provide furnish",
        "get obtain",
    )
    for word in group.split()
}
_SLIPS = frozenset("aeiouszc")
"""Letters that spellings and typists exchange: "colour", "organise", "seperate"."""
_BOX = re.compile(r"[☐☑☒]|\[[ xX]\]")
_MINUS = re.compile(r"(?<![\w%)])[-−–](?= ?[$€£¥]?\d)")
_BRACKETED = re.compile(r"\(\W?([\d.,]+)\W?\)")


def is_material(runs: Sequence[Run]) -> bool:
    old = "".join(run.text for run in runs if run.kind != "added")
    new = "".join(run.text for run in runs if run.kind != "removed")
    if plain(old).casefold() == plain(new).casefold():
        return False
    first, second = _substance(old), _substance(new)
    return (
        len(first) != len(second)
        or not all(map(_are_alike, first, second))
        or references(old) != references(new)
        or _BOX.findall(old) != _BOX.findall(new)
        or len(_MINUS.findall(old)) != len(_MINUS.findall(new))
        or _bracketed_figures_differ(old, new)
    )


def _substance(text: str) -> list[TypedToken]:
    """In order, so that it matters who pays whom. After a first word, "Tenant" is a name."""
    tokens = typed_tokens(f"the {text}")
    return [token for token in tokens if token.text == "A" or token.text.lower() not in _IDLE]


def _are_alike(first: TypedToken, second: TypedToken) -> bool:
    if first.role == second.role and first.role in ("figure", "negation", "modal"):
        return first.key == second.key
    was, now = first.text.casefold(), second.text.casefold()
    if _SAME.get(singular(was), singular(was)) == _SAME.get(singular(now), singular(now)):
        return True
    return first.role == second.role == "word" and _is_typo(was, now)


def _is_typo(first: str, second: str) -> bool:
    """Two letters turned round, one doubled, or a slip before the ending: not "employee"."""
    shorter, longer = sorted((first, second), key=len)
    at = Prefix.similarity(first, second)
    if len(shorter) < SHORTEST_TYPO or at < SURE_LETTERS or OSA.distance(first, second) > 1:
        return False
    if sorted(first) == sorted(second):
        return True
    if len(shorter) < len(longer):
        return longer[at] == longer[at - 1] or (longer[at] in _SLIPS and at < len(shorter))
    return {first[at], second[at]} <= _SLIPS and at < len(first) - 1


def _bracketed_figures_differ(old: str, new: str) -> bool:
    """ "Thirty (45) days" reads as one value, and an accountant's "(45)" is negative."""
    first, second = _BRACKETED.findall(old), _BRACKETED.findall(new)
    if len(first) == len(second):
        return first != second
    return words(old) == words(new)
