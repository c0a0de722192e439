"""One job's hold on a report. Whatever the job achieves is saved at once."""

import threading
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from abreast.engine.compare.comparison import Column
from abreast.engine.overlap.decision import Checked
from abreast.errors import NotFoundError, Notice
from abreast.features.reports.amendments import position_of
from abreast.features.reports.saved import Place, Record, Written
from abreast.features.review import ReviewQueue
from abreast.platform.storage.reports import REPORT, ReportStore, StoredReport
from abreast.platform.storage.reviews import DecisionSource
from abreast.platform.work import Cancelled, Usage

_PLANNED = 0.15
"""The progress at which the outline stands."""


class Journal:
    """Every method that saves raises Cancelled once the job's turn is over."""

    def __init__(self, store: ReportStore, reviews: ReviewQueue, report: StoredReport) -> None:
        self._store = store
        self._reviews = reviews
        self.report = report
        self.record = Record.load(report.record)
        self.written = Written.load_all(store.sections(report))
        """Replaced, never changed, so that any thread may go through it."""
        self.usage = Usage(self.record.input_tokens, self.record.output_tokens)
        self.lock = threading.RLock()
        self._started = time.monotonic() - self.record.seconds

    def say(self, activity: str) -> None:
        self._save(status="running", activity=activity)

    def warn(self, notices: Iterable[Notice]) -> None:
        with self.lock:
            self._add(notices)
            self._save()

    def name(self, columns: Sequence[Column]) -> None:
        """From here on, its documents and their tags are fixed."""
        with self.lock:
            self.record = replace(self.record, columns=tuple(columns))
            self._save(document_ids=[column.document_id for column in columns])

    def note(self, record: Record) -> None:
        """Only while one thread works on the report."""
        self.record = record
        self._save()

    def finish(
        self,
        place: Place,
        written: Written,
        checked: Mapping[int, Checked],
        notices: Iterable[Notice],
    ) -> None:
        with self.lock:
            self._add(notices)
            self.written = {**self.written, place.number: written}
            self._save((place.number, written.dump()))
        self._queue_for_review(place, checked)

    def end(self) -> None:
        self._save(status="done", activity="", progress=1.0)

    def _queue_for_review(self, place: Place, checked: Mapping[int, Checked]) -> None:
        owner, id = self.report.owner, self.report.id
        placed = {position_of(place.number, at): one for at, one in checked.items()}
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
        share = len(self.written) / len(Place.all_of(self.record.outline))
        return round(_PLANNED + (1 - _PLANNED) * share, 3)
