"""A question and its documents, with what follows from the two alone."""

from collections.abc import Sequence

from abreast.compare.rows import columns_of
from abreast.reports.briefing.catalogue import kind_of
from abreast.reports.briefing.focus import focus_of
from abreast.reports.briefing.sorting import on_topic
from abreast.reports.briefing.statements import Statement
from abreast.reports.briefing.twins import in_order, is_series
from abreast.retrieval.index import DocumentIndex
from abreast.writing.markup import Citer

# In the points of a statement's worth.
ASKED = 3.0
LATEST = 0.4


class Brief:
    def __init__(self, question: str, documents: Sequence[DocumentIndex]) -> None:
        self.columns = columns_of(documents)
        self.documents = in_order(documents)
        self.is_series = is_series(documents)
        self.kind = kind_of(documents)
        self.focus = focus_of(question, documents, self.kind)

    def citer(self) -> Citer:
        return Citer(self.columns)

    def score(self, statement: Statement, fit: float) -> float:
        is_latest = self.is_series and statement.document_id == self.documents[-1].id
        return fit + statement.worth + ASKED * self.focus.is_in(statement) + LATEST * is_latest

    def scores(self, query: str) -> dict[Statement, float]:
        """The statements of every document on a topic."""
        found = (on_topic(document, self.kind, query) for document in self.documents)
        return {s: self.score(s, fit) for fits in found for s, fit in fits.items()}
