"""Documents, and what the ordinary reader makes of them, worked out once and kept in a folder."""

import pickle
import tempfile
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from abreast.documents.formats.conversion import convert
from abreast.documents.formats.registry import kind_of
from abreast.documents.formats.typeset_pdf import read_typeset
from abreast.documents.library.index import DocumentIndex
from abreast.documents.pdf.ocr import recognise_page
from abreast.documents.pdf.reader import read_pdf
from abreast.engine.compare.comparer import Comparer
from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.search.retriever import Retriever
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings


class Readings:
    """Documents get no vectors, so they are read as they are just after an upload."""

    def __init__(self, folder):
        self._folder = folder
        self._documents = {}
        self.glossary = load_glossary()
        folder.mkdir(parents=True, exist_ok=True)

    def document(self, name, content):
        if (id := sha256(content).hexdigest()[:16]) not in self._documents:
            contents = self._kept(id, lambda: _read(name, content))
            self._documents[id] = DocumentIndex(id, name, contents.title, contents.passages)
        return self._documents[id]

    def cell(self, document, aspect):
        key = f"{document.id}-{sha256(aspect.encode()).hexdigest()[:16]}"
        return self._kept(key, lambda: self._comparer.cell(document, aspect))

    @cached_property
    def _comparer(self):
        models = load_models(settings := Settings())
        retriever = Retriever(models.embedder, models.reranker, self.glossary)
        return Comparer(retriever, models, self.glossary, settings)

    def _kept(self, key, work):
        if not (path := self._folder / f"{key}.pickle").exists():
            path.write_bytes(pickle.dumps(work()))
        return pickle.loads(path.read_bytes())


def _read(name, content):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        path.write_bytes(content)
        if (kind := kind_of(path, path.name)) != "pdf":
            path.write_bytes(convert(path, kind))
            return read_typeset(path)
        contents = read_pdf(path)
        scans = [recognise_page(path, number) for number in contents.scans]
        return read_pdf(path, scans) if scans else contents
