"""From a file that is not a PDF to one that is. Call this through a `Sandbox`."""

import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import pymupdf
from lxml.etree import XMLSyntaxError

from abreast.documents.formats.blocks import Manuscript
from abreast.documents.formats.decoding import decode
from abreast.documents.formats.delimited import read_delimited
from abreast.documents.formats.kinds import Kind, unsupported
from abreast.documents.formats.package import check_size
from abreast.documents.formats.plain import read_plain
from abreast.documents.formats.typeset_pdf import write_typeset
from abreast.documents.formats.typesetting import typeset
from abreast.documents.formats.web import read_html, read_markdown
from abreast.documents.formats.word import BODY, read_word
from abreast.errors import UnreadableError

MOST_TEXT_MB = 20
"""More than the typesetter's most pages hold. HTML is mostly markup, and may be ten times that."""

_READERS = {"csv": read_delimited, "html": read_html, "markdown": read_markdown, "text": read_plain}


def convert(path: Path, kind: Kind) -> bytes:
    if kind == "image":
        with pymupdf.open(stream=path.read_bytes(), filetype="png") as image:
            return bytes(image.convert_to_pdf())
    manuscript = _read_office(path) if kind == "office" else _read_text(path, kind)
    layout = typeset(manuscript)
    if not layout.pages:
        causes = " ".join(layout.warnings) or "If it holds pictures of pages, save it as a PDF."
        raise UnreadableError(f"The file has no text. {causes}", "no_text")
    return write_typeset(layout)


def _read_text(path: Path, kind: Kind) -> Manuscript:
    limit = MOST_TEXT_MB * (10 if kind == "html" else 1)
    with path.open("rb") as file:
        text, warnings = decode(file.read(limit * 2**20))
        if file.read(1):
            raise UnreadableError(
                f"The file has more than {limit} MB of text. Split it.", "too_large"
            )
    manuscript = _READERS[kind](text)
    return Manuscript(manuscript.blocks, warnings + manuscript.warnings)


def _read_office(path: Path) -> Manuscript:
    try:
        with ZipFile(path) as archive:
            check_size(archive)
            if any(map(BODY.fullmatch, archive.namelist())):
                return read_word(archive)
            if "xl/workbook.xml" in archive.namelist():
                # openpyxl is slow to import, and the server imports this module.
                from abreast.documents.formats.workbook import read_workbook

                return read_workbook(path, archive)
    except (BadZipFile, XMLSyntaxError, zlib.error) as error:
        raise UnreadableError(
            "The file is damaged or cut short. Get a new copy of it.", "damaged"
        ) from error
    raise unsupported()
