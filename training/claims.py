"""Choose the threshold for claims in words alone on half of claims.tsv, and report on the rest.

The sentences are model-labelled, and the halves cite different pages of the sample documents.
"""

from functools import cache
from pathlib import Path

import numpy as np

from abreast.documents.pdf.reader import read_pdf
from abreast.engine.compare.comparison import Column
from abreast.engine.writing.verifier.claims import CONFIRMED, claims_in, statements, support
from abreast.engine.writing.verifier.evidence import Evidence
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings

LABELS = Path(__file__).with_name("claims.tsv")
SAMPLES = Path(__file__).parent.parent / "sample_docs"
THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9)
FALSE_COST = 3
"""A false sentence shown as verified is so much worse than a true one that is doubted."""


@cache
def evidence_of(documents):
    names = documents.split(",")
    columns = [Column(n, n.replace("_", " "), f"Doc{t}") for n, t in zip(names, "AB", strict=True)]
    passages = [p.cite(n) for n in names for p in read_pdf(SAMPLES / f"{n}.pdf").passages]
    return Evidence(columns, passages)


def scored(half, entailment):
    """The scores of the true sentences, and of the false ones."""
    scores = {"true": [], "false": []}
    for line in LABELS.read_text("utf-8").splitlines():
        own, documents, label, sentence = line.split("\t")
        if own == half:
            evidence = evidence_of(documents)
            claims = claims_in(statements(sentence), evidence)
            scores[label].append(min(support(claims, evidence, entailment)))
    return np.array(scores["true"]), np.array(scores["false"])


def report(half, threshold, true, false):
    print(
        f"{half}, from {threshold}: confirmed {sum(true >= threshold)} of {len(true)} true, "
        f"{sum(false >= threshold)} of {len(false)} false"
    )


def main():
    entailment = load_models(Settings()).entailment
    true, false = scored("choose", entailment)
    for threshold in THRESHOLDS:
        report("choose", threshold, true, false)
    best = min(THRESHOLDS[::-1], key=lambda t: sum(true < t) + FALSE_COST * sum(false >= t))
    print(f"best: {best}; in use: {CONFIRMED}")
    report("report", CONFIRMED, *scored("report", entailment))


if __name__ == "__main__":
    main()
