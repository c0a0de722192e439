"""How strongly a sentence's wording makes one of its values the answer."""

import re
from dataclasses import dataclass
from functools import cached_property

from abreast.compare.cells.anchors import Anchor, find_anchors
from abreast.compare.cells.links import is_linked, is_narrowed
from abreast.compare.cells.periods import years_in
from abreast.compare.cells.respective import in_respective_list
from abreast.compare.cells.source import Sentence
from abreast.compare.cells.wanted import Wanted, contains
from abreast.glossary.cue import SLOT
from abreast.text import Span, terms
from abreast.values.value import FIGURE_KINDS, YEAR_UNIT, Kind, Value

# Points. Wording that ties the value to the aspect is enough to be found. Standing near the
# aspect's name is not: that also takes the reader model's word.
TIED = 6.5
TAGGED = 5.6
LATER_CUE = 0.25
LATEST_CUE = 1.0
WORD_SKIPPED = 0.015
NAMED = 2.4
NEAR = 1.8
NARROWED = -0.5
OF_A_PART = -1.5
LOOK_ALIKE = -3.0
OTHER_PERIOD = -2.0

NEARBY_CHARACTERS = 35

_CHANGE_BEFORE = re.compile(
    r"\b(?:(?:increase|decrease|decline|reduction|growth|rise|fall|change)[sd]?(?: of| by)?"
    r"|grew(?: by)?|rose(?: by)?|fell(?: by)?|up|down|from|compared (?:to|with)|against|by)"
    r" (?:approximately |about )?$",
    re.I,
)
_OF_ONE_PLACE = re.compile(
    r" (?:[a-z]+ )?(?:in|at|outside|within) (?:of )?(?:the )?(?![A-Z][a-z]+ \d)[A-Z]"
)
_ABOUT_CHANGE = frozenset(terms("increase decrease growth escalation change"))


@dataclass(frozen=True)
class Weight:
    points: float
    is_tied: bool
    anchor: Anchor | None


class Wording:
    """One sentence, held against one aspect. `year` is the one that the document reports on."""

    def __init__(self, wanted: Wanted, sentence: Sentence, year: int | None) -> None:
        self._wanted = wanted
        self._sentence = sentence
        self._year = year
        present = {term for term, _ in sentence.terms}
        self._cues = [
            (rank, cue)
            for rank, cue in enumerate(cue for cue in wanted.cues if cue.has_slot)
            if not any(map(present.isdisjoint, cue.needs))
        ]

    @cached_property
    def anchors(self) -> list[Anchor]:
        return find_anchors(self._wanted, self._sentence)

    @property
    def promise(self) -> float:
        """The most points that any of its words could get."""
        strength = max((anchor.strength for anchor in self.anchors), default=0)
        return TIED * max(strength, any(cue.needs for _, cue in self._cues))

    @property
    def may_state_it(self) -> bool:
        return bool(self.anchors) or any(cue.needs for _, cue in self._cues)

    def weigh(self, span: Span, value: Value | None) -> Weight:
        span, year = in_respective_list(self._sentence, span)
        by_label = (self._by_anchor(anchor, span, value) for anchor in self.anchors)
        best = max(by_label, key=lambda weight: weight.points, default=Weight(0, False, None))
        if not best.is_tied and self._is_tagged(span):
            best = Weight(TAGGED, True, None)
        stems = self._with_slot(span)
        if (cued := self._by_cue(stems)) > best.points:
            best = Weight(cued, True, best.anchor if best.is_tied else None)
        points = best.points + self._against(span, best.anchor, value, year)
        if any(cue.find(stems) for cue in self._wanted.ruled_out):
            points += LOOK_ALIKE
        return Weight(points, best.is_tied, best.anchor)

    def is_look_alike(self, span: Span, value: Value | None) -> bool:
        named = [anchor for anchor in self.anchors if anchor.strength == 1]
        narrowed = any(is_narrowed(self._wanted, self._sentence, anchor) for anchor in named)
        return narrowed or self._against(span, None, value, None) < 0

    def _is_tagged(self, span: Span) -> bool:
        """ "Deductible: $500 individual / $900 family" gives the family deductible."""
        before = set(self._sentence.terms_within(0, span[0]))
        before.update(term for row in self._sentence.rows for term in terms(row.label))
        after = self._sentence.terms_within(span[1], span[1] + NEARBY_CHARACTERS)[:1]
        is_adjacent = re.match(r" (?:per |for )?[a-z]", self._sentence.text[span[1] :])
        return bool(is_adjacent) and any(
            len(label) > 1 and [label[0]] == after and before.issuperset(label[1:])
            for label in self._wanted.labels
        )

    def _with_slot(self, span: Span) -> list[str]:
        stems = self._sentence.stems
        before = [stem for stem, (_, end) in stems if end <= span[0]]
        return [*before, SLOT, *(stem for stem, (start, _) in stems if start >= span[1])]

    def _by_cue(self, stems: list[str]) -> float:
        found = [(rank, words) for rank, cue in self._cues if (words := cue.find(stems))]
        costs = (min(LATER_CUE * rank, LATEST_CUE) + WORD_SKIPPED * len(w) for rank, w in found)
        return max(TIED - min(costs, default=TIED), 0)

    def _by_anchor(self, anchor: Anchor, span: Span, value: Value | None) -> Weight:
        wanted, sentence = self._wanted, self._sentence
        if anchor.strength > 0.8 and is_linked(wanted, sentence, anchor, span, value):
            return Weight(TIED - 4 * (1 - anchor.strength), True, anchor)
        between = sentence.terms_within(min(anchor.end, span[1]), max(anchor.start, span[0]))
        distance = len(between) + 0.5 * (span[0] < anchor.start)
        points = anchor.strength * (NAMED + NEAR / (1 + distance / 3))
        return Weight(points + NARROWED * is_narrowed(wanted, sentence, anchor), False, anchor)

    def _against(
        self, span: Span, anchor: Anchor | None, value: Value | None, year: int | None
    ) -> float:
        """For words that mark a look-alike, a change or another year."""
        wanted, sentence = self._wanted, self._sentence
        start, end = (min(span[0], anchor.start), max(span[1], anchor.end)) if anchor else span
        near = sentence.terms_within(start - NEARBY_CHARACTERS, end + NEARBY_CHARACTERS // 2)
        is_figure = value is not None and value.kind in FIGURE_KINDS
        marks = wanted.avoid + wanted.not_plain if is_figure else wanted.avoid
        points = 0.0
        if contains(near, marks):
            points += LOOK_ALIKE
        elif is_figure and contains(sentence.terms_within(0, start), marks):
            points += LOOK_ALIKE / 2
        if not (value and is_figure):
            return points
        is_change = _CHANGE_BEFORE.search(sentence.text, max(span[0] - 40, 0), span[0])
        if is_change and not value.range and wanted.own_terms.isdisjoint(_ABOUT_CHANGE):
            points += LOOK_ALIKE / 1.5
        if value.kind is Kind.COUNT and _OF_ONE_PLACE.match(sentence.text, end):
            points += OF_A_PART
        years = years_in(sentence.text) if value.unit != YEAR_UNIT else []
        if year and not wanted.aspect.year and year < max(years):
            return points + OTHER_PERIOD
        years = [year] if year else years
        if asked := wanted.aspect.year:
            is_asked = asked in years if years else asked == self._year
            points += 0 if is_asked else 2 * OTHER_PERIOD
        elif years and self._year and max(years) < self._year:
            points += OTHER_PERIOD
        return points
