"""What a ruling in the review queue does to a report."""

from dataclasses import replace

from abreast.features.reports.saved import Written
from abreast.features.review import ReviewEntry
from abreast.platform.storage.reports import ReportStore

_STRIDE = 10_000
"""More paragraphs than one section can have."""


def position_of(section: int, paragraph: int) -> int:
    """A paragraph's place in its report, as the review queue keeps it."""
    return section * _STRIDE + paragraph


def amend_report(store: ReportStore, owner: str, entry: ReviewEntry) -> None:
    section, paragraph = divmod(entry.position, _STRIDE)
    store.amend_section(
        owner, entry.source.id, section, lambda text: _ruled(text, paragraph, entry)
    )


def _ruled(text: str, at: int, entry: ReviewEntry) -> str:
    written = Written.load(text)
    is_flagged = entry.status == "pending" and entry.decision.action == "FLAG"
    paragraphs = list(written.paragraphs)
    paragraphs[at] = replace(paragraphs[at], flag=entry.decision if is_flagged else None)
    is_shown = is_flagged or entry.status == "kept"
    held = written.held - {at} if is_shown else written.held | {at}
    return replace(written, paragraphs=tuple(paragraphs), held=held).dump()
