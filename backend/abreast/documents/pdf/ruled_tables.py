"""Ruled tables whose cells wrap. Only the rules say which lines belong to one row."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from abreast.documents.pdf.lines import LinePiece, PrintedLine, lines_of
from abreast.documents.pdf.page import SAME_RULE, Rule, Word
from abreast.documents.pdf.printed import PrintedRow, PrintedTable
from abreast.text.numbers import is_figure

FEWEST_ROWS = 3
LONGEST_CELL = 120
"""In words. A box with more frames a column of prose."""

Cells = list[list[PrintedLine]]


@dataclass(frozen=True)
class _RuledBand:
    """The space between two level rules, and the upright ones that cross it."""

    top: float
    bottom: float
    edges: list[float]


def ruled_parts(
    lines: list[PrintedLine], rules: Sequence[Rule]
) -> Iterator[PrintedTable | list[PrintedLine]]:
    """A page from top to bottom: such tables, and the lines between them."""
    for bands in _grids(rules):
        top, bottom, edges = bands[0].top, bands[-1].bottom, bands[0].edges
        level = [line for line in lines if top <= _middle(line) < bottom]
        words = [word for line in level for word in line.words]
        if any(word.x1 < edges[0] or word.x0 > edges[-1] for word in words):
            continue
        rows = [cells for band in bands if any(cells := _cells(band, level))]
        if _needs_its_rules(rows):
            yield [line for line in lines if _middle(line) < top]
            yield _table(rows)
            lines = [line for line in lines if _middle(line) >= bottom]
    yield lines


def _middle(line: PrintedLine) -> float:
    return (line.y0 + line.y1) / 2


def _distinct(places: Iterable[float]) -> list[float]:
    kept: list[float] = []
    for place in sorted(places):
        if not kept or place - kept[-1] > SAME_RULE:
            kept.append(place)
    return kept


def _grids(rules: Sequence[Rule]) -> list[list[_RuledBand]]:
    """Runs of bands with the same columns."""
    upright = [rule for rule in rules if rule.y1 - rule.y0 > SAME_RULE]
    levels = _distinct(rule.y0 for rule in rules if rule.x1 - rule.x0 > SAME_RULE)
    grids: list[list[_RuledBand]] = []
    for top, bottom in pairwise(levels if upright else ()):
        edges = _distinct(rule.x0 for rule in upright if rule.y0 < (top + bottom) / 2 < rule.y1)
        if len(edges) < 3:
            continue
        if not (grids and _continues(grids[-1][-1], top, edges)):
            grids.append([])
        grids[-1].append(_RuledBand(top, bottom, edges))
    return grids


def _continues(above: _RuledBand, top: float, edges: list[float]) -> bool:
    if above.bottom != top or len(above.edges) != len(edges):
        return False
    return all(abs(a - b) <= SAME_RULE for a, b in zip(above.edges, edges, strict=True))


def _cells(band: _RuledBand, lines: Sequence[PrintedLine]) -> Cells:
    columns: list[list[Word]] = [[] for _ in band.edges[1:]]
    for line in lines:
        for word in line.words if band.top <= _middle(line) < band.bottom else ():
            columns[bisect(band.edges[1:-1], (word.x0 + word.x1) / 2)].append(word)
    return [lines_of(words) for words in columns]


def _needs_its_rules(rows: Sequence[Cells]) -> bool:
    """Figures one under the other in a box are rows that have no rule between them."""
    entries = [cell for row in rows for cell in row[1:]]
    is_stacked = any(sum(is_figure(line.pieces[-1].text) for line in cell) > 1 for cell in entries)
    longest = max((sum(len(line.words) for line in c) for row in rows for c in row), default=0)
    wraps = any(len(cell) > 1 for cell in entries)
    return len(rows) >= FEWEST_ROWS and wraps and not is_stacked and longest <= LONGEST_CELL


def _table(rows: Sequence[Cells]) -> PrintedTable:
    pieces = [[_piece(cell) for cell in row] for row in rows]
    titles = [line for cell in rows[0] for line in cell]
    has_header = not _has_figure(pieces[0][1:]) and (
        len(rows[0]) > 2 or all(line.bold for line in titles)
    )
    headers = [piece.text if piece and has_header else "" for piece in pieces[0]]
    body = pieces[has_header:]
    # "If you have a test | Imaging | 20%": the first column only groups the labels in the second.
    is_grouped = len(headers) > 3 and not _has_figure(row[1] for row in body)
    is_grouped = is_grouped and not all(row[0] for row in body)
    printed, section, first = [], "", int(is_grouped)
    for row in body:
        if is_grouped and row[0]:
            section = row[0].text
            printed.append(PrintedRow(row[0], [], section))
        filled = [(p, h) for p, h in list(zip(row, headers, strict=True))[first + 1 :] if p]
        if row[first] or filled:
            entries, over = [piece for piece, _ in filled], [header for _, header in filled]
            printed.append(PrintedRow(row[first], entries, section, over).with_worded_label())
    header = [PrintedLine([word for line in titles for word in line.words])] if has_header else []
    return PrintedTable(header, printed)


def _piece(cell: Sequence[PrintedLine]) -> LinePiece | None:
    return LinePiece([word for line in cell for word in line.words]) if cell else None


def _has_figure(pieces: Iterable[LinePiece | None]) -> bool:
    return any(is_figure(word.text) for piece in pieces if piece for word in piece.words)
