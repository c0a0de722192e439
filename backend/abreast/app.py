"""Builds every object once. The HTTP routes and the command line both go through `App`."""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from typing import Self

from abreast.core import Core
from abreast.documents.in_child import READING, RENDERING
from abreast.documents.library.bundled import bundled_folder
from abreast.documents.library.cache import IndexCache
from abreast.documents.library.folders import Folders
from abreast.documents.library.housekeeping import Housekeeper
from abreast.documents.library.indexer import READERS, Indexer
from abreast.documents.library.library import Library
from abreast.documents.library.pages import Pages
from abreast.documents.library.postings import Postings
from abreast.documents.library.reading import FileReader, helper_count
from abreast.documents.library.samples import Samples
from abreast.documents.limits import FileLimits
from abreast.documents.sandbox import Sandbox
from abreast.engine.compare.comparison import Comparison
from abreast.engine.overlap.decision import Decision, Paragraph
from abreast.engine.overlap.repetition import RepetitionFilter
from abreast.engine.planning.by_model import ModelPlanner
from abreast.engine.planning.planner import Planner
from abreast.engine.reading.cell import Cell
from abreast.engine.scope.analyzer import Analyzer
from abreast.engine.scope.by_model import ModelAnalyzer
from abreast.engine.search.retriever import Hit
from abreast.engine.search.wide_search import WideSearch
from abreast.errors import InvalidError, TooLargeError, UnavailableError
from abreast.features.chat.amendments import ANSWER, amend_answer
from abreast.features.chat.answers import Answerer
from abreast.features.chat.chats import Chats
from abreast.features.chat.grid_tables import GridTables
from abreast.features.chat.remembering import Remembering
from abreast.features.chat.responder import Responder
from abreast.features.chat.unsaved import UnsavedChats
from abreast.features.export.exported import Exported
from abreast.features.export.report import export_report
from abreast.features.grids.aspect_lists import AspectLists
from abreast.features.grids.cells import derived
from abreast.features.grids.estimator import Estimator
from abreast.features.grids.filler import Filler
from abreast.features.grids.following import FolderGrids, with_folder
from abreast.features.grids.grids import Grids
from abreast.features.grids.plans import GridPlanner
from abreast.features.grids.renaming import rename_rows
from abreast.features.grids.suggestions import Suggester
from abreast.features.grids.teaching import Teaching
from abreast.features.memory.memories import Memories, Remembered
from abreast.features.model_setup.setup import ModelSetup
from abreast.features.proximity.building import build_graphs
from abreast.features.redline.changes import Redline
from abreast.features.redline.finder import find_changes
from abreast.features.redline.tracked import TrackedText, tracked_text
from abreast.features.redline.versions import VersionFinder
from abreast.features.reports.amendments import amend_report
from abreast.features.reports.author import Author
from abreast.features.reports.inquiry import Inquirer
from abreast.features.reports.reports import Reports
from abreast.features.reports.runner import Runner
from abreast.features.review.queue import ReviewQueue
from abreast.platform.accounts import Accounts
from abreast.platform.jobs.periodic import Chore, Chores
from abreast.platform.metrics import QUEUED_JOBS
from abreast.platform.models.cancellation import current_cancellation
from abreast.platform.models.fallbacks import collect_fallbacks
from abreast.platform.settings import Settings
from abreast.platform.storage.accounts import AccountStore
from abreast.platform.storage.backlog import Backlog
from abreast.platform.storage.chats import Chat, ChatStore
from abreast.platform.storage.data_folder import DataFolder
from abreast.platform.storage.database import open_database
from abreast.platform.storage.documents import PageStore
from abreast.platform.storage.folders import FolderStore
from abreast.platform.storage.grids import AspectListStore, GridStore
from abreast.platform.storage.indexes import PostingStore, SketchStore
from abreast.platform.storage.memories import MemoryStore, Profile
from abreast.platform.storage.reports import REPORT, ReportStore
from abreast.platform.storage.reviews import ReviewStore


