"""What a question asks about: perspectives of the catalogue, and subjects of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from abreast.reports.briefing.catalogue import (
    Kind,
    Perspective,
    catalogue,
    phrase,
    phrases,
    phrases_in,
)
from abreast.reports.briefing.statements import Statement, content_terms
from abreast.retrieval.index import DocumentIndex
from abreast.text import terms

MOST_SUBJECTS = 5

_TOKEN = re.compile(r"\w+(?:[-&.]\w+)*|[,;:?.]")


@dataclass(frozen=True)
class Focus:
    perspectives: tuple[Perspective, ...]
    subjects: tuple[str, ...]
    """As the question words them: "Prime membership"."""
    absent: tuple[str, ...]
    """Subjects of which no passage has a word."""
    is_broad: bool

    def is_in(self, statement: Statement) -> bool:
        return any(content_terms(subject) <= statement.terms for subject in self.subjects)


def focus_of(question: str, documents: Sequence[DocumentIndex], kind: Kind | None) -> Focus:
    said = phrases_in(phrase(question))
    asked = [p for p in (kind.perspectives if kind else ()) if phrases(p.asked) & said]
    spent = [*catalogue().unasked, *(word for perspective in asked for word in perspective.asked)]
    spent += [name for d in documents for name in (d.name, " ".join(d.title.split()[:4]))]
    known = set(terms(" ".join(spent)))
    tokens = groupby(_TOKEN.findall(question), lambda token: bool(content_terms(token) - known))
    found, absent = [], []
    for subject in (" ".join(run) for is_own, run in tokens if is_own):
        parts = [subject] if _occurs(subject, documents) else subject.split()
        found += (occurring := [part for part in parts if _occurs(part, documents)])
        absent += [] if occurring else [subject]
    subjects = tuple(dict.fromkeys(found))[:MOST_SUBJECTS]
    is_broad = not (asked or subjects) or (not asked and bool(said & phrases(catalogue().broad)))
    return Focus(tuple(asked), subjects, tuple(absent), is_broad)


def _occurs(subject: str, documents: Sequence[DocumentIndex]) -> bool:
    return any(document.keywords.containing(content_terms(subject)) for document in documents)
