"""Candidates from sentences: typed values near the aspect's words, weighed by the reader model."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from abreast.compare.cells.anchors import Anchor, find_anchors, in_order
from abreast.compare.cells.candidate import Candidate
from abreast.compare.cells.figures import basis_in
from abreast.compare.cells.names import NameFinder, with_town
from abreast.compare.cells.periods import years_in
from abreast.compare.cells.quotes import quote_span
from abreast.compare.cells.source import Sentence, Source
from abreast.compare.cells.wanted import Wanted, contains
from abreast.documents.outline import topic
from abreast.models.reader import Reader, Reading
from abreast.text import Span, terms
from abreast.values.display import show
from abreast.values.value import YEAR_UNIT, Kind, Value

# Points. Wording alone or the model alone makes a cell unsure; it takes both to be found.
NAMED = 2.5
NEAR = 2.0
UNDER_HEADING = 1.0
MODEL = 3.0
OPENING = 1.5
LOOK_ALIKE = -3.0
SIDE_SECTION = -2.0
OTHER_PERIOD = -2.0

SENTENCES_READ = 6
"""The reader model is the costly part, so it sees only the sentences with the best wording."""
OPENING_CHARACTERS = 1500
NEARBY_TERMS = 4
SHORTEST_WORDED_ENTRY = 30
"""In characters. From here a table's entry is a phrase, as in a term sheet."""

_CHANGE_BEFORE = re.compile(
    r"\b(?:(?:increase|decrease|decline|reduction|growth|rise|fall|change)[sd]?(?: of| by)?"
    r"|grew(?: by)?|rose(?: by)?|fell(?: by)?|up|down|from|compared (?:to|with)|against|by)"
    r" (?:approximately |about )?$",
    re.I,
)
_FIGURES = (Kind.AMOUNT, Kind.PERCENT, Kind.COUNT)
_ABOUT_CHANGE = frozenset(terms("increase decrease growth escalation change"))


@dataclass(frozen=True)
class _Option:
    sentence: Sentence
    span: Span
    text: str
    value: Value | None
    points: float = 0.0
    label: str | None = None


def prose_options(
    wanted: Wanted, source: Source, positions: Sequence[int], names: NameFinder
) -> list[_Option]:
    """What the passages offer, judged by wording alone, best first."""
    options: list[_Option] = []
    for position in positions:
        passage = source.passages[position]
        heading = terms(passage.heading)
        titled = contains(terms(topic(passage.heading)), wanted.labels)
        titled = titled or contains(heading, wanted.sections)
        standing = UNDER_HEADING * titled + SIDE_SECTION * contains(heading, wanted.side_sections)
        if wanted.aspect.opening and position in opening(source):
            standing += OPENING
        for sentence in source.sentences(position):
            if _is_row_of_figures(sentence):
                continue
            anchors = find_anchors(wanted, [term for term, _ in sentence.terms])
            if anchors or standing > 0 or len(source.passages) <= 3:
                options += _weighed(wanted, source, sentence, anchors, standing, names)
    return sorted(options, key=lambda option: -option.points)


def _is_row_of_figures(sentence: Sentence) -> bool:
    """Read as a sentence, a row would lose its columns and its table's scale."""
    table = sentence.passage.table
    rows = [row for row in table.rows if row.start <= sentence.offset < row.end] if table else []
    return any(entry.end - entry.start < SHORTEST_WORDED_ENTRY for r in rows for entry in r.entries[-1:])


def opening(source: Source) -> range:
    """The passages that a document opens with."""
    length = 0
    for position, passage in enumerate(source.passages):
        if length > OPENING_CHARACTERS:
            return range(position)
        length += len(passage.text)
    return range(len(source.passages))


def prose_candidates(
    wanted: Wanted, source: Source, options: Sequence[_Option], reader: Reader
) -> Iterator[Candidate]:
    sentences = list(dict.fromkeys(option.sentence for option in options))[:SENTENCES_READ]
    leads = [_lead(sentence) for sentence in sentences]
    contexts = [lead + sentence.text for lead, sentence in zip(leads, sentences, strict=True)]
    readings = reader.read(wanted.aspect.question, contexts) if contexts else []
    for sentence, lead, reading in zip(sentences, leads, readings, strict=True):
        for option in options:
            if option.sentence is sentence:
                yield from _judged(wanted, source, option, reading, len(lead))


def _lead(sentence: Sentence) -> str:
    subject = topic(sentence.passage.heading)
    return f"{subject}. " if subject and not sentence.text.startswith(subject) else ""


