"""Which kind of file this is. Its bytes decide, and its name only among the kinds of text."""

from pathlib import Path, PurePath
from typing import Literal

from abreast.errors import UnreadableError

Kind = Literal["pdf", "office", "image", "csv", "html", "markdown", "text"]

_TEXT_KINDS: dict[str, Kind] = {
    ".csv": "csv",
    ".tsv": "csv",
    ".htm": "html",
    ".html": "html",
    ".xhtml": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "text",
}
_IMAGES = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\x00", b"MM\x00*")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def is_pdf(path: Path, name: str) -> bool:
    """A PDF may have junk before its signature, but a text may mention one."""
    head = _head(path)
    if _suffix(name) in _TEXT_KINDS or head.startswith((b"PK", *_IMAGES)):
        return head.startswith(b"%PDF-")
    return b"%PDF-" in head


def kind_of(path: Path, name: str) -> Kind:
    head, suffix = _head(path), _suffix(name)
    if is_pdf(path, name):
        return "pdf"
    if head.startswith(b"PK\x03\x04"):
        return "office"
    if head.startswith(_IMAGES):
        return "image"
    if head.startswith(_COMPOUND_FILE):
        raise UnreadableError(
            "This is an Office file in an old format, or one with a password. "
            "Save it as DOCX, XLSX or PDF, without a password, and upload that.",
            "unsupported",
        )
    if suffix == ".pdf":
        return "pdf"
    if suffix in _TEXT_KINDS:
        return _TEXT_KINDS[suffix]
    # Many "Export to Excel" buttons give a web page with the name of a workbook.
    if b"<html" in head.lower() or b"<table" in head.lower():
        return "html"
    if head.startswith(b"{\\rtf") or suffix in (".docx", ".xlsx"):
        raise unsupported()
    return "text"


def unsupported() -> UnreadableError:
    return UnreadableError(
        "The file is not a PDF, DOCX, XLSX, CSV, HTML, Markdown, text, PNG, JPEG or TIFF file. "
        "Save it as one of those and upload that.",
        "unsupported",
    )


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1024)


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower()
