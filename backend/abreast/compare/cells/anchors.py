"""Where a sentence names an aspect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from abreast.compare.cells.wanted import Wanted
from abreast.retrieval.query import Phrase

# "Annual charge for management" is a management charge: a label's terms may stand in any order,
# with this many others among them. A cue keeps its order, and may be spread wider.
LABEL_SLACK = 1
CUE_SLACK = 6


@dataclass(frozen=True)
class Anchor:
    """Positions among the sentence's terms, both inclusive."""

    first: int
    last: int
    strength: float
    is_label: bool = True

    def distance(self, first: int, last: int) -> int:
        """How many terms stand between it and these."""
        return max(first - self.last - 1, self.first - last - 1, 0)


def find_anchors(wanted: Wanted, terms: Sequence[str]) -> list[Anchor]:
    present = set(terms)
    anchors = []
    for label in wanted.labels:
        if present.issuperset(label):
            for first, last in _windows(label, terms, LABEL_SLACK * (len(label) > 1)):
                exact = tuple(terms[first : last + 1]) == label
                anchors.append(Anchor(first, last, 1.0 if exact else 0.85))
    for cue in wanted.cues:
        if present.issuperset(cue):
            for first, last in in_order(cue, terms, CUE_SLACK):
                gaps = last - first + 1 - len(cue)
                anchors.append(Anchor(first, last, 0.95 - 0.03 * gaps, is_label=False))
    if not anchors:
        anchors += _scattered(wanted, terms)
    return anchors


def in_order(phrase: Phrase, terms: Sequence[str], slack: int) -> Iterator[tuple[int, int]]:
    for first, term in enumerate(terms):
        if term == phrase[0]:
            rest, last = list(phrase[1:]), first
            for position in range(first + 1, min(first + len(phrase) + slack, len(terms))):
                if rest and terms[position] == rest[0]:
                    rest, last = rest[1:], position
            if not rest:
                yield first, last


def _windows(phrase: Phrase, terms: Sequence[str], slack: int) -> Iterator[tuple[int, int]]:
    for first, term in enumerate(terms):
        if term in phrase:
            missing = set(phrase)
            for last in range(first, min(first + len(phrase) + slack, len(terms))):
                missing.discard(terms[last])
                if not missing:
                    yield first, last
                    break


def _scattered(wanted: Wanted, terms: Sequence[str]) -> list[Anchor]:
    """Most of a label's terms, anywhere: "the tenant pays a fee of $50 when rent is late"."""
    anchors = []
    for label in wanted.labels:
        needed = set(label) - wanted.neutral
        share = len(needed.intersection(terms)) / len(needed) if needed else 0
        if share >= 0.5:
            strength = 0.65 * share**2
            anchors += [Anchor(n, n, strength) for n, term in enumerate(terms) if term in needed]
    return anchors
