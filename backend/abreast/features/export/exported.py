"""What the exports share: a file that is ready to save, a report's parts, and safe text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from abreast.errors import InvalidError

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "json": "application/json",
    "md": "text/markdown; charset=utf-8",
    "pdf": "application/pdf",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
FORMULA_STARTS = ("=", "+", "-", "@")
"""A spreadsheet would run text that starts like this, even after blanks."""
_NAME_BYTES = 120
"""File systems allow 255, and a browser may add " (12)"."""
_NOT_IN_NAMES = re.compile(r'[\\/:*?"<>|%]')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Exported:
    content: bytes
    media_type: str
    filename: str

    @classmethod
    def named(cls, content: bytes, title: str, format: str) -> Self:
        """The title may be any text; `format` is a key of `MEDIA_TYPES`."""
        return cls(content, MEDIA_TYPES[format], f"{_stem(title)}.{format}")


@dataclass(frozen=True)
class ReportParts:
    """A report, split into the parts that are set differently."""

    title: str
    byline: str
    """Plain text, like the title."""
    front: str
    """Markdown that stands before the contents."""
    body: str
    """Markdown with chapters as H2 and sections as H3. With neither, there are no contents."""
    appendix: str
    """Markdown in small type, under one H2."""


def check_format(what: str, format: str, formats: Sequence[str]) -> None:
    if format not in formats:
        raise InvalidError(
            f"{what} cannot be saved as {format!r}. Choose from {', '.join(formats)}.",
            "unknown_format",
        )


def xml_safe(text: str) -> str:
    """PDFs hold control characters, and one of them makes an XLSX or DOCX file unreadable."""
    return _NOT_IN_XML.sub(" ", text)


def _stem(title: str) -> str:
    visible = "".join(letter if letter.isprintable() else " " for letter in title)
    words = " ".join(_NOT_IN_NAMES.sub(" ", visible).split())
    return words.encode()[:_NAME_BYTES].decode(errors="ignore").strip(". ") or "Abreast"
