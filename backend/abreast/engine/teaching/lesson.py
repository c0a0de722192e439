"""What a column's examples teach: which mark of another document is most like theirs."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from math import dist, exp, log
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from abreast.documents.facts.fact import Place
from abreast.engine.reading.cell import Cell
from abreast.engine.teaching.marks import LONGEST_NAME, Bag, Family, Mark, Marks
from abreast.engine.teaching.selection import Part, places_in

WEIGHTS = Path(__file__).with_name("weights.json")
MOST_EXAMPLES = 12
WHOLE_DOCUMENT = 12
"""In passages. Of a longer one, the next two say how many are read."""
LIKE_AN_EXAMPLE = 4
LIKE_THE_COLUMN = 3
MOST_SPANS = 5
"""For each example and passage."""

# Set on kinds of document left out of the fit. `training.teaching` prints what they give there.
OFFERED = 0.2
"""The probability from which a mark is offered for a cell that has no sure value."""
OVERRULES = 0.4
"""And for one that has."""
Weights = Mapping[str, Mapping[str, float]]
"""By feature, for "values" and for "clauses"."""


@dataclass(frozen=True, eq=False)
class Example:
    mark: Mark
    cell: Cell
    """As the person left it."""
    reading: Cell
    """As the ordinary reader had it."""


@dataclass(frozen=True)
class Field:
    """The marks that compete for one cell, and a row of features for each. A last row stands for
    "none of them"."""

    marks: Sequence[Mark]
    names: Sequence[str]
    table: NDArray[np.float32]


@dataclass(frozen=True)
class LikeliestMark:
    mark: Mark
    probability: float
    example: Example
    """The one that it is most like."""

    def improves(self, cell: Cell, is_same: bool) -> bool:
        """The same value is only offered for a cell that is unsure of it."""
        if cell.status == "unsure":
            return self.probability >= OFFERED
        return self.probability >= OVERRULES and not is_same


class Lesson:
    def __init__(self, examples: Sequence[Example], weights: Weights | None = None) -> None:
        """Examples are all clauses or all values: the fewer sort is left out."""
        clauses = [own for own in examples if own.mark.family == "clause"]
        self.sort = "clauses" if 2 * len(clauses) > len(examples) else "values"
        others = [own for own in examples if own not in clauses]
        self.examples = (clauses if self.sort == "clauses" else others)[:MOST_EXAMPLES]
        self._weights = weights
        # How the ordinary reader did on the examples, from -1 to 1.
        hits = [own.mark.says(own.reading) for own in self.examples]
        self._trust = (2 * sum(hits) - len(hits)) / (len(hits) + 1)

    def find(self, marks: Marks, reading: Cell) -> LikeliestMark | None:
        if not (field := self.field(marks, reading)).marks:
            return None
        field, weights = self.with_reading(field, reading), (self._weights or _fitted())[self.sort]
        scores = field.table @ np.array([weights.get(name, 0) for name in field.names])
        mark, probability = likeliest(field.marks, scores)

        def nearness(example: Example) -> float:
            alike = _likeness(example.mark, mark)
            return sum(own * weights.get(f"mean.{name}", 0) for name, own in alike.items())

        return LikeliestMark(mark, probability, max(self.examples, key=nearness))

    def field(self, marks: Marks, reading: Cell) -> Field:
        rivals = self._rivals(marks, reading) if marks.document.passages else []
        if not rivals:
            return Field((), (), np.zeros((1, 0), np.float32))
        pairs = [[_likeness(own.mark, mark) for own in self.examples] for mark in rivals]
        alike = np.array([[[*own.values()] for own in row] for row in pairs], np.float32)
        # The mean is what the examples have in common, and the best is the same form again.
        nearest = alike[np.arange(len(alike)), alike.sum(axis=2).argmax(axis=1)]
        counts = Counter(mark.read.answer for mark in rivals)
        own = [_alone(mark, counts[mark.read.answer]) for mark in rivals]
        table = np.hstack([alike.mean(axis=1), nearest, [[*row.values()] for row in own]])
        names = [f"{how}.{name}" for how in ("mean", "best") for name in pairs[0][0]]
        table = np.pad(table, ((0, 1), (0, 0))).astype(np.float32)
        return Field(rivals, [*names, *own[0]], table)

    def with_reading(self, field: Field, reading: Cell) -> Field:
        """Adds what the ordinary reader's cell says for each mark, and for none."""
        is_read = np.array([mark.says(reading) for mark in field.marks])
        is_other = np.array([any(map(m.says, reading.candidates)) for m in field.marks])
        is_found, is_silent = reading.status == "found", reading.status == "not_stated"
        for_marks = {
            "reader.found": is_read * is_found,
            "reader.confidence": is_read * (reading.confidence or 0.5),
            "reader.trusted": is_read * self._trust,
            "reader.candidate": is_other & ~is_read,
        }
        for_none = {
            "none": 1,
            "none.found": is_found,
            "none.not_stated": is_silent,
            "none.trusted": is_silent * self._trust,
            **{f"none.{own}": own == self.examples[0].mark.family for own in get_args(Family)},
        }
        added = np.zeros((len(field.table), len(for_marks) + len(for_none)), np.float32)
        added[:-1, : len(for_marks)] = np.column_stack([*for_marks.values()])
        added[-1, len(for_marks) :] = [*for_none.values()]
        names = [*field.names, *for_marks, *for_none]
        return Field(field.marks, names, np.hstack([field.table, added]))

    def _rivals(self, marks: Marks, reading: Cell) -> list[Mark]:
        positions, families = self._positions(marks, reading), set[str]()
        for example in self.examples:
            is_bare = example.mark.family != "date" and not example.cell.unit
            is_code = is_bare and re.fullmatch(r"\S*\d{3}\S*", example.cell.text)
            families |= {"words", "figure"} if is_code else {example.mark.family}
        if self.sort == "clauses":
            found = [mark for at in positions for mark in marks.clauses(at)]
        else:
            found = [mark for at in positions for mark in marks.at(at)]
            found += [mark for at in positions for mark in self._spans(marks, at)]
        return [*{mark.key: mark for mark in found if mark.family in families}.values()]

    def _spans(self, marks: Marks, position: int) -> Iterator[Mark]:
        """Words that are no fact: an example's own, and those between its neighbours."""
        text = marks.document.passages[position].text
        for mark in (own.mark for own in self.examples if own.mark.family == "words"):
            own = r"\s+".join(map(re.escape, mark.fact.text.split()))
            patterns = [rf"(?<!\w)({own})(?!\w)"]
            if any(map(str.isalpha, mark.before[:2])):
                lead = r"\s*".join(map(_token, mark.before[1::-1]))
                stop = _token(mark.after[0]) if mark.after else "$"
                span = rf"\S+?(?: \S+?){{0,{LONGEST_NAME - 1}}}?"
                patterns.append(rf"(?<!\w){lead}\s*+(?<!\w)({span})(?: ?{stop}(?!\w)|\n|$)")
            for pattern in patterns:
                for found in [*re.finditer(pattern, text, re.I)][:MOST_SPANS]:
                    yield marks.words([Place(position, *found.span(1))])

    def _positions(self, marks: Marks, reading: Cell) -> list[int]:
        document = marks.document
        if len(document.passages) <= WHOLE_DOCUMENT:
            return [*range(len(document.passages))]
        found = _best(marks.pool.keyword_scores, LIKE_THE_COLUMN)
        cited = (own.citation for own in (reading, *reading.candidates) if own.citation)
        parts = [Part(own.page, own.boxes[:1]) for own in cited]
        found += [place.position for place in places_in(document.passages, parts)]
        for mark in (example.mark for example in self.examples):
            for names in (("label", "near"), ("sentence", "row", "heading", "text")):
                query = [term for name in names for term in mark.bags[name]]
                count = max(LIKE_AN_EXAMPLE // len(self.examples), 2)
                found += _best(document.keywords.scores(query), count)
            if mark.fact.passage.page == 1 or mark.habits["opening"]:
                found += marks.pool.structure.opening[:WHOLE_DOCUMENT]
                found.append(min(mark.fact.position, len(document.passages) - 1))
        return sorted({*found})


def likeliest(marks: Sequence[Mark], scores: NDArray[np.floating]) -> tuple[Mark, float]:
    """By the share of all the marks that give one answer, or quote one clause."""
    odds = np.exp(scores - scores.max())
    shares = (odds / odds.sum())[:-1].tolist()
    totals: dict[Hashable, float] = defaultdict(float)
    for mark, share in zip(marks, shares, strict=True):
        totals[mark.read.answer] += share
    at = max(range(len(marks)), key=lambda at: (totals[marks[at].read.answer], shares[at]))
    best = marks[at]

    def agrees(mark: Mark) -> bool:
        if best.family == "clause":
            return any(a.overlaps(b) for a in best.fact.places for b in mark.fact.places)
        if best.family == "words" and mark.fact.places[0].overlaps(best.fact.places[0]):
            return mark.read.agrees_with(best.read)
        return mark.read.answer == best.read.answer

    return best, sum(share for mark, share in zip(marks, shares, strict=True) if agrees(mark))


def _alone(mark: Mark, repeats: int) -> dict[str, float]:
    """What speaks for a mark whatever the examples look like."""
    fact, around, matcher = mark.fact, mark.fact.around, mark.marks.pool.matcher
    texts = fact.sentence.text, around.header, around.row, around.section
    labels = (own.text for own in fact.labels)
    return {
        "column.fit": mark.read.match.fit,
        "column.words": matcher.recall(*map(matcher.found, (*texts, *labels))),
        "column.heading": matcher.recall(matcher.found(fact.passage.heading)),
        "column.type": mark.marks.pool.type_fit(fact),
        "mark.repeats": log(repeats),
        "mark.is_shared": 1 - 1 / repeats,
        "mark.depth": log(1 + fact.position),
    }


def _likeness(example: Mark, mark: Mark) -> dict[str, float]:
    """Each from 0 to 1."""
    bags, habits = mark.bags, mark.habits
    alike = {name: _cosine(own, bags[name]) for name, own in example.bags.items()}
    same = {f"same_{name}": float(own == habits[name]) for name, own in example.habits.items()}
    place = same["same_page"] * exp(-12 * dist(example.corner, mark.corner))
    depths = (own.fact.position / len(own.marks.document.passages) for own in (example, mark))
    return {
        **alike,
        **same,
        "same_words": example.family == "words" and example.read.answer == mark.read.answer,
        "place": place,
        "form": place * alike["passage"],
        "across": exp(-12 * abs(example.corner[0] - mark.corner[0])) * (not mark.fact.in_prose),
        "depth": exp(-5 * abs(next(depths) - next(depths))),
        "length": _ratio(len(example.fact.text), len(mark.fact.text)),
        "size": _size(example, mark),
    }


def _size(*marks: Mark) -> float:
    sizes = [own.read.value.magnitude for own in marks if own.read.value]
    figures = [abs(float(own)) for own in sizes if not isinstance(own, date)]
    return _ratio(*figures) ** 0.3 if len(figures) == len(marks) else 0


def _ratio(a: float, b: float) -> float:
    return min(a, b) / max(a, b) if a or b else 1


def _cosine(a: Bag, b: Bag) -> float:
    return sum(a[token] * b[token] for token in a.keys() & b.keys())


def _token(token: str) -> str:
    return r"\d[\d,./]*+" if token == "9" else "" if token == "\n" else re.escape(token)


def _best(scores: NDArray[np.float64], count: int) -> list[int]:
    return [int(at) for at in np.argsort(-scores, kind="stable")[:count] if scores[at] > 0]


@cache
def _fitted() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_text())
    return weights
