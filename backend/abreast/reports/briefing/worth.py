"""How much a sentence tells, in points, whatever the topic."""

import re

from abreast.documents.outline import topic
from abreast.documents.passage import Passage
from abreast.reports.briefing.catalogue import Phrase, catalogue, phrases
from abreast.reports.briefing.quotable import EXPLAINS, FIGURE, LEANS
from abreast.text import sentences
from abreast.values.periods import years_in

EASY = 45
"""In words. A longer sentence is hard to take in."""

_MOVES = re.compile(r"\b(?:increased|decreased|grew|declined|driven by|[Gg]rowth was)\b")
_POINTS_BACK = re.compile(
    r"\b(?:such(?! as| that)|also|this (?![A-Z]|agreement)|the same|the remaining)\b"
)


def worth_of(text: str, said: set[Phrase]) -> float:
    """Figures, causes and events count for a sentence; routine and length against it."""
    length, listed = text.count(" ") + 1, catalogue()
    figures = len(FIGURE.findall(text))
    worth = 1.2 * bool(figures) + 0.3 * (figures > 1) - 0.25 * max(figures - 6, 0)
    worth += 0.7 * bool(EXPLAINS.search(text))
    worth += 0.6 * min(len(said & phrases(listed.telling)), 2)
    worth -= 1.2 * min(len(said & phrases(listed.routine)), 3)
    worth -= 1.2 * bool(_POINTS_BACK.search(sentences(text)[0]))
    worth -= 2.0 * bool(LEANS.search(sentences(text)[0]))
    worth -= 0.04 * max(length - EASY, 0) + 0.15 * max(14 - length, 0)
    return worth


def timeliness(text: str, passage: Passage, year: int | None) -> float:
    """A report also retells earlier years, and a change with no date may be any period's."""
    if not year:
        return 0
    if years := years_in(text):
        return 0.5 - bool(re.search(r"\bquarter\b", text)) / 2 if max(years) >= year else -2
    if not (_MOVES.search(text) or "percent" in text):
        return 0
    around = years_in(f"{topic(passage.heading)} {passage.text}")
    return -0.8 - 1.5 * (max(around, default=year) < year or "quarter" in passage.text)
