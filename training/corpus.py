"""All labelled documents, read and embedded once and then kept in a cache folder."""

import pickle
import tempfile
from pathlib import Path

from abreast.documents.formats.conversion import convert
from abreast.documents.formats.registry import kind_of
from abreast.documents.formats.typeset_pdf import read_typeset
from abreast.documents.library.index import DocumentIndex
from abreast.documents.pdf.ocr import recognise_page
from abreast.documents.pdf.reader import read_pdf
from training import generated, public, written


def labelled_documents(data):
    yield from written.written()
    yield from generated.generated()
    yield from generated.excerpts()
    yield from generated.sheets()
    yield from public.checked(data, "fields")
    yield from public.checked(data, "cells")
    for source in (
        public.contracts,
        public.contract_excerpts,
        public.agreements,
        public.tables,
        public.articles,
    ):
        yield from source(data)


def indexed(labelled, embedder, cache):
    path = cache / f"{labelled.name}.pickle"
    if not path.exists():
        contents = _read(labelled.name, labelled.content())
        vectors = embedder.embed([passage.to_embed for passage in contents.passages])
        path.write_bytes(pickle.dumps((contents, vectors)))
    contents, vectors = pickle.loads(path.read_bytes())
    document = DocumentIndex(labelled.name, labelled.name, contents.title, contents.passages)
    document.vectors = vectors
    return document


def unembedded(name, content, cache):
    path = cache / f"{name}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(_read(name, content())))
    contents = pickle.loads(path.read_bytes())
    return DocumentIndex(name, name, contents.title, contents.passages)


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
