"""Lists such as "61,800 and 100,300 in 2017 and 2016, respectively"."""

import re

from abreast.compare.cells.periods import years_in
from abreast.compare.cells.source import Sentence
from abreast.text import Span
from abreast.values.value import FIGURE_KINDS, YEAR_UNIT, Mention

_JOINED = re.compile(r",? and |, ")


def in_respective_list(sentence: Sentence, span: Span) -> tuple[Span, int | None]:
    """The whole list that the value at `span` stands in, and the value's own year."""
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
