"""What names a value inside a sentence: the phrase before it, the phrase after it, a definition."""

import re
from collections.abc import Iterable, Iterator

from abreast.documents.facts.fact import Label, Relation, Sentence
from abreast.text.grammar import STOP_WORDS, word_set
from abreast.text.numbers import years_in
from abreast.text.tokens import Span
from abreast.text.values.value import FIGURE_KINDS, YEAR_UNIT, Mention

REACH = 160
"""In characters, either side of the value."""
LONGEST_PHRASE = 8

_LINKS = STOP_WORDS | word_set(
    """a must may equal equals totaled totalled totaling amounted came comes stands stood set fixed
    remains reached only approximately currently now means mean hereunder hereof over under up
    least more less not no exceed within sum"""
)
_INSIDE = frozenset({"of", "for", "per", "on", "to", "at", "in", "s", "the", "this"})
_TOKEN = re.compile(r"[^\W_][\w&/-]*\.?|[#;,]")
_ASIDE = re.compile(r"\([^()]*\)")
_DEFINES = re.compile(r"[“\"]\s?([^“”\"]{2,60})[”\"],?\s*(?::|(?:shall )?means?\b|is\b|refers\b)")
_DEFINED_AS = re.compile(r"([^()]{0,120}?)\([^()“\"]{0,80}[“\"]([^“”\"]{2,60})[”\"]")
_CAPACITY = re.compile(
    r"((?:[^;]){0,120}?)\bas (?:the |an? )?([\w -]{3,60}?)(?=[,.;(]| and | for |$)"
)
_RUN_IN = re.compile(r"(?:\S{1,6} )?([A-Z][^:.]{1,60}): ")
_JOINED = re.compile(r",? and |, ")


def labels_in(sentence: Sentence, span: Span) -> Iterator[Label]:
    text, (start, end) = sentence.text, span
    earlier = [m for m in sentence.mentions if m.end <= start and m.start >= start - REACH]
    floor = max(start - REACH, 0)
    before = text[floor:start]
    for mention in earlier:  # "Revenue for 2024 was", "rose by $5 to"
        first, last = mention.start - floor, mention.end - floor
        before = before[:first] + " " * (last - first) + before[last:]
    phrase, skipped = _phrase(reversed(_TOKEN.findall(_ASIDE.sub(" ", before))))
    if phrase:
        is_taken = any(
            m.value.kind in FIGURE_KINDS
            and m.value.unit != YEAR_UNIT
            and not _TOKEN.search(before, m.end - floor)
            for m in earlier
        )
        is_marked = before.rstrip().endswith((":", "="))
        yield Label(" ".join(phrase[::-1]), Relation.BEFORE, skipped, is_marked, is_taken)
    after = text[end : end + REACH]
    phrase, skipped = _phrase(_TOKEN.findall(re.split(r"[\d(]|, and ", after)[0]))
    if phrase:
        yield Label(" ".join(phrase), Relation.AFTER, skipped)
    if len(phrase) > 2 and not skipped and phrase[1].lower() not in _INSIDE:
        # The verb may follow with no break: "96 apartment homes fill four buildings".
        yield Label(" ".join(phrase[:2]), Relation.AFTER)
    for pattern in (_DEFINED_AS, _CAPACITY):
        if found := pattern.match(after):
            is_taken = any(end <= m.start < end + len(found[1]) for m in sentence.mentions)
            yield Label(found[2], Relation.DEFINED, len(found[1].split()), False, is_taken)
    if found := opening_term(text[:start]):
        is_taken = any(found.end() <= m.start < start for m in sentence.mentions)
        between = len(text[found.end() : start].split())
        yield Label(found[1], Relation.DEFINED, between, True, is_taken)


def opening_term(text: str) -> re.Match[str] | None:
    """The term that a text defines, or the label that it opens with, as the first group."""
    return _DEFINES.search(text, 0, 4 * REACH) or _RUN_IN.match(text)


def _phrase(tokens: Iterable[str]) -> tuple[list[str], int]:
    """The nearest words that carry meaning, and how many stood between."""
    phrase: list[str] = []
    skipped = 0
    for token in tokens:
        word = token.lower().rstrip(".")
        is_link = word in _LINKS and not (word == "no" and token != "no")
        if not phrase and (is_link or word == ","):
            skipped += 1
        elif word in ",;" or len(phrase) == LONGEST_PHRASE or (is_link and word not in _INSIDE):
            break
        else:
            phrase.append(token)
    while phrase and phrase[-1].lower() in _INSIDE:
        phrase.pop()
    return phrase, skipped


def in_respective_list(sentence: Sentence, span: Span) -> tuple[Span, int | None]:
    """For "61,800 and 100,300 in 2017 and 2016, respectively": the whole list that the value at
    `span` stands in, and the value's own year."""
    years = years_in(sentence.text) if "respectively" in sentence.text else []
    for run in _lists(sentence) if years else ():
        spans = [(mention.start, mention.end) for mention in run]
        if span in spans and 1 < len(run) <= len(years):
            return (run[0].start, run[-1].end), years[spans.index(span)]
    return span, None


def _lists(sentence: Sentence) -> list[list[Mention]]:
    runs: list[list[Mention]] = []
    for mention in sentence.mentions:
        if mention.value.kind in FIGURE_KINDS and mention.value.unit != YEAR_UNIT:
            if not (runs and _JOINED.fullmatch(sentence.text, runs[-1][-1].end, mention.start)):
                runs.append([])
            runs[-1].append(mention)
    return runs
