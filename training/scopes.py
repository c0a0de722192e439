"""Fit the analyzer's classifier on scopes.tsv and messages/, and report its cross-validation.

A line of scopes.tsv has the labels that differ from the first of their head, and then a message
with NAME in place of each document's name.
"""

import re
from pathlib import Path

import numpy as np
from sklearn.model_selection import KFold
from sklearn.svm import LinearSVC

from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.planning.scope.classifier import HEADS, WEIGHTS, features
from abreast.engine.planning.scope.message import ParsedMessage
from training.linear import pruned, save, table_of

FOLDER = Path(__file__).parent
WEIGHTS_KEPT = 3000
BORROWED_WEIGHT = 0.2
# One word often decides, among many pairs. Chosen by cross-validation, as was the kind of model.
WORD_SCALE = 2.5
NOT_QUESTIONS = ("thanks", "remark", "remember", "recall", "forget", "help", "unsupported")
ACROSS = ("select", "series", "novelty")
PLAIN = {"asks": "plain", "documents": "default"}
# Where one of these words occurs, the planner's label does not tell what the scope is.
UNSETTLED = re.compile(
    r"\b(?:MORE|MOST|DOCS|YEAR .*YEAR|compar\w+|differ\w*|vs|versus|against|than|same|which|both"
    r"|each|either|they|them|their|these|those|others?|all|two|chang\w+|or)\b"
)


def sketch_of(message, glossary):
    parsed = ParsedMessage(message, glossary)
    return parsed.sketch((at, at + 1) for at, t in enumerate(parsed.tokens) if t.text == "NAME")


def own_labels(tags):
    assert set(tags) <= {label for labels in HEADS.values() for label in labels}, tags
    labels = {head: next((t for t in tags if t in own), own[0]) for head, own in HEADS.items()}
    if labels["asks"] not in ("plain", "summary", "change"):
        del labels["form"]
    return labels


def borrowed_labels(intent, sketch):
    """What a label of messages/ settles."""
    if intent == "differences":
        return {"asks": "contrast"}
    labels = {"edits": "none"}
    if intent in NOT_QUESTIONS:
        return labels | PLAIN | {"form": "open"}
    if intent.rstrip("+") in ACROSS or UNSETTLED.search(sketch):
        return labels
    labels |= {"documents": "default"} if intent == "summarize" else PLAIN
    if intent in ("judge", "explain"):
        labels["form"] = "open"
        if not re.search(r"\b(?:it|its|this|that)\b", sketch):
            labels["turn"] = "new"
    return labels


def examples():
    glossary = load_glossary()
    for path in [FOLDER / "scopes.tsv", *sorted(FOLDER.glob("messages/*.tsv"))]:
        for line in path.read_text("utf-8").splitlines():
            tags, message = line.split("\t")
            sketch, is_own = sketch_of(message, glossary), path.parent == FOLDER
            if labels := own_labels(tags.split()) if is_own else borrowed_labels(tags, sketch):
                yield features(sketch), labels, is_own


def fit(table, labels, is_own):
    weights = np.where(is_own, 1, BORROWED_WEIGHT)
    return LinearSVC(C=5, dual=True, max_iter=10_000, random_state=0).fit(table, labels, weights)


def main():
    feature_sets, labels, is_own = zip(*examples(), strict=True)
    names, table = table_of(feature_sets)
    scale = np.array([1 if " " in name else WORD_SCALE for name in names])
    table = table.multiply(scale).tocsr()
    classes, weights, bias = [], [], []
    for head in HEADS:
        rows = [n for n, own in enumerate(labels) if head in own]
        x, y, own = table[rows], np.array([labels[n][head] for n in rows]), np.array(is_own)[rows]
        right = np.zeros(len(rows), bool)
        for seen, unseen in KFold(5, shuffle=True, random_state=0).split(x):
            right[unseen] = fit(x[seen], y[seen], own[seen]).predict(x[unseen]) == y[unseen]
        print(f"{head}: {right[own].mean():.0%} right of {own.sum()}")
        model = fit(x, y, own)
        first = len(model.classes_) - len(model.coef_)  # Of two classes, the first has no weights.
        classes += list(model.classes_)
        weights += [np.zeros(len(names))] * first + list(model.coef_)
        bias += [0] * first + list(model.intercept_)
    save(WEIGHTS, names, classes, pruned((weights * scale).T, WEIGHTS_KEPT), bias)


if __name__ == "__main__":
    main()
