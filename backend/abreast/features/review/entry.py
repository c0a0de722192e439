"""A flagged or skipped paragraph, as its reviewer sees it."""

from dataclasses import dataclass
from datetime import datetime

from abreast.engine.overlap.decision import Decision
from abreast.platform.storage.reviews import DecisionSource, Resolver, ReviewStatus


@dataclass(frozen=True)
class Entry:
    """Also its own JSON."""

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


def clear_outcome(decision: Decision) -> ReviewStatus:
    """`pending` unless code can see the answer: a person rules on a paraphrase."""
    analysis = decision.analysis
    if analysis.relation == "same" and analysis.same_wording:
        return "dropped"
    if analysis.relation == "adds" and analysis.novel_concepts:
        return "kept"
    return "pending"
