"""What the other documents make of a statement: the same, an edit of it, or nothing at all."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from abreast.compare.edits import substance
from abreast.engine.reading.candidates import structure_of
from abreast.reports.briefing.quotable import has_figure
from abreast.reports.briefing.statements import (
    SUBJECT_WORDS,
    Statement,
    content_terms,
    heading_of,
    rarity,
    statements_of,
)
from abreast.retrieval.index import DocumentIndex
from abreast.values.dates import MONTHS
from abreast.values.periods import years_in

ALIKE = 0.68
"""The share of terms from which two sentences read as one that was edited."""
NEARLY_AS_ALIKE = 0.08
TRACE = 0.4
"""A passage with this share of a statement's terms, by rarity, may say it in other words."""
VERSIONS = 0.15
"""Reports of one issuer share a third or more of their sentences, those of two hardly any."""

_NAME = re.compile(r"(?<= )[A-Z]\w+")
_WEIGHTY = re.compile(
    r"\d+(?:[.,]\d+)*|\b(?:not|no|never|without|shall|must|may|increased|decreased)\b", re.I
)


Relation = Literal["unrelated", "drafts", "series"]


@dataclass(frozen=True)
class Finding:
    """A statement, and its twins in the other documents."""

    statement: Statement
    same: tuple[Statement, ...] = ()
    similar: tuple[Statement, ...] = ()
    changed: tuple[Statement, ...] = ()
    """With other figures, or another must or must not. In a draft, with any other word."""
    is_alone: bool = False
    """No passage of another version comes near it."""

    @property
    def statements(self) -> tuple[Statement, ...]:
        return (self.statement, *self.same, *self.similar, *self.changed)


class _Twins:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements
        self._sizes = np.array([len(statement.terms) for statement in statements])
        self._headings = set(map(_heading, statements))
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
        places = np.flatnonzero(likeness >= ALIKE).tolist()
        alike = {self._statements[place]: float(likeness[place]) for place in places}
        alike = {s: share for s, share in alike.items() if self._is_on_same_part(statement, s)}
        # A report tells each year in the same words. Its own year is the one to compare.
        best = [s for s, share in alike.items() if share >= max(alike.values()) - NEARLY_AS_ALIKE]
        return max(
            best,
            key=lambda s: (s.first == statement.first, max(years_in(s.first), default=0), alike[s]),
            default=None,
        )

    def _is_on_same_part(self, statement: Statement, twin: Statement) -> bool:
        """The sales of one segment are told in the same words as those of another."""
        if statement.first == twin.first or not has_figure(statement.first):
            return True
        heading = _heading(statement)
        is_elsewhere = heading != _heading(twin) and heading in self._headings
        if is_elsewhere and statement.terms != twin.terms:
            return False
        if is_elsewhere and "segment" in heading | _heading(twin):
            return False
        return _names(statement) <= twin.terms and _names(twin) <= statement.terms


_twins: WeakKeyDictionary[DocumentIndex, _Twins] = WeakKeyDictionary()


def twin_in(document: DocumentIndex, statement: Statement) -> Statement | None:
    if document not in _twins:
        _twins[document] = _Twins(statements_of(document))
    return _twins[document].of(statement)


def finding_of(
    statement: Statement, documents: Sequence[DocumentIndex], relation: Relation
) -> Finding:
    """Of twins, the one in the last document is quoted: in a series, that is the latest."""
    own = next(document for document in documents if document.id == statement.document_id)
    found = [statement if d is own else _mutual_twin(statement, own, d) for d in documents]
    *twins, quoted = filter(None, found)
    same = [twin for twin in twins if substance(twin.text) == substance(quoted.text)]
    edited = [twin for twin in twins if twin not in same]
    changed = [twin for twin in edited if _differ(twin, quoted, relation)]
    similar = [twin for twin in edited if twin not in changed]
    others = (document for document in documents if document is not own)
    is_alone = (
        relation != "unrelated" and not twins and not any(_has_trace(d, quoted) for d in others)
    )
    return Finding(quoted, tuple(same), tuple(similar), tuple(changed), is_alone)


def comparable(one: Statement, other: Statement) -> tuple[str, str]:
    """Their texts, or their first sentences when only one goes on."""
    both_go_on = one.text != one.first and other.text != other.first
    return (one.text, other.text) if both_go_on else (one.first, other.first)


def relation_of(documents: Sequence[DocumentIndex]) -> Relation:
    """Versions share many sentences. They are a series when each is for another year."""
    texts = [{statement.first for statement in statements_of(d)} for d in documents]
    shared = (len(texts[0] & t) > VERSIONS * min(len(texts[0]), len(t)) for t in texts[1:])
    if len(texts) < 2 or not all(shared):
        return "unrelated"
    years = {structure_of(document).year for document in documents} - {None}
    if len(years) == len(documents):
        return "series"
    return "drafts"


def _mutual_twin(
    statement: Statement, own: DocumentIndex, other: DocumentIndex
) -> Statement | None:
    """A sentence that has a closer twin of its own is not this one's."""
    twin = twin_in(other, statement)
    return twin if twin and twin_in(own, twin) is statement else None


def _has_trace(document: DocumentIndex, statement: Statement) -> bool:
    shares, total = np.zeros(len(document.passages) or 1), 0.0
    for term in statement.terms:
        total += (weight := rarity(document, term))
        shares[document.keywords.containing([term])] += weight
    return bool(shares.max() >= TRACE * total)


def _differ(one: Statement, other: Statement, relation: Relation) -> bool:
    """In a series, a sentence that only moves on by a year has not changed."""
    if relation == "drafts":
        return len(set(map(substance, comparable(one, other)))) > 1
    first, second = (
        [word for word in _WEIGHTY.findall(text.lower()) if not years_in(word)]
        for text in comparable(one, other)
    )
    return first != second


def _heading(statement: Statement) -> frozenset[str]:
    return content_terms(heading_of(statement))


def _names(statement: Statement) -> frozenset[str]:
    """The capitalised words of its subject, without months."""
    subject = " ".join(statement.first.split()[:SUBJECT_WORDS])
    return content_terms(" ".join(_NAME.findall(subject))) - content_terms(" ".join(MONTHS))
