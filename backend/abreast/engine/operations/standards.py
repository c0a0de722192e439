"""A standard in a person's words ("at most 2 years", "Delaware or Ohio"), held against cells."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import lru_cache

from abreast.engine.glossary.glossary import Glossary
from abreast.engine.magnitudes import cell_value
from abreast.engine.operations.conditions import (
    LESS,
    MORE,
    SHORT_BOUNDS,
    Bound,
    Condition,
    condition_in,
)
from abreast.engine.reading.cell import Cell
from abreast.platform.storage.columns import GridColumn, Standing
from abreast.text.grammar import STOP_WORDS
from abreast.text.values.prose import find_values
from abreast.text.values.value import BUSINESS_DAYS, Kind, Value
from abreast.text.words import terms

LONGEST_NAME = 14
"""In words. A longer text is a clause, in which a word proves nothing."""
ENDLESS = re.compile(r"\b(?:perpetu\w+|indefinite\w*|unlimited|uncapped|forever)\b", re.I)

_ALTERNATIVES = re.compile(
    r",(?!\d{3}| \d{4})(?: or| and)? "
    rf"| or (?!(?:{MORE}|{LESS})(?:$|,| or ))|; ?| nor | (?:and/or|/) "
    r"| (?:and|but) (?=not? (?!\w+ than))|(?<=state) (?=except |but |other than )"
    r"|(?<=[a-z]{2})/(?=(?-i:[A-Z]))",
    re.I,
)
_NEGATED = re.compile(
    r"(?:any\w* )?(?:not?|never|but|other than|except(?: for)?|excluding|neither) (?!stated$)(.+)",
    re.I,
)
_PADDING = re.compile(
    r"^(?:(?:must|should|shall|be|either|only|preferably|ideally|the|governed by|laws? of"
    r"|(?:state|commonwealth) of|any(?= \S+ state$)) )+|(?: (?:only|preferred|state|laws?))+$",
    re.I,
)
_NEGATION = re.compile(r"\b(?:no[nt]?|never|prohibited|forbidden)\b", re.I)
_NO = re.compile(r"no|none|nil|n/a|not applicable|unlimited|uncapped", re.I)
_ABSENT = re.compile(r"not stated|none|absent|silent|missing", re.I)
_PRESENT = re.compile(r"stated|present|required|any", re.I)
_CLOSING_BOUNDS = {
    r"^(.*\d.*) max(?:imum|\.)?$": r"at most \1",
    r"^(.*\d.*) min(?:imum|\.)?$": r"at least \1",
}
_LIMIT = re.compile(r"\b(?:cap|limit\w*|max\w*|min(?:imum)?|ceiling|floor|notice)\b", re.I)
_BASES = {
    "year": re.compile(r"\b(?:annual|yearly|per (?:year|annum))\b", re.I),
    "month": re.compile(r"\b(?:monthly|per month)\b", re.I),
}
_HUGE = Decimal(10) ** 18
_GLUE = str.maketrans(" ,;/", "\1\2\3\4")
"""Keeps a choice, such as "Not permitted", in one piece while a standard is taken apart."""
_UNGLUE = {glued: plain for plain, glued in _GLUE.items()}


@dataclass(frozen=True)
class Alternative:
    text: str
    condition: Condition | None = None
    is_choice: bool = False
    """Then only that choice will do: "Permitted with consent" is not "Permitted"."""
    places: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    """The glossary's `folded_places`, by which a name has other spellings."""

    @property
    def is_of_presence(self) -> bool:
        return bool(_ABSENT.fullmatch(self.text) or _PRESENT.fullmatch(self.text))

    @property
    def is_endless(self) -> bool:
        return bool(ENDLESS.fullmatch(self.text))

    @property
    def answer(self) -> str | None:
        return self.text.lower() if self.text.lower() in ("yes", "no") else None

    def holds_for(self, cell: Cell) -> bool | None:
        """A clause that is not there is a "no"."""
        is_stated, is_short = cell.status == "found", len(cell.text.split()) <= LONGEST_NAME
        text, said = self.text.casefold(), cell.text.casefold().split("; ")
        if text in said or self.is_choice:
            return text in said or {*said} >= {*text.split(" and ")}
        if _ABSENT.fullmatch(text):
            return not is_stated or cell.answer == "no"
        if _PRESENT.fullmatch(text):
            return is_stated and cell.answer != "no"
        if self.answer:
            answer = cell.answer or ("no" if not is_stated or _NO.fullmatch(cell.text) else None)
            is_open = not answer and is_short and _NEGATION.search(cell.text)  # "Not permitted".
            return None if is_open else (answer or "yes") == self.answer
        if not is_stated:
            return False
        if self.condition:
            return _within(self.condition, cell)
        if self.is_endless and is_short:
            return bool(ENDLESS.search(cell.text))
        if cell.value is not None and re.search(r"\d", text):
            return None  # "Net 30" is a figure that was not understood, and no name.
        names = self.text.split(" and ")
        verdict = joined((_named(cell.text, name, self.places) for name in names), False)
        is_part = {*terms(cell.text)} <= {*terms(text)} and not _NEGATION.search(text)
        return None if verdict is False and is_part else verdict


