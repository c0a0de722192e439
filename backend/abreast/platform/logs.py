"""Log records as JSON or as text, with their request's id and without anything from a document."""

import json
import logging
import re
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Literal

from abreast.errors import AbreastError

LogFormat = Literal["auto", "json", "text"]

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_QUOTED = re.compile("“.*”", re.S)
"""Messages put names of files, titles and other people's words in these quotes."""
_DATABASE_DRIVERS = ("sqlite3", "psycopg")


def log_from(level: int, format: LogFormat = "text") -> None:
    """Abreast's own records from `level` up go to stderr, with other libraries' warnings."""
    is_json = format == "json" or (format == "auto" and not sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines() if is_json else TextLines())
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("abreast").setLevel(level)
    # DBOS writes in a format of its own, unless its logger already has a handler.
    logging.getLogger("dbos").addHandler(logging.NullHandler())


def described(error: BaseException) -> str:
    """Its type, and its message only if that cannot hold the data that was being worked on."""
    kind = type(error)
    is_bad_value = any(parent.__name__ == "DataError" for parent in kind.__mro__)
    is_database = kind.__module__.startswith(_DATABASE_DRIVERS) and not is_bad_value
    if isinstance(error, AbreastError | OSError | ImportError) or is_database:
        return _masked(f"{kind.__name__}: {error}").splitlines()[0]
    return kind.__name__


def trace_of(error: BaseException) -> str:
    """A traceback, from the first cause on, with each error `described`."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link and link not in chain:
        chain.insert(0, link)
        members = link.exceptions if isinstance(link, BaseExceptionGroup) else ()
        link = members[0] if members else link.__cause__ or link.__context__
    parts = ("".join(traceback.format_tb(one.__traceback__)) + described(one) for one in chain)
    return "Traceback, first cause first:\n" + "\n".join(parts)


class JsonLines(logging.Formatter):
    """A record's `extra={"fields": {...}}` become keys of its line."""

    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields(record), default=str)


class TextLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        line = "{time} {level} {logger}: {message}".format_map(fields)
        shown = ("time", "level", "logger", "message", "error")
        line += "".join(f" {key}={value}" for key, value in fields.items() if key not in shown)
        return f"{line}\n{fields['error']}" if "error" in fields else line


def _fields(record: logging.LogRecord) -> dict[str, object]:
    error = record.exc_info[1] if record.exc_info else None
    fields = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "message": _masked(record.getMessage().strip()),
        "request_id": request_id.get(),
        **getattr(record, "fields", {}),
        "error": error and trace_of(error),
    }
    return {key: value for key, value in fields.items() if value is not None}


def _masked(text: str) -> str:
    return _QUOTED.sub("“…”", text)
