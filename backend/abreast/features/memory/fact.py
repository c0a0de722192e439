"""A statement in plain wording, taken apart so that two can be compared."""

import re
from dataclasses import dataclass

from abreast.features.memory.statements import spelt_out
from abreast.features.memory.wording import REWRITES, any_of
from abreast.text.grammar import STOP_WORDS
from abreast.text.values.prose import find_values
from abreast.text.values.value import Value
from abreast.text.words import singular, stem, words

_PADDING = re.compile(
    rf"{any_of('adverbs')} | (?:now|nowadays|these days|any ?more|instead|a lot|again|too)$",
    re.IGNORECASE,
)
_THIRD_PERSON = re.compile(r"^(?:the )?user ((?:never |only |no longer )?)(\w+)", re.IGNORECASE)
_IRREGULAR = {"is": "am", "has": "have", "does": "do", "focuses": "focus"}
_NEGATION = re.compile(r"\b(?:do(?:es)? )?not ")
_PREPOSITION = r"(?:in|at|on|to|for|with|about|from|of)"
_FRAME = re.compile(
    rf"(?:(My .+?(?= is | are )|My .+? (?:ends|starts|lives|works) {_PREPOSITION})(?: is| are)?"
    rf"|I (?:only )?(am (?!an? )\w+ {_PREPOSITION}|\w+(?: {_PREPOSITION})?))\b ?(.*)",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<!^)\b(?!I\b)[A-Z]\w*")
_NUMBERED = re.compile(r"(?<!^)\b([A-Z][a-z]+) (\d{1,3})\b(?![%.,]\d|%)")


@dataclass(frozen=True)
class ParsedFact:
    """A statement, taken apart so that two can be compared."""

    plain: str
    """With one wording for each kind of statement: "I'm a big jazz fan" is "I like jazz"."""
    affirmed: str
    """The same without its negation."""
    frame: str
    """What is said: "live in", "my budget"."""
    filler: str
    """What it is said of: "Boston", "$5 million"."""

    @property
    def is_negative(self) -> bool:
        return self.plain != self.affirmed or self.frame == "avoid"

    @property
    def values(self) -> list[Value]:
        return [mention.value for mention in find_values(self.plain)]

    @property
    def names(self) -> set[str]:
        return {name.lower() for name in _NAME.findall(self.plain)}


def fact_of(text: str) -> ParsedFact:
    plain = _PADDING.sub("", spelt_out(text).rstrip(" .!"))
    plain = _THIRD_PERSON.sub(lambda m: f"I {m[1]}{_IRREGULAR.get(m[2], singular(m[2]))}", plain)
    # The number of "Fund 2" is part of its name, not a figure that may change.
    plain = _NUMBERED.sub(r"\1\2", plain)
    for pattern, replacement in REWRITES:
        plain = pattern.sub(replacement, plain)
    affirmed = _NEGATION.sub("", plain, count=1)
    parts = _FRAME.fullmatch(affirmed)
    if not parts:
        return ParsedFact(plain, affirmed, "", affirmed)
    return ParsedFact(plain, affirmed, (parts[1] or parts[2]).lower(), parts[3])


def content(text: str) -> set[str]:
    """The stems of the words that carry meaning, without the figures."""
    for mention in reversed(find_values(text)):
        text = f"{text[: mention.start]} {text[mention.end :]}"
    text = re.sub(r"\b(?:a|am)\b", "", text)
    return {stem(word) for word in words(text) if word not in STOP_WORDS}


def unclipped(text: str, other: str) -> str:
    """With "sci-fi" or "NYC" written out, if the other text has the words that they shorten."""

    def written_out(short: re.Match[str]) -> str:
        starts = short[0].split("-") if "-" in short[0] else list(short[0])
        full = re.search(r"\b" + " ".join(rf"{start}\w+" for start in starts), other, re.IGNORECASE)
        return full[0] if full else short[0]

    return re.sub(r"\b(?:[A-Za-z]{2,4}-[A-Za-z]{2,4}|[A-Z]{2,4})\b", written_out, text)
