"""What a question asks about: perspectives of the catalogue, and subjects of its own."""

import re
from collections.abc import Iterator, Sequence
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

    def is_in(self, statement: Statement) -> bool:
        return any(content_terms(subject) <= statement.terms for subject in self.subjects)


def focus_of(question: str, documents: Sequence[DocumentIndex], kind: Kind | None) -> Focus:
    said = phrases_in(phrase(question))
    asked = [p for p in (kind.perspectives if kind else ()) if phrases(p.asked) & said]
    spent = [*catalogue().unasked, *(word for perspective in asked for word in perspective.asked)]
    spent += [name for d in documents for name in (d.name, " ".join(d.title.split()[:4]))]
    known = set(terms(" ".join(spent)))
    found, absent = [], []
    for run in _runs(question, known):
        subject, own = " ".join(run), [token for token in run if content_terms(token) - known]
        parts = [subject] if _occurs(subject, documents) else own
        found += (occurring := [part for part in parts if _occurs(part, documents)])
        absent += [] if occurring else [" ".join(own)]
    return Focus(tuple(asked), tuple(dict.fromkeys(found))[:MOST_SUBJECTS], tuple(absent))


def _runs(question: str, known: set[str]) -> Iterator[list[str]]:
    """The stretches with words of their own. A name stays whole: "Best Buy Health"."""
    tokens = _TOKEN.findall(question)

    def belongs(token: str) -> bool:
        return bool(content_terms(token) - (set() if token.istitle() else known))

    for is_subject, group in groupby(tokens, belongs):
        if is_subject and content_terms(" ".join(run := list(group))) - known:
            yield run


def _occurs(subject: str, documents: Sequence[DocumentIndex]) -> bool:
    return any(document.keywords.containing(content_terms(subject)) for document in documents)
