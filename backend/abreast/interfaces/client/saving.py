"""Results as files."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from abreast.engine.compare.comparison import Comparison
from abreast.errors import InvalidError
from abreast.features.redline.changes import Redline
from abreast.features.reports.report import Report
from abreast.interfaces.client.connection import Connection
from abreast.text.words import listed

Result = Comparison | Redline | Report

ISSUES_FORMATS = ("docx", "xlsx", "md", "json")
_FORMATS = {
    Comparison: ("xlsx", "csv", "md", "json"),
    Redline: ("docx", "md", "json"),
    Report: ("docx", "pdf", "md", "json"),
}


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


def _write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InvalidError(f"{path} cannot be written: {error.strerror}.", "bad_file") from error


def format_of(path: Path, kind: type[Result]) -> str:
    return format_among(path, _FORMATS[kind])


def format_among(path: Path, formats: Sequence[str]) -> str:
    format = path.suffix.lower().removeprefix(".")
    if format not in formats:
        endings = listed([f".{format}" for format in formats], "or")
        raise InvalidError(f"The name {path} must end in {endings}.", "unknown_format")
    return format


def _redline(connection: Connection, redline: Redline, format: str) -> bytes:
    # Tracked changes need the text that stayed too, which only the server has.
    versions = {"before_id": redline.before.document_id, "after_id": redline.after.document_id}
    return connection.request("POST", f"/v1/redline/export?format={format}", json=versions)
