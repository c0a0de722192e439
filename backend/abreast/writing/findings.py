"""What one row shows, in sentences."""

from collections import defaultdict

from abreast.compare.comparison import Cell, Row
from abreast.compare.differences import wording
from abreast.compare.rows import is_clause
from abreast.text import listed
from abreast.values.value import YEAR_UNIT
from abreast.writing.markup import Citer, escape
from abreast.writing.phrasing import cited, degree, level, names, quoted, ranked, subject, verb


def describe(row: Row, citer: Citer) -> list[str]:
    found = [cell for cell in row.cells if cell.status == "found"]
    order = ranked(row)
    sentences = []
    if order and len(level(row, order)) < len(order):
        sentences += _two(row, order, citer) if len(row.cells) == 2 else _many(row, order, citer)
        found = [cell for cell in found if cell not in order]
    if any(map(is_clause, found)):
        sentences += _clauses(row, found, citer)
    elif found:
        sentences.append(_stated(row, found, citer))
    return [*sentences, *gaps(row, citer), *map(escape, row.notes)]


def gaps(row: Row, citer: Citer) -> list[str]:
    """What could not be read."""
    sentences = []
    for cell in row.cells:
        if cell.status == "unsure":
            options = listed([_option(option, citer) for option in cell.candidates], "or")
            name = citer.name(cell.document_id)
            sentences.append(f"The {subject(row)} of {name} is not clear; it may be {options}.")
    if missing := [cell for cell in row.cells if cell.status == "not_stated"]:
        sentences.append(f"Nothing on the {subject(row)} was found in {names(missing, citer)}.")
    return sentences


def _option(cell: Cell, citer: Citer) -> str:
    return quoted(cell.text) + citer.mark(cell.citation) if is_clause(cell) else cited(cell, citer)


def _two(row: Row, order: list[Cell], citer: Citer) -> list[str]:
    high, low = order
    assert row.difference
    gap = row.difference.text.replace("+", "").replace("−", "").replace(" pp", " percentage points")
    gap = gap.removesuffix(" later").removesuffix(" earlier")
    sentence = (
        f"{citer.name(high.document_id)} has {degree(row, highest=True)} {subject(row)}: "
        f"{cited(high, citer)} against {cited(low, citer)} for {citer.name(low.document_id)}, "
        f"a gap of {escape(gap)}"
    )
    percent = row.difference.percent
    if percent is not None and high.unit not in ("%", YEAR_UNIT) and 0.1 <= abs(percent) < 1000:
        of = citer.name(row.cells[1].document_id)
        sentence += f" ({abs(percent):.1f}% of the figure for {of})"
    return [sentence + "."]


def _many(row: Row, order: list[Cell], citer: Citer) -> list[str]:
    top, bottom = level(row, order), level(row, order[::-1])
    sentences = [
        f"{names(top, citer)} {verb(top, 'has', 'have')} {degree(row, True, of_many=True)} "
        f"{subject(row)}, {cited(top[0], citer)}, and {names(bottom, citer)} "
        f"{degree(row, False, of_many=True)}, {cited(bottom[0], citer)}."
    ]
    if between := [cell for cell in order if cell not in top + bottom]:
        figures = [f"{citer.name(cell.document_id)} at {cited(cell, citer)}" for cell in between]
        sentences.append(f"Between them {verb(between, 'is', 'are')} {listed(figures)}.")
    outliers = [c for c in order if row.spread and c.document_id in row.spread.outliers]
    if outliers:
        sentences.append(
            f"{names(outliers, citer)} {verb(outliers, 'is', 'are')} far from the others."
        )
    return sentences


def _grouped(cells: list[Cell]) -> list[list[Cell]]:
    groups: dict[str, list[Cell]] = defaultdict(list)
    for cell in cells:
        groups[wording(cell.text)].append(cell)
    return list(groups.values())


def _stated(row: Row, cells: list[Cell], citer: Citer) -> str:
    parts = [
        escape(group[0].text)
        + "".join(citer.mark(cell.citation) for cell in group)
        + f" in {'both ' * (len(group) == 2)}{names(group, citer)}"
        for group in _grouped(cells)
    ]
    is_same = row.difference is not None and row.difference.kind == "same"
    return f"The {subject(row)} is {'the same: ' * is_same}{listed(parts)}."


def _clauses(row: Row, cells: list[Cell], citer: Citer) -> list[str]:
    sentences = []
    for n, group in enumerate(_grouped(cells)):
        opening = f"On {subject(row)}, " if n == 0 else ""
        marks = "".join(citer.mark(cell.citation) for cell in group)
        says = verb(group, "says", "both say" if len(group) == 2 else "all say")
        sentences.append(f"{opening}{names(group, citer)} {says} {quoted(group[0].text)}{marks}.")
    if row.difference and row.difference.kind == "text" and len(sentences) == 1:
        sentences.append("The clauses differ after that.")
    return sentences
