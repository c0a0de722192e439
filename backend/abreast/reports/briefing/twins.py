"""What the other documents make of a statement: the same, an edit of it, or nothing at all."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from abreast.compare.cells.periods import years_in
from abreast.compare.cells.source import source_of
from abreast.compare.edits import substance
from abreast.reports.briefing.statements import Statement, rarity, statements_of
from abreast.retrieval.index import DocumentIndex

ALIKE = 0.68
"""The share of terms from which two sentences read as one that was edited."""
TRACE = 0.4
"""A passage with this share of a statement's terms, by rarity, may say it in other words."""
VERSIONS = 0.15
"""Reports of one issuer share a third or more of their sentences, those of two hardly any."""

_WEIGHTY = re.compile(r"\d+(?:[.,]\d+)*|\b(?:not|no|never|without|shall|must|may)\b", re.I)


@dataclass(frozen=True)
class Finding:
    statement: Statement
    same: tuple[Statement, ...] = ()
    """Its twins with the very same words."""
    edited: tuple[Statement, ...] = ()
    is_alone: bool = False
    """No passage of another document comes near it."""

    @property
    def statements(self) -> tuple[Statement, ...]:
        return (self.statement, *self.same, *self.edited)

    @property
    def changed(self) -> list[Statement]:
        """The twins with other figures, or another must or must not."""
        return [twin for twin in self.edited if _weighty(twin) != _weighty(self.statement)]


class _Twins:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements
        self._sizes = np.array([len(statement.terms) for statement in statements])
        places = defaultdict(list)
        for place, statement in enumerate(statements):
            for term in statement.terms:
                places[term].append(place)
        self._places = {term: np.array(found) for term, found in places.items()}

    def of(self, statement: Statement) -> Statement | None:
        found = [self._places[term] for term in statement.terms if term in self._places]
        if not found:
            return None
        shared = np.bincount(np.concatenate(found), minlength=len(self._sizes))
        likeness = 2 * shared / (self._sizes + len(statement.terms))
        if likeness.max() < ALIKE:
            return None
        # A report tells each year in the same words. Its own year is the one to compare.
        best = [self._statements[n] for n in np.flatnonzero(likeness >= likeness.max() - 0.05)]
        return max(best, key=lambda s: (s.text == statement.text, max(years_in(s.text), default=0)))


_twins: WeakKeyDictionary[DocumentIndex, _Twins] = WeakKeyDictionary()


def twin_in(document: DocumentIndex, statement: Statement) -> Statement | None:
    if document not in _twins:
        _twins[document] = _Twins(statements_of(document))
    return _twins[document].of(statement)


def finding_of(statement: Statement, documents: Sequence[DocumentIndex]) -> Finding:
    own = next(document for document in documents if document.id == statement.document_id)
    others = [document for document in documents if document is not own]
    twins = [twin for other in others if (twin := _mutual_twin(statement, own, other))]
    same = [twin for twin in twins if substance(twin.text) == substance(statement.text)]
    edited = [twin for twin in twins if twin not in same]
    is_alone = bool(others) and not twins and not any(_has_trace(o, statement) for o in others)
    return Finding(statement, tuple(same), tuple(edited), is_alone)


def are_versions(documents: Sequence[DocumentIndex]) -> bool:
    """Whether they are drafts of one text, or reports of one issuer."""
    texts = [{statement.text for statement in statements_of(d)} for d in documents]
    return len(texts) > 1 and all(
        len(texts[0] & other) > VERSIONS * min(len(texts[0]), len(other)) for other in texts[1:]
    )


def is_series(documents: Sequence[DocumentIndex]) -> bool:
    """Whether they are versions for different years, so that a difference is a change."""
    years = {source_of(document).year for document in documents} - {None}
    return len(years) == len(documents) and are_versions(documents)


def in_order(documents: Sequence[DocumentIndex]) -> list[DocumentIndex]:
    """A series by year, and any other documents as they were given."""
    if not is_series(documents):
        return list(documents)
    return sorted(documents, key=lambda document: source_of(document).year or 0)


def _mutual_twin(
    statement: Statement, own: DocumentIndex, other: DocumentIndex
) -> Statement | None:
    """The sales of one segment are told much like those of another, which has a closer twin."""
    twin = twin_in(other, statement)
    return twin if twin and twin_in(own, twin) is statement else None


def _has_trace(document: DocumentIndex, statement: Statement) -> bool:
    shares, total = np.zeros(len(document.passages) or 1), 0.0
    for term in statement.terms:
        total += (weight := rarity(document, term))
        shares[document.keywords.containing([term])] += weight
    return bool(shares.max() >= TRACE * total)


def _weighty(statement: Statement) -> list[str]:
    """Not the years: a sentence that only moves on by a year has not changed."""
    return [word for word in _WEIGHTY.findall(statement.text.lower()) if not years_in(word)]
