"""Holding cells and search hits against labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from abreast.engine.magnitudes import in_common_units
from abreast.engine.reading.cell import NOT_STATED, Cell
from abreast.interfaces.admin.evaluation.labels import CellLabel, SearchLabel
from abreast.text.values.prose import find_values
from abreast.text.values.value import YEAR_UNIT
from abreast.text.words import words

HITS = 5
TOLERANCE = Decimal("0.005")
"""So that a label may be rounded: "$32.8 billion" for 32,765 million."""
TIME_TOLERANCE = Decimal("0.02")
"""A month is 30 days, or a little more."""

Verdict = Literal["right", "wrong", "unsure", "missed"]
VERDICTS: tuple[Verdict, ...] = ("right", "wrong", "unsure", "missed")


@dataclass(frozen=True)
class Outcome:
    group: str
    document: str
    asked: str
    expected: str
    got: str
    verdict: Verdict


def cell_outcome(label: CellLabel, cell: Cell) -> Outcome:
    verdict: Verdict = "unsure"
    if cell.status == "found":
        verdict = "right" if any(_agrees(cell, text) for text in label.accepted) else "wrong"
    elif cell.status == "not_stated":
        verdict = "missed" if label.accepted else "right"
    group = label.aspect if label.accepted else f"{label.aspect} (not stated)"
    got = cell.text + (f", page {cell.citation.page}" if cell.citation else "")
    expected = " or ".join(label.accepted) or NOT_STATED
    return Outcome(group, label.document.name, label.aspect, expected, got, verdict)


def search_outcome(label: SearchLabel, pages: Sequence[int]) -> Outcome:
    expected, got = (f"pages {', '.join(map(str, p))}" for p in (sorted(label.pages), pages))
    verdict: Verdict = "missed" if label.pages.isdisjoint(pages) else "right"
    return Outcome("search", label.document.name, label.question, expected, got, verdict)


def totals(outcomes: Sequence[Outcome]) -> dict[str, Counter[Verdict]]:
    groups: dict[str, Counter[Verdict]] = {}
    for outcome in sorted(outcomes, key=lambda outcome: outcome.group):
        groups.setdefault(outcome.group, Counter())[outcome.verdict] += 1
    return groups


def _agrees(cell: Cell, expected: str) -> bool:
    if cell.value is None:
        return f" {' '.join(words(expected))} " in f" {' '.join(words(cell.text))} "
    for value in (mention.value for mention in find_values(expected)[:1]):
        unit = value.unit if value.unit not in (None, YEAR_UNIT) else cell.unit
        other = replace(cell, value=value.magnitude, unit=unit, per=value.per or cell.per)
        got, wanted = in_common_units([cell, other])
        if got is not None and wanted is not None:
            share = TIME_TOLERANCE if unit != cell.unit else TOLERANCE
            is_exact = unit in ("date", YEAR_UNIT)
            return abs(got - wanted) <= (0 if is_exact else share * abs(wanted))
    return False
