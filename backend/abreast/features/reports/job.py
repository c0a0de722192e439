"""The job that writes a report: outline, sections, then the summary and the conclusion."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace

from abreast.documents.library.library import Library
from abreast.engine.overlap.judge import Judge
from abreast.engine.search.library_search import Shortlist
from abreast.errors import AbreastError, Notice, UnavailableError, is_store_fault
from abreast.features.reports.documents import ReportDocuments
from abreast.features.reports.drafts import Drafter
from abreast.features.reports.model_writer import ModelSectionWriter, proposed_questions
from abreast.features.reports.outliner import Outliner
from abreast.features.reports.report import Outline
from abreast.features.reports.research import Researcher
from abreast.features.reports.saved import Journal, SavedSection, SectionPlace
from abreast.features.reports.validation import SectionEditor
from abreast.features.review import ReviewQueue
from abreast.platform.jobs.queues import Jobs
from abreast.platform.jobs.turns import ResumableJob
from abreast.platform.llm.language import LanguageModel
from abreast.platform.metrics import STAGE_SECONDS
from abreast.platform.settings import Settings
from abreast.platform.storage.constants import UNFINISHED
from abreast.platform.storage.reports import ReportStore, StoredReport
from abreast.platform.work import collect_fallbacks, counting, current_work, working
from abreast.text.words import listed

_ONE_PASS = Notice(
    "no_outline", "The documents hold too little for an outline, so the report is a short one."
)
_MOST_NAMED = 4


class ReportJob(ResumableJob[StoredReport]):
    """A report is written in one turn."""

    def __init__(
        self,
        store: ReportStore,
        write: Callable[[StoredReport], None],
        jobs: Jobs,
        concurrency: int,
    ) -> None:
        self._store = store
        self._write = write
        super().__init__(jobs, "report", concurrency)

    def start(self, report: StoredReport) -> None:
        self.queue(report, report.turn)

    def unfinished(self) -> Iterable[StoredReport]:
        return self._store.unfinished()

    def load(self, owner: str, id: str) -> StoredReport | None:
        report = self._store.get(owner, id)
        return report if report.status in UNFINISHED else None

    def work(self, report: StoredReport) -> bool:
        try:
            with working(lane="job"):
                self._write(report)
        except AbreastError as error:
            if is_store_fault(error):
                raise
            self._fail(report, error)
        return False

    def end_turn(
        self, report: StoredReport, has_more: bool, failure: UnavailableError | None
    ) -> None:
        if failure:
            self._fail(report, failure)

    def _fail(self, report: StoredReport, error: AbreastError) -> None:
        if not self.stopping.is_set():  # A model that is closing fails for no real reason.
            self._store.save(report, status="failed", error=error.message, activity="")


class ReportWriter:
    def __init__(
        self,
        store: ReportStore,
        reviews: ReviewQueue,
        library: Library,
        shortlist: Shortlist,
        new_researcher: Callable[[], Researcher],
        judge: Judge,
        model: LanguageModel | None,
        settings: Settings,
    ) -> None:
        self._store = store
        self._reviews = reviews
        self._library = library
        self._shortlist = shortlist
        self._new_researcher = new_researcher
        self._judge = judge
        self._embedder = judge.vectors.embedder
        self._model = model
        self._settings = settings

    @STAGE_SECONDS.labels("report").time()
    def write(self, report: StoredReport) -> None:
        """Does whatever is not saved yet. Raises Cancelled when the report is no longer its."""
        settings, journal = self._settings, Journal(self._store, self._reviews, report)
        documents = ReportDocuments(
            self._library,
            self._shortlist,
            self._embedder,
            journal,
            settings.report_library_documents,
        )
        # A small model's answer must leave most of its context to the prompt.
        longest = min(settings.report_section_max_tokens, settings.llm_context_tokens // 3)
        with (
            counting(journal.usage),
            working(long_answer_tokens=longest),
            collect_fallbacks() as fallbacks,
        ):
            journal.set_activity("Reading the documents…")
            researcher = self._new_researcher()
            outline = journal.record.outline or self._plan(journal, documents, researcher)
            places = SectionPlace.all_of(outline)
            write = self._writer(journal, documents, outline, researcher)
            chapters = [[p for p in places if p.chapter == n] for n in range(len(outline.chapters))]
            # Without a model the work is all computing, which threads would not speed up.
            _side_by_side(chapters, write, settings.report_parallel_chapters if self._model else 1)
            for place in places:
                if place.part != "chapter":
                    write(place)
            journal.warn([*fallbacks, *_length_warnings(places, journal.written, settings)])
            journal.finish()

    def _plan(
        self, journal: Journal, documents: ReportDocuments, researcher: Researcher
    ) -> Outline:
        opened, report = documents.open(), journal.report
        journal.set_activity("Planning…")
        outliner = Outliner(researcher, opened, self._settings)
        outline = outliner.outline(report.question)
        if not report.structured:
            outline = replace(outline, chapters=())
        elif not outline.chapters:
            journal.warn([_ONE_PASS])
        elif self._model and outline.chapters[0].sections[0].question:
            journal.set_activity("Looking for further questions…")
            rounds = self._settings.report_research_rounds
            more = proposed_questions(self._model, outline, outliner.headings, rounds)
            outline = outliner.with_questions(outline, more)
        record = replace(journal.record, written_by="model" if self._model else "briefing")
        journal.save_record(replace(record, outline=outline))
        return outline

    def _writer(
        self, journal: Journal, documents: ReportDocuments, outline: Outline, researcher: Researcher
    ) -> Callable[[SectionPlace], None]:
        settings, places = self._settings, SectionPlace.all_of(outline)
        editor = SectionEditor(journal, places, self._judge, settings)
        drafter = Drafter(researcher, journal, outline, settings)

        def write(place: SectionPlace) -> None:
            if place.number in journal.written:
                return
            current_work().cancellation.check()
            journal.set_activity(f"Writing “{place.plan.title}”…")
            computed = drafter.draft(place, documents.open())
            writer = self._model and ModelSectionWriter(
                self._model, outline, journal, editor, settings
            )
            if writer and writer.write(place, computed):
                return
            if place.part == "chapter":
                editor.accept(place, computed.draft, computed.is_thin)
            else:
                editor.accept_overview(place, computed.draft)

        return write


def _side_by_side(
    chapters: Sequence[Sequence[SectionPlace]], write: Callable[[SectionPlace], None], at_once: int
) -> None:
    """Each chapter's sections in order. After a failure, those under way are still finished."""
    failed = threading.Event()

    def write_chapter(places: Sequence[SectionPlace]) -> None:
        try:
            for place in places:
                if not failed.is_set():
                    write(place)
        except BaseException:
            failed.set()
            raise

    with ThreadPoolExecutor(at_once, "report") as pool:
        outcomes = [pool.submit(copy_context().run, write_chapter, places) for places in chapters]
    for outcome in outcomes:
        outcome.result()


