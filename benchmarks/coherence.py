"""Calibrates the coherence of report sections, on PDFs that are each about another subject.

    python -m benchmarks.coherence lease.pdf annual_report.pdf paper.pdf

Stretches that follow each other in one file should pass, and stretches of two files should not.
"""

import sys
from itertools import combinations, pairwise
from pathlib import Path
from statistics import median

from abreast.documents.pdf.reader import read_pdf
from abreast.engine.overlap.vectors import Vectors
from abreast.features.reports.validation import Validator
from abreast.platform.models.loading import load_models
from abreast.platform.settings import Settings

WORDS = 350
STRETCHES = 6


def stretches(path: Path) -> list[str]:
    """From the middle of the file's prose."""
    words = [w for p in read_pdf(path).passages if not p.table for w in p.text.split()]
    whole = [" ".join(words[at : at + WORDS]) for at in range(0, len(words) - WORDS, WORDS)]
    start = max(len(whole) - STRETCHES, 0) // 2
    return whole[start : start + STRETCHES]


def main() -> None:
    settings = Settings()
    validator = Validator(Vectors(load_models(settings).embedder), settings)
    files = [stretches(Path(name)) for name in sys.argv[1:]]
    kinds = {
        "neighbours": [pair for file in files for pair in pairwise(file)],
        "strangers": [p for a, b in combinations(files, 2) for p in zip(a, b, strict=False)],
    }
    for kind, pairs in kinds.items():
        scores = [validator.coherence(one, [other]) for one, other in pairs]
        passed = sum(score >= settings.report_min_coherence for score in scores)
        print(
            f"{kind}: {passed} of {len(scores)} pass; "
            f"{min(scores):.2f} to {max(scores):.2f}, median {median(scores):.2f}"
        )


if __name__ == "__main__":
    main()
