"""The functions to give to a `Sandbox`. Only the child that runs one imports it.

So the server never pays for PyMuPDF and the libraries of the other formats.
"""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "convert",
    "count_pages",
    "page_sizes",
    "read_attachments",
    "read_part",
    "read_pdf",
    "read_typeset",
    "recognise_page",
    "render_page",
    "renew",
    "unlock_pdf",
]

READING = "abreast.documents.pdf.reader"
RENDERING = "abreast.documents.pdf.rendering"


def _call(module: str, function: str, /, *args: object, **kwargs: object) -> object:
    return getattr(import_module(module), function)(*args, **kwargs)


if TYPE_CHECKING:
    from abreast.documents.formats.conversion import convert, renew
    from abreast.documents.formats.mail import read_attachments
    from abreast.documents.formats.typeset_pdf import read_typeset
    from abreast.documents.pdf.ocr import recognise_page
    from abreast.documents.pdf.reader import count_pages, read_part, read_pdf, unlock_pdf
    from abreast.documents.pdf.rendering import page_sizes, render_page
else:
    convert = partial(_call, "abreast.documents.formats.conversion", "convert")
    count_pages = partial(_call, READING, "count_pages")
    page_sizes = partial(_call, "abreast.documents.pdf.rendering", "page_sizes")
    read_attachments = partial(_call, "abreast.documents.formats.mail", "read_attachments")
    read_part = partial(_call, READING, "read_part")
    read_pdf = partial(_call, READING, "read_pdf")
    read_typeset = partial(_call, "abreast.documents.formats.typeset_pdf", "read_typeset")
    recognise_page = partial(_call, "abreast.documents.pdf.ocr", "recognise_page")
    render_page = partial(_call, RENDERING, "render_page")
    renew = partial(_call, "abreast.documents.formats.conversion", "renew")
    unlock_pdf = partial(_call, READING, "unlock_pdf")
