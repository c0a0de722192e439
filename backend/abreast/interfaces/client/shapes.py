"""What the client gives, besides comparisons and redlines. Add fields, never rename or remove."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Comparison
from abreast.errors import Notice


@dataclass(frozen=True)
class Document:
    id: str
    name: str
    title: str
    pages: int | None
    status: Literal["queued", "searchable", "indexed", "failed"]
    progress: float
    warnings: tuple[str, ...]
    error: str | None
    error_code: str | None
    created_at: datetime


@dataclass(frozen=True)
class Folder:
    """It stands for its documents, except those that have failed. A grid on it follows it."""

    id: str
    name: str
    documents: tuple[Document, ...]

    def __iter__(self) -> Iterator[Document]:
        return (document for document in self.documents if document.status != "failed")


@dataclass(frozen=True)
class Hit:
    """A passage that a search found."""

    document_id: str
    page: int
    text: str
    score: float


@dataclass(frozen=True)
class Answer:
    markdown: str
    """All of it: warnings, the table, the paragraphs, and which document is DocA."""
    citations: tuple[Citation, ...]
    """Those of the paragraphs. The table's are in its cells."""
    comparison: Comparison | None
    warnings: tuple[Notice, ...]
