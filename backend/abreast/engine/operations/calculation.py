"""The arithmetic that a phrase or question asks for: which operation, on what, for which years."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from abreast.engine.glossary.aspect import LONGEST_ASKED
from abreast.text.numbers import YEAR, full_year, standing_alone
from abreast.text.values.dates import MONTH
from abreast.text.values.numerals import read_words

Operator = Literal["change", "growth", "cagr", "average", "sum", "difference", "share", "ratio"]
MOST_SPLITS = 4
MOST_YEARS = 30

_YEAR = standing_alone(rf"(?:FY ?)?({YEAR})(?:/\d\d)?|FY? ?'?(\d\d)")
_DAY = rf"(?:{MONTH}\.? \d\d?,? |\d\d? {MONTH},? |{MONTH},? )"
_LEADS = (
    r"(?:\b(?:in|for|from|to|between|and|of|at|as|over|during|across|through|since|versus|vs\.?"
    r"|compared|with|both|the|fiscal|financial|years?|periods?|end(?:ed|ing)?)\b,? ){0,7}"
)
_PERIOD = re.compile(rf"{_LEADS}{_DAY}?(?:[-–] ?)?\b{_YEAR}(?:['’]s)?,?", re.I)
_SPAN = re.compile(rf"{_YEAR} ?(?:[-–]|to|through|until) ?{_LEADS}{_DAY}?{_YEAR}", re.I)
_PART_OF_YEAR = re.compile(
    rf"\b(?:quarter\w*|Q[1-4]|H[12]\b|(?:first|second) half|{MONTH} \d)", re.I
)
_COUNT = r"(\d\d?|two|three|four|five|six|seven|eight|nine|ten)"
_LAST = re.compile(rf"{_LEADS}(?:(?:last|past|latest) )?\b{_COUNT}[ -](?:fiscal )?years?\b", re.I)
_FRAME = re.compile(
    r"^(?:\W|\b(?:(?:how )?many \w+ (?:did|does|has)|what|whats|which|who|one|how|much|many|is"
    r"|are|was|were|s|did|does|do|has|have|had|by|the|an?|in|of|for|their|its|it|that|they|and"
    r"|calculate|compute|value|amount|me|give|show|compare|as|to|on|company)\b)+?(?=\(?\w|$)"
    r"|(?:[\s?.,:]|\b(?:in|of|for|the|by|and|to|from|between|respectively|each|both|two|than|fast(?:er"
    r"|est)?|more|most|year[ -]o(?:n|ver)[ -]year|yoy|in terms of \S+)\b){1,8}$",
    re.I,
)
DIRECTION = re.compile(
    r"\b(?:(r[io]sen?|rising|gr[eo]w\w*|increas\w+|rais\w+|up|(?:high|bigg|larg|great)er|more)"
    r"|f[ae]ll\w*|drop\w*|declin\w+|decreas\w+|shr[aiu]nk\w*|down|(?:low|small|few)er|less)\b",
    re.I,
)
_PERCENT = r"(?:\bper ?cent(?:age)?\b|%)"
_MOVED = (
    r"\(?\b(?:changed?(?! (?:of|in) control)|(?:in|de)creased?|declined?|difference|movement"
    r"|r[io]se|f[ae]ll|drop)\b\)?"
)
_MOVES = rf"{_MOVED}(?:(?: ?(?:/|or))? ?{_MOVED}){{0,2}}"
_OVER_YEARS: dict[Operator, re.Pattern[str]] = {
    "cagr": re.compile(r"\bcagr\b|\bcompound(?:ed)? annual growth(?: rate)?", re.I),
    "growth": re.compile(
        rf"{_PERCENT} (?:of )?(?:{_MOVES}|growth)|{_MOVES} \(?(?:in )?{_PERCENT}\)?(?! of)"
        r"|\bgr(?:owth(?: rate)?|ow(?:s|n|ing)?|ew)\b",
        re.I,
    ),
    "change": re.compile(rf"(?:\b(?:year[ -]on[ -]year|absolute|net) )?{_MOVES}", re.I),
    "average": re.compile(r"\b(?:average|mean)\b(?: annual\b)?(?!\W*$)", re.I),
    "sum": re.compile(r"\b(?:sum|combined|altogether|cumulative)\b|^total\b", re.I),
}
_PART = rf"(?:{_PERCENT}|\b(?:proportion|share|fraction|portion)\b)(?: \(in percentage\))?"
_OF_TWO: list[tuple[Operator, str, str, bool]] = [
    ("share", "^", rf"as an? {_PART} of", False),
    ("share", rf"^{_PART} of ", "is|are|was|were|(?:comes?|came) from|goes to", True),
    ("share", rf"^{_PART}(?: of)?(?: \w+tion)? of ", "in|among|over|to|out of|against", False),
    ("ratio", r"^ratio (?:of|between) ", "to|over|and|against", False),
    ("ratio", r" ratio$", "to", False),
    ("difference", r"^difference (?:in (?:amount|value) )?between ", "and", False),
    ("sum", r"^(?:sum|total) of | combined$", "and", False),
    ("average", r"^average of (?=.* and )", "and", False),
]
"""The words around two figures, the words between them, and whether the whole comes first."""


@dataclass(frozen=True)
class Periods:
    years: tuple[int, ...]
    """Those named, earliest first."""
    is_span: bool
    """The years between them count too."""
    last: int | None
    """The 3 of "the last three years"."""
    rest: str
    """The text without them, and without the words that only make it a question."""
    is_within_year: bool = False
    """It names quarters or months of one year."""

    @property
    def every(self) -> tuple[int, ...]:
        first, *_ = self.years or (0,)
        return tuple(range(first, self.years[-1] + 1))[-MOST_YEARS:] if self.is_span else self.years


@dataclass(frozen=True)
class Calculation:
    operator: Operator
    periods: Periods
    subject: str = ""
    """The one figure that is taken for several years. Empty if the text names none."""
    pairs: tuple[tuple[str, str], ...] = ()
    """Else two figures of one year: each way in which the words can be split between them."""


def periods_in(text: str) -> Periods:
    text = " ".join(re.sub(rf"(?<=\b{YEAR}),", ", ", text[:LONGEST_ASKED]).split())
    text = re.sub(r"\b(?:between|for|in|of|across) (?:both|the two|all) (?:FYs|years)\b", "", text)
    years = {full_year(*found) for found in re.findall(_YEAR, text, re.I)}
    last = _LAST.search(text)
    rest = _PERIOD.sub(" ", _LAST.sub(" ", text))
    count = read_words(last[1].lower()) if last else None
    is_within_year = len(years) < 2 and bool(_PART_OF_YEAR.search(rest))
    return Periods(
        tuple(sorted(years)), bool(_SPAN.search(text)), count, bare(rest), is_within_year
    )


def direction_in(text: str) -> int:
    """1 if it asks whether something is higher, -1 if lower. 0 for neither, or for "up or down"."""
    signs = {1 if found[1] else -1 for found in DIRECTION.finditer(text)}
    return sum(signs)


def bare(text: str) -> str:
    """Without the words around it that only ask."""
    text = " ".join(text.split())
    while text != (shorter := _FRAME.sub("", text).strip()):
        text = shorter
    return text


def calculations(text: str) -> Iterator[Calculation]:
    """The ways to take it, likeliest first. It may still be the name of a printed figure."""
    periods = periods_in(text)
    words, is_of_years = periods.rest.replace("-to-", " to "), len(periods.years) > 1
    for operator, opening, link, is_reversed in () if is_of_years else _OF_TWO:
        inner, count = re.subn(opening, "", words, flags=re.I)
        if count and (pairs := _splits(inner, link, is_reversed)):
            yield Calculation(operator, periods, pairs=pairs)
    found = [(m, name) for name, said in _OVER_YEARS.items() if (m := said.search(periods.rest))]
    for match, operator in sorted(found, key=lambda pair: pair[0].start())[:1]:
        if operator == "sum" and not (is_of_years or periods.last):
            continue
        if operator == "change" and re.search(rf"\bby (?:what|how many) {_PERCENT}", text, re.I):
            operator = "growth"
        subject = bare(f"{periods.rest[: match.start()]} {periods.rest[match.end() :]}")
        yield Calculation(operator, periods, subject)


def _splits(words: str, link: str, is_reversed: bool) -> tuple[tuple[str, str], ...]:
    halves = [
        (bare(words[: found.start()]), bare(words[found.end() :]))
        for found in re.finditer(rf" (?:{link}) ", words, re.I)
    ]
    return tuple((b, a) if is_reversed else (a, b) for a, b in halves if a and b)[:MOST_SPLITS]
