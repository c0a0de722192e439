"""The answer to a standard question with no language model: the documents' own words."""

from collections.abc import Iterator, Sequence

from abreast.compare.comparison import Column, Row
from abreast.compare.rows import is_clause
from abreast.documents.passage import Citation
from abreast.engine.reading.cell import Cell
from abreast.writing.findings import gaps
from abreast.writing.markup import Citer, Paragraph, escape
from abreast.writing.phrasing import in_sentence, is_question, matter, quoted, subject

LONGEST_LABEL = 8


def tell_rows(rows: Sequence[Row], columns: Sequence[Column]) -> Iterator[Paragraph]:
    """A paragraph for each document that states something, then what is missing."""
    citer = Citer(columns)
    for position, column in enumerate(columns):
        name, said = citer.name(column.document_id), []
        cells: dict[Cell, Row] = {}
        for row in rows:
            cells.setdefault(row.cells[position], row)
        for cell, row in cells.items():
            if cell.status != "found":
                continue
            mark = citer.mark(cell.citation)
            if is_clause(cell):
                said.append(f"On {matter(row)}, {name} says {quoted(cell.text)}{mark}.")
            else:
                period = f" ({escape(cell.period)})" if cell.period else ""
                value = f"**{escape(cell.text)}**{period}"
                what = "" if is_question(row) else f"the {_label(cell, row)} as "
                said.append(f"{name} gives {what}{value}{mark}.")
        if said:
            yield citer.paragraph(*said)
    doubted = [row for row in rows if any(cell.status == "unsure" for cell in row.cells)]
    if missing := [s for row in (rows if len(rows) <= 2 else doubted) for s in gaps(row, citer)]:
        yield citer.paragraph(*missing)


def tell_quotes(citations: Sequence[Citation], columns: Sequence[Column]) -> Iterator[Paragraph]:
    citer = Citer(columns)
    for citation in citations:
        name = citer.name(citation.document_id)
        yield citer.paragraph(f"{name} says {quoted(citation.quote)}{citer.mark(citation)}.")


def tell_nothing(nearest: Citation | None, columns: Sequence[Column]) -> Paragraph:
    if nearest is None:
        return Paragraph("No passage answers this. Try other words, or attach another document.")
    citer = Citer(columns)
    return citer.paragraph(
        f"No passage clearly answers this. The nearest is in {citer.name(nearest.document_id)}: "
        f"{quoted(nearest.quote)}{citer.mark(nearest)}."
    )


def _label(cell: Cell, row: Row) -> str:
    """As printed, so that the reader can tell which figure was taken for the one asked about."""
    is_short = 0 < len((cell.label or "").split()) <= LONGEST_LABEL
    return in_sentence(cell.label) if cell.label and is_short else subject(row)
