"""From candidates to a cell: found, unsure or not stated."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from math import log

from abreast.compare.cells.candidate import Candidate
from abreast.compare.comparison import NOT_STATED, Cell, Status
from abreast.compare.magnitudes import with_value
from abreast.documents.passage import Passage
from abreast.text import listed

FOUND = 5.2
UNSURE = 4.0
CLEAR_LEAD = 0.4
"""A different answer that comes closer than this to the best makes the cell unsure."""
AGREEMENT = 0.5
"""For each doubling of the pages that give the same answer."""
MOST_CANDIDATES = 3


@dataclass(frozen=True)
class Verdict:
    cell: Cell
    passage: Passage | None = None
    """The one that the cell cites."""


def decide(
    document_id: str, candidates: Iterable[Candidate], searched: Sequence[int], is_clause: bool
) -> Verdict:
    ranked = _ranked(candidates)
    if not ranked or ranked[0].points < UNSURE:
        return Verdict(Cell(document_id, "not_stated", NOT_STATED, searched_pages=tuple(searched)))
    best, *others = ranked
    # Two passages on one subject are not rival answers.
    contested = bool(others) and not is_clause and best.points - others[0].points < CLEAR_LEAD
    plausible = [other for other in others if other.points >= UNSURE - 1][:MOST_CANDIDATES]
    if best.points >= FOUND and not contested:
        cell = as_cell(document_id, best, "found")
    else:
        cell, plausible = as_cell(document_id, best, "unsure"), [best, *plausible]
    readings = tuple(as_cell(document_id, candidate, "unsure") for candidate in plausible)
    return Verdict(replace(cell, candidates=readings), best.passage)


def contenders(candidates: Iterable[Candidate]) -> float:
    """The points that another answer must be able to reach to change the verdict."""
    best = max((candidate.points for candidate in candidates), default=0)
    return max(best - CLEAR_LEAD, UNSURE)


def is_foregone(at_least: Sequence[Candidate], at_most: Sequence[Candidate]) -> bool:
    """Whether the same clause wins, or none, wherever the points fall between these bounds."""
    hopeful = _ranked(at_most)
    if not hopeful or hopeful[0].points < UNSURE:
        return True
    sure = max(at_least, key=lambda candidate: candidate.points, default=None)
    if sure is None or sure.points < FOUND:
        return False
    rivals = (c for c in at_most if (c.passage, c.span) != (sure.passage, sure.span))
    return all(rival.points < sure.points for rival in _ranked(rivals))


def joined_by_quote(candidates: Iterable[Candidate]) -> list[Candidate]:
    """For an aspect with several answers, such as the parties: one candidate for each sentence."""
    groups: list[list[Candidate]] = []
    for candidate in (candidate for candidate in candidates if candidate.points >= UNSURE):
        if beside := [group for group in groups if _share_words(group[0], candidate)]:
            beside[0].append(candidate)
        else:
            groups.append([candidate])
    joined = []
    for group in groups:
        group.sort(key=lambda candidate: candidate.passage.text.find(candidate.text))
        span = min(c.span[0] for c in group), max(c.span[1] for c in group)
        text = listed(list(dict.fromkeys(candidate.text for candidate in group)))
        best = max(group, key=lambda candidate: candidate.points)
        # One name alone is most likely half the answer.
        points = best.points if text != best.text else UNSURE
        joined.append(replace(best, points=points, text=text, span=span))
    return joined


def _share_words(a: Candidate, b: Candidate) -> bool:
    return a.passage is b.passage and a.span[0] < b.span[1] and b.span[0] < a.span[1]


def as_cell(document_id: str, candidate: Candidate, status: Status) -> Cell:
    citation = candidate.passage.cite(document_id, *candidate.span)
    cell = Cell(
        document_id,
        status,
        candidate.text,
        label=candidate.label,
        period=candidate.period,
        origin="ocr" if candidate.passage.ocr else "text",
        citation=replace(citation, locator=candidate.locator or citation.locator),
    )
    return with_value(cell, candidate.value) if candidate.value else cell


def _ranked(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The best candidate for each answer, best first."""
    by_answer: dict[object, list[Candidate]] = defaultdict(list)
    for candidate in sorted(candidates, key=lambda candidate: -candidate.points):
        answer = next((a for a, same in by_answer.items() if _agrees(candidate, same[0])), None)
        by_answer[answer or candidate.answer].append(candidate)
    ranked = []
    for same in by_answer.values():
        pages = {c.passage.page for c in same if c.points >= max(same[0].points - 3, UNSURE)}
        pages.add(same[0].passage.page)
        ranked.append(
            replace(same[0], points=same[0].points + AGREEMENT * log(min(len(pages), 4), 2))
        )
    return sorted(ranked, key=lambda candidate: -candidate.points)


def _agrees(other: Candidate, best: Candidate) -> bool:
    if other.value or best.value:
        return _rounds(other, best)
    # "South Austin, Texas" is in "Austin, Texas", but West Virginia is not in Virginia.
    shorter, longer = sorted((other.words, best.words), key=len)
    return len(shorter) > 1 and longer[-len(shorter) :] == shorter


def _rounds(loose: Candidate, exact: Candidate) -> bool:
    """ "$32.8 billion" in the text is the statement's 32,765, and no rival to it."""
    a, b = loose.value, exact.value
    if not (a and b) or a.unit != b.unit or not isinstance(a.magnitude, Decimal):
        return False
    assert isinstance(b.magnitude, Decimal)
    return abs(a.magnitude - b.magnitude) <= _rounding(a.magnitude)


@lru_cache(maxsize=1_000)
def _rounding(figure: Decimal) -> Decimal:
    """How far off a figure may be by its last digit. Below 0 for one digit, which says little."""
    digits = figure.normalize().as_tuple()
    if len(digits.digits) < 2 or not isinstance(digits.exponent, int):
        return Decimal(-1)
    return Decimal(10) ** digits.exponent / 2