class App:
    """The product, on one data folder. Use it in a `with` block, one at a time in a process."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        with ExitStack() as parts:
            self._build(parts)
            self._parts = parts.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._parts.close()

    def search(
        self, owner: str, query: str, document_ids: Sequence[str] | None, limit: int
    ) -> list[Hit]:
        self._check_length(query)
        return self.library.search(owner, query, document_ids, limit)

    def compare(
        self, owner: str, document_ids: Sequence[str], aspects: Sequence[str] = ()
    ) -> Comparison:
        """With no aspects, the comparer chooses them."""
        if len(document_ids) < 2 or len(set(document_ids)) < len(document_ids):
            raise InvalidError(
                "A comparison needs two or more different documents, each given once.",
                "too_few_documents",
            )
        if len(aspects) > self.settings.max_aspects:
            raise TooLargeError(
                f"A comparison takes at most {self.settings.max_aspects} aspects. "
                "Ask for fewer, or raise ABREAST_MAX_ASPECTS.",
                "too_many_aspects",
            )
        with self.library.priority(), collect_fallbacks() as warnings:
            documents = [self.library.open(owner, id) for id in document_ids]
            comparison = self._core.comparer.compare(documents, aspects)
        return replace(comparison, warnings=(*dict.fromkeys([*warnings, *comparison.warnings]),))

    def redline(self, owner: str, before_id: str, after_id: str) -> Redline:
        """What changed from one version of a document to another, the material changes first."""
        with self.library.priority():
            return find_changes(*(self.library.open(owner, id) for id in (before_id, after_id)))

    def tracked_text(self, owner: str, before_id: str, after_id: str) -> TrackedText:
        """The whole of the later version with the changes marked in it, for `redline_docx`."""
        with self.library.priority():
            return tracked_text(*(self.library.open(owner, id) for id in (before_id, after_id)))

    def export_report(self, owner: str, report_id: str, format: str) -> Exported:
        return export_report(self.reports.get(owner, report_id), format, self._viewer)

    def read_cell(self, owner: str, document_id: str, aspect: str) -> Cell:
        document = self.library.open(owner, document_id)
        return self._core.comparer.rows([document], [aspect])[0].cells[0]

    def check_repetition(self, paragraphs: Sequence[Paragraph]) -> list[Decision]:
        """Each paragraph is checked against those that were kept before it."""
        for paragraph in paragraphs:
            self._check_length(paragraph.text)
        core = self._core
        repetition = RepetitionFilter(
            core.judge, core.models.embedder, self.settings, model=core.language_model
        )
        decisions = []
        with self.library.priority():
            for paragraph in paragraphs:
                current_cancellation().check()
                decisions.append(repetition.check(paragraph))
        return decisions

    def remember(self, profile: Profile, text: str, verbatim: bool = False) -> Remembered:
        self._check_length(text)
        return self.memories.remember(profile, text, verbatim=verbatim)

    def create_chat(
        self,
        owner: str,
        document_ids: Sequence[str],
        user_id: str | None,
        grid_id: str | None = None,
    ) -> Chat:
        rows = [] if grid_id is None else self._tables.document_ids(owner, grid_id)
        ids = self._attachable(owner, [*rows, *document_ids], rows)
        return self.chat_store.create(owner, ids, user_id, grid_id)

    def update_chat(
        self, owner: str, chat_id: str, title: str | None, document_ids: Sequence[str] | None
    ) -> Chat:
        if document_ids is not None:
            attached = self.chat_store.get(owner, chat_id).document_ids
            document_ids = self._attachable(owner, document_ids, attached)
        return self.chat_store.update(owner, chat_id, title=title, document_ids=document_ids)

    def measure_queues(self) -> None:
        with suppress(UnavailableError):  # The other figures matter most when the database fails.
            for queue, depth in self._core.jobs.depths().items():
                QUEUED_JOBS.labels(queue).set(depth)

    def _attachable(
        self, owner: str, document_ids: Sequence[str], attached: Sequence[str] = ()
    ) -> list[str]:
        """Each id once. A document that is already attached may have been deleted since."""
        ids = dict.fromkeys(document_ids)
        return [id if id in attached else self.library.get(owner, id).id for id in ids]

    def _check_length(self, text: str) -> None:
        if len(text) > self.settings.max_message_length:
            raise TooLargeError(
                f"The text is longer than {self.settings.max_message_length:,} characters. "
                "Shorten it, or raise ABREAST_MAX_MESSAGE_LENGTH.",
                "too_long",
            )

    def _build(self, parts: ExitStack) -> None:
        settings = self.settings
        folder = parts.enter_context(closing(DataFolder(settings.data_dir, settings.is_shared)))
        database = parts.enter_context(closing(open_database(settings)))
        self._warm_ups: list[Chore] = []
        readers = self._sandbox(parts, READERS * settings.run_jobs, READING)
        helpers = self._sandbox(parts, helper_count() * settings.run_jobs, READING)
        # Pages have their own child, to be shown at once.
        self._viewer = self._sandbox(parts, 1, RENDERING)
        self._core = core = Core(settings, folder, database, parts)
        # Last in, first out: tell the jobs to stop, end their reads, and only then wait for them.
        parts.callback(readers.close)
        parts.callback(helpers.close)
        parts.callback(core.jobs.stopping.set)

        self.accounts = Accounts(AccountStore(database))
        self.model_setup = ModelSetup(settings, core.language_model)
        self.backlog = Backlog(database, settings)
        self._build_library(core, readers, helpers)
        self._build_chats(core)
        resumes = [self._indexer.resume, *self._build_long_work(core)]
        self._start(core, resumes, parts)

    def _sandbox(self, parts: ExitStack, size: int, module: str) -> Sandbox:
        settings = self.settings
        sandbox = Sandbox(size, settings.parse_timeout, [module], settings.max_reader_memory_mb)
        self._warm_ups.append(sandbox.warm_up)
        return parts.enter_context(closing(sandbox))

    def _build_library(self, core: Core, readers: Sandbox, helpers: Sandbox) -> None:
        settings, embedder = self.settings, core.models.embedder
        documents, files, vectors = core.documents, core.files, core.vectors
        postings = Postings(documents, PostingStore(core.database), settings.cached_passages)
        self._cache = cache = IndexCache(documents, vectors, settings.cached_passages)
        reader = FileReader(
            files, readers, helpers, FileLimits.of(settings), lambda *file: self.library.add(*file)
        )
        self._indexer = indexer = Indexer(
            documents, files, vectors, postings, cache, embedder, reader, core.jobs, core.peers
        )
        wide = WideSearch(documents, postings, vectors, embedder, core.glossary)
        self.library = Library(
            documents, files, indexer, cache, core.retriever, wide, self._viewer, settings
        )
        self.pages = Pages(self.library, PageStore(core.database), files, self._viewer)
        self.folders = Folders(FolderStore(core.database), self.library, settings)
        self.versions = VersionFinder(self.library, documents, SketchStore(core.database))
        self.samples = Samples(bundled_folder("sample_docs"), self.library)

    def _build_chats(self, core: Core) -> None:
        settings, glossary, model = self.settings, core.glossary, core.language_model
        by_rules = Planner(Analyzer(glossary, settings), glossary, core.models.embedder)
        planner = by_rules
        if model is not None:
            analyzer = ModelAnalyzer(glossary, settings, model)
            planner = ModelPlanner(analyzer, glossary, core.models.embedder, model, settings)
        answerer = Answerer(
            planner,
            core.retriever,
            core.comparer,
            core.judge,
            core.models,
            glossary,
            model,
            settings,
        )
        self._new_inquirer = partial(Inquirer, answerer, core.retriever, core.models, glossary)
        self.chat_store = ChatStore(core.database)
        amenders = {
            ANSWER: partial(amend_answer, self.chat_store),
            REPORT: partial(amend_report, ReportStore(core.database)),
        }
        self.reviews = ReviewQueue(ReviewStore(core.database), amenders)
        self.memories = Memories(
            MemoryStore(core.database), core.judge, core.models.entailment, model, settings
        )
        self._tables = tables = GridTables(lambda: self.grids)
        memory = Remembering(self.memories, glossary)
        remembering = Responder(self.library, answerer, memory, tables)
        self.chats = Chats(self.chat_store, remembering, self.reviews)
        forgetful = Responder(self.library, answerer, grids=tables)
        self.unsaved = UnsavedChats(forgetful, self.library, core.documents, by_rules, tables)

    def _build_long_work(self, core: Core) -> list[Chore]:
        """Grids, graphs and reports. Gives what queues the unfinished ones again."""
        settings, database, jobs = self.settings, core.database, core.jobs
        priority = self._indexer.priority

        grids, planner = GridStore(database, derived), GridPlanner(core.glossary, settings)
        model, at_once = core.language_model, settings.llm_concurrency
        filler = Filler(grids, self.library, core.comparer, priority, jobs, model, at_once)
        estimator, most = Estimator(grids, model, settings), settings.grid_max_documents
        linked = partial(with_folder, FolderStore(database), most)
        self.grids = Grids(grids, self.library, planner, filler, estimator, linked)
        self.folder_grids = FolderGrids(database, self.grids, most)
        self.rename_rows = partial(rename_rows, grids, FolderStore(database), planner)
        self.teaching = Teaching(grids, self.library, core.comparer, priority)
        self.suggester = Suggester(self.library, core.comparer)
        self.aspect_lists = AspectLists(AspectListStore(database), planner)

        embedder = core.models.embedder
        self.graphs = build_graphs(
            database, core.vectors, embedder, core.judge, core.glossary, priority, jobs, settings
        )

        reports, model = ReportStore(database), core.language_model
        author = Author(
            reports, self.reviews, self.library, self._new_inquirer, core.judge, model, settings
        )
        runner = Runner(reports, author.write, jobs, settings.report_concurrency)
        self.reports = Reports(reports, self.library, runner, settings)
        return [filler.resume, self.graphs.resume, runner.resume]

    def _start(self, core: Core, resumes: list[Chore], parts: ExitStack) -> None:
        keeper = Housekeeper(core.documents, core.vectors, self._indexer, core.models.embedder.id)
        keeper.prepare(is_alone=not core.peers)
        core.jobs.start()
        self._warm_ups += [network.open for network in core.models.networks]
        chores: list[Chore] = [self._warm_up]
        chores += [self._cache.drop_deleted, self.folder_grids.catch_up, core.database.tidy]
        if self.settings.run_jobs:
            for resume in resumes:
                resume()
            chores += [keeper.replace_lost_vectors, keeper.finish_deletions]
            chores += [core.tend_jobs, *resumes]
        else:
            chores.append(core.vectors.open)  # Ahead of the first question.
        parts.enter_context(closing(Chores(self.settings.heartbeat_seconds, chores)))

    def _warm_up(self) -> None:
        """Children and models are left until after the start, and until nobody is waiting."""
        while self._warm_ups and not self._indexer.is_waited_for:
            self._warm_ups.pop(0)()
