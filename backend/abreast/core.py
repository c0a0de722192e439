"""The parts that all features share: the stores, the jobs, the models and what is made of them."""

from contextlib import ExitStack, closing
from uuid import uuid4

from abreast.engine.compare.comparer import Comparer
from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.overlap.judge import Judge
from abreast.engine.search.retriever import Retriever
from abreast.platform.jobs.peers import Peers
from abreast.platform.jobs.periodic import Chores
from abreast.platform.jobs.queues import Jobs
from abreast.platform.llm.current import CurrentModel
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings
from abreast.platform.storage.backends import postgresql_url
from abreast.platform.storage.data_folder import DataFolder
from abreast.platform.storage.database import Database
from abreast.platform.storage.documents import DocumentStore
from abreast.platform.storage.files import FileStore
from abreast.platform.storage.processes import Process
from abreast.platform.storage.vectors import VectorStore


class Core:
    """Whatever needs closing is entered in `parts`."""

    def __init__(
        self, settings: Settings, folder: DataFolder, database: Database, parts: ExitStack
    ) -> None:
        self.settings = settings
        self.database = database
        self.documents = DocumentStore(database)
        self.files = FileStore(folder.files)
        self._load_models(parts)
        vectors = VectorStore(settings.chroma_url or folder.vectors, self.models.embedder.id)
        self.vectors = parts.enter_context(closing(vectors))
        self.peers: Peers | None = None
        self.jobs = parts.enter_context(closing(self._jobs(folder, parts)))

    def _load_models(self, parts: ExitStack) -> None:
        settings = self.settings
        self.glossary = glossary = load_glossary(settings.glossary_file)
        self.models = models = load_models(settings, lazily=True)
        self.language_model = model = CurrentModel(settings)
        parts.callback(model.close)
        self.retriever = Retriever(models.embedder, models.reranker, glossary)
        self.judge = Judge(models.embedder, models.entailment)
        self.comparer = Comparer(self.retriever, models, glossary, settings, model)

    def _jobs(self, folder: DataFolder, parts: ExitStack) -> Jobs:
        settings = self.settings
        if not settings.database_url:
            return Jobs(folder.jobs)
        with self.database.exclusive("data folder"):
            me = Process(uuid4().hex, self.models.embedder.id, folder.id(), settings.run_jobs)
        self.peers = peers = Peers(self.database, me, settings.heartbeat_seconds)
        peers.join()
        parts.callback(peers.leave)
        # A thread of its own, which no slow chore holds up.
        parts.enter_context(closing(Chores(settings.heartbeat_seconds, [peers.beat])))
        url = postgresql_url(settings.database_url.get_secret_value())
        return Jobs(url, me.id if settings.run_jobs else None)

    def tend_jobs(self) -> None:
        self.jobs.tidy()
        if self.peers:
            self.peers.take_over(self.jobs)
