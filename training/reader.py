"""Fit the reader's weights, and report how they do on kinds of document left out of the fit."""

import argparse
import multiprocessing
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from abreast.engine.reading.scoring import PARTS, STAGES, WEIGHTS, Judgement, Scorer
from training.boosting import fit_judge, fit_ranker, ranked
from training.corpus import labelled_documents
from training.examples import Example, examples

FOLDS = 4
SIZES = {"quick": (250, 6), "full": (500, 4), "final": (150, 3)}
"""The ranker's trees and their depth."""


@dataclass(frozen=True)
class Outcome:
    """Of an example, by a scorer that saw nothing of its kind."""

    example: Example
    first: int | None
    judgement: Judgement

    @property
    def is_right(self):
        return self.first is not None and bool(self.example.right[self.first])


def fit(stage, own, folds):
    """The scorer fitted on all, one without each fold, and what those made of their folds."""
    fold = np.array([folds[example.kind] for example in own])

    def without(items, k):
        return [item for item, at in zip(items, fold, strict=True) if at != k]

    rankers = [fit_ranker(without(own, k), *SIZES[stage]) for k in range(FOLDS + 1)]
    firsts, rows = zip(
        *(ranked(e, rankers[k]) for e, k in zip(own, fold, strict=True)), strict=True
    )
    right = [at is not None and e.right[at] for e, at in zip(own, firsts, strict=True)]
    absent = [example.label.kind == "absent" for example in own]
    scorers = [
        Scorer(
            ranker,
            fit_judge(without(own, k), without(rows, k), without(right, k), 1),
            fit_judge(without(own, k), without(rows, k), without(absent, k), -1),
        )
        for k, ranker in enumerate(rankers)
    ]
    outcomes = [
        Outcome(example, first, Judgement((), *scorers[k].probabilities(row), row))
        for example, first, row, k in zip(own, firsts, rows, fold, strict=True)
    ]
    return scorers[-1], scorers[:-1], outcomes


def report(outcomes):
    counts = defaultdict(Counter)
    for outcome in outcomes:
        is_found = outcome.first is not None and outcome.judgement.is_found
        is_denied = outcome.judgement.is_absent
        own = counts[outcome.example.source]
        own.update(found=is_found, right=is_found and outcome.is_right, first=outcome.is_right)
        if outcome.example.label.kind == "absent":
            own.update(absent=1, said_so=is_denied)
        elif outcome.example.label.kind != "many":
            own.update(stated=1, denied=is_denied, offered=bool(outcome.example.right.any()))
    columns = {
        "offered": "stated",
        "first": "stated",
        "right": "stated",
        "denied": "stated",
        "said_so": "absent",
    }
    print(f"{'':12} stated", *(f"{name:>8}" for name in (*columns, "precise")))
    for source, own in counts.items():
        shares = [own[a] / max(own[b], 1) for a, b in (*columns.items(), ("right", "found"))]
        print(f"{source:12} {own['stated']:6}", *(f"{share:8.0%}" for share in shares))


def folds_of(documents):
    """Kinds of one source are dealt out in turn, so that each fold has some of each."""
    kinds = sorted(
        {
            (document.source, document.kind)
            for document in documents
            if document.source != "excerpts"
        }
    )
    return {kind: n % FOLDS for n, (_, kind) in enumerate(kinds)}


def collect(data, folder, held_out=()):
    """`held_out` has, for each earlier stage, the scorer that was fitted without each fold."""
    documents = _documents(data)
    folds = folds_of(documents)
    jobs = [
        (data, n, folder, [own[folds[d.kind]] for own in held_out]) for n, d in enumerate(documents)
    ]
    with multiprocessing.get_context("spawn").Pool() as pool:
        return [own for found in pool.starmap(_examples, jobs, chunksize=2) for own in found]


def save(**scorers):
    arrays = {
        f"{stage}.{part}.{name}": array
        for stage, scorer in scorers.items()
        for part in PARTS
        for name, array in asdict(getattr(scorer, part)).items()
    }
    np.savez_compressed(WEIGHTS, **arrays)


@cache
def _documents(data):
    return list(labelled_documents(data))


def _examples(data, number, folder, earlier):
    return examples(_documents(data)[number], folder, earlier)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public labels and documents")
    parser.add_argument("cache", type=Path, help="a folder for read documents and model outputs")
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    folds = folds_of(_documents(arguments.data))
    scorers, held_out, latest = {}, [], {}
    for stage in STAGES:
        found = collect(arguments.data, arguments.cache, held_out)
        still_open = {n: example for n, example in enumerate(found) if example}
        scorers[stage], without, outcomes = fit(stage, [*still_open.values()], folds)
        held_out.append(without)
        latest.update(zip(still_open, outcomes, strict=True))
        print(f"\nAfter the {stage} stage, which saw {len(outcomes)} cells:")
        report(latest.values())
    save(**scorers)


if __name__ == "__main__":
    main()
