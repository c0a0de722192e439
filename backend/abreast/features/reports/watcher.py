"""What is new in a report since someone last looked."""

import time
from collections.abc import Iterator

from abreast.features.reports.assembly import section_at
from abreast.features.reports.report import Finished, Progress, Update
from abreast.features.reports.saved import Place, Record, Written
from abreast.platform.storage.reports import ReportStore, StoredReport

_WAITING = "Waiting for its turn…"


class Watcher:
    def __init__(self, store: ReportStore, heartbeat_seconds: float) -> None:
        self._store = store
        self._heartbeat_seconds = heartbeat_seconds
        self._progress: Progress | None = None
        self._due = 0.0
        self._version = -1
        self._record = Record()
        self._sent: dict[int, str] = {}

    def updates(self, stored: StoredReport) -> Iterator[Update]:
        activity = _WAITING if stored.status == "queued" else stored.activity
        progress = Progress(stored.status, stored.progress, activity)
        if progress != self._progress or time.monotonic() >= self._due:
            self._progress, self._due = progress, time.monotonic() + self._heartbeat_seconds
            yield progress
        if stored.version != self._version:
            yield from self._changes(stored)
            self._version = stored.version

    def _changes(self, stored: StoredReport) -> Iterator[Update]:
        last, self._record = self._record, Record.load(stored.record)
        yield from (notice for notice in self._record.warnings if notice not in last.warnings)
        if not (outline := self._record.outline):
            return
        if outline != last.outline:
            yield outline
        places = Place.all_of(outline)
        for number, text in self._store.sections(stored, self._version).items():
            # A section that was saved between the two reads comes in the next look too.
            if self._sent.get(number) != text:
                self._sent[number], place = text, places[number]
                section = section_at(place, Written.load(text))
                yield Finished(place.part, section, place.chapter, place.position)
