"""Fit the clause detectors on CUAD and ContractNLI, and report on documents left out."""

import argparse
import gzip
import json
import re
import tomllib
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from abreast.engine.operations.detectors import (
    ANSWERS,
    CLAUSE_WEIGHTS,
    DAMPING,
    detectors,
    inferred,
    sentence_features,
    sentences_of,
)
from abreast.engine.operations.yes_no import DETECTED, UNDETECTED
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings
from abreast.text.words import alphanumeric
from training.corpus import unembedded
from training.linear import pruned, save, table_of

EXAMPLES = Path(__file__).with_name("clauses.toml")
FOLDS = 5
WEIGHTS_KEPT = 2500
CHOICES = {"Entailment": "yes", "Contradiction": "no", "NotMentioned": "not_stated"}
NEVER = -20
FEWEST = 5
MARKED, OTHERWISE_MARKED, WRITTEN = 12, 6, 8
"""The weight of a sentence that gives the answer, and of one that gives another; and how many
times more a model-written one counts."""
EVENING = 0.7
"""How far rare answers are weighted up, from 0 to 1. People ask about what is in doubt."""


def documents(data, name, cache):
    """Each one's sentences as the product reads them, and for each label an answer and spans."""
    lines = gzip.decompress((data / f"train/{name}.jsonl.gz").read_bytes()).splitlines()
    for number, row in enumerate(map(json.loads, lines)):
        if name == "cuad":
            labels = {
                clause: ("yes" if own["spans"] else "not_stated", own["spans"])
                for clause, own in row["labels"].items()
            }
        else:
            labels = {o["hypothesis"]: (CHOICES[o["choice"]], o["spans"]) for o in row["labels"]}
        text = re.sub(r"(?<=\S) {2,}(?=\S)", " ", row["text"])
        document = unembedded(f"{name}-{number}.txt", text.encode, cache)
        yield [(c.text[a:b], c.passage.heading) for c, (a, b) in sentences_of(document)], labels


def is_marked(sentence, spans):
    return any(sentence[5:-5] in span or (len(span) > 25 and span in sentence) for span in spans)


def fit_sentences(table, marks, weights):
    """Words that are commoner in the clause count for more. That scale is put into the weights."""
    if marks.sum() < FEWEST:
        return np.zeros(table.shape[1]), NEVER
    inside, anywhere = table[marks].getnnz(axis=0), (table.getnnz(axis=0) + 1) / len(marks)
    ratio = (inside + 10 * anywhere + 0.1) / (marks.sum() + 10) / anywhere
    scale = 0.5 + 1.5 * np.abs(np.log(ratio)) * (inside > 0)
    model = LinearSVC(C=0.0012, dual=True, tol=0.05, random_state=0)
    model.fit(table.multiply(scale).tocsr(), marks, weights)
    return pruned(model.coef_[0] * scale, WEIGHTS_KEPT), model.intercept_[0]


def evened(answers):
    """Where no is the usual answer, the sentences tell too little to give up that knowledge."""
    counts = Counter(answers)
    [(usual, most)] = counts.most_common(1)
    return np.array([(most / counts[answer]) ** (EVENING * (usual != "no")) for answer in answers])


def calibrate(best, answers):
    """From a document's two best scores, and what is inferred, to each answer's odds."""
    rows = np.array([sum(answers == answer) >= FEWEST for answer in answers])
    is_known = best.min(axis=0) > NEVER
    model = LogisticRegression(C=10)
    model.fit(best[rows] * is_known, answers[rows], evened(answers[rows]))
    odds = np.c_[model.coef_ * is_known, model.intercept_]
    odds = np.r_[odds * 0, odds] if len(model.classes_) == 2 else odds
    by_answer = dict(zip(model.classes_, odds, strict=True))
    return np.array([by_answer.get(answer, [0, 0, 0, 0, NEVER]) for answer in ANSWERS], np.float32)


