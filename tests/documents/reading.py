"""Reading a file in this process, as the library does in its children."""

import io

from abreast.documents.formats.conversion import convert
from abreast.documents.formats.registry import kind_of
from abreast.documents.formats.typeset_pdf import read_typeset
from abreast.documents.limits import FileLimits
from abreast.documents.pdf.ocr import recognise_page
from abreast.documents.pdf.reader import read_pdf
from abreast.platform.settings import Settings


def read_file(path, **settings):
    """Leaves the PDF that was read beside it, as `working.pdf`."""
    limits = FileLimits.of(Settings(**settings))
    kind, working = kind_of(path, path.name), path.with_name("working.pdf")
    working.write_bytes(path.read_bytes() if kind == "pdf" else convert(path, kind, limits))
    if kind not in ("pdf", "image"):
        return read_typeset(working)
    contents = read_pdf(working, limits=limits)
    if contents.scans:
        pages = [recognise_page(working, number) for number in contents.scans]
        return read_pdf(working, pages, limits)
    return contents


def text_of(contents):
    return "\n".join(passage.text for passage in contents.passages)


def entries(contents):
    """Each table entry's text, by its row's label and its column's header."""
    return {
        (row.label, entry.header): passage.text[entry.start : entry.end]
        for passage in contents.passages
        if passage.table
        for row in passage.table.rows
        for entry in row.entries
    }


def passage_with(contents, words):
    return next(passage for passage in contents.passages if words in passage.text)


def cite(contents, words):
    passage = passage_with(contents, words)
    start = passage.text.index(words)
    return passage.cite("id", start, start + len(words))


def saved(document):
    """The bytes of a python-docx document or an openpyxl workbook."""
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()
