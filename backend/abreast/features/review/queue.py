"""The queue: decisions come in from any kind of source, and rulings go back to it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from pydantic import JsonValue, TypeAdapter

from abreast.engine.overlap.decision import Checked
from abreast.errors import NotFoundError
from abreast.features.review.entry import Entry, clear_outcome
from abreast.features.review.statistics import BANDS, Statistics, statistics_of
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing
from abreast.platform.storage.reviews import (
    DecisionSource,
    NewDecision,
    Resolver,
    ReviewStatus,
    ReviewStore,
    StoredDecision,
)

Amend = Callable[[str, Entry], None]
"""Makes the owner's saved text agree with the entry's status. Doing it twice changes nothing."""

_ENTRY = TypeAdapter(Entry)


@dataclass(frozen=True)
class Resolved:
    kept: int
    dropped: int
    pending: int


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
    ) -> Listing[Entry]:
        """The newest first."""
        stored = self._store.list(owner, status, cursor, limit)
        return Listing(tuple(map(_entry, stored.items)), stored.next)

    def entries(self, owner: str, status: ReviewStatus | None = None) -> Iterator[Entry]:
        part = self.list(owner, status)
        yield from part.items
        while part.next:
            part = self.list(owner, status, part.next)
            yield from part.items

    def rule(self, owner: str, id: str, status: ReviewStatus, by: Resolver = "user") -> Entry:
        """Keep or drop a paragraph. `pending` puts it back as the filter left it."""
        with self._store.exclusive(owner):
            return self._rule(owner, id, status, by)

    def resolve_clear(self, owner: str) -> Resolved:
        """Rule on the pending entries that need no person."""
        counts: dict[ReviewStatus, int] = {"kept": 0, "dropped": 0, "pending": 0}
        for entry in self.entries(owner, "pending"):
            outcome = clear_outcome(entry.decision)
            # Meanwhile a person may have ruled on the entry, or deleted its source.
            with self._store.exclusive(owner), suppress(NotFoundError):
                if self._store.get(owner, entry.id).status == "pending":
                    if outcome != "pending":
                        self._rule(owner, entry.id, outcome, "automatic")
                    counts[outcome] += 1
        return Resolved(counts["kept"], counts["dropped"], counts["pending"])

    def statistics(self, owner: str) -> Statistics:
        return statistics_of(self._store.tally(owner, BANDS))

    def _rule(self, owner: str, id: str, status: ReviewStatus, by: Resolver) -> Entry:
        entry = _entry(self._store.get(owner, id))
        entry = replace(entry, status=status, resolved_by=None if status == "pending" else by)
        # The text first: after a crash in between, the entry can simply be ruled on again.
        self._amenders[entry.source.kind](owner, entry)
        self._store.set_status(owner, id, status, entry.resolved_by)
        return entry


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


def _entry(stored: StoredDecision) -> Entry:
    return _ENTRY.validate_python(vars(stored) | stored.details)
