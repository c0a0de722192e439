"""Fits the weights by which a column's examples pick a value or a clause in another document.

    python -m training.teaching DATA CACHE

DATA is the folder of public labels. It prints the results on each kind of document with that kind
left out of the fit, and for clauses with the column left out, and then fits on all.
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from abreast.engine.magnitudes import cell_value
from abreast.engine.reading.cell import COULD_NOT_TELL, NOT_STATED, Cell
from abreast.engine.teaching.lesson import WEIGHTS, Field, Lesson, LikeliestMark, likeliest
from benchmarks.teaching import COUNTS, Row, Rows, lessons, outcome, report
from training import public
from training.labels import is_right

DRAWS = 4
CONTRACTS = slice(110, 134)
"""The ordinary reader was fitted on those before them."""
CLAUSES = ("Anti-Assignment", "Cap On Liability", "License Grant", "Audit Rights", "Insurance")
MISLED = 0.7
"""The ordinary reader was fitted on `fields`, and does worse on other kinds. So each draw is made
a second time, with its first choice taken away from this share of the cells."""
ERASED = 0.25
"""Its columns are never partly blank, so this share is made once more without its answer."""
PENALTY = 0.002


@dataclass
class Case:
    kind: str
    column: str
    sort: str
    count: int
    row: Row
    is_made_up: bool
    field: Field
    right: np.ndarray


def columns(data, cache):
    labels, rows = defaultdict(list), Rows(cache)
    for own in public.checked(data, "fields"):
        for label in own.labels:
            labels[own.kind, label.aspect].append((own.name, own.content(), label))
    for name, content, label in _contract_labels(data):
        labels["contracts", label.aspect].append((name, content, label))
    for (kind, aspect), own in labels.items():
        if sum(bool(label.accept) for *_, label in own) > max(COUNTS):
            is_clause = any(label.kind == "clause" for *_, label in own)
            made = (
                rows.row(name, content, aspect, label.accept, partial(_agrees, label), is_clause)
                for name, content, label in own
            )
            yield kind, aspect, [*made]


def _contract_labels(data):
    rows = public._rows(data / "train/cuad.jsonl.gz")
    for number, row in enumerate(
        [r for r in rows if len(r["text"]) < public.LONGEST_CONTRACT][CONTRACTS]
    ):
        marked = row["labels"]
        values = {name: asks for name, asks in public.CONTRACT_VALUES.items() if name != "Parties"}
        labels = [public._contract_value(asks[0], marked[name]) for name, asks in values.items()]
        labels += [
            public._clause(public.CONTRACT_CLAUSES[n][0], marked[n]["spans"]) for n in CLAUSES
        ]
        content = re.sub(r"(?<=\S) {2,}(?=\S)", " ", row["text"]).encode()
        yield from ((f"contract-{number}.txt", content, own) for own in labels if own)


def _agrees(label, cell):
    quotes = " ".join(own.quote for own in (cell.citation, *cell.continued) if own)
    is_clause = label.kind == "clause"
    return is_right(label, (is_clause and quotes) or cell.text, cell_value(cell), is_clause)


def _misled(reading, draw):
    if draw.random() > MISLED:
        return reading
    others = [own for own in reading.candidates if own.text != reading.text]
    if not others:
        return Cell(reading.document_id, "unsure", COULD_NOT_TELL)
    return replace(others[0], status=reading.status, confidence=reading.confidence)


def cases(data, cache):
    draw = random.Random(0)
    for kind, column, rows in columns(data, cache):
        for count in COUNTS:
            for examples, others in lessons(rows, count, DRAWS):
                lesson = Lesson(examples)
                misled = Lesson([replace(e, reading=_misled(e.reading, draw)) for e in examples])
                for row in others:
                    field, reading = lesson.field(row.marks, row.reading), row.reading
                    case = partial(_case, kind, column, count, row)
                    yield case(lesson, field, reading)
                    if kind != "contracts" and field.marks:
                        yield case(misled, field, _misled(reading, draw), is_made_up=True)
                    if kind != "contracts" and field.marks and draw.random() < ERASED:
                        silent = Cell(reading.document_id, "not_stated", NOT_STATED)
                        yield case(lesson, _erased(field, row), silent, is_made_up=True)


def _case(kind, column, count, row, lesson, field, reading, is_made_up=False):
    right = [*map(row.has_answer, field.marks)]
    field = lesson.with_reading(field, reading) if field.marks else field
    right = np.array([*right, not any(right)])
    return Case(kind, column, lesson.sort, count, row, is_made_up, field, right)


def _erased(field, row):
    """Without the sentences and rows that give the answer."""
    gone = {
        mark.fact.around.line or mark.fact.sentence for mark in field.marks if row.has_answer(mark)
    }
    kept = [(mark.fact.around.line or mark.fact.sentence) not in gone for mark in field.marks]
    return Field([*compress(field.marks, kept)], field.names, field.table[[*kept, True]])


def fit(cases):
    """By the likelihood of any right mark. Being like an example never counts against one."""
    cases = [case for case in cases if case.field.marks]
    names = cases[0].field.names
    table = np.concatenate([case.field.table for case in cases])
    right = np.concatenate([case.right for case in cases])
    sizes = [len(case.right) for case in cases]
    starts, group = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    in_column = Counter(case.column for case in cases)
    shares = np.array([1 / in_column[case.column] / len(in_column) for case in cases])

    def loss(weights):
        scores = (table @ weights.astype(np.float32)).astype(float)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[group])
        every, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts) + 1e-99
        slope = shares[group] * odds * (1 / every[group] - right / wanted[group])
        value = shares @ np.log(every / wanted) + PENALTY * (weights * is_held) @ weights
        return value, slope.astype(np.float32) @ table + 2 * PENALTY * weights * is_held

    is_held = np.array([not name.startswith("none") for name in names])
    bounds = [(None if name.startswith(("none", "mark.")) else 0, None) for name in names]
    found = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, options={"maxiter": 300})
    return {name: round(own, 3) for name, own in zip(names, found.x.tolist(), strict=True)}


def tried(case, weights):
    field = case.field
    scores = field.table @ np.array([weights[name] for name in field.names])
    return outcome(case.row, field.marks and LikeliestMark(*likeliest(field.marks, scores), None))


def left_out(cases):
    """Each group of cases, with weights that were fitted without it."""
    for sort, group in (("values", lambda c: c.kind), ("clauses", lambda c: c.column)):
        own = [case for case in cases if case.sort == sort]
        for name in dict.fromkeys(map(group, own)):
            weights = fit([case for case in own if group(case) != name])
            yield sort, name, [c for c in own if group(c) == name and not c.is_made_up], weights


def main(data, cache):
    every = [*cases(data, cache)]
    for sort, name, own, weights in left_out(every):
        for count in COUNTS:
            total = sum((tried(case, weights) for case in own if case.count == count), Counter())
            report(f"{sort}: {name}", count, total)
    fitted = {sort: fit([c for c in every if c.sort == sort]) for sort in ("values", "clauses")}
    kept = {sort: {name: w for name, w in own.items() if w} for sort, own in fitted.items()}
    WEIGHTS.write_text(json.dumps(kept, indent=1) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
