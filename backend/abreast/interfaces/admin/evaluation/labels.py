"""A file of known answers. docs/accuracy.md describes it."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from abreast.documents.formats.decoding import decode
from abreast.errors import InvalidError

_COLUMNS = "document, aspect and expected, or document, question and pages"


@dataclass(frozen=True)
class CellLabel:
    document: Path
    aspect: str
    accepted: tuple[str, ...]
    """Empty when the document does not state it."""


@dataclass(frozen=True)
class SearchLabel:
    document: Path
    question: str
    pages: frozenset[int]


Label = CellLabel | SearchLabel


def read_labels(path: Path) -> list[Label]:
    try:
        text, _ = decode(path.read_bytes())
    except OSError as error:
        raise _bad(path, f"it cannot be opened ({error.strerror})") from error
    separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    rows = csv.DictReader(io.StringIO(text.lstrip(), newline=""), delimiter=separator)
    labels = []
    try:
        for row in rows:
            if None in row:
                raise ValueError("there are too many fields; put quotes around one with a comma")
            fields = {name.strip().lower(): (field or "").strip() for name, field in row.items()}
            if any(fields.values()):
                labels.append(_label(fields, path.parent))
    except (ValueError, csv.Error) as error:
        raise _bad(path, f"on line {rows.line_num}, {error}") from error
    if not labels:
        raise _bad(path, f"it has no rows. It needs the columns {_COLUMNS}")
    return labels


def _label(fields: dict[str, str], folder: Path) -> Label:
    name = fields.get("document")
    if name and not (folder / name).is_file():
        raise ValueError(f"{folder / name} is not a file")
    if name and fields.get("aspect") and "expected" in fields:
        accepted = [part.strip() for part in fields["expected"].split("|")]
        stated = tuple(text for text in accepted if text and text.lower() != "not stated")
        return CellLabel(folder / name, fields["aspect"], stated)
    pages = frozenset(map(int, re.findall(r"\d+", fields.get("pages", ""))))
    if name and fields.get("question") and pages:
        return SearchLabel(folder / name, fields["question"], pages)
    raise ValueError(f"fill in {_COLUMNS}")


def _bad(path: Path, cause: str) -> InvalidError:
    return InvalidError(f"{path} cannot be used: {cause}.", "bad_labels")
