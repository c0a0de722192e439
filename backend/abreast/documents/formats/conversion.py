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
from abreast.documents.formats.package import check_size, damaged
from abreast.documents.formats.plain import read_plain
from abreast.documents.formats.typeset_pdf import write_typeset
from abreast.documents.formats.typesetting import typeset
from abreast.documents.formats.web import read_html, read_markdown
from abreast.documents.formats.word import BODY, read_word
from abreast.documents.limits import UNLIMITED, FileLimits
from abreast.errors import UnreadableError

HTML_FACTOR = 10
"""HTML is mostly markup, so it may be this many times as large as other text."""

_READERS = {"csv": read_delimited, "html": read_html, "markdown": read_markdown, "text": read_plain}


def convert(path: Path, kind: Kind, limits: FileLimits = UNLIMITED) -> bytes:
    if kind == "image":
        return _convert_image(path.read_bytes(), limits)
    manuscript = _read_office(path, limits) if kind == "office" else _read_text(path, kind, limits)
    layout = typeset(manuscript, limits.typeset_pages)
    if not layout.pages:
        causes = " ".join(layout.warnings) or "If it holds pictures of pages, save it as a PDF."
        raise UnreadableError(f"The file has no text. {causes}", "no_text")
    return write_typeset(layout)


def _convert_image(content: bytes, limits: FileLimits) -> bytes:
    mupdf = pymupdf.mupdf
    header = mupdf.fz_new_image_from_buffer(mupdf.fz_new_buffer_from_copied_data(content))
    if not limits.allows_picture(header.w(), header.h()):
        raise UnreadableError(limits.picture_refusal("in the file"), "too_large")
    with pymupdf.open(stream=content, filetype="png") as image:
        limits.check_pages(len(image))
        return bytes(image.convert_to_pdf())


def _read_text(path: Path, kind: Kind, limits: FileLimits) -> Manuscript:
    limit = limits.text_mb * (HTML_FACTOR if kind == "html" else 1)
    if path.stat().st_size > limit * 2**20:
        raise UnreadableError(
            f"The file has more than {limit} MB of text. Split it, or raise ABREAST_MAX_TEXT_MB.",
            "too_large",
        )
    text, warnings = decode(path.read_bytes())
    manuscript = _READERS[kind](text)
    return Manuscript(manuscript.blocks, warnings + manuscript.warnings)


def _read_office(path: Path, limits: FileLimits) -> Manuscript:
    try:
        with ZipFile(path) as archive:
            check_size(archive, limits.unpacked_mb)
            if any(map(BODY.fullmatch, archive.namelist())):
                return read_word(archive)
            if "xl/workbook.xml" in archive.namelist():
                # openpyxl is slow to import, and only a workbook needs it.
                from abreast.documents.formats.workbook import check_ranges, read_workbook

                check_ranges(archive, limits.unpacked_mb)
                return read_workbook(path, archive)
    except (BadZipFile, XMLSyntaxError, zlib.error) as error:
        raise damaged() from error
    raise unsupported()
