"""What the tools give. Boxes and runners-up would only fill the assistant's context."""

from dataclasses import dataclass

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Row
from abreast.engine.reading.cell import Cell, Status
from abreast.features.redline.changes import Change, ChangeKind
from abreast.interfaces.client.shapes import Answer


@dataclass(frozen=True)
class Listed:
    id: str
    name: str
    pages: int | None
    status: str
    warnings: list[str]


@dataclass(frozen=True)
class Passage:
    document: str
    page: int
    text: str


@dataclass(frozen=True)
class Answered:
    markdown: str
    citations: list[Passage]
    warnings: list[str]


@dataclass(frozen=True)
class Quote:
    page: int
    text: str


@dataclass(frozen=True)
class Value:
    document: str
    status: Status
    text: str
    source: Quote | None


@dataclass(frozen=True)
class Aspect:
    aspect: str
    values: list[Value]
    difference: str | None
    notes: list[str]


@dataclass(frozen=True)
class Compared:
    rows: list[Aspect]
    only_in_one: list[Passage]
    warnings: list[str]


@dataclass(frozen=True)
class Edit:
    kind: ChangeKind
    material: bool
    summary: str
    before: Quote | None
    after: Quote | None


@dataclass(frozen=True)
class Changes:
    overview: str
    total: int
    changes: list[Edit]


def brief_answer(answer: Answer, names: dict[str, str]) -> Answered:
    rows = answer.comparison.rows if answer.comparison else ()
    cited = [*(cell.citation for row in rows for cell in row.cells), *answer.citations]
    quotes = (Passage(names.get(c.document_id, c.document_id), c.page, c.quote) for c in cited if c)
    return Answered(answer.markdown, [*dict.fromkeys(quotes)], [w.text for w in answer.warnings])


def brief_row(row: Row, names: dict[str, str]) -> Aspect:
    summary = row.difference or row.spread
    values = [_value(cell, names[cell.document_id]) for cell in row.cells]
    return Aspect(row.aspect, values, summary.text if summary else None, list(row.notes))


def _value(cell: Cell, name: str) -> Value:
    return Value(name, cell.status, cell.text, _quote(cell.citation))


def brief_change(change: Change) -> Edit:
    before, after = _quote(change.before), _quote(change.after)
    return Edit(change.kind, change.material, change.summary, before, after)


def _quote(citation: Citation | None) -> Quote | None:
    return Quote(citation.page, citation.quote) if citation else None
