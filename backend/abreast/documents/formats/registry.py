"""The formats that can be read: how each is recognised, and which function reads it.

A file's bytes decide, and its name only among the kinds of text. To add a format, write its reader
in this package and give it an entry in `FORMATS`.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePath

from abreast.errors import UnreadableError

Kind = str
"""What the start and the name of a file tell. An "office" file is a ZIP archive, and a "compound"
one is Office's older container. Their parts tell the formats apart, and only a reader in its
sandbox looks at those."""
WORD_BODY = r"word/document\d*\.xml"
MSG_PROPERTIES = "__properties_version1.0"
HEAD_BYTES = 1024


_ZIP = rb"PK\x03\x04"
_COMPOUND = rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_HEIC = rb"\x00...ftyp(?:he[iv][cxms]|m[is]f1)"
_ODF_BODY = r"content\.xml|encrypted-package"

_HEADER = rb"[\w-]+:.*\n(?:[ \t].*\n)*"
# Among the opening headers, one that only a mail program writes. A memo has From and To as well.
_EMAIL = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:From .*\n)?(?:%b)*?"
    rb"(?:MIME-Version:|Message-ID: *<|Return-Path:|Delivered-To:|Received: (?:from|by) \S+\.\w)"
    % _HEADER,
    re.I,
)


@dataclass(frozen=True)
class Format:
    name: str
    kind: Kind
    suffixes: tuple[str, ...]
    reader: str
    """As "module:function" in this package, so that only a child which needs it imports it.

    Given the file's path and the `FileLimits`, it returns a `ParsedFile`. For the kinds "pdf" and
    "image", it returns the bytes of a PDF.
    """
    signature: bytes = b""
    """A pattern for the start of the file. Text has none."""
    part: str = ""
    """In a container, a pattern for the name of a part that marks this format."""


FORMATS = (
    Format("PDF", "pdf", (".pdf",), "conversion:copy_pdf", rb"%PDF-"),
    Format("DOCX", "office", (".docx",), "word:read_docx", _ZIP, WORD_BODY),
    Format("DOC", "compound", (".doc",), "libreoffice:read_doc", _COMPOUND, "worddocument"),
    Format("RTF", "rtf", (".rtf",), "rtf:read_rtf_file", rb"(?:\xef\xbb\xbf)?\s*\{\\rtf"),
    Format("XLSX", "office", (".xlsx",), "workbook:read_xlsx", _ZIP, r"xl/workbook\.xml"),
    Format("XLS", "compound", (".xls",), "xls:read_xls", _COMPOUND, "workbook|book"),
    Format("CSV", "csv", (".csv", ".tsv"), "delimited:read_csv_file"),
    Format("PPTX", "office", (".pptx",), "slides:read_pptx", _ZIP, r"ppt/presentation\.xml"),
    Format("ODT", "office", (".odt",), "opendocument:read_opendocument", _ZIP, _ODF_BODY),
    Format("ODS", "office", (".ods",), "opendocument:read_opendocument", _ZIP, _ODF_BODY),
    Format("EML", "email", (".eml",), "mail:read_mail"),
    Format("MSG", "compound", (".msg",), "mail:read_mail", _COMPOUND, re.escape(MSG_PROPERTIES)),
    Format("HTML", "html", (".htm", ".html", ".xhtml"), "web:read_html_file"),
    Format("Markdown", "markdown", (".md", ".markdown"), "web:read_markdown_file"),
    Format("Text", "text", (".txt",), "plain:read_plain_file"),
    Format("PNG", "image", (".png",), "images:read_image", rb"\x89PNG\r\n"),
    Format("JPEG", "image", (".jpg", ".jpeg"), "images:read_image", rb"\xff\xd8\xff"),
    Format("TIFF", "image", (".tif", ".tiff"), "images:read_image", rb"II\*\x00|MM\x00\*"),
    Format("HEIC", "image", (".heic", ".heif"), "images:read_heic", _HEIC),
)
"""A file that has the parts of several is in the first of them."""
BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes}


def is_pdf(path: Path, name: str) -> bool:
    return kind_by(_head_of(path), name) == "pdf" and b"%PDF-" in _head_of(path)


def kind_of(path: Path, name: str) -> Kind:
    if kind := kind_by(_head_of(path), name):
        return kind
    raise unsupported()


def kind_by(head: bytes, name: str) -> Kind | None:
    if signed := _signed_format(head):
        return signed.kind
    named = BY_SUFFIX.get(suffix_of(name))
    if _EMAIL.match(head) and (not named or named.kind in ("email", "text") or named.signature):
        return "email"
    if named and (named.kind == "pdf" or not named.signature):
        return named.kind
    # A PDF may have junk before its signature, but a text may mention one.
    if b"%PDF-" in head:
        return "pdf"
    # Many "Export to Excel" buttons give a web page, or text, with the name of a workbook.
    if b"<html" in head.lower() or b"<table" in head.lower():
        return "html"
    return None if named and named.kind == "office" else "text"


def format_of(path: Path, kind: Kind, parts: Collection[str]) -> Format:
    """Of a file of that kind. `parts` are the names in it, if it is a container."""
    alike = [format for format in FORMATS if format.kind == kind]
    signed = _signed_format(_head_of(path))
    if signed and signed in alike and not signed.part:
        return signed
    for format in alike:
        if not format.part or any(re.fullmatch(format.part, name) for name in parts):
            return format
    raise unsupported()


def unsupported() -> UnreadableError:
    names = ", ".join(format.name for format in FORMATS)
    return UnreadableError(
        f"The file is in none of the formats that can be read: {names}. "
        "Save it as one of those and upload that.",
        "unsupported",
    )


def suffix_of(name: str) -> str:
    return PurePath(name).suffix.lower()


def _signed_format(head: bytes) -> Format | None:
    return next((f for f in FORMATS if f.signature and re.match(f.signature, head, re.S)), None)


def _head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)
