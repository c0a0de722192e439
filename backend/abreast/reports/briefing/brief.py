"""A question and its documents, with what follows from the two alone."""

from collections.abc import Sequence

from abreast.compare.columns import columns_of
from abreast.engine.reading.candidates import structure_of
from abreast.reports.briefing.catalogue import kind_of
from abreast.reports.briefing.focus import focus_of
from abreast.reports.briefing.sorting import on_topic, spare_on_topic
from abreast.reports.briefing.statements import Statement
from abreast.reports.briefing.twins import Finding, finding_of, relation_of
from abreast.retrieval.index import DocumentIndex
from abreast.writing.markup import Citer

# In the points of a statement's worth.
FIT = 1.3
ASKED = 3.0
LATEST = 0.4
SPARE = 3.5


class Brief:
    def __init__(self, question: str, documents: Sequence[DocumentIndex]) -> None:
        self.columns = columns_of(documents)
        self.relation = relation_of(documents)
        self.is_series = self.relation == "series"
        self.documents = list(documents)
        """A series by year, and any other documents as they were given."""
        if self.is_series:
            self.documents.sort(key=lambda document: structure_of(document).year or 0)
        self.kind = kind_of(documents)
        self.focus = focus_of(question, documents, self.kind)

    def citer(self) -> Citer:
        return Citer(self.columns)

    def finding(self, statement: Statement) -> Finding:
        return finding_of(statement, self.documents, self.relation)

    def score(self, statement: Statement, fit: float) -> float:
        is_latest = self.is_series and statement.document_id == self.documents[-1].id
        asked = ASKED * self.focus.is_in(statement)
        return FIT * fit + statement.worth + asked + LATEST * is_latest

    def scores(self, query: str) -> dict[Statement, float]:
        """The statements of every document on a topic."""
        scores: dict[Statement, float] = {}
        for document in self.documents:
            spare = {
                s: fit - SPARE for s, fit in spare_on_topic(document, self.kind, query).items()
            }
            fits = {**spare, **on_topic(document, self.kind, query)}
            scores |= {statement: self.score(statement, fit) for statement, fit in fits.items()}
        return scores
