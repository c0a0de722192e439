"""What the client gives, and saving it as a file. Add fields, never rename or remove."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Comparison
from abreast.errors import InvalidError, Notice
from abreast.features.redline.changes import Redline
from abreast.features.reports.report import Report
from abreast.interfaces.client.connection import Connection
from abreast.text.words import listed

ISSUES_FORMATS = ("docx", "xlsx", "md", "json")
_FORMATS = {
    Comparison: ("xlsx", "csv", "md", "json"),
    Redline: ("docx", "md", "json"),
    Report: ("docx", "pdf", "md", "json"),
}

Result = Comparison | Redline | Report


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


def parse_answer(completion: bytes) -> Answer:
    """From the chat completion that holds it."""
    reply = json.loads(completion)

    def data_of(name: str) -> list[dict[str, list[object]]]:
        return [happened["data"] for happened in reply["events"] if happened["event"] == name]

    fields = {
        "markdown": reply["choices"][0]["message"]["content"],
        "citations": [cited for data in data_of("paragraph") for cited in data["citations"]],
        "comparison": next(iter(data_of("comparison")), None),
        "warnings": data_of("warning"),
    }
    return TypeAdapter(Answer).validate_json(json.dumps(fields))


def save_issues(grid: Comparison, path: Path) -> None:
    from abreast.features.export.issues import export_issues

    _write(path, export_issues(grid, format_among(path, ISSUES_FORMATS)).content)


def save(connection: Connection, result: Result, path: Path, documents_as_rows: bool) -> None:
    format = format_of(path, type(result))
    if isinstance(result, Comparison):
        from abreast.features.export.comparison import export_comparison

        content = export_comparison(result, format, documents_as_rows).content
    elif format == "json":
        content = TypeAdapter[Result](type(result)).dump_json(result, indent=2)
    elif isinstance(result, Report):
        content = connection.request("GET", f"/v1/reports/{result.id}/export?format={format}")
    else:
        content = _redline(connection, result, format)
    _write(path, content)


def format_of(path: Path, kind: type[Result]) -> str:
    return format_among(path, _FORMATS[kind])


def format_among(path: Path, formats: Sequence[str]) -> str:
    format = path.suffix.lower().removeprefix(".")
    if format not in formats:
        endings = listed([f".{format}" for format in formats], "or")
        raise InvalidError(f"The name {path} must end in {endings}.", "unknown_format")
    return format


def _write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InvalidError(f"{path} cannot be written: {error.strerror}.", "bad_file") from error


def _redline(connection: Connection, redline: Redline, format: str) -> bytes:
    # Tracked changes need the text that stayed too, which only the server has.
    versions = {"before_id": redline.before.document_id, "after_id": redline.after.document_id}
    return connection.request("POST", f"/v1/redline/export?format={format}", json=versions)
