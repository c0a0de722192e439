"""A bound that a question sets on a value: "above 7%", "longer than a year", "before 2020"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from abreast.engine.glossary.glossary import Glossary
from abreast.engine.magnitudes import align
from abreast.engine.reading.cell import Cell, with_value
from abreast.text.english import NUMBERS
from abreast.text.grammar import STOP_WORDS
from abreast.text.numbers import YEAR
from abreast.text.tokens import Span
from abreast.text.values.measures import dimension_of
from abreast.text.values.prose import find_values
from abreast.text.values.value import YEAR_UNIT, Kind, Value
from abreast.text.words import words

LONGEST_LIMIT = 60
"""In characters."""

_LINK = re.compile(r",? (and|or|but) ", re.I)
_ONE = re.compile(r"(?<=[a-z]{2} )(?<!lion )an? (?=(?:day|week|month|year)\b)")
_BETWEEN = re.compile(rf"\bbetween (?!{YEAR}\b)(\W?\d\S*(?: \w+)?) and (?=\W?\d)", re.I)
MORE = "more|higher|greater|longer|above|over|later"
LESS = "less|lower|shorter|fewer|under|below|earlier"
_OR_MORE = re.compile(rf" or (?:({MORE})|{LESS})\b(?! than| \W?\d)")
_SIDES = {
    (1,): r"above|over|exceed(?:s|ing)?|after|north of"
    r"|(?:more|higher|greater|longer|larger|bigger|later|newer) than|>",
    (-1,): r"below|under|before|(?:less|lower|fewer|shorter|smaller|cheaper|earlier|older) than|<",
    (0,): r"exactly|equal to",
    (0, 1): r"at least|>=",
    (-1, 0): r"at most|up to|within|<=",
}
_BOUND = re.compile(
    r"(?<!\w)((?:not?|never|cannot) (?:to |be )*)?"
    rf"(?:{'|'.join(f'({words})' for words in _SIDES.values())})(?![a-z=]) ?",
    re.I,
)
_FIGURE = rf"(?=\W?\d|(?:{'|'.join(NUMBERS)})\b)"
SHORT_BOUNDS = {
    r"(?<=\d)\+ ?((?:business )?(?:years?|yrs?|months?|weeks?|days?)\b)?": r" \1 or more ",
    r"(?<=\d[km%])\+": " or more",
    rf"≥|\b(?:a )?min(?:imum|\.)?(?: of)? {_FIGURE}": "at least ",
    rf"≤|\b(?:a )?max(?:imum|\.)?(?: of)? {_FIGURE}|\bon or before ": "at most ",
    r"\b(?:since|on or after) (?=\w* ?\d)": "at least ",
    rf"\b(?:by|until)(?: the end of)? (?=(?:\w+ ){{0,2}}(?:\d\d?,? )?{YEAR}\b)": "at most ",
    r"\bprior to ": "before ",
    r"\b(?:in excess of|beyond|upwards of) ": "over ",
    r"\bfrom (\W?\d\S*(?: \w+)?) to (?=\W?\d)": r"between \1 and ",
    rf"\bbetween ((?:\w+ ){{0,2}}{YEAR}) and ": r"at least \1 and at most ",
    rf"\bbetween ((?:{'|'.join(NUMBERS)})(?: \w+)?) and ": r"at least \1 and at most ",
    r"((?:day|week|month|year)s?)['’]?((?: of)? notice)( or (?:more|longer|less))": r"\1\3\2",
}
"""For a standard, and for a question to a table. Elsewhere "since 2020" is a period."""


@dataclass(frozen=True)
class Bound:
    signs: frozenset[int]
    """Those of a value less the limit that meet it."""
    limit: Value

    def holds_at(self, cell: Cell, end: Decimal | date | None) -> bool | None:
        limit = self.limit
        own: Decimal | None
        other: Decimal | date | None
        if isinstance(end, date) and limit.unit == YEAR_UNIT:
            own, other = Decimal(end.year), limit.magnitude
        elif limit.unit == YEAR_UNIT and cell.unit != YEAR_UNIT:
            return None  # "Higher than 2019" is not about $2,019.
        else:
            like = with_value(cell, replace(limit, unit=limit.unit or cell.unit, qualifier=None))
            aligned = align([Cell("", "found", "", end, cell.unit, cell.per), like])
            own, other = aligned.magnitudes
            is_in_days = aligned.inexact and "day" in (cell.unit, limit.unit)
            if is_in_days and own and other and abs(own - other) == 1:
                return None  # Three months may be more or less than 90 days.
        if not (isinstance(own, Decimal) and isinstance(other, Decimal)):
            return None
        return (own > other) - (own < other) in self.signs


@dataclass(frozen=True)
class Condition:
    text: str
    bounds: tuple[Bound, ...]
    is_either: bool = False
    """One of two bounds is enough."""

    def holds_for(self, cell: Cell) -> bool | None:
        """None when the two cannot be compared, or a range lies on both sides."""
        ends: Sequence[Decimal | date | None] = cell.range or [cell.value]
        each = [[bound.holds_at(cell, end) for bound in self.bounds] for end in ends]
        verdicts = {None if None in own else (any if self.is_either else all)(own) for own in each}
        return verdicts.pop() if len(verdicts) == 1 and cell.status == "found" else None


def condition_in(text: str) -> tuple[Condition, str] | None:
    """The first bound, with one that "and" or "or" joins to it, and the text without them."""
    text = with_plain_bounds(text)
    for condition, (start, end) in conditions_in(text):
        return condition, " ".join(f"{text[:start]} {text[end:]}".split())
    return None


def with_plain_bounds(text: str) -> str:
    """ "Between" and "or more" are put as "at least" and "at most"."""
    text = _ONE.sub("1 ", text)
    text = _BETWEEN.sub(r"at least \1 and at most ", text)
    for closing in reversed(list(_OR_MORE.finditer(text))):
        value = [own for own in find_values(text[: closing.start()]) if own.end == closing.start()]
        lead, side = value[0].start if value else 0, "at least" if closing[1] else "at most"
        said = f"{re.sub(' of $', ' ', text[:lead])}{side} {text[lead : closing.start()]}"
        text = said + text[closing.end() :] if value else text
    return text


def conditions_in(text: str) -> Iterator[tuple[Condition, Span]]:
    """Of a text with plain bounds, each with its place."""
    end = 0
    for found in _BOUND.finditer(text):
        if found.start() >= end and (first := _bound_at(text, found)):
            bounds, end = [first[0]], first[1]
            link = _LINK.match(text, end)
            more = _BOUND.match(text, link.end()) if link else None
            second = _bound_at(text, more) if more else None
            if second and (pair := _paired(first[0], second[0])):
                bounds, end = pair, second[1]
            is_either = bool(link and link[1].lower() == "or")
            condition = Condition(text[found.start() : end], tuple(bounds), is_either)
            yield condition, (found.start(), end)


def _paired(first: Bound, second: Bound) -> list[Bound] | None:
    """In "over 1 and under 3 years" both are years. A duration and a price are two conditions."""
    own, other = first.limit, second.limit
    if not own.unit and other.kind is not Kind.DATE and other.unit != YEAR_UNIT:
        return [replace(first, limit=replace(other, magnitude=own.magnitude)), second]
    are_dates = all(v.kind is Kind.DATE or v.unit == YEAR_UNIT for v in (own, other))
    return [first, second] if own.kind is other.kind or not other.unit or are_dates else None


def point_in(text: str, glossary: Glossary) -> tuple[Value, str] | None:
    """The one measure that a question tries, as "1.8 V", and what the limits on it are called."""
    mentions = [own for own in find_values(re.sub(r"(?<=\d)v\b", "V", text)) if own.value.unit]
    names = {dimension_of(unit): name for unit, name in glossary.pairs("limits_by_unit").items()}
    if len(mentions) != 1 or not (name := names.get(dimension_of(mentions[0].value.unit))):
        return None
    place = re.match(r" (?:across|between|on|to|through|into) (.+?)\W*$", text[mentions[0].end :])
    where = " ".join(w for w in words(place[1]) if w not in STOP_WORDS) if place else ""
    return mentions[0].value, f"{where} {name.split()[-1]}" if where else name


def _bound_at(text: str, found: re.Match[str]) -> tuple[Bound, int] | None:
    """The bound that these words open, and where it ends."""
    mention = next(iter(find_values(text[found.end() : found.end() + LONGEST_LIMIT])), None)
    if not mention or mention.start or mention.value.range:
        return None
    signs = frozenset(list(_SIDES)[(found.lastindex or 2) - 2])
    signs = frozenset({-1, 0, 1}) - signs if found[1] else signs
    return Bound(signs, mention.value), found.end() + mention.end
