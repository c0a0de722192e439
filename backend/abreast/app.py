"""Builds every object once. The HTTP routes and the command line both go through `App`."""

from contextlib import ExitStack, closing
from functools import partial
from typing import Self
from uuid import uuid4

from abreast.documents.in_child import READING, RENDERING
from abreast.documents.library.bundled import Samples, bundled_folder
from abreast.documents.library.cache import IndexCache
from abreast.documents.library.folders import LibraryFolders
from abreast.documents.library.indexer import READERS, Indexer, Reconciler
from abreast.documents.library.library import Library
from abreast.documents.library.pages import DocumentPages
from abreast.documents.library.postings import Postings
from abreast.documents.library.reading import FileReader, part_reader_count
from abreast.documents.limits import FileLimits
from abreast.documents.sandbox import Sandbox
from abreast.engine.answers.answerer import Answerer
from abreast.engine.answers.operations import OPERATIONS
from abreast.engine.compare.comparer import Comparer
from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.overlap.judge import Judge
from abreast.engine.planning.by_model import ModelPlanner
from abreast.engine.planning.planner import Planner
from abreast.engine.planning.scope.analyzer import Analyzer
from abreast.engine.planning.scope.by_model import ModelAnalyzer
from abreast.engine.search.library_search import LibrarySearch
from abreast.engine.search.retriever import Retriever
from abreast.features.chat.chats import ANSWER, Chats, amend_answer
from abreast.features.chat.grid_tables import GridTables
from abreast.features.chat.memory import ChatMemory
from abreast.features.chat.responder import Responder
from abreast.features.chat.unsaved import UnsavedChats
from abreast.features.comparisons import Comparisons
from abreast.features.export.report import export_report
from abreast.features.grids.aspect_lists import AspectLists, Suggester
from abreast.features.grids.cells import derived_cells
from abreast.features.grids.folders import FolderGrids, with_folder
from abreast.features.grids.grids import Grids
from abreast.features.grids.job import Estimator, GridJob
from abreast.features.grids.plans import GridPlanner, rename_rows
from abreast.features.grids.teaching import Teaching
from abreast.features.memory.memories import Memories
from abreast.features.model_setup import ModelSetup
from abreast.features.proximity.graphs import build_graphs
from abreast.features.redline.other_versions import VersionFinder
from abreast.features.redline.redlines import Redlines
from abreast.features.reports.job import ReportJob, ReportWriter
from abreast.features.reports.reports import Reports
from abreast.features.reports.research import Researcher
from abreast.features.reports.saved import amend_report
from abreast.features.review import ReviewQueue, check_repetition
from abreast.platform.accounts import Accounts
from abreast.platform.jobs.peers import Peers
from abreast.platform.jobs.periodic import PeriodicTask, Scheduler, WarmUp
from abreast.platform.jobs.queues import Jobs
from abreast.platform.llm.configuration import ActiveModel
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings
from abreast.platform.storage.accounts import AccountStore
from abreast.platform.storage.backends import postgresql_url
from abreast.platform.storage.backlog import Backlog
from abreast.platform.storage.chats import ChatStore
from abreast.platform.storage.data_folder import DataFolder
from abreast.platform.storage.database import open_database
from abreast.platform.storage.documents import DocumentStore, PageStore
from abreast.platform.storage.files import FileStore
from abreast.platform.storage.folders import FolderStore
from abreast.platform.storage.grids import AspectListStore, GridStore
from abreast.platform.storage.indexes import PostingStore, SketchStore
from abreast.platform.storage.memories import MemoryStore
from abreast.platform.storage.processes import Process
from abreast.platform.storage.reports import REPORT, ReportStore
from abreast.platform.storage.reviews import ReviewStore
from abreast.platform.storage.vectors import VectorStore


