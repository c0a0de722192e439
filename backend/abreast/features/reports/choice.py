"""Which documents of a whole library a question is about."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from abreast.documents.library.index import DocumentIndex
from abreast.platform.models.network import Floats
from abreast.text.words import terms

_NEAR_THE_BEST = 0.7
"""A document that scores under this share of the best one is about something else."""
_BEST_PASSAGES = 3


@dataclass(frozen=True)
class _Glance:
    """All that is kept of a document, so that a large library need not fit in memory."""

    id: str
    is_named: bool
    in_name: frozenset[str]
    in_text: frozenset[str]
    cosine: float | None


def choose(
    question: str, vector: Floats | None, documents: Iterable[DocumentIndex], most: int
) -> list[str]:
    """The ids of those that it names, or else of the most relevant, in the order given."""
    asked = frozenset(terms(question))
    glances = [_glance(document, asked, vector) for document in documents]
    glances = [glance for glance in glances if glance.is_named] or glances
    scores = _scores(glances)
    ranked = sorted(scores, key=lambda id: -scores[id])[:most]
    return [
        glance.id
        for glance in glances
        if glance.id in ranked
        and (glance.is_named or scores[glance.id] >= _NEAR_THE_BEST * scores[ranked[0]])
    ]


def _glance(document: DocumentIndex, asked: frozenset[str], vector: Floats | None) -> _Glance:
    name = set(terms(PurePath(document.name).stem))
    cosine = None
    if vector is not None and document.vectors is not None and len(document.vectors):
        best = sorted((document.vectors @ vector).tolist())[-_BEST_PASSAGES:]
        cosine = max(sum(best) / len(best), 0.0)
    return _Glance(
        document.id,
        # One word, such as "Lease", is a subject rather than a name.
        len(name) > 1 and name <= asked,
        asked & {*name, *terms(document.title)},
        frozenset(term for term in asked if document.keywords.containing([term])),
        cosine,
    )


def _scores(glances: list[_Glance]) -> dict[str, float]:
    """Rare words count most. Cosines count only if all have one, or new documents would lose."""
    spread = Counter(term for glance in glances for term in glance.in_text | glance.in_name)
    weights = {term: math.log(1 + len(glances) / count) for term, count in spread.items()}
    total = sum(weights.values()) or 1.0
    has_cosines = all(glance.cosine is not None for glance in glances)
    return {
        glance.id: sum(weights[term] for term in (*glance.in_text, *glance.in_name)) / total
        + has_cosines * (glance.cosine or 0.0)
        for glance in glances
    }