def report(name, best, answers, calibration):
    odds = np.exp(np.c_[best, np.ones(len(best))] @ calibration.T)
    shares = odds / odds.sum(axis=1, keepdims=True)
    given = np.array(ANSWERS)[shares[:, :2].argmax(axis=1)]
    given = np.where(shares[:, :2].max(axis=1) >= DETECTED, given, "unsure")
    given = np.where(shares[:, 2] >= UNDETECTED, "not_stated", given)
    rates = (f"{a} {np.mean(given[answers == a] == a):.0%}" for a in ANSWERS if a in answers)
    print(f"{name:20} right: {', '.join(rates)}", flush=True)


def fit(public, entailment):
    """The detectors of one set of documents, each with its columns and its calibration."""
    texts, labels = zip(*public, strict=True)
    names = [name for name, own in detectors().items() if own.label in labels[0]]
    examples = tomllib.loads(EXAMPLES.read_text("utf-8"))
    written = [(n, a, s) for n in names for a, own in examples.get(n, {}).items() for s in own]
    sentences = [sentence for own in texts for sentence in own]
    spelt = [alphanumeric(text) for text, _ in sentences]
    owner = np.repeat(np.arange(len(texts)), [len(own) for own in texts])
    sentences += [(text, "") for *_, text in written]
    least = 2 + len(sentences) // 25_000
    words, table = table_of([sentence_features(*own) for own in sentences], least, DAMPING)
    folds = np.r_[owner % FOLDS, [-1] * len(written)]
    # In a large set most sentences are plainly beside the point, so a sample teaches as much.
    is_drawn = np.arange(len(sentences)) % (1 + len(sentences) // 40_000) == 0
    for name in names:
        answers, spans = zip(*(own[detectors()[name].label] for own in labels), strict=True)
        answers, spans = np.array(answers), [[*map(alphanumeric, own)] for own in spans]
        said = np.array(
            [answers[n] * is_marked(text, spans[n]) for text, n in zip(spelt, owner, strict=True)]
            + [answer * (own == name) for own, answer, _ in written]
        )
        best, likeliest, columns = np.zeros((len(texts), 2)), [""] * len(texts), []
        for column, answer in enumerate(ANSWERS[:2]):
            marks = said == answer
            weights = np.where(marks, MARKED, np.where(said != "", OTHERWISE_MARKED, is_drawn))
            weights[folds < 0] = (weights * WRITTEN * (said != ""))[folds < 0]
            for fold in range(FOLDS + 1):
                used = (weights > 0) & (folds != fold)
                fitted, bias = fit_sentences(table[used], marks[used], weights[used])
                scores = (table @ fitted + bias)[: len(owner)]
                for n in range(fold, len(texts) * (fold < FOLDS), FOLDS):
                    best[n, column] = max(scores[owner == n], default=bias)
                    if answer == "yes" and texts[n]:
                        likeliest[n], _ = texts[n][scores[owner == n].argmax()]
            columns.append((dict(zip(words[fitted != 0], fitted[fitted != 0], strict=True)), bias))
        best = np.c_[best, [inferred(text, detectors()[name], entailment) for text in likeliest]]
        calibration = calibrate(best, answers)
        report(name, best, answers, calibration)
        yield name, columns, calibration


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public labels")
    parser.add_argument("cache", type=Path, help="a folder for the documents, once read")
    given = parser.parse_args()
    given.cache.mkdir(parents=True, exist_ok=True)
    sets = (documents(given.data, name, given.cache) for name in ("contractnli", "cuad"))
    entailment = load_models(Settings()).entailment
    fitted = [own for public in sets for own in fit(public, entailment)]
    names, columns, calibration = zip(*fitted, strict=True)
    by_word, bias = zip(*(column for pair in columns for column in pair), strict=True)
    words = sorted({word for own in by_word for word in own})
    save(
        CLAUSE_WEIGHTS,
        np.array(words),
        [f"{name}:{answer}" for name in names for answer in ANSWERS[:2]],
        np.array([[own.get(word, 0) for own in by_word] for word in words]),
        bias,
        calibration=np.array(calibration),
    )


if __name__ == "__main__":
    main()
