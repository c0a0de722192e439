"""The share of a column that is right after 0, 1 and 3 examples, on your own labels.

    python -m benchmarks.teaching LABELS.csv [--cache FOLDER]

The labels are those of `abreast evaluate`, and an aspect that is stated in four documents or more
is a column. Examples are drawn at random, every offer is approved, and only the other rows count.
It takes about a second for each label the first time, and less with what FOLDER then keeps.
"""

import argparse
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from abreast.documents.facts.names import NameFinder
from abreast.engine.reading.candidates import Pool
from abreast.engine.reading.cell import Cell, with_value
from abreast.engine.reading.senses import aspect_in
from abreast.engine.teaching.lesson import Example, Lesson
from abreast.engine.teaching.marks import Marks
from abreast.engine.teaching.selection import places_of
from abreast.interfaces.admin.evaluation import CellLabel, cell_outcome, read_labels
from benchmarks.readings import Readings

COUNTS = (1, 3)
DRAWS = 5
PASSAGES_LOOKED_AT = 40


@dataclass(eq=False)
class Row:
    marks: Marks
    reading: Cell
    accepted: tuple
    """Empty when the document does not state it."""
    agrees: Callable[[Cell], bool]
    is_clause: bool = False

    def is_right(self, cell):
        if not self.accepted:
            return cell.status == "not_stated"
        return cell.status == "found" and self.agrees(cell)

    def has_answer(self, mark):
        cell = Cell("", "found", mark.read.text)
        return self.is_right(with_value(cell, mark.read.value) if mark.read.value else cell)

    @cached_property
    def example(self):
        """A person confirms a right reading, or else selects the label's value on the page."""
        cell = replace(self.reading, status="found")
        if not (cell.citation and self.is_right(cell)):
            cell = (places := self._selected()) and self.marks.selected(places).selection(places)
        mark = cell and self.is_right(cell) and self.marks.cited(cell, self.is_clause)
        return Example(mark, cell, self.reading) if mark else None

    def _selected(self):
        """A label does not say where its value stands: it is taken by the column's own words."""
        marks, pool = self.marks, self.marks.pool
        passages, matcher = marks.document.passages, pool.matcher
        likeliest = sorted(range(len(passages)), key=lambda at: -pool.keyword_scores[at])
        positions = sorted({*likeliest[:PASSAGES_LOOKED_AT], *pool.structure.opening})
        found = (m for at in positions for m in (marks.clauses if self.is_clause else marks.at)(at))
        right = [mark for mark in found if not mark.end and self.has_answer(mark)]
        quoted = (places_of(passages, own) for own in self.accepted if isinstance(own, str))

        def promise(mark):
            fact = mark.fact
            texts = (fact.sentence.text, fact.around.row, *(own.text for own in fact.labels))
            return round(matcher.recall(*map(matcher.found, texts)), 1), -fact.position

        if not right:
            ends = (m for at in positions for m in marks.at(at) if m.end and self.has_answer(m))
            end = max(ends, key=promise, default=None)
            return _half(end) if end else next(filter(None, quoted), None)
        best = max(right, key=promise).fact.places[0]
        within = (mark for mark in right if mark.fact.places[0].overlaps(best))
        mark = (max if self.is_clause else min)(within, key=lambda mark: len(mark.fact.text))
        is_padded = mark.family == "words" and len(mark.fact.text.split()) > 3
        alone = is_padded and [own for own in self.accepted if len(str(own).split()) == 1]
        at, start, end = mark.fact.places[0]
        first = passages[at].text.lower().find(str(alone[0]).lower(), start, end) if alone else -1
        return (
            [best._replace(start=first, end=first + len(alone[0]))]
            if first >= 0
            else mark.fact.places
        )


def _half(end):
    """The words of a range that give this end of it."""
    place, figures = end.fact.places[0], [*re.finditer(r"[-–−]?[\d.,]*\d", end.fact.text)]
    start, stop = figures[-(end.end > 0)].span() if figures else (0, len(end.fact.text))
    return [place._replace(start=place.start + start, end=place.start + stop)]


class Rows:
    def __init__(self, folder):
        self._readings = Readings(folder)
        self._names = NameFinder(self._readings.glossary.listed)

    def row(self, name, content, aspect, *label):
        document, glossary = self._readings.document(name, content), self._readings.glossary
        pool = Pool(aspect_in(aspect, [document], glossary), document, glossary, self._names, None)
        return Row(Marks(pool), self._readings.cell(document, aspect), *label)


def lessons(rows, count, draws=DRAWS):
    """The examples, and the other rows. A value that cannot be found on its page is no example."""
    for seed in range(draws):
        shuffled = random.Random(seed).sample(rows, len(rows))
        teachers = []
        for row in shuffled:
            teachers += [row] if len(teachers) < count and row.accepted and row.example else []
        if teachers:
            yield [row.example for row in teachers], [row for row in rows if row not in teachers]


def outcome(row, finding):
    """What approving the offer, if there is one, does to a row."""
    is_offered = bool(finding and finding.improves(row.reading, finding.mark.says(row.reading)))
    before = row.is_right(row.reading)
    after = row.is_right(finding.mark.cell) if is_offered else before
    return Counter(
        rows=1,
        before=before,
        after=after,
        offers=is_offered,
        wrong=is_offered and not after,
        spoilt=before and not after,
    )


def measure(rows, count, weights=None, draws=DRAWS):
    total = Counter()
    for examples, others in lessons(rows, count, draws):
        lesson = Lesson(examples, weights)
        for row in others:
            total += outcome(row, lesson.find(row.marks, row.reading))
    return total


def report(name, count, total):
    rows, offers = total["rows"] or 1, total["offers"]
    print(
        f"{name[:36]:36} {count} example{'s' * (count > 1):1}: {total['before'] / rows:4.0%} right "
        f"before, {total['after'] / rows:4.0%} after, of {total['rows']:4}; "
        f"{total['wrong']:3} of {offers:3} offers wrong; "
        f"{total['spoilt']:2} of {total['before']:3} right cells spoilt",
        flush=True,
    )


def columns_of(labels, folder):
    by_aspect, rows = defaultdict(list), Rows(folder)
    for label in labels:
        if isinstance(label, CellLabel):
            by_aspect[label.aspect].append(label)

    def row(label):
        def agrees(cell):
            return cell_outcome(label, cell).verdict == "right"

        path = label.document
        return rows.row(path.name, path.read_bytes(), label.aspect, label.accepted, agrees)

    for aspect, own in by_aspect.items():
        if sum(bool(label.accepted) for label in own) > max(COUNTS):
            yield aspect, [*map(row, own)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the documents and their first readings")
    arguments, totals = parser.parse_args(), defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder:
        labels = read_labels(arguments.labels)
        for aspect, rows in columns_of(labels, arguments.cache or Path(folder)):
            for count in COUNTS:
                report(aspect, count, total := measure(rows, count))
                totals[count] += total
    if not totals:
        parser.error(f"no aspect is stated in more than {max(COUNTS)} documents")
    for count, total in totals.items():
        report("All columns", count, total)


if __name__ == "__main__":
    main()
