"""What a sentence holds that is of the type an aspect wants."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from abreast.compare.cells.names import NameFinder, with_town
from abreast.compare.cells.source import Sentence
from abreast.compare.cells.wanted import Wanted
from abreast.text import Span
from abreast.values.display import show
from abreast.values.value import TEXT_KINDS, YEAR_UNIT, Kind, Value

# Points.
SECOND_KIND = -0.3
UNKNOWN_NAME = -1.5
COUNTRY_BESIDE_STATE = -2.0


@dataclass(frozen=True)
class Offer:
    span: Span
    text: str
    value: Value | None = None
    fit: float = 0.0
    """Points against it, whatever the wording around it."""


def offers(wanted: Wanted, sentence: Sentence, names: NameFinder) -> Iterator[Offer]:
    yield from _values(wanted, sentence)
    found = names.find(sentence.text, wanted.aspect.kinds)
    has_state = any(name.known and not name.is_country for name in found)
    for name in found:
        fit = UNKNOWN_NAME * (not name.known) + COUNTRY_BESIDE_STATE * (name.is_country * has_state)
        if wanted.aspect.question.startswith("Where"):
            name = with_town(name, sentence.text)
        yield Offer((name.start, name.end), name.text, None, fit)


def takes_any_words(wanted: Wanted) -> bool:
    """Then the reader model may point at an answer that has no type."""
    kinds = wanted.aspect.kinds
    is_name = Kind.NAME in kinds or Kind.ORGANISATION in kinds
    return not kinds or (is_name and not wanted.aspect.several)


def _values(wanted: Wanted, sentence: Sentence) -> Iterator[Offer]:
    kinds = wanted.aspect.kinds
    about_years = "year" in wanted.own_terms
    for mention in sentence.mentions if not kinds or not set(kinds) <= TEXT_KINDS else ():
        value = mention.value
        is_year = value.unit == YEAR_UNIT
        if (not kinds or value.kind in kinds) and is_year == (
            about_years and value.kind is Kind.COUNT
        ):
            if wanted.aspect.unsigned and isinstance(value.magnitude, Decimal):
                value = replace(value, magnitude=abs(value.magnitude))
            fit = SECOND_KIND * (bool(kinds) and value.kind is not kinds[0])
            yield Offer((mention.start, mention.end), show(value), value, fit)
