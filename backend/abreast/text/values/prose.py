"""Finds the values that running text states."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from abreast.text.numbers import YEAR
from abreast.text.values.dates import find_dates
from abreast.text.values.numerals import ORDINAL, read_words
from abreast.text.values.quantities import NUMBER, Quantity, read_quantity
from abreast.text.values.references import reference_positions
from abreast.text.values.spelling import any_of, by_spelling, fold, phrase
from abreast.text.values.units import CURRENCY_SIGN, MEASURES
from abreast.text.values.value import YEAR_UNIT, Kind, Mention, Value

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
_YEAR = re.compile(rf"{YEAR}(?:\Z|(?=[ -]++(?:(?:fiscal|calendar|full|contract)[ -])?year\Z))")
_SHORT_SECOND_YEAR = re.compile(r"[-/][0-9]{2}(?![0-9%]|[.,][0-9])")
_PLURAL = re.compile(r" ++(?:[a-z-]++ )?(?:[a-z]+s|people)\b")
_FRACTION_WORD = re.compile(r"[ -](?:half|thirds|fifths|tenths)\b|-(?:third|quarter|fourth|fifth)")
_UNNUMBERED_DURATION = re.compile(
    rf"\b(?:(?P<nth>{ORDINAL})(?: ?\({ORDINAL}\))?[ -]++(?:(?:year|annual) ++)?anniversary"
    r"|(?<!once )(?<!twice )(?<!times )(?<!half )(?:an?|another) ++"
    r"(?:(?:additional|further|full|single) ++)?(?P<single>year|month|week)"
    r"(?!-(?:over|on|end|to|ago)| ++(?:ago|earlier|over|end|to ++(?:year|month|date)))"
    r"|(?P<rolling>year|month|week)[ -]++to[ -]++(?P=rolling)"
    r"|(?:annual|yearly) ++(?:renewal|term|period|extension)s?"
    r"|(?<=renew )annually|(?<=renews )annually|(?<=renewed )annually|(?<=renewable )annually)\b"
)
_MAY_HOLD_DURATION = re.compile("year|month|week|ann[iu]")
_RANGE_LINK = re.compile(
    rf"(?P<link> {{0,2}}- {{0,2}}|-?[ -](?:to|and)[ -]{{1,2}}| ?(?:\.\.\.?|[…~∼～]) ?)"
    rf"[−+]?(?:{CURRENCY_SIGN} *+)?"
)
_BETWEEN = re.compile(r"\bbetween ++(?:(?:approximately|about) ++)?\Z")
_RANGING = re.compile(r"\b(?:rang(?:e|es|ed|ing)|var(?:y|ies|ied|ying))\b[^.;]*\Z")
_CHANGING = re.compile(
    r"\b(?:(?:in|de)creas|declin|reduc|rais|lower|chang|improv|grew|grow|rose|fell|dropp|up|down"
    r"|narrow|widen|expand|climb|slipp|jump|gain|shrank)"
    r"(?:e|es|ed|ing)? ++(?:(?:by|from|approximately|about) ++){0,2}\Z"
    r"|\b(?:extend|shorten|lengthen|amend|revis|adjust|modifi)ed ++from ++\Z"
)
_FROM = re.compile(r"\b(?:from|by) ++(?:(?:approximately|about) ++)?\Z")
_RANGE_REACH = 60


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


def find_values(text: str) -> list[Mention]:
    """Every value in the text, in order and without overlap."""
    folded = fold(text)
    dates = _without_overlap(list(find_dates(folded)))
    undated = _blanked(folded, dates)
    quantities = list(_find_quantities(text, undated))
    durations = list(_find_unnumbered_durations(_blanked(undated, quantities)))
    return sorted(dates + quantities + durations, key=lambda mention: mention.start)


def _without_overlap(mentions: list[Mention]) -> list[Mention]:
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start, -mention.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept


def _blanked(folded: str, mentions: list[Mention]) -> str:
    """Hides what is already read behind a character that no pattern crosses."""
    pieces, position = [], 0
    for mention in mentions:
        pieces += [folded[position : mention.start], "\0" * (mention.end - mention.start)]
        position = mention.end
    return "".join(pieces) + folded[position:]


def _find_quantities(text: str, folded: str) -> Iterator[Mention]:
    references: set[int] | None = None
    position = floor = 0
    while number := NUMBER.search(folded, position):
        position = number.end()
        if not (quantity := read_quantity(text, folded, number, floor)):
            continue
        if quantity.is_bare:
            if references is None:
                references = reference_positions(text, folded)
            if number.start() in references:
                continue
        if _is_year(folded, quantity):
            yield Mention(Value(Kind.COUNT, quantity.number, YEAR_UNIT), *number.span())
            second_year = _SHORT_SECOND_YEAR.match(folded, position)
            position = floor = second_year.end() if second_year else position
            continue
        high = None
        if ends := _read_range(text, folded, quantity):
            quantity, high = ends
        if not _is_part_of_word(folded, quantity, high):
            mention = _mention(folded, quantity, high, floor)
            position = floor = mention.end
            yield mention


def _is_year(folded: str, quantity: Quantity) -> bool:
    before = folded[max(0, quantity.start - 2) : quantity.start]
    return (
        _YEAR.match(folded, quantity.start, quantity.end) is not None
        and (before == "fy" or not before[-1:].isalpha())
        and not folded[quantity.end : quantity.end + 1].isalpha()
        and not _is_round_count(folded, quantity)
    )


def _is_round_count(folded: str, quantity: Quantity) -> bool:
    """True for "about 2000 employees", but not for "up 5% over 2017 levels"."""
    return quantity.number % 50 == 0 and bool(
        _PLURAL.match(folded, quantity.end)
        and read_bound(folded, 0, quantity.start, quantity.end, Kind.COUNT)
    )


def _is_part_of_word(folded: str, quantity: Quantity, high: Quantity | None) -> bool:
    """True for "Q4", "3rd", "COVID-19", "two-thirds" and the pronoun "one"."""
    before = folded[max(0, quantity.start - 2) : quantity.start]
    if quantity.kind is not Kind.AMOUNT and before[-1:].isascii() and before[-1:].isalpha():
        return True
    if not quantity.is_bare:
        return False
    end = (high or quantity).end
    after = folded[end : end + 1]
    return (
        (after.isascii() and after.isalpha())
        or (before[:1].isalpha() and before[1:] == "-")
        or folded[quantity.start : end] == "one"
        or _FRACTION_WORD.match(folded, end) is not None
    )


def _mention(folded: str, low: Quantity, high: Quantity | None, floor: int) -> Mention:
    per, end = read_per(folded, (high or low).end, low.unit)
    bound = read_bound(folded, floor, low.start, end, low.kind)
    qualifier = ", ".join(words for words in (bound, low.reading) if words) or None
    ends = (low.magnitude, high.magnitude) if high else None
    return Mention(Value(low.kind, low.magnitude, low.unit, per, qualifier, ends), low.start, end)


def _find_unnumbered_durations(folded: str) -> Iterator[Mention]:
    if not _MAY_HOLD_DURATION.search(folded):
        return
    for match in _UNNUMBERED_DURATION.finditer(folded):
        length = Decimal(read_words(match["nth"]) if match["nth"] else 1)
        unit = match["single"] or match["rolling"] or "year"
        bound = read_bound(folded, 0, *match.span(), Kind.DURATION)
        yield Mention(Value(Kind.DURATION, length, unit, qualifier=bound), *match.span())


def _read_range(text: str, folded: str, low: Quantity) -> tuple[Quantity, Quantity] | None:
    """Both ends, each with the scale and unit that the text may give only once."""
    link = _RANGE_LINK.match(folded, low.end)
    number = link and NUMBER.match(folded, link.end())
    if not link or not number:
        return None
    high = read_quantity(text, folded, number, link.end("link"))
    if not high or not _is_range(folded, link["link"], low, high):
        return None
    if low.unit and high.unit and low.unit != high.unit:
        return None
    if low.unit is None and high.kind is Kind.AMOUNT and high.start < number.start():
        return None
    if high.is_bare and low.unit and (low.kind is not Kind.AMOUNT or link["link"] != "-"):
        return None
    if low.scale == 1 and low.number < high.number and (high.scale > 1 or low.unit is None):
        low = replace(low, scale=high.scale)
    named = high if high.unit else low
    low = replace(low, kind=named.kind, unit=named.unit, reading=named.reading)
    return (low, high) if low.magnitude < high.magnitude else None


def _is_range(folded: str, link: str, low: Quantity, high: Quantity) -> bool:
    """ "$5 to $7 million" is one, and "rose $5 million to $7 million" is not."""
    before = folded[max(0, low.start - _RANGE_REACH) : low.start]
    if "and" in link:
        return _BETWEEN.search(before) is not None
    if "-" not in link and "to" not in link:
        return True
    if "to" not in link:
        # Between bare numbers, a spaced dash is an empty cell and a hyphen may join words.
        in_digits = link == "-" and folded[low.end - 1].isdigit()
        return in_digits or not (low.is_bare and high.is_bare)
    if _RANGING.search(before):
        return True
    return not _CHANGING.search(before) and (low.is_bare or not _FROM.search(before))
