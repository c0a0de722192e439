"""Names in a text: of organisations, places and people, and addresses and identifiers."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from abreast.text.grammar import STOP_WORDS
from abreast.text.numbers import has_digit
from abreast.text.tokens import Span
from abreast.text.values.value import Kind

_CAPITAL = r"[A-ZÀ-Þ]"
_WORD = rf"(?:{_CAPITAL}|\d+{_CAPITAL})[\w’'.&-]*+"
_SMALL_WORDS = STOP_WORDS - {"i", "s", "us"} | {"a", "between", "among", "whereas", "dear"}
_SMALL = rf"(?i:{'|'.join(sorted(_SMALL_WORDS))})\b(?![.&-])"
_RUN = re.compile(
    rf"(?<![\w’'-])(?!{_SMALL}){_WORD}(?<![a-z]{{3}}\.)?"
    rf"(?:(?<![a-z]{{4}}\.)(?: (?:&|of|for|de|van|von|of the))? {_WORD}){{0,7}}"
)
_IDENTIFIER = re.compile(
    r"[\w.+-]{1,64}+@[\w.-]+\w|(?:https?://|www\.)[^\s,;)]*[\w/]"
    r"|(?<![\w$€£.,])(?:\+\d{1,3}[ .-]?)?(?:\(\d{1,5}\)[ -]?)?"
    r"\d{2,5}(?:[ -]\d{2,8}){1,4}(?![\w/]|[.,]\d)"
    r"|(?<![\w$€£.,/-])(?=[\w/.:-]{0,30}\d)[A-Z0-9][A-Za-z0-9]*+"
    r"(?:[-/_.:][A-Za-z0-9]++)*+(?![%]|,\d)"
)
_POSTCODE = re.compile(
    r"(?<![\d/.$#-])\b(?:\d{4,6}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}"
    r"|[A-Z]\d[A-Z] ?\d[A-Z]\d)\b(?![/-]|\.\d)"
)
_FULL_STOP = re.compile(r" \w+\.(?: [A-Z][a-z])?$")
_TOWN = re.compile(rf"(?:St\. )?{_CAPITAL}[a-zà-ÿ]+(?:[ -]{_CAPITAL}[a-zà-ÿ]+){{0,2}}, $")


class Name(NamedTuple):
    text: str
    span: Span
    kind: Kind


WordLists = Callable[[str], Sequence[str]]
"""Gives one of the glossary's word lists by its name."""


class NameFinder:
    """Capital letters find a name. The glossary's lists only tell what it is the name of."""

    def __init__(self, listed: WordLists) -> None:
        self.countries = frozenset(listed("countries"))
        places = [*listed("regions"), *self.countries]
        self._places = {place.lower(): place for place in places}
        for pair in listed("place_spellings"):
            spelling, _, place = pair.partition(" = ")
            self._places[spelling.lower()] = place
        self._place = re.compile(rf"\b(?={_CAPITAL})(?i:{any_of(self._places)})(?!\w)")
        self._codes = dict(pair.split(" = ", 1) for pair in listed("place_codes"))
        form = rf"(?={_CAPITAL}|plc)(?i:{any_of(listed('legal_forms'))})(?!\w)"
        self._form = re.compile(rf"\b{form}")
        self._organisation = re.compile(
            rf"(?<![\w’'-])(?!{_SMALL}){_WORD}"
            rf"(?:(?: &| and| of| OF|,)? (?!{_SMALL})\(?{_WORD}\)?){{0,6}}?"
            rf"(?:(?: &|,)? \(?{form}\)?)+"
        )
        street = rf"(?i:{any_of(listed('street_words'))})(?![a-z])"
        self._street = re.compile(
            rf"(?<![A-Za-z]){street}|[a-z](?:straße|strasse|str\.|weg|laan)\b"
        )
        part = rf"(?:{_WORD}|#?\d[\w-]*+)"
        self._address = re.compile(
            rf"\b\d[\w-]{{0,6}} (?:{part} ){{1,4}}{street}\.?(?:(?<![a-z]{{4}}\.),? {part}){{1,9}}"
        )

    def find(self, text: str) -> list[Name]:
        found: dict[Span, Name] = {}
        for name in self._all(text):
            found.setdefault(name.span, name)
        return list(found.values())

    def kind_of(self, text: str) -> Kind:
        """Of a whole field."""
        if _IDENTIFIER.fullmatch(text):
            return Kind.IDENTIFIER
        if self._street.search(text) and has_digit(text):
            return Kind.ADDRESS
        if self._form.search(text):
            return Kind.ORGANISATION
        return Kind.PLACE if text in self._codes or self._place.fullmatch(text) else Kind.NAME

    def is_address_line(self, text: str) -> bool:
        if (
            not re.search(r"[^\W\d]{2}", text)
            or "@" in text
            or re.search(r"\d{2}[ -]\d{3,4}[ -]?\d{4}", text)
        ):
            return False
        is_numbered = text[0].isdigit() and not self._form.search(text)
        return (
            is_numbered
            or any(p.search(text) for p in (self._street, _POSTCODE))
            or bool(self._place.search(text) and not self._form.search(text))
        )

    def spelt_out(self, text: str) -> str:
        """A form's "DE" is Delaware."""
        return f"{self._codes[text]} ({text})" if text in self._codes else text

    def _all(self, text: str) -> Iterator[Name]:
        for found in self._place.finditer(text):
            place = self._places[found[0].lower().replace("’", "'")]
            yield Name(place, found.span(), Kind.PLACE)
            if town := _TOWN.search(text, max(found.start() - 50, 0), found.start()):
                yield Name(town[0] + place, (town.start(), found.end()), Kind.PLACE)
        firms = [found.span() for found in self._organisation.finditer(text)]
        for start, end in firms:
            end -= bool(_FULL_STOP.search(text[start : end + 3]) and text[end - 1] == ".")
            yield Name(text[start:end], (start, end), Kind.ORGANISATION)
        for pattern, kind in (
            (self._address, Kind.ADDRESS),
            (_IDENTIFIER, Kind.IDENTIFIER),
            (_RUN, Kind.NAME),
        ):
            for found in pattern.finditer(text):
                name, start = re.sub(r"(?<![A-Z])\.$|[’']s$", "", found[0]), found.start()
                is_first_word = not start and name.istitle() and re.match(r"\w+ [a-z]", text)
                if (
                    len(name) > 1
                    and not is_first_word
                    and not any(a <= start and start + len(name) <= b for a, b in firms)
                ):
                    yield Name(name, (start, start + len(name)), kind)


def any_of(spellings: Iterable[str]) -> str:
    longest_first = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    return "|".join(re.escape(s).replace("'", "['’]") for s in longest_first)
