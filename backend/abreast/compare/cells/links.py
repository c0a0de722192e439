"""Whether a sentence's grammar ties a label to a value: "the rent is $900", "48 units"."""

import re

from abreast.compare.cells.anchors import Anchor
from abreast.compare.cells.labels import ASIDE
from abreast.compare.cells.source import Sentence
from abreast.compare.cells.wanted import Wanted
from abreast.text import STOP_WORDS, Span, stem, words
from abreast.values.value import Kind, Value

MOST_LINK_WORDS = 9
MOST_ADJECTIVES = 2

_LINKS = frozenset(
    map(
        stem,
        words(
            "is are was were be been shall will must has have had of at to a an the this our its s "
            "for in under as on equal totaled totalled amounted came comes stands stood set fixed "
            "remains reached only about approximately currently now means sum period hereunder "
            "hereof over yes high much payable year fiscal ended"
        ),
    )
)
_DEFINED = re.compile(r"""[\w\s,-]{0,25}\((?:[\w\s,]{0,40}\b(?:the|an?) )?["“]$""")
_WORD_BEFORE = re.compile(r"(?<![’'\w])([^\W\d_]+)[ -]$")
_WORD_AFTER = re.compile(r"[ -]([^\W\d_]+)")
_PLAIN_BEFORE = frozenset(["a", "each", "pay", "pays", "paid", "charges", "includes", "initial"])
_PLAIN_AFTER = re.compile(r"\w+(?:ed|ing|wide|ly)|across|throughout|around|[^a-z].*")


def is_linked(
    wanted: Wanted, sentence: Sentence, anchor: Anchor, span: Span, value: Value | None
) -> bool:
    if anchor.end <= span[0]:
        return _follows(wanted, sentence, anchor, span, value)
    if anchor.start < span[1]:
        return True  # "81,600 square feet": the label is the value's unit
    between = sentence.text[span[1] : anchor.start]
    if _DEFINED.fullmatch(between):
        return True
    if value and value.kind is Kind.DURATION:
        between = between.removeprefix(" of")
    spoken = [word for word in words(between) if word not in ("and", "s")]
    if re.search(r"[,;:.()]", between) or not value:
        return False
    if value.kind in (Kind.COUNT, Kind.DURATION):
        described = len(between.replace(" and ", " ").split()) <= MOST_ADJECTIVES
        fits = described and STOP_WORDS.isdisjoint(spoken) and not re.search(r"\d", between)
    else:
        fits = all(word in ("in", "of") or stem(word) in wanted.neutral for word in spoken)
    after = _WORD_AFTER.match(sentence.text, anchor.end)
    ends = not after or after[1] in STOP_WORDS or _PLAIN_AFTER.fullmatch(after[1])
    return fits and bool(ends or between == "-")


def is_narrowed(wanted: Wanted, sentence: Sentence, anchor: Anchor) -> bool:
    """A word before the label may make it another thing: "deferred revenue"."""
    before = _WORD_BEFORE.search(sentence.text, max(anchor.start - 30, 0), anchor.start)
    word = before[1].lower() if before else "a"
    harmless = wanted.neutral | wanted.own_terms | wanted.own_nouns
    return word not in STOP_WORDS | _PLAIN_BEFORE and stem(word) not in harmless


def _follows(
    wanted: Wanted, sentence: Sentence, anchor: Anchor, span: Span, value: Value | None
) -> bool:
    between = sentence.text[anchor.end : span[0]]
    for other in sentence.mentions:
        if anchor.end <= other.start and other.end <= span[0]:
            if value and other.value.kind is value.kind and other.value.unit == value.unit:
                return False
            if other.value.kind in (Kind.DATE, Kind.COUNT):
                between = between.replace(sentence.text[other.start : other.end], " ")
    spoken = [stem(word) for word in words(ASIDE.sub(" ", between))]
    if re.search(r"[,;]\s*$", between) or is_narrowed(wanted, sentence, anchor):
        return False
    allowed = _LINKS | wanted.own_nouns | wanted.neutral
    return len(spoken) <= MOST_LINK_WORDS and allowed.issuperset(spoken)
