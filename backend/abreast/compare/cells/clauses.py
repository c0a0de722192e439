"""Candidates for an aspect that has no single value: the clause or paragraph that deals with it."""

import re
from collections.abc import Iterator, Mapping

from abreast.compare.cells.anchors import find_anchors
from abreast.compare.cells.candidate import Candidate
from abreast.compare.cells.labels import label_match
from abreast.compare.cells.quotes import shortened
from abreast.compare.cells.source import Sentence, Source
from abreast.compare.cells.wanted import Wanted, contains
from abreast.documents.outline import topic
from abreast.text import terms

# Points. A heading that names the aspect is enough, and so is a sentence that names it.
TITLED = 2.5
NAMED = 5.5
MOST_RELEVANT = 1.0
LEAST_RELEVANT = -0.4

SHORTEST_SENTENCE = 5
TEXT_WORDS = 45
QUOTE_WORDS = 110

_NUMBER = re.compile(r"^(?:[•●▪]|\(?\w{1,3}\)|\d+(?:\.\d+)*\.?)\s+")


def clause_candidates(
    wanted: Wanted, source: Source, relevance: Mapping[int, float]
) -> Iterator[Candidate]:
    """One for each passage. `relevance` is the retriever's score, by position."""
    # An aspect that is not known to be a clause may want a value, which a mere mention lacks.
    in_passing = 1.0 if wanted.aspect.kinds else 0.7 if source.is_long else 0.85
    for position, score in relevance.items():
        passage = source.passages[position]
        subject = topic(passage.heading)
        body = body_of(source, position)
        if passage.table or not body:
            continue
        named = contains(terms(passage.heading), wanted.labels)
        titled = max(label_match(wanted, subject), 0.7 * named)
        strengths = [_strength(wanted, sentence) for sentence in body]
        best = max(range(len(body)), key=lambda n: strengths[n] - 0.03 * n)
        continues = position > 0 and source.passages[position - 1].heading == passage.heading
        points = (
            NAMED * max(strengths[best] * in_passing, titled * 0.9)
            + TITLED * titled * (0.5 if continues else 1)
            + min(max(score / 5, LEAST_RELEVANT), MOST_RELEVANT)
        )
        yield clause(body[best if strengths[best] > 0.8 else 0 :], points)


def body_of(source: Source, position: int) -> list[Sentence]:
    """A passage's sentences without its headings."""
    heading = source.passages[position].heading
    return [
        sentence
        for sentence in source.sentences(position)
        if len(sentence.text.split()) >= SHORTEST_SENTENCE
        and _NUMBER.sub("", sentence.text).rstrip(".") not in heading
    ]


def clause(sentences: list[Sentence], points: float) -> Candidate:
    """The clause that starts with the first of these sentences."""
    passage, start = sentences[0].passage, max(sentences[0].offset, 0)
    words = list(re.finditer(r"\S+", passage.text[start:]))[:QUOTE_WORDS]
    shown = sentences[0].text
    for sentence in sentences[1:]:
        if len(f"{shown} {sentence.text}".split()) > TEXT_WORDS:
            break
        shown += f" {sentence.text}"
    text = shortened(_NUMBER.sub("", shown), TEXT_WORDS + 15)
    span = (start, start + words[-1].end())
    return Candidate(points, text, None, passage, span, topic(passage.heading) or None)


def _strength(wanted: Wanted, sentence: Sentence) -> float:
    anchors = find_anchors(wanted, sentence)
    kinds = {anchor.is_label for anchor in anchors if anchor.strength > 0.7}
    return max((anchor.strength for anchor in anchors), default=0) + 0.15 * (len(kinds) > 1)
