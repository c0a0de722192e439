"""Sentences on a row of clauses: the edit if there is one, else the words that decide."""

from collections.abc import Sequence
from dataclasses import replace

from abreast.engine.compare.clause_diff import (
    EXCEPTION,
    FIGURE,
    Contrast,
    clause_edits,
    clause_figures,
    contrasts,
)
from abreast.engine.compare.comparison import Row
from abreast.engine.compare.rows import agrees, found_cells, is_clause
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.markup import Citer, escape
from abreast.engine.writing.phrasing import by_wording, matter, names, quoted, verb
from abreast.text.words import listed

QUOTE_WORDS = 30
FEW_WORDS = 4
LONGEST_CELL = 60
SHORTEST_CELL = 12


def shortened(rows: Sequence[Row], most_words: int) -> list[Row]:
    """The clauses of a table share so many words. Each keeps its opening and what sets it apart;
    its citation keeps the whole."""
    count = sum(is_clause(cell) for row in rows for cell in row.cells)
    room = min(max(most_words // max(count, 1), SHORTEST_CELL), LONGEST_CELL)

    def short(cell: Cell, row: Row) -> Cell:
        if not is_clause(cell) or len(cell.text.split()) <= room:
            return cell
        return replace(cell, text=Contrast(cell, found_cells(row)).excerpt(room, from_start=True))

    return [replace(row, cells=tuple(short(cell, row) for cell in row.cells)) for row in rows]


def clause_verdict(row: Row, cells: Sequence[Cell], citer: Citer) -> str:
    """Where one short sentence can tell how the clauses stand. Else empty."""
    opening = f"On {matter(row)}, "
    if len(cells) > 1 and agrees(row):
        return f"{opening}{names(cells, citer)} use the same words{citer.marks(cells)}."
    if len(cells) == 2 and (changes := clause_edits(*cells)):
        first, second = cells
        return (
            f"{opening}{citer.name(first.document_id)} says "
            f"{listed([quoted(edit.first) for edit in changes])}{citer.mark(first.citation)} "
            f"where {citer.name(second.document_id)} says "
            f"{listed([quoted(edit.second) for edit in changes])}{citer.mark(second.citation)}."
        )
    parts = [
        f"{citer.name(cell.document_id)} names {escape(own)}{_marks([cell], citer)}"
        for cell, own in zip(cells, clause_figures(cells), strict=False)
    ]
    return f"{opening}{listed(parts)}." if parts else ""


def deciding_words(cells: Sequence[Cell], citer: Citer, room: int = QUOTE_WORDS) -> str:
    """A sentence that quotes each side, in so many words."""
    parts = []
    for group in by_wording(cells):
        others = [cell for cell in cells if cell not in group]
        said = quoted(Contrast(group[0], others).excerpt(room))
        marks = _marks(group, citer)
        parts.append(f"{names(group, citer)} {verb(group, 'says', 'say')} {said}{marks}")
    return "; ".join(parts) + "."


def describe_clauses(row: Row, cells: Sequence[Cell], citer: Citer, room: int = QUOTE_WORDS) -> str:
    verdict = clause_verdict(row, cells, citer)
    return verdict or f"On {matter(row)}, {deciding_words(cells, citer, room)}"


def what_differs(row: Row, citer: Citer) -> str:
    """One small insertion outright, or what only one of the clauses does."""
    cells = found_cells(row)
    changes = clause_edits(*cells) if len(cells) == 2 else []
    if len(changes) == 1 and not (changes[0].added and changes[0].removed):
        words = changes[0].added or changes[0].removed
        if len(words.split()) <= FEW_WORDS:
            edit, where = ("adds", "to") if changes[0].added else ("drops", "from")
            name = citer.name(cells[1].document_id)
            return f"{name} {edit} {quoted(words)} {where} the clause on {matter(row)}."
    if changes:
        return f"the clauses on {matter(row)} are otherwise the same."
    parts, has_figures = [], False
    for own in contrasts(cells):
        has_figures |= any(point.sort == FIGURE and not point.is_alone for point in own.points)
        alone = {point.sort: point.key for point in reversed(own.points) if point.is_alone}
        does = ["makes an exception"] * (EXCEPTION in alone)
        does += [f"names a figure ({escape(alone[FIGURE])})"] if FIGURE in alone else []
        if does:
            parts.append(f"only that of {citer.name(own.cell.document_id)} {listed(does)}")
    what = "their figures" if has_figures else "wording"
    return "; ".join([f"the clauses on {matter(row)} differ in {what}", *parts]) + "."


def _marks(cells: Sequence[Cell], citer: Citer) -> str:
    return "".join(citer.mark(own) for cell in cells for own in (cell.citation, *cell.continued))
