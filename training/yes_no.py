"""Fit the general yes/no verdict on yes_no.tsv, and report on documents left out."""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from abreast.engine.compare.comparer import Comparer
from abreast.engine.glossary.glossary import load_glossary
from abreast.engine.operations.yes_no import SILENT, SURE, WEIGHTS, yes_no_features
from abreast.engine.search.retriever import Retriever
from abreast.engine.search.rewording import with_roles
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings
from training.corpus import indexed
from training.public import contracts
from training.written import written

LABELS = Path(__file__).with_name("yes_no.tsv")


def collect(data, cache):
    settings, glossary = Settings(), load_glossary()
    models = load_models(settings)
    retriever = Retriever(models.embedder, models.reranker, glossary)
    cells = Comparer(retriever, models, glossary, settings).cells
    labels = [line.split("\t") for line in LABELS.read_text("utf-8").splitlines()]
    names = {name for name, _, _ in labels}
    documents = {
        own.kind: indexed(own, models.embedder, cache)
        for own in (*written(), *contracts(data))
        if own.kind in names
    }

    def features(label):
        document, question = documents[label[0]], label[2]
        evidence = cells.evidence(question, document)
        return yes_no_features(models, with_roles(question, document, glossary), evidence)

    with ThreadPoolExecutor(2) as threads:
        return labels, list(threads.map(features, labels))


def fit(labels, rows):
    names, answers, _ = map(np.array, zip(*labels, strict=True))
    table = np.array([list(row.values()) for row in rows], float)
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    shares = cross_val_predict(
        model, table, answers, groups=names, cv=GroupKFold(5), method="predict_proba"
    )
    classes = model.fit(table, answers).classes_
    given = classes[shares.argmax(axis=1)]
    is_told = shares.max(axis=1) >= np.where(given == "not_stated", SILENT, SURE)
    print(f"likeliest answer right: {np.mean(given == answers):.0%} of {len(answers)}")
    for answer in classes:
        told = is_told & (given == answer)
        print(f"{answer}: said {told.sum()} times, {np.mean(answers[told] == answer):.0%} rightly")
    weights = {
        answer: dict(zip(rows[0], own.round(3).tolist(), strict=True))
        for answer, own in zip(classes, model.coef_, strict=True)
    }
    WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public labels")
    parser.add_argument("cache", type=Path, help="a folder for read documents")
    fit(*collect(**vars(parser.parse_args())))