@dataclass(frozen=True)
class Standard:
    accepted: tuple[Alternative, ...]
    barred: tuple[Alternative, ...] = ()

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        return (*self.accepted, *self.barred)

    def holds_for(self, cell: Cell) -> bool | None:
        """None when the cell is unsure, or is not of a form that can be held against it."""
        if cell.status == "unsure":
            return None
        is_accepted = joined((own.holds_for(cell) for own in self.accepted), True)
        is_barred = joined((own.holds_for(cell) for own in self.barred), True)
        is_all_accepted = self.barred and all(_ABSENT.fullmatch(own.text) for own in self.accepted)
        is_free = None if is_barred is None else not is_barred
        return is_free if is_all_accepted else joined([is_accepted, is_free], False)


@lru_cache(maxsize=1024)
def standard_of(text: str, glossary: Glossary, choices: tuple[str, ...] = ()) -> Standard:
    """A "not" holds for the names after it too, as in "not Ohio or Texas"."""
    text = " ".join(text.split())
    for choice in sorted(choices, key=len, reverse=True):
        whole = rf"(?<!\w){re.escape(choice)}(?!\w)"
        text = re.sub(whole, lambda found: found[0].translate(_GLUE), text, flags=re.I)
    for pattern, longhand in SHORT_BOUNDS.items():
        text = re.sub(pattern, longhand, text, flags=re.I)
    places = glossary.folded_places
    known = {own.casefold().rstrip(".") for own in choices}
    accepted, barred = list[Alternative](), list[Alternative]()
    for part in _ALTERNATIVES.split(" ".join(text.split()).rstrip(".")):
        part = part.strip() if choices else _PADDING.sub("", part.strip())
        if negated := None if _condition(part) else _NEGATED.fullmatch(part):
            part = negated[1] if choices else _PADDING.sub("", negated[1])
            if negated[0].lower().startswith("no ") and part.casefold() not in places:
                part, negated = "no", None  # "No standstill", "no cap".
        part = part.translate(_UNGLUE)
        is_choice = part.casefold() in known or known >= {*part.casefold().split(" and ")}
        own = Alternative(part, _condition(part), is_choice, places)
        is_barred = negated or (barred and not _ABSENT.fullmatch(part))
        (barred if is_barred else accepted).extend([own] * bool(part))
    return Standard(tuple(accepted), tuple(barred))


def standing(column: GridColumn, cell: Cell, glossary: Glossary) -> Standing | None:
    """None in a column with no standard."""
    if not column.standard:
        return None
    cell = as_named(column.name, cell)
    meets = standard_of(column.standard, glossary, column.choices).holds_for(cell)
    if meets is not False:
        return "meets" if meets else "could_not_tell"
    will_do = standard_of(column.fallback or "", glossary, column.choices).holds_for(cell)
    return "could_not_tell" if will_do is None else "fallback" if will_do else "deviates"


