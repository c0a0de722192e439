"""The way from a question to a finished report."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace

from abreast.config import Settings
from abreast.errors import Notice
from abreast.library.library import Library
from abreast.metrics import STAGE_SECONDS
from abreast.models.cancellation import current_cancellation
from abreast.models.fallbacks import collect_fallbacks
from abreast.models.language import LanguageModel
from abreast.models.long_answers import long_answers
from abreast.models.tokens import counting
from abreast.overlap.judge import Judge
from abreast.reports.briefed import Briefed
from abreast.reports.briefing.briefer import Briefer
from abreast.reports.briefing.outlining import Shape
from abreast.reports.editor import Editor
from abreast.reports.journal import Journal
from abreast.reports.material import Gatherer
from abreast.reports.prose import Prose
from abreast.reports.report import Outline
from abreast.reports.research import Research
from abreast.reports.saved import Place
from abreast.reports.shelf import Shelf
from abreast.reports.shortness import shortness
from abreast.review.queue import ReviewQueue
from abreast.storage.reports import ReportStore, StoredReport

_ONE_PASS = Notice(
    "no_outline", "The documents hold too little for an outline, so the report is a short one."
)


def shape_of(settings: Settings) -> Shape:
    return Shape(
        words=settings.report_target_words,
        section_words=settings.report_section_words,
        sections=settings.report_sections,
        chapters=settings.report_chapters,
        simple_chapters=settings.report_simple_chapters[1],
        most_chapters=settings.report_complex_chapters[1],
    )


class Author:
    def __init__(
        self,
        store: ReportStore,
        reviews: ReviewQueue,
        library: Library,
        briefer: Briefer,
        judge: Judge,
        model: LanguageModel | None,
        settings: Settings,
    ) -> None:
        self._store = store
        self._reviews = reviews
        self._library = library
        self._briefer = briefer
        self._judge = judge
        self._embedder = judge.vectors.embedder
        self._model = model
        self._settings = settings

    @STAGE_SECONDS.labels("report").time()
    def write(self, report: StoredReport) -> None:
        """Does whatever is not saved yet. Raises Cancelled when the report is no longer its."""
        settings, journal = self._settings, Journal(self._store, self._reviews, report)
        shelf = Shelf(self._library, self._embedder, journal, settings.report_library_documents)
        # A small model's answer must leave most of its context to the prompt.
        longest = min(settings.report_section_max_tokens, settings.llm_context_tokens // 3)
        with counting(journal.usage), long_answers(longest), collect_fallbacks() as fallbacks:
            journal.say("Reading the documents…")
            outline = journal.record.outline or self._plan(journal, shelf)
            places, write = Place.all_of(outline), self._writer(journal, shelf, outline)
            chapters = [[p for p in places if p.chapter == n] for n in range(len(outline.chapters))]
            # Without a model the work is all computing, which threads would not speed up.
            _side_by_side(chapters, write, settings.report_parallel_chapters if self._model else 1)
            for place in places:
                if place.part != "chapter":
                    write(place)
            journal.warn([*fallbacks, *shortness(places, journal.written, settings)])
            journal.end()

    def _plan(self, journal: Journal, shelf: Shelf) -> Outline:
        documents, report = shelf.open(), journal.report
        journal.say("Planning…")
        outline = self._briefer.outline(report.question, documents)
        if self._model:
            outline = replace(outline, title=report.question)
        if not report.structured:
            outline = replace(outline, chapters=())
        elif self._model:
            gatherer = Gatherer(self._briefer, report.question, journal.record.columns)
            research = Research(self._model, gatherer, documents, journal, self._settings)
            outline = research.outline(outline)
        if report.structured and not outline.chapters:
            journal.warn([_ONE_PASS])
        record = replace(journal.record, written_by="model" if self._model else "briefing")
        journal.note(replace(record, outline=outline))
        return outline

    def _writer(self, journal: Journal, shelf: Shelf, outline: Outline) -> Callable[[Place], None]:
        settings, places = self._settings, Place.all_of(outline)
        editor = Editor(journal, places, self._judge, settings)
        briefed = Briefed(self._briefer, journal, editor, settings)
        writer: Briefed | Prose = briefed
        if self._model:
            gatherer = Gatherer(self._briefer, journal.report.question, journal.record.columns)
            writer = Prose(self._model, gatherer, outline, journal, editor, briefed, settings)

        def write(place: Place) -> None:
            if place.number not in journal.written:
                current_cancellation().check()
                journal.say(f"Writing “{place.plan.title}”…")
                writer.write(place, shelf.open())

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
