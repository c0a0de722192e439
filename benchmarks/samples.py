"""Texts and files to measure with."""

from pathlib import Path

import pymupdf

from abreast.documents.library.index import DocumentIndex
from abreast.documents.pdf.reader import read_pdf

SAMPLES = Path(__file__).parents[1] / "sample_docs"
LEASE = SAMPLES / "source" / "Lease_v1.html"


def sample_words():
    """Of all the sample PDFs, in order."""
    words = []
    for path in sorted(SAMPLES.glob("*.pdf")):
        with pymupdf.open(path) as document:
            words += [word for page in document for word in page.get_text().split()]
    return words


def pdf(pages):
    """A PDF with one page for each text."""
    document = pymupdf.open()
    for text in pages:
        document.new_page().insert_textbox((60, 60, 540, 790), text, fontsize=10)
    return document.tobytes()


def read(path):
    """A PDF as the library would hold it before it is embedded."""
    contents = read_pdf(path)
    return DocumentIndex(path.stem, path.name, contents.title, contents.passages)