def as_named(name: str, cell: Cell) -> Cell:
    """What a column's name says of its figures: a cap of "up to $1M" is $1M, and an annual fee
    of $9,000 is that much a year."""
    if not (value := cell_value(cell)):
        return cell
    if value.bound and _LIMIT.search(name):
        cell = replace(cell, qualifier=value.reading)
    basis = next((per for per, said in _BASES.items() if said.search(name)), None)
    return replace(cell, per=cell.per or basis) if value.kind is Kind.AMOUNT else cell


def joined(verdicts: Iterable[bool | None], is_either: bool) -> bool | None:
    """What is not known counts only where it could change the outcome."""
    seen = set(verdicts)
    return is_either if is_either in seen else None if None in seen else not is_either


def _condition(text: str) -> Condition | None:
    """A bound, a range, or one value that is to be met exactly."""
    for pattern, longhand in _CLOSING_BOUNDS.items():
        text = re.sub(pattern, longhand, text, flags=re.I)
    if found := condition_in(text):
        return None if _NEGATION.search(found[1]) else found[0]
    mentions = find_values(text)
    if len(mentions) != 1 or terms(text[: mentions[0].start] + text[mentions[0].end :]):
        return None
    value = mentions[0].value
    if not value.range:
        return Condition(text, (Bound(frozenset({0}), value),))
    low, high = (replace(value, magnitude=end, range=None) for end in value.range)
    return Condition(text, (Bound(frozenset({0, 1}), low), Bound(frozenset({-1, 0}), high)))


def _within(condition: Condition, cell: Cell) -> bool | None:
    """ "At least 3 years" on the page is not known to be at most 5, and "perpetual" is not."""
    value: Value | None = cell_value(cell)
    limit = condition.bounds[0].limit
    if value is None:
        is_endless = ENDLESS.search(cell.text) and len(cell.text.split()) <= LONGEST_NAME
        if not (is_endless and isinstance(limit.magnitude, Decimal)):
            return None
        cell = replace(cell, value=_HUGE, unit=limit.unit, per=limit.per)
    elif isinstance(value.magnitude, Decimal) and not value.range:
        number, step = value.magnitude, abs(value.magnitude) / 1_000
        ends = {
            "at least": (number, _HUGE),
            "more than": (number + step, _HUGE),
            "up to": (Decimal(0), number),
            "less than": (Decimal(0), number - step),
        }
        # Notice of "at least 30 days" is what "at least 30 days" asks for, and also "30 days".
        is_exact = all(bound.signs == {0} for bound in condition.bounds)
        cell = replace(cell, range=None if is_exact else ends.get(value.bound or ""))
        if (value.reading == BUSINESS_DAYS) != (limit.reading == BUSINESS_DAYS):
            low, high = cell.range or (number, number)
            weekends = (low, high * 7 / 5 + 2) if limit.reading is None else (low * 5 / 7, high)
            cell = replace(cell, range=weekends)
    return condition.holds_for(cell)


def _named(text: str, name: str, places: Mapping[str, str]) -> bool | None:
    """By any of its spellings: "NY" is New York, and "English law" that of England."""
    is_word = len(name) == 2 and not name.isupper()
    others = "" if is_word else places.get(name.casefold().replace(".", ""), "")
    return joined((_names(text, own) for own in {name, *others.split(" / ")} if own), True)


def _names(text: str, name: str) -> bool | None:
    """ "State of Virginia" names Virginia. Whether "West Virginia" does is left open."""
    if len(text.split()) > LONGEST_NAME:
        return None
    sought, verdict = terms(name) or [name.casefold()], False
    for part in re.split(r"[,;()]", text):
        said = re.findall(r"[\w&]+", part)
        stems = [(terms(word) or [word.casefold()])[0] for word in said]
        kept = [at for at, word in enumerate(said) if word.casefold() not in STOP_WORDS] or [0]
        for start in range(len(kept) - len(sought) + 1 if said else 0):
            places = kept[start : start + len(sought)]
            if [stems[at] for at in places] == sought:
                before = said[places[0] - 1].casefold() if places[0] else "the"
                if before in STOP_WORDS and before not in ("no", "not"):
                    return True
                verdict = verdict or before not in ("no", "not", "non")
    return None if verdict else False
