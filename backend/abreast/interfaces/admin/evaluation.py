"""Measuring the product on documents whose answers the user knows.

docs/accuracy.md describes the file of labels.
"""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from abreast.documents.formats.decoding import decode
from abreast.engine.magnitudes import in_common_units
from abreast.engine.reading.cell import NOT_STATED, Cell
from abreast.errors import InvalidError
from abreast.platform.storage.constants import LOCAL_OWNER
from abreast.text.values.prose import find_values
from abreast.text.values.value import YEAR_UNIT
from abreast.text.words import words

if TYPE_CHECKING:
    from abreast.app import App

_COLUMNS = "document, aspect and expected, or document, question and pages"

HITS = 5
TOLERANCE = Decimal("0.005")
"""So that a label may be rounded: "$32.8 billion" for 32,765 million."""
TIME_TOLERANCE = Decimal("0.02")
"""A month is 30 days, or a little more."""

Verdict = Literal["right", "wrong", "unsure", "missed"]
VERDICTS: tuple[Verdict, ...] = ("right", "wrong", "unsure", "missed")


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
        raise _bad_labels(path, f"it cannot be opened ({error.strerror})") from error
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
        raise _bad_labels(path, f"on line {rows.line_num}, {error}") from error
    if not labels:
        raise _bad_labels(path, f"it has no rows. It needs the columns {_COLUMNS}")
    return labels


@dataclass(frozen=True)
class LabelOutcome:
    group: str
    document: str
    asked: str
    expected: str
    got: str
    verdict: Verdict


def evaluate(app: "App", labels: Sequence[Label]) -> list[LabelOutcome]:
    ordered = sorted(labels, key=lambda label: label.document)
    documents = [(path, list(own)) for path, own in groupby(ordered, lambda label: label.document)]
    steps = track(documents, "Reading", console=Console(stderr=True), transient=True)
    return [outcome for path, own in steps for outcome in _outcomes(app, path, own)]


def print_outcomes(outcomes: Sequence[LabelOutcome], as_json: bool) -> None:
    groups = _totals(outcomes)
    if as_json:
        counts = {group: {v: counts[v] for v in VERDICTS} for group, counts in groups.items()}
        print(json.dumps({"totals": counts, "outcomes": list(map(asdict, outcomes))}, indent=2))
        return
    for o in outcomes:
        if o.verdict != "right":
            print(f"{o.verdict}: {o.document}: {o.asked}: expected {o.expected}; got {o.got}")
    table = Table("", "Labels", *(verdict.capitalize() for verdict in VERDICTS), box=None)
    for group, counted in groups.items():
        shares = (f"{counted[verdict] / counted.total():.0%}" for verdict in VERDICTS)
        table.add_row(Text(group), str(counted.total()), *shares)
    Console().print(table)


def cell_outcome(label: CellLabel, cell: Cell) -> LabelOutcome:
    verdict: Verdict = "unsure"
    if cell.status == "found":
        verdict = "right" if any(_agrees(cell, text) for text in label.accepted) else "wrong"
    elif cell.status == "not_stated":
        verdict = "missed" if label.accepted else "right"
    group = label.aspect if label.accepted else f"{label.aspect} (not stated)"
    got = cell.text + (f", page {cell.citation.page}" if cell.citation else "")
    expected = " or ".join(label.accepted) or NOT_STATED
    return LabelOutcome(group, label.document.name, label.aspect, expected, got, verdict)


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


def _bad_labels(path: Path, cause: str) -> InvalidError:
    return InvalidError(f"{path} cannot be used: {cause}.", "bad_labels")


def _outcomes(app: "App", path: Path, labels: Sequence[Label]) -> Iterator[LabelOutcome]:
    with path.open("rb") as content:
        id = app.library.add(LOCAL_OWNER, path.name, content).document.id
    app.library.wait_until_indexed(LOCAL_OWNER, id)
    for label in labels:
        if isinstance(label, CellLabel):
            yield cell_outcome(label, app.comparisons.cell(LOCAL_OWNER, id, label.aspect))
        else:
            hits = app.search(LOCAL_OWNER, label.question, [id], HITS)
            yield _search_outcome(label, [hit.passage.page for hit in hits])


def _search_outcome(label: SearchLabel, pages: Sequence[int]) -> LabelOutcome:
    expected, got = (f"pages {', '.join(map(str, p))}" for p in (sorted(label.pages), pages))
    verdict: Verdict = "missed" if label.pages.isdisjoint(pages) else "right"
    return LabelOutcome("search", label.document.name, label.question, expected, got, verdict)


def _totals(outcomes: Sequence[LabelOutcome]) -> dict[str, Counter[Verdict]]:
    groups: dict[str, Counter[Verdict]] = {}
    for outcome in sorted(outcomes, key=lambda outcome: outcome.group):
        groups.setdefault(outcome.group, Counter())[outcome.verdict] += 1
    return groups


def _agrees(cell: Cell, expected: str) -> bool:
    if cell.value is None:
        return f" {' '.join(words(expected))} " in f" {' '.join(words(cell.text))} "
    for value in (mention.value for mention in find_values(expected)[:1]):
        unit = value.unit if value.unit not in (None, YEAR_UNIT) else cell.unit
        other = replace(cell, value=value.magnitude, unit=unit, per=value.per or cell.per)
        got, wanted = in_common_units([cell, other])
        if got is not None and wanted is not None:
            share = TIME_TOLERANCE if unit != cell.unit else TOLERANCE
            is_exact = unit in ("date", YEAR_UNIT)
            return abs(got - wanted) <= (0 if is_exact else share * abs(wanted))
    return False