def _length_warnings(
    places: Sequence[SectionPlace], written: Mapping[int, SavedSection], settings: Settings
) -> Iterator[Notice]:
    """Why the report is shorter than it was meant to be."""
    sections = {p.plan.title: written[p.number] for p in places if p.part == "chapter"}
    empty = [title for title, one in sections.items() if not one.shown.words]
    thin = [title for title, one in sections.items() if one.is_thin and title not in empty]
    words = sum(one.shown.words for one in written.values())
    if thin:
        text = f"The documents say little on {_named(thin)}, so the text is short, not padded."
        yield Notice("thin_evidence", text)
    if empty:
        text = f"Nothing new could be said on {_named(empty)}, so no such section is given."
        yield Notice("thin_evidence", text)
    is_survey = any(not p.plan.question for p in places if p.part == "chapter")
    is_broad = (
        is_survey and len({p.chapter for p in places} - {None}) > settings.report_simple_chapters[1]
    )
    if is_broad and words < settings.report_min_words and not (thin or empty):
        text = f"The report is under {settings.report_min_words:,} words, rather than padded."
        yield Notice("thin_evidence", text)
    if not sections and any(one.is_thin for one in written.values()):
        yield Notice("thin_evidence", "The documents say little on this question.")


def _named(titles: Sequence[str]) -> str:
    named = [f"“{title}”" for title in titles]
    if len(named) > _MOST_NAMED + 1:
        named[_MOST_NAMED:] = [f"{len(named) - _MOST_NAMED} more topics"]
    return listed(named)
