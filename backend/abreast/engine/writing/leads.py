"""Who is higher, and by how much."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import groupby

from abreast.engine.compare.comparison import Row
from abreast.engine.compare.differences import difference
from abreast.engine.compare.rows import agrees, found_cells
from abreast.engine.planning.scope.question import Goal
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.markup import Citer, escape
from abreast.engine.writing.phrasing import (
    by_wording,
    degree,
    everyone,
    is_counted,
    is_plural,
    level,
    names,
    ranked,
    subject,
    verb,
)
from abreast.engine.writing.scales import in_one_scale
from abreast.text.words import listed


def has_leader(row: Row) -> bool:
    order = ranked(row)
    return bool(order) and len(level(row, order)) < len(order)


def is_dated(row: Row) -> bool:
    return any(cell.unit == "date" for cell in row.cells)


def leading(row: Row, goal: Goal) -> tuple[list[Cell], str]:
    """The cells at the end that was asked for, and what they have: "the higher rent"."""
    order = ranked(row)[:: -1 if goal == "lowest" else 1]
    how = degree(row, goal != "lowest", of_many=len(order) > 2)
    return level(row, order), f"{how} {subject(row)}"


def leaders(rows: Sequence[Row], goal: Goal, citer: Citer) -> list[str]:
    """A sentence for each document that leads, with the margin over the runner-up."""
    leads = defaultdict(list)
    for row in rows:
        top, _ = leading(row, goal)
        leads[f"{names(top, citer)} {verb(top, 'has', 'have')}"].append(row)
    said = []
    for who, own in leads.items():
        parts = [_margin(row, goal, citer, is_alone=len(own) == 1) for row in own]
        said.append(f"{who} {listed(parts)}.")
    return said


def _margin(row: Row, goal: Goal, citer: Citer, is_alone: bool) -> str:
    top, what = leading(row, goal)
    order = ranked(row)[:: -1 if goal == "lowest" else 1]
    second = order[len(top)]
    by = f"by {gap(top[0], second)}"
    if len(order) > 2:
        side = "below" if goal == "lowest" else "above"
        by = f"{gap(top[0], second)} {side} {citer.name(second.document_id)}"
    return what + (f", {by}" if is_alone else f" ({by})") + citer.marks([*top, second])


def gap(first: Cell, second: Cell) -> str:
    """Their difference without its direction."""
    row = in_one_scale(Row("", (first, second), difference(first, second)))
    size = row.difference.text if row.difference else ""
    size = re.sub(r"[+−]| later$| earlier$| \(.*\)$", "", size)
    points = " percentage point" if size == "1 pp" else " percentage points"
    return escape(re.sub(r" pp\b", points, size))


def percent(row: Row) -> Decimal | None:
    """The table's own: the first document against the second. Not of losses or percentages."""
    own = row.difference
    if not own or not own.percent or own.unit == "pp":
        return None
    if any(isinstance(cell.value, Decimal) and cell.value < 0 for cell in row.cells):
        return None
    return own.percent.quantize(Decimal("0.1"), ROUND_HALF_UP) or None


def proportions(rows: Sequence[Row], citer: Citer) -> str:
    """ "Elm is 4% above Oak on rent, and 9% below on deposit". Empty if no row has a percentage."""
    shares = [(share, row) for row in rows if (share := percent(row))]
    if not shares:
        return ""
    first, second = (citer.name(cell.document_id) for cell in shares[0][1].cells)
    lead = shares[0][0]
    shares.sort(key=lambda pair: pair[0] * lead < 0)
    sides: list[str] = []
    for is_above, run in groupby(shares, lambda pair: pair[0] > 0):
        side = ("above" if is_above else "below") + ("" if sides else f" {second}")
        parts = [
            f"{abs(share).normalize():,f}%{'' if n else ' ' + side} on {subject(row)}"
            for n, (share, row) in enumerate(run)
        ]
        sides.append(listed(parts))
    return f"{first} is {', and '.join(sides)}"


def opening(row: Row) -> str:
    if is_counted(row):
        return f"The number of {subject(row)} is"
    return f"The {subject(row)} {'are' if is_plural(row) else 'is'}"


def stated(row: Row, citer: Citer, cells: Sequence[Cell] = ()) -> str:
    """For values with no higher or lower."""
    cells = cells or found_cells(row)
    if agrees(row) and len(cells) == len(row.cells):
        who = everyone(cells).lower()
        return f"{opening(row)} the same in {who}: {escape(cells[0].text)}{citer.marks(cells)}."
    parts = [
        f"{escape(group[0].text)}{citer.marks(group)} for {names(group, citer)}"
        for group in by_wording(cells)
    ]
    return f"{opening(row)} {listed(parts)}."
