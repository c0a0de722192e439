"""What is kept of a report in SQL, and how a job or a reviewer changes it."""

import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from pydantic import TypeAdapter

from abreast.engine.compare.comparison import Column
from abreast.engine.overlap.decision import Checked
from abreast.engine.writing.charts import Series
from abreast.engine.writing.markup import Paragraph
from abreast.errors import NotFoundError, Notice
from abreast.features.reports.report import Draft, Outline, SectionPlan
from abreast.features.review import ReviewEntry, ReviewQueue
from abreast.platform.storage.reports import REPORT, ReportStore, StoredReport
from abreast.platform.storage.reviews import DecisionSource
from abreast.platform.work import Cancelled, Usage

SUMMARY = 0
"""The number of the executive summary. The chapters' sections follow, then the conclusion."""
SUMMARY_TITLE = "Executive summary"
CONCLUSION_TITLE = "Conclusion"
BELOW_STANDARD = "below_standard"
"""The code of the mildest warning."""

_PLANNED = 0.15
"""The progress at which the outline stands."""

_STRIDE = 10_000
"""More paragraphs than one section can have."""


@dataclass(frozen=True)
class ReportRecord:
    """The report as a whole."""

    columns: tuple[Column, ...] = ()
    outline: Outline | None = None
    """Without chapters for a report in one pass."""
    warnings: tuple[Notice, ...] = ()
    written_by: Literal["model", "briefing"] = "briefing"
    seconds: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0

    @classmethod
    def load(cls, text: str) -> "ReportRecord":
        return _RECORD.validate_json(text)

    def dump(self) -> str:
        return _RECORD.dump_json(self).decode()


@dataclass(frozen=True)
class SavedSection:
    """A finished section."""

    paragraphs: tuple[Paragraph, ...]
    held: frozenset[int] = frozenset()
    """The paragraphs that the repetition filter or a reviewer holds back."""
    digest: str = ""
    """Its summary, for the context of later sections."""
    is_thin: bool = False
    """It had too little evidence for its length."""
    series: tuple[Series, ...] = ()

    @classmethod
    def load_all(cls, texts: Mapping[int, str]) -> dict[int, "SavedSection"]:
        return {number: cls.load(text) for number, text in texts.items()}

    @classmethod
    def load(cls, text: str) -> "SavedSection":
        return _SECTION.validate_json(text)

    def dump(self) -> str:
        return _SECTION.dump_json(self).decode()

    @property
    def shown(self) -> Draft:
        return Draft(tuple(p for at, p in enumerate(self.paragraphs) if at not in self.held))


@dataclass(frozen=True)
class SectionPlace:
    """Where a section stands in the outline."""

    number: int
    plan: SectionPlan
    chapter: int | None = None
    position: int | None = None

    @classmethod
    def all_of(cls, outline: Outline) -> list[Self]:
        """In reading order, so a place's number is also its index."""
        places = [cls(SUMMARY, SectionPlan(SUMMARY_TITLE))]
        for chapter, planned in enumerate(outline.chapters):
            for position, plan in enumerate(planned.sections):
                places.append(cls(len(places), plan, chapter, position))
        if outline.chapters:
            places.append(cls(len(places), SectionPlan(CONCLUSION_TITLE)))
        return places

    @property
    def part(self) -> Literal["summary", "chapter", "conclusion"]:
        if self.chapter is not None:
            return "chapter"
        return "summary" if self.number == SUMMARY else "conclusion"

    @property
    def depth(self) -> int:
        """For the repetition filter: an overview, or detail."""
        return 0 if self.chapter is None else 1


class Journal:
    """Saves each step of one job at once, or raises Cancelled if the job's turn is over."""

    def __init__(self, store: ReportStore, reviews: ReviewQueue, report: StoredReport) -> None:
        self._store = store
        self._reviews = reviews
        self.report = report
        self.record = ReportRecord.load(report.record)
        self.written = SavedSection.load_all(store.sections(report))
        """Replaced, never changed, so that any thread may go through it."""
        self.usage = Usage(self.record.input_tokens, self.record.output_tokens)
        self.lock = threading.RLock()
        self._started = time.monotonic() - self.record.seconds

    def set_activity(self, activity: str) -> None:
        self._save(status="running", activity=activity)

    def warn(self, notices: Iterable[Notice]) -> None:
        with self.lock:
            self._add(notices)
            self._save()

    def set_columns(self, columns: Sequence[Column]) -> None:
        """From here on, its documents and their tags are fixed."""
        with self.lock:
            self.record = replace(self.record, columns=tuple(columns))
            self._save(document_ids=[column.document_id for column in columns])

    def save_record(self, record: ReportRecord) -> None:
        """Only while one thread works on the report."""
        self.record = record
        self._save()

    def save_section(
        self,
        place: SectionPlace,
        written: SavedSection,
        checked: Mapping[int, Checked],
        notices: Iterable[Notice],
    ) -> None:
        with self.lock:
            self._add(notices)
            self.written = {**self.written, place.number: written}
            self._save((place.number, written.dump()))
        self._queue_for_review(place, checked)

    def finish(self) -> None:
        self._save(status="done", activity="", progress=1.0)

    def _queue_for_review(self, place: SectionPlace, checked: Mapping[int, Checked]) -> None:
        owner, id = self.report.owner, self.report.id
        placed = {_position_of(place.number, at): one for at, one in checked.items()}
        self._reviews.record(owner, DecisionSource(REPORT, id), self.report.question, placed)
        try:
            self._store.get(owner, id)
        except NotFoundError:  # It was deleted just before these entries came.
            self._store.delete(owner, id)

    def _add(self, notices: Iterable[Notice]) -> None:
        warnings = tuple(dict.fromkeys((*self.record.warnings, *notices)))
        self.record = replace(self.record, warnings=warnings)

    def _save(self, section: tuple[int, str] | None = None, **values: object) -> None:
        with self.lock:
            record = replace(
                self.record,
                seconds=time.monotonic() - self._started,
                input_tokens=self.usage.input_tokens,
                output_tokens=self.usage.output_tokens,
            )
            values = {"record": record.dump(), "progress": self._progress()} | values
            if not self._store.save(self.report, section, **values):
                raise Cancelled

    def _progress(self) -> float:
        if not self.record.outline:
            return 0.0
        share = len(self.written) / len(SectionPlace.all_of(self.record.outline))
        return round(_PLANNED + (1 - _PLANNED) * share, 3)


def amend_report(store: ReportStore, owner: str, entry: ReviewEntry) -> None:
    """Carries out a ruling of the review queue."""
    section, paragraph = divmod(entry.position, _STRIDE)
    store.amend_section(
        owner, entry.source.id, section, lambda text: _ruled(text, paragraph, entry)
    )


_RECORD = TypeAdapter(ReportRecord)
_SECTION = TypeAdapter(SavedSection)


def _position_of(section: int, paragraph: int) -> int:
    """A paragraph's place in its report, as the review queue keeps it."""
    return section * _STRIDE + paragraph


def _ruled(text: str, at: int, entry: ReviewEntry) -> str:
    written = SavedSection.load(text)
    is_flagged = entry.status == "pending" and entry.decision.action == "FLAG"
    paragraphs = list(written.paragraphs)
    paragraphs[at] = replace(paragraphs[at], flag=entry.decision if is_flagged else None)
    is_shown = is_flagged or entry.status == "kept"
    held = written.held - {at} if is_shown else written.held | {at}
    return replace(written, paragraphs=tuple(paragraphs), held=held).dump()
