"""A later report that gives another figure for an earlier report's period."""

import re
from collections.abc import Callable, Sequence
from itertools import permutations
from weakref import WeakKeyDictionary

from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.columns import columns_of
from abreast.engine.compare.differences import difference, period_of
from abreast.engine.reading.cell import Cell
from abreast.text.numbers import is_year
from abreast.text.words import unpunctuated

ROUNDING = 0.05
"""In percent. One report may print thousands and the next millions."""
# Reports of one issuer repeat each other's rows in their prior-year columns. Those of two issuers
# hardly ever have one label with one figure of three digits.
FEWEST_REPEATED = 2
LEAST_REPEATED_SHARE = 0.02

_THREE_DIGITS = re.compile(r"[1-9]\d\d")
_NO_DIGITS = re.compile(r"\D+")
_figures: WeakKeyDictionary[DocumentIndex, frozenset[tuple[str, str]]] = WeakKeyDictionary()


def restatement_notes(
    documents: Sequence[DocumentIndex],
    cells: Sequence[Cell],
    read_year: Callable[[DocumentIndex, int], Cell],
) -> list[str]:
    """Notes for one row. `read_year` reads the row's aspect for a given year."""
    notes = []
    periods = [period_of(cell) for cell in cells]
    for old, new in permutations(range(len(cells)), 2):
        then, now = periods[old], periods[new]
        if not (then and now and then.year < now.year and then.months == now.months):
            continue
        if not _has_column(documents[new], cells[new], then.year):
            continue
        if not same_issuer(documents[old], documents[new]):
            continue
        again = read_year(documents[new], then.year)
        period = period_of(again)
        if not (period and period.is_like(then) and again.citation):
            continue
        change = difference(again, cells[old])
        if again.label == cells[new].label and abs(float(change.percent or 0)) >= ROUNDING:
            names = [column.name for column in columns_of(documents)]
            notes.append(
                f"{names[new]} restates the figure for {then.year} as {again.text} "
                f"(page {again.citation.page}); {names[old]} gave {cells[old].text}."
            )
    return notes


def _has_column(document: DocumentIndex, cell: Cell, year: int) -> bool:
    page = cell.citation.page if cell.citation else None
    tables = (p.table for p in document.passages if p.page == page and p.table)
    entries = (entry for table in tables for row in table.rows for entry in row.entries)
    return any(str(year) in entry.header for entry in entries)


def same_issuer(one: DocumentIndex, other: DocumentIndex) -> bool:
    a, b = _labelled_figures(one), _labelled_figures(other)
    return len(a & b) >= max(FEWEST_REPEATED, LEAST_REPEATED_SHARE * min(len(a), len(b)))


def _labelled_figures(document: DocumentIndex) -> frozenset[tuple[str, str]]:
    if document not in _figures:
        rows = (
            (unpunctuated(row.label), passage.text, row.entries)
            for passage in document.passages
            for row in (passage.table.rows if passage.table else ())
        )
        _figures[document] = frozenset(
            (label, digits)
            for label, text, entries in rows
            for entry in entries
            if _THREE_DIGITS.match(digits := _NO_DIGITS.sub("", text[entry.start : entry.end]))
            and not is_year(digits)
        )
    return _figures[document]
