"""Where a sentence names an aspect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from abreast.compare.cells.source import Sentence
from abreast.compare.cells.wanted import Wanted
from abreast.retrieval.query import Phrase

# "Annual charge for management" is a management charge: a label's terms may stand in any order,
# with this many others among them.
LABEL_SLACK = 1
REORDERED = 0.85
CUED = 0.95
SCATTERED = 0.7


@dataclass(frozen=True)
class Anchor:
    """Characters of the sentence."""

    start: int
    end: int
    strength: float
    """From 0 to 1, which is a label word for word."""
    is_label: bool = True


def find_anchors(wanted: Wanted, sentence: Sentence) -> list[Anchor]:
    return [*_labels(wanted, sentence), *_cues(wanted, sentence)] or _scattered(wanted, sentence)


def _labels(wanted: Wanted, sentence: Sentence) -> list[Anchor]:
    terms = [term for term, _ in sentence.terms]
    present = set(terms)
    anchors = [
        Anchor(
            sentence.terms[first][1][0],
            sentence.terms[last][1][1],
            1.0 if tuple(terms[first : last + 1]) == label else REORDERED,
        )
        for label in wanted.labels
        if present.issuperset(label)
        for first, last in _windows(label, terms)
    ]
    return [a for a in anchors if not any(_is_inside(a, other) for other in anchors)]


def _is_inside(anchor: Anchor, other: Anchor) -> bool:
    """ "Rent" in "base rent" is not a second mention."""
    covers = other.start <= anchor.start and anchor.end <= other.end
    is_longer = other.end - other.start > anchor.end - anchor.start
    return covers and is_longer and other.strength >= anchor.strength


def _windows(phrase: Phrase, terms: Sequence[str]) -> Iterator[tuple[int, int]]:
    width = len(phrase) + LABEL_SLACK * (len(phrase) > 1)
    for first, term in enumerate(terms):
        if term in phrase:
            missing = set(phrase)
            for last in range(first, min(first + width, len(terms))):
                missing.discard(terms[last])
                if not missing:
                    yield first, last
                    break


def _cues(wanted: Wanted, sentence: Sentence) -> Iterator[Anchor]:
    for cue in wanted.cues:
        if not cue.has_slot and (found := cue.find([stem for stem, _ in sentence.stems])):
            start, end = sentence.stems[found[0]][1][0], sentence.stems[found[-1]][1][1]
            yield Anchor(start, end, CUED, is_label=False)


def _scattered(wanted: Wanted, sentence: Sentence) -> list[Anchor]:
    """Most of a label's terms, anywhere: "the tenant pays a fee of $50 when rent is late"."""
    anchors = []
    for label in wanted.labels:
        needed = set(label) - wanted.neutral
        found = [(term, span) for term, span in sentence.terms if term in needed]
        share = len({term for term, _ in found}) / len(needed) if needed else 0
        if share >= 0.5:
            anchors += [Anchor(*span, SCATTERED * share**1.5) for _, span in found]
    return anchors
