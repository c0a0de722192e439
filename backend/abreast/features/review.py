"""The review of what the repetition filter flagged or skipped, and its statistics.

Decisions come in from any kind of source, and rulings go back to it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import get_args

from pydantic import JsonValue, TypeAdapter

from abreast.engine.overlap.decision import Action, Checked, Decision, FilterParagraph
from abreast.engine.overlap.judge import Judge
from abreast.engine.overlap.repetition import RepetitionFilter
from abreast.errors import NotFoundError, check_length
from abreast.platform.cores import urgent
from abreast.platform.llm.language import LanguageModel
from abreast.platform.settings import Settings
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing
from abreast.platform.storage.reviews import (
    DecisionSource,
    NewDecision,
    Resolver,
    ReviewStatus,
    ReviewStore,
    StoredDecision,
    Tally,
)
from abreast.platform.work import current_work

BANDS = 20
"""Steps of 0.05, on which the default thresholds fall."""


@dataclass(frozen=True)
class ReviewEntry:
    """A flagged or skipped paragraph, as its reviewer sees it. Also its own JSON."""

    id: str
    source: DecisionSource
    title: str
    """The question that the source answers."""
    position: int
    section: str | None
    depth: int | None
    text: str
    earlier: tuple[str, ...]
    """The paragraphs that it overlaps with, the closest first."""
    decision: Decision
    status: ReviewStatus
    resolved_by: Resolver | None
    created_at: datetime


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
    """How the repetition filter has decided, and what that cost. Also its own JSON."""

    checked: int
    actions: dict[Action, int]
    statuses: dict[ReviewStatus, int]
    similarity: tuple[Band, ...]
    seconds: Seconds


@dataclass(frozen=True)
class Resolved:
    kept: int
    dropped: int
    pending: int


Amend = Callable[[str, ReviewEntry], None]
"""Makes the owner's saved text agree with the entry's status. Doing it twice changes nothing."""


_ENTRY = TypeAdapter(ReviewEntry)


class ReviewQueue:
    def __init__(self, store: ReviewStore, amenders: Mapping[str, Amend]) -> None:
        """`amenders` has a function for each kind of source."""
        self._store = store
        self._amenders = amenders

    def record(
        self, owner: str, source: DecisionSource, title: str, checked: Mapping[int, Checked]
    ) -> None:
        """Store the decisions on a saved text, given by the positions of its paragraphs."""
        if checked:
            self._store.add(owner, source, [_new(at, one, title) for at, one in checked.items()])

    def list(
        self,
        owner: str,
        status: ReviewStatus | None = None,
        cursor: str | None = None,
        limit: int = DEFAULT_LIMIT,
    ) -> Listing[ReviewEntry]:
        """The newest first."""
        stored = self._store.list(owner, status, cursor, limit)
        return Listing(tuple(map(_entry, stored.items)), stored.next)

    def entries(self, owner: str, status: ReviewStatus | None = None) -> Iterator[ReviewEntry]:
        part = self.list(owner, status)
        yield from part.items
        while part.next:
            part = self.list(owner, status, part.next)
            yield from part.items

    def rule(self, owner: str, id: str, status: ReviewStatus, by: Resolver = "user") -> ReviewEntry:
        """Keep or drop a paragraph. `pending` puts it back as the filter left it."""
        with self._store.exclusive(owner):
            return self._rule(owner, id, status, by)

    def resolve_clear(self, owner: str) -> Resolved:
        """Rule on the pending entries that need no person."""
        counts: dict[ReviewStatus, int] = {"kept": 0, "dropped": 0, "pending": 0}
        for entry in self.entries(owner, "pending"):
            outcome = _clear_outcome(entry.decision)
            # Meanwhile a person may have ruled on the entry, or deleted its source.
            with self._store.exclusive(owner), suppress(NotFoundError):
                if self._store.get(owner, entry.id).status == "pending":
                    if outcome != "pending":
                        self._rule(owner, entry.id, outcome, "automatic")
                    counts[outcome] += 1
        return Resolved(counts["kept"], counts["dropped"], counts["pending"])

    def statistics(self, owner: str) -> Statistics:
        return _statistics(self._store.tally(owner, BANDS))

    def _rule(self, owner: str, id: str, status: ReviewStatus, by: Resolver) -> ReviewEntry:
        entry = _entry(self._store.get(owner, id))
        entry = replace(entry, status=status, resolved_by=None if status == "pending" else by)
        # The text first: after a crash in between, the entry can simply be ruled on again.
        self._amenders[entry.source.kind](owner, entry)
        self._store.set_status(owner, id, status, entry.resolved_by)
        return entry


def check_repetition(
    judge: Judge,
    model: LanguageModel | None,
    settings: Settings,
    paragraphs: Sequence[FilterParagraph],
) -> list[Decision]:
    """The filter on its own: each paragraph is checked against those that were kept before it."""
    for paragraph in paragraphs:
        check_length("text", paragraph.text, settings.max_message_length)
    repetition = RepetitionFilter(judge, judge.vectors.embedder, settings, model=model)
    decisions = []
    with urgent():
        for paragraph in paragraphs:
            current_work().cancellation.check()
            decisions.append(repetition.check(paragraph))
    return decisions


def _clear_outcome(decision: Decision) -> ReviewStatus:
    """`pending` unless code can see the answer: a person rules on a paraphrase."""
    analysis = decision.analysis
    if analysis.relation == "same" and analysis.same_wording:
        return "dropped"
    if analysis.relation == "adds" and analysis.novel_concepts:
        return "kept"
    return "pending"


def _statistics(tallies: Sequence[Tally]) -> Statistics:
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


def _new(position: int, checked: Checked, title: str) -> NewDecision:
    paragraph, decision = checked.paragraph, checked.decision
    is_queued = decision.action != "ACCEPT"
    details: dict[str, JsonValue] = {
        "title": title,
        "text": paragraph.text,
        "earlier": [*checked.earlier],
        "decision": asdict(decision),
    }
    return NewDecision(
        position,
        paragraph.section,
        paragraph.depth,
        decision.action,
        decision.similarity,
        checked.seconds,
        details if is_queued else {},
        "pending" if is_queued else None,
    )


def _entry(stored: StoredDecision) -> ReviewEntry:
    return _ENTRY.validate_python(vars(stored) | stored.details)
