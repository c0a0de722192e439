"""Builds every object once. The HTTP routes and the command line both go through `App`."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import Self

from abreast.accounts.accounts import Accounts
from abreast.chat.amendments import ANSWER, amend_answer
from abreast.chat.answers import Answerer
from abreast.chat.chats import Chats
from abreast.chat.remembering import Remembering
from abreast.chat.unsaved import UnsavedChats
from abreast.compare.comparer import Comparer
from abreast.compare.comparison import Cell, Comparison
from abreast.config import Settings
from abreast.documents.in_child import READING, RENDERING
from abreast.documents.limits import FileLimits
from abreast.documents.sandbox import Sandbox
from abreast.errors import InvalidError, TooLargeError
from abreast.export.exported import Exported
from abreast.export.report import export_report
from abreast.glossary.glossary import load_glossary
from abreast.grids.aspect_lists import AspectLists
from abreast.grids.filler import Filler
from abreast.grids.grids import Grids
from abreast.grids.plans import Planner
from abreast.jobs import Jobs
from abreast.library.bundled import bundled_folder
from abreast.library.cache import IndexCache
from abreast.library.indexer import READERS, Indexer
from abreast.library.library import Library
from abreast.library.postings import Postings
from abreast.library.reading import FileReader
from abreast.library.samples import Samples
from abreast.library.wide_search import WideSearch
from abreast.memory.memories import Memories, Remembered
from abreast.metrics import QUEUED_JOBS
from abreast.models.language import language_model
from abreast.models.loading import load_models
from abreast.overlap.decision import Decision, Paragraph
from abreast.overlap.judge import Judge
from abreast.overlap.repetition import RepetitionFilter
from abreast.proximity.building import build_graphs
from abreast.questions.analyzer import Analyzer
from abreast.questions.by_model import ModelAnalyzer
from abreast.redline.changes import Redline
from abreast.redline.finder import find_changes
from abreast.redline.tracked import TrackedText, tracked_text
from abreast.redline.versions import VersionFinder
from abreast.reports.amendments import amend_report
from abreast.reports.author import Author, shape_of
from abreast.reports.briefing.briefer import Briefer
from abreast.reports.reports import Reports
from abreast.reports.runner import Runner
from abreast.retrieval.retriever import Hit, Retriever
from abreast.review.queue import ReviewQueue
from abreast.storage.accounts import AccountStore
from abreast.storage.aspect_lists import AspectListStore
from abreast.storage.backlog import Backlog
from abreast.storage.chats import Chat, ChatStore
from abreast.storage.database import Database
from abreast.storage.documents import DocumentStore
from abreast.storage.files import FileStore
from abreast.storage.folder import DataFolder
from abreast.storage.grids import GridStore
from abreast.storage.memories import MemoryStore, Profile
from abreast.storage.postings import PostingStore
from abreast.storage.reports import REPORT, ReportStore
from abreast.storage.reviews import ReviewStore
from abreast.storage.sketches import SketchStore
from abreast.storage.vectors import VectorStore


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
        with self.library.priority():
            documents = [self.library.open(owner, id) for id in document_ids]
            return self._comparer.compare(documents, aspects)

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
        return self._comparer.rows([self.library.open(owner, document_id)], [aspect])[0].cells[0]

    def check_repetition(self, paragraphs: Sequence[Paragraph]) -> list[Decision]:
        """Each paragraph is checked against those that were kept before it."""
        for paragraph in paragraphs:
            self._check_length(paragraph.text)
        repetition = RepetitionFilter(self._judge, self._embedder, self.settings, model=self._model)
        with self.library.priority():
            return [repetition.check(paragraph) for paragraph in paragraphs]

    def remember(self, profile: Profile, text: str, verbatim: bool = False) -> Remembered:
        self._check_length(text)
        return self.memories.remember(profile, text, verbatim=verbatim)

    def create_chat(self, owner: str, document_ids: Sequence[str], user_id: str | None) -> Chat:
        return self.chat_store.create(owner, self._attachable(owner, document_ids), user_id)

    def update_chat(
        self, owner: str, chat_id: str, title: str | None, document_ids: Sequence[str] | None
    ) -> Chat:
        if document_ids is not None:
            attached = self.chat_store.get(owner, chat_id).document_ids
            document_ids = self._attachable(owner, document_ids, attached)
        return self.chat_store.update(owner, chat_id, title=title, document_ids=document_ids)

    def measure_queues(self) -> None:
        for queue, depth in self._jobs.depths().items():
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
        folder = parts.enter_context(closing(DataFolder(settings.data_dir)))
        database = parts.enter_context(closing(Database(folder.database)))
        # The children warm up while the models load. Pages have their own, to be shown at once.
        memory_mb = settings.max_reader_memory_mb
        readers = Sandbox(READERS, settings.parse_timeout, [READING], memory_mb)
        parts.callback(readers.close)
        self._viewer = viewer = Sandbox(1, settings.parse_timeout, [RENDERING], memory_mb)
        parts.callback(viewer.close)

        glossary = load_glossary(settings.glossary_file)
        models = load_models(settings)
        self._embedder = embedder = models.embedder
        retriever = Retriever(embedder, models.reranker, glossary)
        self._judge = Judge(embedder, models.entailment)
        self._model = model = language_model(settings)
        if model:
            parts.callback(model.close)
        self._comparer = Comparer(retriever, models, glossary, settings, model)

        documents, files = DocumentStore(database), FileStore(folder.files)
        vectors = parts.enter_context(closing(VectorStore(folder.vectors, embedder.id)))
        self._jobs = jobs = parts.enter_context(closing(Jobs(folder.jobs)))
        # Last in, first out: tell the jobs to stop, end their reads, and only then wait for them.
        parts.callback(readers.close)
        parts.callback(jobs.stopping.set)
        postings = Postings(documents, PostingStore(database), settings.cached_passages)
        cache = IndexCache(documents, vectors, settings.cached_passages)
        reader = FileReader(files, readers, FileLimits.of(settings))
        indexer = Indexer(documents, files, vectors, postings, cache, embedder, reader, jobs)
        wide = WideSearch(documents, postings, vectors, embedder, glossary)
        self.library = Library(documents, files, indexer, cache, retriever, wide, viewer, settings)
        self.versions = VersionFinder(self.library, documents, SketchStore(database))
        self.samples = Samples(bundled_folder("sample_docs"), self.library)

        answerer = Answerer(
            ModelAnalyzer(glossary, settings, model) if model else Analyzer(glossary, settings),
            retriever,
            self._comparer,
            self._judge,
            models,
            self._model,
            settings,
        )
        self.accounts = Accounts(AccountStore(database))
        self.backlog = Backlog(database, settings)
        self.chat_store = ChatStore(database)
        reports = ReportStore(database)
        amenders = {
            ANSWER: partial(amend_answer, self.chat_store),
            REPORT: partial(amend_report, reports),
        }
        self.reviews = ReviewQueue(ReviewStore(database), amenders)
        self.memories = Memories(
            MemoryStore(database), self._judge, models.entailment, self._model, settings
        )
        remembering = Remembering(self.memories, glossary)
        self.chats = Chats(self.chat_store, self.library, answerer, self.reviews, remembering)
        forgetful = Chats(self.chat_store, self.library, answerer)
        self.unsaved = UnsavedChats(
            forgetful, self.library, documents, Analyzer(glossary, settings)
        )

        grids, planner = GridStore(database), Planner(glossary, settings)
        filler = Filler(grids, self.library, self._comparer, indexer.priority, jobs)
        self.grids = Grids(grids, self.library, planner, filler)
        self.aspect_lists = AspectLists(AspectListStore(database), planner)
        self.graphs = build_graphs(
            database, vectors, embedder, self._judge, indexer.priority, jobs, settings
        )

        briefer = Briefer(retriever, models, glossary, shape_of(settings))
        author = Author(reports, self.reviews, self.library, briefer, self._judge, model, settings)
        runner = Runner(reports, author.write, jobs, settings.report_concurrency)
        self.reports = Reports(reports, self.library, runner, settings)

        indexer.refresh()
        jobs.start()
        indexer.resume()
        filler.resume()
        self.graphs.resume()
        runner.resume()
