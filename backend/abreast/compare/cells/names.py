"""Places and organisations in a sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from abreast.glossary.glossary import Glossary
from abreast.values.value import Kind

_WORD = r"[A-Z][\w’'.&-]*"
_NOT_A_NAME = r"(?i:report|consent|opinion|by|to|of|and|between|our|from|for)\b"
_PROPER = r"[A-Z][a-zà-ÿ]+(?:[ -][A-Z][a-zà-ÿ]+){0,2}"
_TERRITORY = re.compile(
    rf"\b(?i:State|Commonwealth|Province|Republic|Canton|Kingdom) of (?:the )?({_PROPER})"
)
_SITUATED = re.compile(rf"\b(?:in|laws? of) (?:the )?({_PROPER})")


@dataclass(frozen=True)
class Name:
    text: str
    start: int
    end: int
    known: bool = True
    """False for a guess from capital letters alone."""
    is_country: bool = False


class NameFinder:
    def __init__(self, glossary: Glossary) -> None:
        self._countries = {place.lower() for place in glossary.listed("countries")}
        places = [*glossary.listed("regions"), *glossary.listed("countries")]
        self._places = {place.lower(): place for place in places}
        for pair in glossary.listed("place_spellings"):
            spelling, _, place = pair.partition(" = ")
            self._places[spelling.lower()] = place
        self._place = re.compile(rf"(?<![\w])(?:{_any(self._places)})(?!\w)", re.I)
        self._codes = dict(pair.split(" = ", 1) for pair in glossary.listed("place_codes"))
        forms = glossary.listed("legal_forms")
        forms = [*forms, *(form.upper() for form in forms)]
        self._organisation = re.compile(
            rf"\b(?!{_NOT_A_NAME}){_WORD}(?:(?: &| and| of|,)? {_WORD}){{0,5}}?"
            rf"(?:,? (?:{_any(forms)})(?!\w))+"
        )

    def find(self, text: str, kinds: Sequence[Kind]) -> list[Name]:
        places = self._find_places(text) if Kind.PLACE in kinds else ()
        firms = self._organisation.finditer(text) if Kind.ORGANISATION in kinds else ()
        return [*places, *(Name(firm[0], *firm.span()) for firm in firms)]

    def abbreviated(self, text: str) -> str | None:
        """The place that a form's "DE" stands for."""
        return self._codes.get(text)

    def _find_places(self, text: str) -> Iterator[Name]:
        taken: set[int] = set()
        for found in self._place.finditer(text):
            if found[0][0].isupper():
                place = self._places[" ".join(found[0].lower().replace("’", "'").split())]
                taken.update(range(*found.span()))
                yield Name(place, *found.span(), is_country=place.lower() in self._countries)
        for pattern in (_TERRITORY, _SITUATED):
            for found in pattern.finditer(text):
                if taken.isdisjoint(range(*found.span(1))):
                    taken.update(range(*found.span(1)))
                    yield Name(found[1], *found.span(1), known=pattern is _TERRITORY)


def with_town(name: Name, text: str) -> Name:
    """ "Austin, Texas" rather than "Texas", where the sentence has both."""
    town = re.search(rf"(?:St\. )?{_PROPER}, $", text[: name.start])
    if not town:
        return name
    return Name(town[0] + name.text, town.start(), name.end, name.known)


def _any(spellings: Sequence[str] | dict[str, str]) -> str:
    longest_first = sorted(spellings, key=len, reverse=True)
    return "|".join(re.escape(s).replace("'", "['’]") for s in longest_first)
