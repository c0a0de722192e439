"""Rows and sentences of the documents, as a report's paragraphs."""

from collections.abc import Sequence
from itertools import groupby

from abreast.documents.facts.clauses import abridged
from abreast.engine.compare.clause_diff import full_text
from abreast.engine.compare.comparison import Row
from abreast.engine.compare.rows import found_cells, is_clause
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.markup import Citer, Paragraph, escape, pipe_table
from abreast.engine.writing.phrasing import cited, is_question, quoted
from abreast.engine.writing.scales import in_one_scale
from abreast.features.reports.statements import Statement, tidied

MOST_COLUMNS = 4
"""With more documents, each gets a line of the table."""
LONGEST_HEADING = 8


def has_clauses(row: Row) -> bool:
    return any(map(is_clause, found_cells(row)))


def row_sentence(row: Row, citer: Citer, words: int = 0) -> str:
    """`words` is the room for each clause."""

    def said(cell: Cell) -> str:
        name = citer.name(cell.document_id)
        if not is_clause(cell):
            return f"{name} gives **{escape(cell.text)}**{citer.mark(cell.citation)}"
        marks = "".join(map(citer.mark, (cell.citation, *cell.continued)))
        return f"{name} says {quoted(abridged(tidied(full_text(cell)), words))}{marks}"

    lead = "" if is_question(row) else f"{escape(row.aspect)}: "
    return f"{lead}{'; '.join(map(said, found_cells(in_one_scale(row))))}."


def rows_table(rows: Sequence[Row], citer: Citer) -> list[Paragraph]:
    def shown(cell: Cell) -> str:
        missing = "Could not tell" if cell.status == "unsure" else "Not stated"
        return cited(cell, citer) if cell.status == "found" else missing

    if not (rows := [in_one_scale(row) for row in rows]):
        return []
    ids = citer.document_ids
    # The chat may have read only some of the documents.
    cells = [
        [next((c for c in row.cells if c.document_id == id), Cell(id, "unsure", "")) for id in ids]
        for row in rows
    ]
    aspects, names = [escape(row.aspect) for row in rows], list(map(citer.name, ids))
    if len(ids) > MOST_COLUMNS:
        header, lines = (
            ["Document", *aspects],
            zip(names, map(list, zip(*cells, strict=True)), strict=True),
        )
    else:
        header, lines = ["Metric", *names], zip(aspects, cells, strict=True)
    body = [[title, *map(shown, own)] for title, own in lines]
    return [citer.paragraph(pipe_table(header, body))]


def quotations(statements: Sequence[Statement], citer: Citer, lead: str = "") -> list[Paragraph]:
    """A paragraph for each heading of each document, the best first, in reading order within."""

    def source(own: Statement) -> tuple[str, str]:
        return own.document.id, own.heading

    sources = [source(own) for own in statements]
    ordered = sorted(statements, key=lambda own: (sources.index(source(own)), own.clause.places))
    told: list[Paragraph] = []
    for (id, heading), group in groupby(ordered, source):
        under = f", {escape(heading)}" if 0 < len(heading.split()) <= LONGEST_HEADING else ""
        said = (f"{quoted(own.text)}{''.join(map(citer.mark, own.citations))}." for own in group)
        told.append(citer.paragraph(lead * (not told), f"*{citer.name(id)}{under}:*", *said))
    return told
