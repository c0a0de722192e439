"""An aspect as the reader needs it, and the phrase or question that asks for one, taken apart."""

import re
from dataclasses import dataclass

from abreast.text.grammar import QUESTION_WORDS, STOP_WORDS
from abreast.text.numbers import YEAR
from abreast.text.sentences import sentences
from abreast.text.values.spelling import any_of
from abreast.text.values.value import Kind

LONGEST_ASKED = 400
"""In characters. What follows is pasted text."""
COUNTED = re.compile(r"(?:the )?(?:total )?(?:number|no\.?|#) of ", re.I)

_SHORT_YEAR = re.compile(r"\bFY ?['’]?([0-4]\d)\b", re.I)
_YEAR = re.compile(
    rf"(?:\b(?:in|for|of|during|at)\s+)?\b(?:(?:year[ -]end|fiscal)\s+|FY\s?){{0,2}}({YEAR})\b",
    re.I,
)
_OPENS_QUESTION = re.compile(rf"(?:(?:in|on|at|by|for|to) )?{any_of(QUESTION_WORDS)}\b", re.I)
_FRAME = re.compile(
    r"^(?:what|who)(?:['’]s| is| are| was| were) (?:the |its |their |our |my |this )?"
    r"|\bhow (?:many|much|long|often)\b|\?$",
    re.I,
)
_KINDS_ASKED = [
    (re.compile(pattern, re.I), kinds)
    for pattern, kinds in {
        r"\bhow many (?:\w+ )?(?:hour|day|week|month|year)s\b": (Kind.DURATION, Kind.COUNT),
        r"\bhow many\b": (Kind.COUNT,),
        r"\bhow much (?:\w+ )?(?:notice|time)\b|\bhow (?:long|soon|quickly)\b": (
            Kind.DURATION,
            Kind.COUNT,
        ),
        r"\bhow much\b": (Kind.AMOUNT, Kind.COUNT, Kind.PERCENT),
        r"\bhow (?:big|large|heavy|high|far|fast|wide|tall|deep|old)\b": (
            Kind.COUNT,
            Kind.AMOUNT,
            Kind.DURATION,
        ),
        r"\bwh(?:at|ich) (?:percent|percentage|share of|proportion)\b": (Kind.PERCENT,),
        r"\bwh(?:at|ich) year\b": (Kind.COUNT,),
        r"^(?:\w+ )?when\b|\bwh(?:at|ich) (?:date|day)\b": (Kind.DATE, Kind.DURATION),
        r"^(?:\w+ )?who(?:m|se)?\b|\bwhich (?:company|firm|bank|organi[sz]ation)\b": (
            Kind.ORGANISATION,
            Kind.NAME,
        ),
        r"^where\b": (Kind.PLACE, Kind.ADDRESS, Kind.NAME),
        r"^why\b|^what (?:happens|if)\b": (Kind.CLAUSE,),
    }.items()
]
_KEY = re.compile(r"\S*\d\S*|(?<=\s)[A-Z][\w&-]*")
_EITHER = re.compile(r"(.*?)(\w+)(?: or | / )(\w+)(.*)", re.S)


@dataclass(frozen=True)
class Aspect:
    text: str
    """As it was asked."""
    title: str
    """As the row is headed."""
    labels: tuple[str, ...]
    """How documents print it, best first."""
    question: str
    """What the reader model is asked."""
    kinds: tuple[Kind, ...] = ()
    """The types of answer that make sense. Empty when that is not known."""
    cues: tuple[str, ...] = ()
    """Wording of a sentence that states it without naming it."""
    avoid: tuple[str, ...] = ()
    """Wording that marks a look-alike."""
    sections: tuple[str, ...] = ()
    """Headings under which it is usually stated."""
    related: tuple[str, ...] = ()
    year: int | None = None
    """The year that the user asked for."""
    per: str | None = None
    """The "month" of "monthly rent"."""
    unsigned: bool = False
    """Statements print it with either sign."""
    opening: bool = False
    """It is usually stated in the first lines of a document."""
    several: bool = False
    """All the answers that one sentence gives belong in the cell."""
    is_listed: bool = False
    """The glossary has an entry for it."""
    keys: tuple[str, ...] = ()
    """The names and numbers in it, which pick a row or a column and have no synonyms."""
    end: int = 0
    """-1 if it asks for the lower end of a range, and 1 for the upper."""
    end_words: tuple[str, ...] = ()
    instructions: str = ""
    """What else the user said, which only a language model can follow."""
    hallmarks: tuple[str, ...] = ()
    """Wording that only the real thing has, and that settles the cell."""
    never: tuple[str, ...] = ()
    """Wording that rules a sentence or a value out, whatever its score."""
    period_of: str = ""
    """The clause whose length in time it asks for."""
    otherwise: str = ""
    """The aspect that decides it where nothing else does."""

    @property
    def in_full(self) -> str:
        return f"{self.text} ({self.instructions})" if self.instructions else self.text


@dataclass(frozen=True)
class ParsedPhrase:
    phrase: str
    """Without the year, and without the words that only make it a question."""
    question: str
    year: int | None
    kinds: tuple[Kind, ...]
    """Those that its question word calls for."""
    keys: tuple[str, ...]
    alternatives: tuple[str, ...]
    """ "Order or invoice number" is either."""


def parse_phrase(text: str) -> ParsedPhrase:
    whole = _SHORT_YEAR.sub(r"FY20\1", " ".join(text[:LONGEST_ASKED].split()))
    own = " ".join(s for s in sentences(whole) if "?" in s) or whole
    is_question = "?" in own or bool(_OPENS_QUESTION.match(own))
    dated = _YEAR.search(own)
    undated = " ".join(_YEAR.sub(" ", own).split()) or own
    phrase = " ".join(_FRAME.sub(" ", undated).split()) if is_question else undated
    question = own if is_question else f"What is the {own}?"
    alternatives = []
    if counted := COUNTED.match(phrase):
        alternatives.append(phrase[counted.end() :])
    if either := _EITHER.fullmatch(phrase):
        alternatives += [either[1] + either[n] + either[4] for n in (2, 3)]
    has_case = any(word.islower() and word not in STOP_WORDS for word in undated.split())
    return ParsedPhrase(
        phrase or own,
        question,
        int(dated[1]) if dated and undated != own else None,
        next((kinds for asks, kinds in _KINDS_ASKED if is_question and asks.search(own)), ()),
        tuple(k for k in _KEY.findall(undated) if (has_case and len(k) > 1) or not k.isalpha()),
        tuple(alternatives),
    )
