"""The way from a question to a finished report."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace

from abreast.documents.library.library import Library
from abreast.engine.overlap.judge import Judge
from abreast.engine.search.library_search import Shortlist
from abreast.errors import Notice
from abreast.features.reports.editor import Editor
from abreast.features.reports.findings import Findings
from abreast.features.reports.inquiry import Inquirer
from abreast.features.reports.journal import Journal
from abreast.features.reports.outliner import Outliner
from abreast.features.reports.prose import Prose, proposed_questions
from abreast.features.reports.report import Outline
from abreast.features.reports.saved import Place
from abreast.features.reports.shelf import Shelf
from abreast.features.reports.shortness import shortness
from abreast.features.review import ReviewQueue
from abreast.platform.llm.language import LanguageModel
from abreast.platform.metrics import STAGE_SECONDS
from abreast.platform.settings import Settings
from abreast.platform.storage.reports import ReportStore, StoredReport
from abreast.platform.work import collect_fallbacks, counting, current_work, working

_ONE_PASS = Notice(
    "no_outline", "The documents hold too little for an outline, so the report is a short one."
)


class Author:
    def __init__(
        self,
        store: ReportStore,
        reviews: ReviewQueue,
        library: Library,
        shortlist: Shortlist,
        new_inquirer: Callable[[], Inquirer],
        judge: Judge,
        model: LanguageModel | None,
        settings: Settings,
    ) -> None:
        self._store = store
        self._reviews = reviews
        self._library = library
        self._shortlist = shortlist
        self._new_inquirer = new_inquirer
        self._judge = judge
        self._embedder = judge.vectors.embedder
        self._model = model
        self._settings = settings

    @STAGE_SECONDS.labels("report").time()
    def write(self, report: StoredReport) -> None:
        """Does whatever is not saved yet. Raises Cancelled when the report is no longer its."""
        settings, journal = self._settings, Journal(self._store, self._reviews, report)
        shelf = Shelf(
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
            journal.say("Reading the documents…")
            inquirer = self._new_inquirer()
            outline = journal.record.outline or self._plan(journal, shelf, inquirer)
            places, write = Place.all_of(outline), self._writer(journal, shelf, outline, inquirer)
            chapters = [[p for p in places if p.chapter == n] for n in range(len(outline.chapters))]
            # Without a model the work is all computing, which threads would not speed up.
            _side_by_side(chapters, write, settings.report_parallel_chapters if self._model else 1)
            for place in places:
                if place.part != "chapter":
                    write(place)
            journal.warn([*fallbacks, *shortness(places, journal.written, settings)])
            journal.end()

    def _plan(self, journal: Journal, shelf: Shelf, inquirer: Inquirer) -> Outline:
        documents, report = shelf.open(), journal.report
        journal.say("Planning…")
        outliner = Outliner(inquirer, documents, self._settings)
        outline = outliner.outline(report.question)
        if not report.structured:
            outline = replace(outline, chapters=())
        elif not outline.chapters:
            journal.warn([_ONE_PASS])
        elif self._model and outline.chapters[0].sections[0].question:
            journal.say("Looking for further questions…")
            rounds = self._settings.report_research_rounds
            more = proposed_questions(self._model, outline, outliner.headings, rounds)
            outline = outliner.with_questions(outline, more)
        record = replace(journal.record, written_by="model" if self._model else "briefing")
        journal.note(replace(record, outline=outline))
        return outline

    def _writer(
        self, journal: Journal, shelf: Shelf, outline: Outline, inquirer: Inquirer
    ) -> Callable[[Place], None]:
        settings, places = self._settings, Place.all_of(outline)
        editor = Editor(journal, places, self._judge, settings)
        findings = Findings(inquirer, journal, outline, settings)

        def write(place: Place) -> None:
            if place.number in journal.written:
                return
            current_work().cancellation.check()
            journal.say(f"Writing “{place.plan.title}”…")
            gathered = findings.gather(place, shelf.open())
            prose = self._model and Prose(self._model, outline, journal, editor, settings)
            if prose and prose.write(place, gathered):
                return
            if place.part == "chapter":
                editor.take(place, gathered.draft, gathered.is_thin)
            else:
                editor.take_overview(place, gathered.draft)

        return write


def _side_by_side(
    chapters: Sequence[Sequence[Place]], write: Callable[[Place], None], at_once: int
) -> None:
    """Each chapter's sections in order. After a failure, those under way are still finished."""
    failed = threading.Event()

    def write_chapter(places: Sequence[Place]) -> None:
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
