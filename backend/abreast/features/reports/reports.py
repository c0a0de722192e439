"""The reports of each owner, and everything that can be done with them."""

import time
from collections.abc import Generator, Iterator, Sequence

from abreast.documents.library.library import Library
from abreast.errors import ConflictError, InvalidError, TooLargeError, check_length
from abreast.features.reports.assembly import assemble, in_brief, section_at
from abreast.features.reports.job import ReportJob
from abreast.features.reports.report import Finished, Progress, Report, Update
from abreast.features.reports.saved import ReportRecord, SavedSection, SectionPlace
from abreast.platform.settings import Settings
from abreast.platform.storage.constants import UNFINISHED
from abreast.platform.storage.listing import DEFAULT_LIMIT, Listing
from abreast.platform.storage.reports import ReportStore, StoredReport

_WAITING = "Waiting for its turn…"


class Reports:
    def __init__(
        self, store: ReportStore, library: Library, job: ReportJob, settings: Settings
    ) -> None:
        self._store = store
        self._library = library
        self._job = job
        self._settings = settings

    def create(
        self,
        owner: str,
        question: str,
        document_ids: Sequence[str] | None,
        structured: bool | None = None,
    ) -> Report:
        """Given None, it chooses from the whole library. Once this returns, a crash cannot lose
        the report."""
        check_length("question", question, self._settings.max_message_length)
        ids = self._checked(owner, document_ids)
        structured = self._settings.report_structured if structured is None else structured
        stored = self._store.create(owner, question, ids, structured)
        self._job.start(stored)
        return _in_brief(stored)

    def get(self, owner: str, report_id: str) -> Report:
        return self._whole(self._store.get(owner, report_id))

    def list(
        self, owner: str, cursor: str | None = None, limit: int = DEFAULT_LIMIT
    ) -> Listing[Report]:
        """The newest first, without their text."""
        listing = self._store.list(owner, cursor, limit)
        return Listing(tuple(map(_in_brief, listing.items)), listing.next)

    def cancel(self, owner: str, report_id: str) -> Report:
        """Finished sections stay. A report that has ended stays as it is."""
        self._store.move(self._store.get(owner, report_id), UNFINISHED, "cancelled")
        return self.get(owner, report_id)

    def retry(self, owner: str, report_id: str) -> Report:
        """Go on from the last finished section."""
        stored = self._store.get(owner, report_id)
        if not (queued := self._store.move(stored, ("failed", "cancelled"), "queued")):
            raise ConflictError(
                "Only a report that failed or was cancelled can be retried.", "not_failed"
            )
        self._job.start(queued)
        return self._whole(queued)

    def delete(self, owner: str, report_id: str) -> None:
        self._store.delete(owner, self._store.get(owner, report_id).id)

    def watch(self, owner: str, report_id: str) -> Generator[Update, None, None]:
        """All that there is, then what is new. The last is the report, however it ended."""
        watcher = _Watcher(self._store, self._settings.report_heartbeat_seconds)
        for _ in self._job.watching():
            stored = self._store.get(owner, report_id)
            yield from watcher.updates(stored)
            if stored.status not in UNFINISHED:
                yield self._whole(stored)
                return

    def wait(self, owner: str, report_id: str) -> Report:
        """The report, once it has ended."""
        states = (self._store.get(owner, report_id) for _ in self._job.watching())
        return self._whole(next(stored for stored in states if stored.status not in UNFINISHED))

    def _checked(self, owner: str, document_ids: Sequence[str] | None) -> Sequence[str]:
        if document_ids is None:
            if not self._library.list(owner, limit=1).items:
                raise InvalidError("The library has no documents. Add one first.", "no_documents")
            return ()
        if not (ids := dict.fromkeys(document_ids)):
            raise InvalidError("A report needs at least one document.", "no_documents")
        if len(ids) > self._settings.report_max_documents:
            raise TooLargeError(
                f"A report takes at most {self._settings.report_max_documents} documents. "
                "Choose fewer, or raise ABREAST_REPORT_MAX_DOCUMENTS.",
                "too_many_documents",
            )
        return [self._library.get(owner, id).id for id in ids]

    def _whole(self, stored: StoredReport) -> Report:
        written = SavedSection.load_all(self._store.sections(stored))
        return assemble(stored, ReportRecord.load(stored.record), written)


def _in_brief(stored: StoredReport) -> Report:
    return in_brief(stored, ReportRecord.load(stored.record))


class _Watcher:
    """What is new in a report since its caller last looked."""

    def __init__(self, store: ReportStore, heartbeat_seconds: float) -> None:
        self._store = store
        self._heartbeat_seconds = heartbeat_seconds
        self._progress: Progress | None = None
        self._due = 0.0
        self._version = -1
        self._record = ReportRecord()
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
        last, self._record = self._record, ReportRecord.load(stored.record)
        yield from (notice for notice in self._record.warnings if notice not in last.warnings)
        if not (outline := self._record.outline):
            return
        if outline != last.outline:
            yield outline
        places = SectionPlace.all_of(outline)
        for number, text in self._store.sections(stored, self._version).items():
            # A section that was saved between the two reads comes in the next look too.
            if self._sent.get(number) != text:
                self._sent[number], place = text, places[number]
                section = section_at(place, SavedSection.load(text))
                yield Finished(place.part, section, place.chapter, place.position)
