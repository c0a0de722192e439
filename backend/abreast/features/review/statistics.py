"""How the repetition filter has decided, and what that cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from abreast.engine.overlap.decision import Action
from abreast.platform.storage.reviews import ReviewStatus, Tally

BANDS = 20
"""Steps of 0.05, on which the default thresholds fall."""


@dataclass(frozen=True)
class Band:
    low: float
    high: float
    """Not included, unless it is 1."""
    count: int


@dataclass(frozen=True)
class Seconds:
    total: float
    mean: float
    longest: float


@dataclass(frozen=True)
class Statistics:
    """Also its own JSON."""

    checked: int
    actions: dict[Action, int]
    statuses: dict[ReviewStatus, int]
    similarity: tuple[Band, ...]
    seconds: Seconds


def statistics_of(tallies: Sequence[Tally]) -> Statistics:
    actions, statuses = dict.fromkeys(get_args(Action), 0), dict.fromkeys(get_args(ReviewStatus), 0)
    counts = [0] * BANDS
    for tally in tallies:
        actions[tally.action] += tally.count
        counts[min(tally.band, BANDS - 1)] += tally.count
        if tally.status:
            statuses[tally.status] += tally.count
    checked, total = sum(counts), sum(tally.seconds for tally in tallies)
    return Statistics(
        checked,
        actions,
        statuses,
        tuple(Band(at / BANDS, (at + 1) / BANDS, count) for at, count in enumerate(counts)),
        Seconds(total, total / max(checked, 1), max((t.longest for t in tallies), default=0.0)),
    )
