"""Whole answers in process, on the sample documents or on small ones."""

import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

from abreast.documents.library.index import DocumentIndex
from abreast.documents.pdf.reader import read_pdf
from abreast.engine.answers.answerer import Answerer
from abreast.engine.answers.operations import OPERATIONS
from abreast.engine.compare.comparer import Comparer
from abreast.engine.overlap.judge import Judge
from abreast.engine.planning.planner import Planner
from abreast.engine.planning.scope.analyzer import Analyzer
from abreast.engine.search.retriever import Retriever
from abreast.errors import NotFoundError, UnavailableError
from abreast.features.chat.chats import Chats
from abreast.features.chat.responder import Responder
from abreast.platform.llm.configuration import language_model
from tests.pdfs import pdf

SAMPLES = Path(__file__).parent.parent / "sample_docs"
OWNER = "local"


def _indexed(name, path):
    contents = read_pdf(path)
    return DocumentIndex(name, f"{name}.pdf", contents.title, contents.passages)


@cache
def sample(name):
    return _indexed(name, SAMPLES / f"{name}.pdf")


def document(name, *pages):
    """One page for each piece of HTML."""
    with tempfile.NamedTemporaryFile(suffix=".pdf") as file:
        file.write(pdf(*pages))
        file.flush()
        return _indexed(name, Path(file.name))


def comparer_with(models, glossary, settings, model=None):
    retriever = Retriever(models.embedder, models.reranker, glossary)
    return Comparer(retriever, models, glossary, settings, model)


class FailingModel:
    """Stands for a model whose every call fails."""

    def __getattr__(self, name):
        def fail(*_, **__):
            raise UnavailableError("The model cannot be run.", "model_unavailable")

        return fail


class FakeLibrary(dict):
    """A library whose documents are already read."""

    def usable(self, owner):
        return list(self.values())

    def open(self, owner, document_id):
        if document_id not in self:
            raise NotFoundError("No such document.", "not_found")
        return self[document_id]


class Answer:
    def __init__(self, events):
        self.events = defaultdict(list)
        for event in events:
            self.events[event.name].append(event.data)
        assert not self.events["error"]
        self.markdown = self.events["done"][0]["markdown"]
        self.paragraphs = [paragraph["markdown"] for paragraph in self.events["paragraph"]]
        self.warnings = [warning["code"] for warning in self.events["warning"]]
        rows = [row for found in self.events["comparison"] for row in found["rows"]]
        self.rows = {row["aspect"]: row for row in rows}

    def values(self, aspect):
        return [cell["value"] for cell in self.rows[aspect]["cells"]]


class Conversation:
    def __init__(self, store, models, glossary, settings, documents, reviews=None, memory=None):
        answerer = Answerer(
            Planner(Analyzer(glossary, settings), glossary, models.embedder, OPERATIONS),
            Retriever(models.embedder, models.reranker, glossary),
            comparer_with(models, glossary, settings),
            Judge(models.embedder, models.entailment),
            models,
            glossary,
            language_model(settings),
            settings,
        )
        self.library = FakeLibrary({d.id: d for d in documents})
        self.store, self.chats = (
            store,
            Chats(store, self.library, Responder(self.library, answerer, memory), reviews),
        )
        self.id = store.create(OWNER, list(self.library), None).id

    def attach(self, added):
        self.library[added.id] = added
        self.store.update(OWNER, self.id, document_ids=list(self.library))

    def ask(self, text, operation=None):
        return Answer(self.chats.ask(OWNER, self.id, text, operation))