def _judged(
    wanted: Wanted, source: Source, option: _Option, reading: Reading, shift: int
) -> Iterator[Candidate]:
    sentence, (start, end), text = option.sentence, option.span, option.text
    if not text:
        start, end = (edge - shift for edge in reading.best)
        text = sentence.text[max(start, 0) : end].strip(" .,;:")
        if start < 0 or not text or wanted.own_terms.issuperset(terms(text)):
            return
    if end + sentence.offset <= 0:
        return
    points = option.points + MODEL * reading.probability(start + shift, end + shift)
    years = years_in(sentence.text) if option.value and option.value.kind is not Kind.DATE else []
    is_dated = len(set(years)) == 1 and option.value is not None and option.value.unit != YEAR_UNIT
    period = str(years[0]) if is_dated and source.year and years[0] <= source.year else None
    span = quote_span(sentence, (start, end))
    yield Candidate(points, text, option.value, sentence.passage, span, option.label, period)


def _offers(wanted: Wanted, sentence: Sentence, names: NameFinder) -> Iterator[_Option]:
    kinds = wanted.aspect.kinds
    about_years = "year" in wanted.own_terms
    for mention in sentence.mentions:
        value = mention.value
        if (not kinds or value.kind in kinds) and (value.unit == YEAR_UNIT) == (
            about_years and value.kind is Kind.COUNT
        ):
            if wanted.aspect.unsigned and isinstance(value.magnitude, Decimal):
                value = replace(value, magnitude=abs(value.magnitude))
            fit = -0.5 if kinds and value.kind is not kinds[0] else 0.0
            yield _Option(sentence, (mention.start, mention.end), show(value), value, fit)
    found = names.find(sentence.text, kinds)
    for name in found:
        fit = -1.5 * (not name.known) - 1.0 * (
            name.is_country and any(not n.is_country and n.known for n in found)
        )
        if wanted.aspect.question.startswith("Where"):
            name = with_town(name, sentence.text)
        yield _Option(sentence, (name.start, name.end), name.text, None, fit)
    if not kinds or Kind.NAME in kinds or (Kind.ORGANISATION in kinds and not found):
        # No text yet: the reader model will say which words.
        yield _Option(sentence, (0, len(sentence.text)), "", None, -1.5)


def _weighed(
    wanted: Wanted,
    source: Source,
    sentence: Sentence,
    anchors: list[Anchor],
    standing: float,
    names: NameFinder,
) -> Iterator[_Option]:
    stems = [term for term, _ in sentence.terms]
    starts = [span[0] for _, span in sentence.terms]
    offers = list(_offers(wanted, sentence, names))
    for option in offers:
        first, last = bisect_left(starts, option.span[0]), bisect_left(starts, option.span[1]) - 1
        wording, anchor = max(
            ((_wording(anchor, first, last), anchor) for anchor in anchors),
            key=lambda pair: pair[0],
            default=(0.0, None),
        )
        reach = (min(first, anchor.first), max(last, anchor.last)) if anchor else (first, last)
        near = stems[max(reach[0] - NEARBY_TERMS, 0) : reach[1] + 1 + NEARBY_TERMS // 2]
        points = option.points + standing + wording
        value_is_figure = option.value and option.value.kind in _FIGURES
        if any(any(in_order(phrase, near, 0)) for phrase in wanted.avoid + wanted.not_plain):
            points += LOOK_ALIKE
        elif value_is_figure and contains(stems[: reach[0]], wanted.avoid + wanted.not_plain):
            points += LOOK_ALIKE / 2
        value, label = option.value, None
        if anchor and anchor.is_label and anchor.strength > 0.8:
            label = sentence.text[starts[anchor.first] : sentence.terms[anchor.last][1][1]]
        if value and value_is_figure:
            points += _for_figure(wanted, source, sentence, option)
            if value.kind is Kind.AMOUNT and not value.per and anchor:
                before = sentence.text[starts[max(anchor.first - 2, 0)] : option.span[0]]
                value = replace(value, per=basis_in(before) if len(before) < 60 else None)
        text = show(value) if value else option.text
        yield replace(option, points=points, label=label, value=value, text=text)


def _wording(anchor: Anchor, first: int, last: int) -> float:
    distance = anchor.distance(first, last) + (0.5 if last < anchor.first else 0)
    return anchor.strength * (NAMED + NEAR / (1 + distance / 3))


def _for_figure(wanted: Wanted, source: Source, sentence: Sentence, option: _Option) -> float:
    """Against a figure that is a change, or belongs to another year."""
    assert option.value
    points = 0.0
    is_change = _CHANGE_BEFORE.search(sentence.text[: option.span[0]])
    if is_change and not option.value.range and wanted.own_terms.isdisjoint(_ABOUT_CHANGE):
        points += LOOK_ALIKE / 1.5
    years = years_in(sentence.text) if option.value.unit != YEAR_UNIT else []
    if wanted.aspect.year:
        points += 0 if wanted.aspect.year in (years or [source.year]) else 2 * OTHER_PERIOD
    elif years and source.year and max(years) < source.year:
        points += OTHER_PERIOD
    return points
