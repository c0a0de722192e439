"""Whole reports in process, on documents that are already read."""

import threading
from functools import partial
from types import SimpleNamespace

from abreast.engine.answers.answerer import Answerer
from abreast.engine.answers.operations import OPERATIONS
from abreast.engine.planning.planner import Planner
from abreast.engine.planning.scope.analyzer import Analyzer
from abreast.engine.search.retriever import Retriever
from abreast.features.reports.job import ReportJob, ReportWriter
from abreast.features.reports.reports import Reports
from abreast.features.reports.research import Researcher
from abreast.features.reports.saved import amend_report
from abreast.features.review import ReviewQueue
from abreast.platform.llm.configuration import language_model
from abreast.platform.settings import Settings
from abreast.platform.storage.listing import Listing
from abreast.platform.storage.reports import REPORT, ReportStore
from abreast.platform.storage.reviews import ReviewStore
from tests.answering import OWNER, FakeLibrary, comparer_with


class Library(FakeLibrary):
    def get(self, owner, document_id):
        document = self.open(owner, document_id)
        return SimpleNamespace(id=document.id, name=document.name, status="indexed")

    def usable(self, owner):
        return [self.get(owner, id) for id in self]

    def shortlist(self, owner, questions, most):
        return [*self]

    def list(self, owner, limit):
        return Listing(tuple(self.usable(owner)[:limit]))


class JobsInThreads:
    """A process can hold only one real set of jobs."""

    def __init__(self):
        self.stopping = threading.Event()
        self._threads = []

    def queue(self, name, job, concurrency):
        def add(rank, *args):
            self._threads.append(threading.Thread(target=job, args=args, daemon=True))
            self._threads[-1].start()

        return SimpleNamespace(add=add)

    def step(self, work, *args):
        try:
            return work(*args)
        except Exception:
            self.stopping.set()  # So that a test fails rather than waits.
            raise

    def join(self):
        for thread in self._threads:
            thread.join()


class Reporter:
    """A second one on the same database is a server that has started again."""

    def __init__(self, database, models, glossary, judge, documents, model=None, **settings):
        reached = {"llm_base_url": model.url, "llm_model": "scripted"} if model else {}
        settings = Settings(**reached, **settings)
        store, self.jobs = ReportStore(database), JobsInThreads()
        self.library = Library({document.id: document for document in documents})
        self.reviews = ReviewQueue(ReviewStore(database), {REPORT: partial(amend_report, store)})
        retriever = Retriever(models.embedder, models.reranker, glossary)
        planner = Planner(Analyzer(glossary, settings), glossary, models.embedder, OPERATIONS)
        comparer = comparer_with(models, glossary, settings)
        answerer = Answerer(planner, retriever, comparer, judge, models, glossary, None, settings)
        researcher = partial(Researcher, answerer, retriever, models, glossary)
        author = ReportWriter(
            store,
            self.reviews,
            self.library,
            self.library.shortlist,
            researcher,
            judge,
            language_model(settings),
            settings,
        )
        self.job = ReportJob(store, author.write, self.jobs, settings.report_concurrency)
        self.reports = Reports(store, self.library, self.job, settings)

    def start(self, question, structured=None):
        return self.reports.create(OWNER, question, [*self.library], structured).id

    def finished(self, id):
        self.jobs.join()
        return self.reports.get(OWNER, id)

    def write(self, question, structured=None):
        return self.finished(self.start(question, structured))