class App:
    """The product, on one data folder. Use it in a `with` block, one at a time in a process."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._warm_up = WarmUp()
        with ExitStack() as parts:
            self._parts = parts
            self._build_platform()
            self._build_engine()
            self._build_library()
            self._build_grids()
            self._build_chats()
            self._build_reports_and_graphs()
            self._start()
            self._parts = parts.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._parts.close()

    def _build_platform(self) -> None:
        settings, parts = self.settings, self._parts
        folder = parts.enter_context(closing(DataFolder(settings.data_dir, settings.is_shared)))
        self._database = database = parts.enter_context(closing(open_database(settings)))
        self._readers = self._sandbox(READERS * settings.run_jobs, READING)
        self._part_readers = self._sandbox(part_reader_count() * settings.run_jobs, READING)
        self._viewer = self._sandbox(1, RENDERING)  # Its own child shows a page at once.
        self._documents, self._files = DocumentStore(database), FileStore(folder.files)
        self._glossary = load_glossary(settings.glossary_file)  # A bad file fails ahead of models.
        self._models = load_models(settings, lazily=True)
        self._warm_up.steps += [network.open for network in self._models.networks]
        self._model = ActiveModel(settings)
        parts.callback(self._model.close)
        vectors = VectorStore(settings.chroma_url or folder.vectors, self._models.embedder.id)
        self._vectors = parts.enter_context(closing(vectors))
        self._peers: Peers | None = None
        self.jobs = parts.enter_context(closing(self._open_jobs(folder)))
        # Last in, first out: tell the jobs to stop, end their reads, and only then wait for them.
        parts.callback(self._readers.close)
        parts.callback(self._part_readers.close)
        parts.callback(self.jobs.stopping.set)
        self.accounts = Accounts(AccountStore(database))
        self.backlog = Backlog(database, settings)

    def _sandbox(self, size: int, module: str) -> Sandbox:
        settings = self.settings
        sandbox = Sandbox(size, settings.parse_timeout, [module], settings.max_reader_memory_mb)
        self._warm_up.steps.append(sandbox.warm_up)
        return self._parts.enter_context(closing(sandbox))

    def _open_jobs(self, folder: DataFolder) -> Jobs:
        settings, database = self.settings, self._database
        if not settings.database_url:
            return Jobs(folder.jobs)
        with database.exclusive("data folder"):
            me = Process(uuid4().hex, self._models.embedder.id, folder.id(), settings.run_jobs)
        self._peers = peers = Peers(database, me, settings.heartbeat_seconds)
        peers.join()
        self._parts.callback(peers.leave)
        # A thread of its own, which no slow task holds up.
        self._parts.enter_context(closing(Scheduler(settings.heartbeat_seconds, [peers.beat])))
        url = postgresql_url(settings.database_url.get_secret_value())
        return Jobs(url, me.id if settings.run_jobs else None)

    def _build_engine(self) -> None:
        settings, glossary, models, model = self.settings, self._glossary, self._models, self._model
        self._retriever = retriever = Retriever(models.embedder, models.reranker, glossary)
        self._judge = judge = Judge(models.embedder, models.entailment)
        self._comparer = comparer = Comparer(retriever, models, glossary, settings, model)
        analyzer = ModelAnalyzer(glossary, settings, model)
        planner = ModelPlanner(analyzer, glossary, models.embedder, OPERATIONS, model, settings)
        self._answerer = Answerer(
            planner, retriever, comparer, judge, models, glossary, model, settings
        )
        self.model_setup = ModelSetup(settings, model)
        self.check_repetition = partial(check_repetition, judge, model, settings)

    def _build_library(self) -> None:
        settings, database, embedder = self.settings, self._database, self._models.embedder
        documents, files, vectors = self._documents, self._files, self._vectors
        postings = Postings(documents, PostingStore(database), settings.cached_passages)
        self._cache = cache = IndexCache(documents, vectors, settings.cached_passages)
        limits = FileLimits.of(settings)
        reader = FileReader(
            files, self._readers, self._part_readers, limits, lambda *file: self.library.add(*file)
        )
        self._indexer = indexer = Indexer(
            documents, files, vectors, postings, cache, embedder, reader, self.jobs, self._peers
        )
        self.library: Library = Library(documents, files, indexer, cache, self._viewer, settings)
        library = self.library
        search = LibrarySearch(
            library, documents, postings, vectors, embedder, self._retriever, settings
        )
        self.search, self._shortlist = search.search, search.shortlist
        self.pages = DocumentPages(library, PageStore(database), files, self._viewer)
        self.folders = LibraryFolders(FolderStore(database), library, settings)
        self.samples = Samples(bundled_folder("sample_docs"), library)
        self.comparisons = Comparisons(library, self._comparer, settings)
        self.redlines = Redlines(library)
        self.versions = VersionFinder(library, documents, SketchStore(database))

    def _build_grids(self) -> None:
        settings, database, library = self.settings, self._database, self.library
        comparer, model, most = self._comparer, self._model, settings.grid_max_documents
        store, planner = GridStore(database, derived_cells), GridPlanner(self._glossary, settings)
        self._grid_job = GridJob(
            store, library, comparer, self.jobs, model, settings.llm_concurrency
        )
        estimator = Estimator(store, model, settings)
        linked = partial(with_folder, FolderStore(database), most)
        self.grids = Grids(store, library, planner, self._grid_job, estimator, linked)
        self.folder_grids = FolderGrids(database, self.grids, most)
        self.rename_rows = partial(rename_rows, store, FolderStore(database), planner)
        self.teaching = Teaching(store, library, comparer, self._glossary)
        self.suggester = Suggester(library, comparer)
        self.aspect_lists = AspectLists(AspectListStore(database), planner)

    def _build_chats(self) -> None:
        settings, database, library = self.settings, self._database, self.library
        glossary, models = self._glossary, self._models
        self.chat_store = ChatStore(database)
        amenders = {
            ANSWER: partial(amend_answer, self.chat_store),
            REPORT: partial(amend_report, ReportStore(database)),
        }
        self.reviews = ReviewQueue(ReviewStore(database), amenders)
        self.memories = Memories(MemoryStore(database), self._judge, self._model, settings)
        tables = GridTables(lambda: self.grids)
        responder = Responder(library, self._answerer, ChatMemory(self.memories, glossary), tables)
        self.chats = Chats(self.chat_store, library, responder, self.reviews, tables)
        without_memory = Responder(library, self._answerer, grids=tables)
        keyless = Planner(Analyzer(glossary, settings), glossary, models.embedder, OPERATIONS)
        self.unsaved = UnsavedChats(
            without_memory, library, self._shortlist, self._documents, keyless, tables
        )

    def _build_reports_and_graphs(self) -> None:
        settings, database, library = self.settings, self._database, self.library
        glossary, models, judge = self._glossary, self._models, self._judge
        store = ReportStore(database)
        researcher = partial(Researcher, self._answerer, self._retriever, models, glossary)
        writer = ReportWriter(
            store, self.reviews, library, self._shortlist, researcher, judge, self._model, settings
        )
        self._report_job = ReportJob(store, writer.write, self.jobs, settings.report_concurrency)
        self.reports = Reports(store, library, self._report_job, settings)
        self.export_report = partial(export_report, sandbox=self._viewer)
        self.graphs = build_graphs(
            database, self._vectors, models.embedder, judge, glossary, self.jobs, settings
        )

    def _start(self) -> None:
        embedder_id = self._models.embedder.id
        reconciler = Reconciler(self._documents, self._vectors, self._indexer, embedder_id)
        reconciler.prepare(is_alone=not self._peers)
        self.jobs.start()
        tasks: list[PeriodicTask] = [self._warm_up.advance, self._cache.drop_deleted]
        tasks += [self.folder_grids.catch_up, self._database.tidy]
        if self.settings.run_jobs:
            resumes = [
                job.resume for job in (self._indexer, self._grid_job, self.graphs, self._report_job)
            ]
            for resume in resumes:
                resume()
            tasks += [reconciler.replace_lost_vectors, reconciler.finish_deletions, self.jobs.tidy]
            tasks += [self._take_over_jobs, *resumes]
        else:
            tasks.append(self._vectors.open)  # Ahead of the first question.
        self._parts.enter_context(closing(Scheduler(self.settings.heartbeat_seconds, tasks)))

    def _take_over_jobs(self) -> None:
        if self._peers:
            self._peers.take_over(self.jobs)
