import pytest

from abreast.documents.library.index import DocumentIndex
from abreast.documents.pdf.reader import read_pdf
from abreast.engine.reading.reader import CellReader
from abreast.engine.search.query import aspect_query
from abreast.engine.search.retriever import DocumentSearch, Retriever
from tests.pdfs import pdf


@pytest.fixture(scope="session")
def cell_of(models, glossary, tmp_path_factory):
    """The cell for an aspect, from a PDF with these pages of HTML."""
    reader = CellReader(models, glossary)
    retriever = Retriever(models.embedder, models.reranker, glossary)
    path = tmp_path_factory.mktemp("cells") / "document.pdf"
    documents = {}

    def read(text, *pages):
        if pages not in documents:
            path.write_bytes(pdf(*pages))
            documents[pages] = DocumentIndex("doc", path.name, "", read_pdf(path).passages)
        aspect, document = glossary.aspect(text), documents[pages]
        search = DocumentSearch(retriever, aspect_query(aspect), document, 10)
        return reader.read(aspect, document, search).cell

    return read
