"""Choosing the rows when the user names no aspect."""

from collections.abc import Sequence
from decimal import Decimal

from rapidfuzz.distance import Indel

from abreast.compare.cells.clauses import body_of, clause
from abreast.compare.cells.source import source_of
from abreast.compare.cells.verdict import as_cell
from abreast.compare.comparison import Cell, Row
from abreast.compare.differences import wording
from abreast.compare.magnitudes import in_common_units
from abreast.compare.pairing import Cluster
from abreast.compare.rows import is_clause, make_row
from abreast.documents.outline import topic
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.retriever import Hit
from abreast.text import words

MOST_ROWS = 12
MOST_SECTIONS = 60


def sections(document: DocumentIndex) -> list[Hit]:
    """The first passage of prose under each heading."""
    source = source_of(document)
    firsts: dict[str, Hit] = {}
    for position, passage in enumerate(document.passages):
        if len(firsts) < MOST_SECTIONS and not passage.table and body_of(source, position):
            firsts.setdefault(passage.heading or str(position), Hit(document, position, 0))
    return list(firsts.values())


def clause_row(cluster: Cluster, documents: Sequence[DocumentIndex]) -> Row | None:
    """Paired passages as a row, if every document has one and a heading names them."""
    subject = next(filter(None, (topic(hit.passage.heading) for hit in cluster.hits)), None)
    if not subject or len(cluster.hits) < len(documents):
        return None
    bodies = [body_of(source_of(hit.document), hit.position) for hit in cluster.hits]
    if not all(bodies):
        return None
    pairs = zip(documents, bodies, strict=True)
    return make_row(subject, [as_cell(d.id, clause(body, 0), "found") for d, body in pairs])


def chosen(rows: Sequence[Row], alike_first: bool) -> list[Row]:
    """Values before clauses, and the largest differences first."""
    distinct = {
        tuple(cell.citation and (cell.citation.quote, cell.text) for cell in row.cells): row
        for row in reversed(rows)
    }
    gaps = {row: _gap(row.cells) for row in reversed(distinct.values())}

    def order(row: Row) -> tuple[bool, bool, float]:
        gap = gaps[row]
        return (
            bool(gap) == alike_first,
            any(map(is_clause, row.cells)),
            gap if alike_first else -gap,
        )

    ordered = sorted(gaps, key=order)
    values = [row for row in ordered if not any(map(is_clause, row.cells))]
    return (ordered if len(values) < MOST_ROWS else values)[: MOST_ROWS + 3]


def _gap(cells: Sequence[Cell]) -> float:
    """From 0 for the same to 1 for nothing alike."""
    numbers = [number for number in in_common_units(cells) if number is not None]
    if len(numbers) > 1:
        size = Decimal(3650) if cells[0].unit == "date" else max(map(abs, numbers))
        return min(float((max(numbers) - min(numbers)) / size), 1) if size else 0
    if not any(map(is_clause, cells)):
        return float(len({wording(cell.text) for cell in cells}) > 1)
    first, *others = (words(cell.citation.quote if cell.citation else "") for cell in cells)
    return max(Indel.normalized_distance(first, other) for other in others)
