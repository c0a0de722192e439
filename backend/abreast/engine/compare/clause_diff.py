"""In which words clauses on one subject differ, so that the difference can be quoted.

Nearly equal clauses have a few edits. Others are told apart by their figures, exceptions,
conditions and negations. Whether they mean the same is not asked here: that is `overlap.judge`.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from abreast.engine.reading.cell import Cell
from abreast.text.diff import changes, shared_in_order
from abreast.text.grammar import STOP_WORDS
from abreast.text.sentences import sentence_spans
from abreast.text.values.display import show
from abreast.text.values.prose import find_values
from abreast.text.values.value import Kind, Mention
from abreast.text.words import listed, terms, unpunctuated

NEARLY_EQUAL = 0.75
"""The share of words, in order, from which one clause reads as an edit of the other."""
MOST_EDITS = 3
LONGEST_EDIT = 25

MOST_FIGURES = 2
# In words.
KEY = 9
OPENING = 22
BEFORE = 6
AFTER = 14
SHORTEST_PIECE = 5
SHORTEST_CUT = 4
ROOMY = 30
"""A shorter excerpt leaves its opening only for a weighty point."""
NOVEL = 2
"""The terms of a phrase that the other clauses must lack, if they too have its sort."""

EDIT, FIGURE, EXCEPTION = "edit", "figure", "exception"
MUTUAL, CONDITION, NEGATION = "mutual", "condition", "negation"

_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*\.?|\(\w{1,3}\))\s+")
_REFERENCE = re.compile(r"\b((?:section|article|clause|paragraph)s?)\s+\d+(?:\.\d+)*", re.I)
_VERB = r"(?:shall|will|may|must|can|agrees?|be|is|are|has|have|means?)"
_TURNING_WORDS = {
    EXCEPTION: r"except|unless|provided(?=,| that| however| further)|other than|excluding"
    r"|without(?! limit)|save (?:that|for|as|where)|(?:does|do|shall|will) not (?:apply|include)",
    MUTUAL: rf"(?:n?either|each|both|no) (?:of the )?part(?:y|ies)(?= (?:\w+ )?{_VERB}\b)"
    r"|mutual(?:ly)?|each other|(?:shall|will|may) each",
    CONDITION: r"subject to|only|(?<!even )if|so long as|in the event|until|upon|to the extent",
    NEGATION: rf"(?:{_VERB} |does |do )?not(?! limited)|cannot|never|in no event|neither|no",
}
"""The words by which English turns a rule, the weightiest sort first."""
_TURNS = {sort: re.compile(rf"\b(?:{words})\b", re.I) for sort, words in _TURNING_WORDS.items()}
_FIGURE_KINDS = (Kind.DURATION, Kind.AMOUNT, Kind.PERCENT)
_RULED = re.compile(r"[-_=]{4,}")
_STOPS = (",", ";", ":", ".")
_LOOSE_ENDS = STOP_WORDS | {"a", "nor", "other", "all"}
_IDLE = frozenset(terms("however further hereto hereof hereunder herein foregoing other party"))


@dataclass(frozen=True)
class ClauseEdit:
    first: str
    second: str
    """Each with a word of context on either side."""
    removed: str
    added: str


@dataclass(frozen=True)
class Distinction:
    sort: str
    at: int
    """The word with which it starts."""
    key: str
    """Its few words."""
    is_own: bool = True
    """The other clauses do not say it."""
    is_alone: bool = False
    """They have nothing of its sort."""

    @property
    def is_weighty(self) -> bool:
        is_figure = self.sort == FIGURE and not self.is_alone
        return self.is_own and (is_figure or self.sort in (EDIT, EXCEPTION))


def clause_key(text: str) -> str:
    """The same for clauses that differ only in their layout and their numbering."""
    return unpunctuated(_REFERENCE.sub(r"\1", _NUMBERING.sub("", text)))


def full_text(cell: Cell) -> str:
    quotes = (citation.quote for citation in (cell.citation, *cell.continued) if citation)
    return " ".join(quotes) or cell.text


def clause_edits(first: Cell, second: Cell) -> list[ClauseEdit]:
    """Empty when the clauses are the same, or too unlike for a list of edits to be read."""
    texts = [_NUMBERING.sub("", full_text(cell)) for cell in (first, second)]
    old, new = (text.split() for text in texts)
    keys = [*map(unpunctuated, old)], [*map(unpunctuated, new)]
    if shared_in_order(*keys) < NEARLY_EQUAL:
        return []
    places = changes(*keys)
    is_at_end = places and (places[-1][0].stop, places[-1][1].stop) == (len(old), len(new))
    # A long clause is quoted only so far, and an edit moves the place where the quote ends.
    if is_at_end and not all(text.endswith(".") for text in texts):
        places.pop()
    found = [
        ClauseEdit(_words(old, was, 1), _words(new, now, 1), _words(old, was), _words(new, now))
        for was, now in places
    ]
    found = [edit for edit in found if clause_key(edit.first) != clause_key(edit.second)]
    is_short = all(len(f"{edit.removed} {edit.added}".split()) <= LONGEST_EDIT for edit in found)
    return found if is_short and len(found) <= MOST_EDITS else []


class Contrast:
    """One cell's clause, held against those of the other cells."""

    def __init__(self, cell: Cell, cells: Sequence[Cell]) -> None:
        self.cell = cell
        self._others = [other for other in cells if other is not cell]
        self._text = _plain(cell)
        self._words = self._text.split()
        self._starts = [word.start() for word in re.finditer(r"\S+", self._text)]
        self._sentences = [self._word_at(start) for start, _ in sentence_spans(self._text)]

    @cached_property
    def points(self) -> list[Distinction]:
        """The most important first: edits, figures that stand against others, exceptions, then all
        else that the others lack, and last the turns that they share."""
        theirs = " ".join(map(_plain, self._others))
        points = [*self._edited(), *self._own_figures(theirs), *self._turns(theirs)]
        return sorted(
            points, key=lambda p: (not p.is_own, not p.is_weighty, p.sort == FIGURE and p.is_alone)
        )

    def excerpt(self, most_words: int, from_start: bool = False) -> str:
        """The phrases that hold its points, each after the opening of its sentence, which says who
        may or may not. `from_start` gives the words to spare to the start of the clause."""
        kept = set(self._opening(0, most_words // 2) if from_start else ())
        points = [point for point in self.points if point.is_own] or self.points
        if from_start:
            # Cut off from its exception, a rule that the others share would read as a ban.
            ruling = (p for p in self.points if p.sort == EXCEPTION and not self._sentence_of(p.at))
            points = [
                replace(p, is_own=True) for p in sorted(ruling, key=lambda p: p.at)[:1]
            ] + points
        for point in points:
            both = self._bridged(kept.union(self._around(point.at, most_words)))
            if len(both) <= most_words and (point.is_weighty or most_words >= ROOMY or not kept):
                kept = both
        if from_start or not kept:
            spare = [at for at in range(len(self._words)) if at not in kept]
            kept = self._bridged(kept.union(spare[: most_words - len(kept)]))
        return self._joined(kept)

    def _bridged(self, kept: set[int]) -> set[int]:
        """With the cuts closed that save too little, or that would drop a negation from the words
        that it governs."""
        for start in [at for at in kept if at - 1 not in kept]:
            near = range(max(start - BEFORE, self._sentence_of(start)), start)
            cut = [n for n in near if _TURNS[NEGATION].match(self._words[n]) and n not in kept]
            start, end = min(cut, default=start), start
            last = max((at for at in kept if at < start), default=-SHORTEST_CUT - 1)
            kept = kept.union(range(last if start - last <= SHORTEST_CUT else start, end))
        return kept

    def _own_figures(self, theirs: str) -> Iterator[Distinction]:
        known = [own.value for own in _figures(theirs)]
        for own in _figures(self._text):
            value = own.value
            if not any((v.magnitude, v.unit) == (value.magnitude, value.unit) for v in known):
                is_alone = all(other.kind is not value.kind for other in known)
                yield Distinction(FIGURE, self._word_at(own.start), show(value), is_alone=is_alone)

    def _turns(self, theirs: str) -> Iterator[Distinction]:
        known = set(terms(theirs))
        for sort, pattern in _TURNS.items():
            is_alone = not pattern.search(theirs)
            for found in pattern.finditer(self._text):
                at = self._word_at(found.start())
                key, novel = self._key(at, len(found[0].split()), known)
                yield Distinction(sort, at, key, is_alone or novel >= NOVEL, is_alone)

    def _edited(self) -> Iterator[Distinction]:
        for edit in clause_edits(self.cell, self._others[0]) if len(self._others) == 1 else ():
            if (start := self._text.find(edit.first)) >= 0:
                yield Distinction(EDIT, self._word_at(start), edit.first)

    def _around(self, at: int, most_words: int) -> list[int]:
        first = self._sentence_of(at)
        near = range(at - 1, max(first, at - min(BEFORE, most_words // 4)) - 1, -1)
        start = next((n + 1 for n in near if self._words[n].endswith(_STOPS)), near.stop + 1)
        opens_phrase = any(_TURNS[sort].match(self._words[at]) for sort in (EXCEPTION, CONDITION))
        end = self._phrase_end(at, min(AFTER, most_words // 2), SHORTEST_PIECE)
        phrase = range(at if opens_phrase else start, end)
        return [*self._opening(first, most_words - len(phrase)), *phrase]

    def _opening(self, first: int, most_words: int) -> range:
        """As far as its verb and what that governs."""
        words = range(first, self._phrase_end(first, min(OPENING, most_words), OPENING))
        verbs = (n for n in words if re.fullmatch(_VERB, self._words[n], re.I))
        return words[: max(next(verbs, words.stop) - first + SHORTEST_PIECE, OPENING // 2)]

    def _phrase_end(self, at: int, most: int, least: int = 2) -> int:
        end = min(at + most, len(self._words), *(n for n in self._sentences if n > at))
        stops = (n + 1 for n in range(at + least - 1, end) if self._words[n].endswith(_STOPS))
        return next(stops, end)

    def _key(self, at: int, turn: int, known: set[str]) -> tuple[str, int]:
        """From a turn of so many words up to terms that the others lack, and their number."""
        key, novel = self._words[at : at + turn], 0
        for word in self._words[at + turn : self._phrase_end(at, KEY + turn, turn + 3)]:
            if novel < NOVEL or (key[-1].istitle() and word.istitle()):
                key.append(word)
                novel += bool(set(terms(word)) - known - _IDLE)
        return _trimmed(key).strip(".()"), novel

    def _joined(self, kept: set[int]) -> str:
        runs: list[range] = []
        for at in sorted(kept):
            goes_on = runs and at == runs[-1].stop
            runs.append(range(runs.pop().start if goes_on else at, at + 1))
        said = ["…"] * (bool(runs) and runs[0].start not in self._sentences)
        for run in runs:
            words = self._words[run.start : run.stop]
            is_cut = run.stop < len(self._words) and run.stop not in self._sentences
            text = _trimmed(words) if is_cut else " ".join(words)
            said += [text, "…"] if is_cut or run is not runs[-1] else [text]
        return " ".join(said)

    def _word_at(self, character: int) -> int:
        return bisect_right(self._starts, character) - 1

    def _sentence_of(self, at: int) -> int:
        return self._sentences[bisect_right(self._sentences, at) - 1]


def contrasts(cells: Sequence[Cell]) -> list[Contrast]:
    return [Contrast(cell, cells) for cell in cells]


def clause_figures(cells: Sequence[Cell]) -> list[str]:
    """Each clause's few figures of one kind, if every clause has some and they differ."""
    stated = [_figures(_plain(cell)) for cell in cells]
    for kind in _FIGURE_KINDS:
        values = ([m.value for m in reversed(own) if m.value.kind is kind] for own in stated)
        figures = [
            [*{(v.magnitude, v.unit): show(v) for v in own}.values()][::-1] for own in values
        ]
        are_few = all(0 < len(own) <= MOST_FIGURES for own in figures)
        if are_few and len({frozenset(own) for own in figures}) > 1:
            return [listed(own) for own in figures]
    return []


def in_brief(first: Cell, second: Cell) -> str:
    """For the table's last column."""
    if figures := clause_figures([first, second]):
        return " vs ".join(figures)
    sides = zip(("First", "Second"), contrasts([first, second]), strict=True)
    best = [(place, point) for place, own in sides for point in own.points[:1]]
    if not any(point.is_own for _, point in best):
        return "Worded differently"
    weighty = [(place, point) for place, point in best if point.is_weighty] or best
    if len(weighty) == 1 and weighty[0][1].is_alone:
        return f"Only the {weighty[0][0].lower()}: {_shown(weighty[0][1])}"
    return "; ".join(f"{place}: {_shown(point)}" for place, point in best)


def _words(words: list[str], part: slice, context: int = 0) -> str:
    return " ".join(words[max(part.start - context, 0) : part.stop + context]).strip(".,;:")


def _shown(point: Distinction) -> str:
    return point.key if point.sort == FIGURE else f"“{point.key}”"


def _trimmed(words: list[str]) -> str:
    end = len(words)
    while end > 1 and words[end - 1].lower().strip(",;:") in _LOOSE_ENDS:
        end -= 1
    return " ".join(words[:end]).rstrip(",;:")


def _plain(cell: Cell) -> str:
    return " ".join(_RULED.sub(" ", full_text(cell)).split())


def _figures(text: str) -> list[Mention]:
    return [own for own in find_values(text) if own.value.kind in _FIGURE_KINDS]
