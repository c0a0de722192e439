"""Cells in sentences, with no language model: the answer first, then the documents' own words."""

from collections.abc import Iterator, Sequence

from abreast.documents.facts.clauses import abridged
from abreast.documents.passage import Citation
from abreast.engine.compare.clause_diff import full_text
from abreast.engine.compare.comparison import Column, Row
from abreast.engine.compare.rows import is_clause
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.findings import gaps, working
from abreast.engine.writing.markup import Citer, Paragraph, escape
from abreast.engine.writing.phrasing import in_sentence, is_question, matter, names, quoted, subject

LONGEST_LABEL = 8
WORDS = 200
"""Of all the quotes in an answer."""
FEWEST_WORDS = 30
SENTENCE_WORDS = 12
"""A shorter quote holds the value and nothing more."""


def describe_rows(
    rows: Sequence[Row], columns: Sequence[Column], is_brief: bool = False
) -> Iterator[Paragraph]:
    """A paragraph for each document that states something, then what is missing. `is_brief` leaves
    out guesses that are whole clauses, for a caller that quotes passages itself."""
    citer = Citer(columns)
    found = {cell: row for row in reversed(rows) for cell in row.cells if cell.status == "found"}
    room = max(WORDS // max(len(found), 1), FEWEST_WORDS)
    for column in columns:
        own = [
            (c, row) for c, row in reversed(found.items()) if c.document_id == column.document_id
        ]
        if own:
            is_quoted = len(found) * FEWEST_WORDS <= WORDS
            yield citer.paragraph(
                *(_cell_sentence(cell, row, citer, room * is_quoted) for cell, row in own)
            )
    doubted = [row for row in rows if any(cell.status == "unsure" for cell in row.cells)]
    missing = [
        s
        for row in (rows if len(rows) <= 2 else doubted)
        for s in gaps(row, citer, is_brief, len(rows) == 1)
    ]
    if missing:
        yield citer.paragraph(*missing)


def describe_verdicts(cells: Sequence[Cell], columns: Sequence[Column]) -> Iterator[Paragraph]:
    """Yes or no first, then the clause that decides it."""
    citer, groups = Citer(columns), dict[str, list[Cell]]()
    for cell in sorted(cells, key=lambda cell: (cell.answer or cell.status) != "yes"):
        groups.setdefault(cell.text, []).append(cell)
    ordered = sorted(groups.items(), key=lambda group: group[1][0].status != "found")
    if len(groups) == 1:
        where = ", in both" if len(cells) == 2 else ", in all" * (len(cells) > 2)
        lead = f"**{cells[0].text}**{where}."
    else:
        (first, those), *others = ordered
        parts = [f"**{text.lower()}** in {names(own, citer)}" for text, own in others]
        lead = f"**{first}**, in {names(those, citer)}; {'; '.join(parts)}."
    quoted_cells = [cell for _, own in ordered for cell in own if cell.citation]
    room = max(WORDS // max(len(quoted_cells), 1), FEWEST_WORDS)
    if not quoted_cells:
        yield Paragraph(f"{lead} No passage in {names(cells, citer)} seems to deal with this.")
    for n, cell in enumerate(quoted_cells):
        why = [escape(own) for own in cell.why if cell.answer]
        verb = "says" if cell.answer else "comes nearest with"
        words = f"{citer.name(cell.document_id)} {verb} {_quote(cell, citer, room)}."
        yield citer.paragraph(lead * (not n), *why, words)


def describe_absence(nearest: Citation | None, columns: Sequence[Column]) -> Paragraph:
    if nearest is None:
        return Paragraph("No passage answers this. Try other words, or attach another document.")
    citer = Citer(columns)
    return citer.paragraph(
        f"No passage clearly answers this. The nearest is in {citer.name(nearest.document_id)}: "
        f"{quoted(abridged(nearest.quote, 2 * FEWEST_WORDS))}{citer.mark(nearest)}."
    )


def _cell_sentence(cell: Cell, row: Row, citer: Citer, room: int) -> str:
    name = citer.name(cell.document_id)
    if is_clause(cell):
        about = "" if is_question(row) else f"On {matter(row)}, "
        return f"{about}{name} says {_quote(cell, citer, max(room, FEWEST_WORDS))}."
    value = f"**{escape(cell.text)}**{f' ({escape(cell.period)})' if cell.period else ''}"
    if cell.formula:
        return f"{escape(row.aspect.rstrip('?'))} in {name}: {value}. {working(cell, citer)}"
    what = "" if is_question(row) and not cell.period else f"the {_label(cell, row)} as "
    quote = cell.citation.quote if cell.citation else ""
    is_sentence = len(quote.split()) >= SENTENCE_WORDS and sum(map(str.islower, quote.split())) > 6
    words = f": {quoted(abridged(quote, room))}" if room and is_sentence else ""
    return f"{name} gives {what}{value}{citer.mark(cell.citation)}{words}."


def _quote(cell: Cell, citer: Citer, room: int) -> str:
    marks = "".join(map(citer.mark, (cell.citation, *cell.continued)))
    return quoted(abridged(full_text(cell), room)) + marks


def _label(cell: Cell, row: Row) -> str:
    """As printed, so that the reader can tell which figure was taken for the one asked about."""
    is_short = 0 < len((cell.label or "").split()) <= LONGEST_LABEL
    return in_sentence(cell.label) if cell.label and is_short else subject(row)
