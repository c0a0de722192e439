"""Fit the planner's classifier on messages/, and report on each file when it is left out."""

from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from abreast.engine.planning.intents import WEIGHTS, features
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings
from training.linear import pruned, save, table_of

FOLDER = Path(__file__).with_name("messages")
WEIGHTS_KEPT = 4000
VECTOR_SHARE = 0.6


def fit(table, labels):
    return LogisticRegression(C=100, max_iter=300).fit(table, labels)


def main():
    rows = [
        (path.stem, *line.split("\t"))
        for path in sorted(FOLDER.glob("*.tsv"))
        for line in path.read_text("utf-8").splitlines()
    ]
    files, marked, messages = map(np.array, zip(*rows, strict=True))
    labels, follows = np.char.rstrip(marked, "+"), np.char.endswith(marked, "+")
    names, table = table_of([features(message) for message in messages])
    embedder = load_models(Settings()).embedder
    vectors = embedder.embed([message.lower() for message in messages])
    centre = vectors.mean(axis=0)
    table = sparse.hstack([table, (vectors - centre) * VECTOR_SHARE]).tocsr()
    for name in sorted(set(files)):
        own = files == name
        right = [
            np.mean(fit(table[~own], wanted[~own]).predict(table[own]) == wanted[own])
            for wanted in (labels, follows)
        ]
        print(f"{name}: label right {right[0]:.0%}, follow-up right {right[1]:.0%} of {own.sum()}")
    by_label, by_turn = fit(table, labels), fit(table, follows)
    weights, dense = np.split(np.r_[by_label.coef_, by_turn.coef_].T, [len(names)])
    bias = np.r_[by_label.intercept_, by_turn.intercept_]
    save(
        WEIGHTS,
        names,
        [*by_label.classes_, "follows"],
        pruned(weights, WEIGHTS_KEPT),
        bias,
        dense=(dense * VECTOR_SHARE).astype(np.float32),
        centre=centre,
        embedder=embedder.id,
    )


if __name__ == "__main__":
    main()
