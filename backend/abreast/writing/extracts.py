"""The answer to a standard question with no language model: the documents' own words."""

from collections.abc import Iterator, Sequence

from abreast.compare.comparison import Column, Row
from abreast.compare.rows import is_clause
from abreast.documents.passage import Citation
from abreast.writing.findings import gaps
from abreast.writing.markup import Citer, Paragraph, escape
from abreast.writing.phrasing import quoted, subject


def tell_rows(rows: Sequence[Row], columns: Sequence[Column]) -> Iterator[Paragraph]:
    """A paragraph for each document that states something, then what is missing."""
    citer = Citer(columns)
    for position, column in enumerate(columns):
        name, said = citer.name(column.document_id), []
        cells = {row.cells[position]: row for row in reversed(rows)}
        for cell, row in reversed(cells.items()):
            if cell.status != "found":
                continue
            mark = citer.mark(cell.citation)
            if is_clause(cell):
                said.append(f"On {subject(row)}, {name} says {quoted(cell.text)}{mark}.")
            else:
                period = f" ({escape(cell.period)})" if cell.period else ""
                value = f"**{escape(cell.text)}**{period}"
                said.append(f"{name} gives the {subject(row)} as {value}{mark}.")
        if said:
            yield citer.paragraph(*said)
    if len(rows) <= 2 and (missing := [s for row in rows for s in gaps(row, citer)]):
        yield citer.paragraph(*missing)


def tell_quotes(citations: Sequence[Citation], columns: Sequence[Column]) -> Iterator[Paragraph]:
    citer = Citer(columns)
    for citation in citations:
        name = citer.name(citation.document_id)
        yield citer.paragraph(f"{name} says {quoted(citation.quote)}{citer.mark(citation)}.")
