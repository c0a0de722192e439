"""The words around a quantity in folded text: what it is per, and what bounds it."""

import re

from abreast.text.values.spelling import any_of, by_spelling, phrase
from abreast.text.values.units import MEASURES
from abreast.text.values.value import Kind

_BOUNDS_BEFORE = by_spelling(
    {
        "more than": "more than|over|in excess of|greater than|exceeding|longer than|upwards of|>",
        "less than": "less than|fewer than|under|shorter than|<",
        "at least": "at least|not less than|no less than|no fewer than|not fewer than|minimum of"
        "|not be less than|in no event less than|≥|>=",
        "up to": "up to|not to exceed|not exceed|not exceeding|no more than|not more than|at most"
        "|maximum of|not be more than|not in excess of|no greater than|not greater than"
        "|no longer than|not longer than|in no event more than|in no event exceed|≤|<=",
        "about": "about|approximately|approx.|approx|around|roughly|nearly|almost|circa"
        "|an estimated|~|≈",
        "±": "±|+/−",
    }
)
_BOUNDS_AFTER = by_spelling({"at least": "or more|or greater|or longer", "up to": "or less"})
_BEFORE = re.compile(rf"(?<![a-z])({any_of(_BOUNDS_BEFORE)}) *+\Z")
_AFTER = re.compile(rf" ++({any_of(_BOUNDS_AFTER)})\b|\+(?![0-9$])")
_BOUND_REACH = 28

_BASES = by_spelling({"year": "annum|yr", "month": "mo", "week": "wk", "hour": "hr"}) | MEASURES
_ADVERBS = by_spelling(
    {
        "year": "annually|yearly|p.a.",
        "quarter": "quarterly",
        "month": "monthly|pcm",
        "week": "weekly",
        "day": "daily|per diem",
        "hour": "hourly",
        "sq ft": "psf",
    }
)
_NOUN = re.compile(r" ++(?!(?:and|or|in|on|for|to|at|by|from|with)\b)[a-z]")
_PERIOD = "(?:year|quarter|month|week|day|hour)"
_PER = re.compile(
    rf" *+(?:(?P<adverb>{any_of(_ADVERBS)})"
    rf"|(?:per[ -]++|/ ?)(?:(?:calendar|contract|fiscal|lease|plan|policy|diluted|basic|common"
    rf"|ordinary|each|full|business|rentable) ++){{0,2}}"
    rf"(?!(?:the|this|that|our|its|your|section|exhibit|schedule)\b)(?P<base>{any_of(_BASES)}|[a-z]{{3,}})"
    rf"|(?:an?|each|every) ++(?:calendar ++)?(?P<period>{_PERIOD}|share)"
    r"(?! ++(?:ago|earlier|later|before|after)\b))(?![a-z])"
)


def read_bound(folded: str, floor: int, start: int, end: int, kind: Kind) -> str | None:
    """The "more than" before a value, or the "or more" after it."""
    if before := _BEFORE.search(folded, max(floor, start - _BOUND_REACH), start):
        words = phrase(before[1])
        # "Paid over five years" says during, not more than.
        return None if words == "over" and kind is Kind.DURATION else _BOUNDS_BEFORE[words]
    if after := _AFTER.match(folded, end):
        return _BOUNDS_AFTER[phrase(after[1])] if after[1] else "at least"
    return None


def read_per(folded: str, end: int, unit: str | None) -> tuple[str | None, int]:
    """What a value that stops at `end` is per, and where that stops. Two bases: "sq ft/year"."""
    bases: list[str] = []
    while len(bases) < 2 and (match := _PER.match(folded, end)):
        if match["adverb"]:
            if unit is None and _NOUN.match(folded, match.end()):
                break  # "Two monthly instalments" are two in all.
            base = _ADVERBS[phrase(match["adverb"])]
        else:
            words = phrase(match["base"] or match["period"])
            base = _BASES.get(words, words)
        if base in bases:
            break
        bases.append(base)
        end = match.end()
    bases.sort(key=lambda base: re.fullmatch(_PERIOD, base) is not None)
    return "/".join(bases) or None, end
