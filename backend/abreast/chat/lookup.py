"""A standard question: the values it asks for, else the sentences that answer it, else nothing."""

import re
from collections.abc import Sequence

from abreast.chat import evidence
from abreast.chat.material import Material
from abreast.compare.columns import columns_of
from abreast.compare.comparer import Comparer
from abreast.compare.comparison import Column, Row
from abreast.compare.rows import found_cells
from abreast.engine.reading.cell import COULD_NOT_TELL, Cell
from abreast.errors import Notice
from abreast.models.reader import Reader
from abreast.questions.question import Question
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.retriever import Hit, Retriever
from abreast.text import terms
from abreast.writing.extracts import tell_nothing, tell_quotes, tell_rows

PASSAGES_FOR_MODEL = 8
MOST_DOCUMENTS_READ = 10
"""For a question on more documents, values are read from the most relevant."""

_NOT_FOUND = Notice("not_found", "The documents do not seem to answer this.")
_UNSURE = Notice("unsure", "Abreast could not tell. The documents may still answer this.")
_LIST = re.compile(r"[,;&/]|\b(?:and|or|plus)\b", re.I)


class Lookup:
    def __init__(self, retriever: Retriever, comparer: Comparer, reader: Reader) -> None:
        self._retriever = retriever
        self._comparer = comparer
        self._reader = reader

    def find(self, question: Question, documents: Sequence[DocumentIndex]) -> Material:
        columns = columns_of(documents)
        if evidence.asks_for_overview(question.query):
            quotes = [c for d in documents[:MOST_DOCUMENTS_READ] for c in evidence.overview(d)]
            return Material(list(tell_quotes(quotes, columns)), quotes) if quotes else _nothing()
        query = question.query if terms(question.query) else question.text
        hits = self._retriever.search(query, documents, 2 * MOST_DOCUMENTS_READ)
        passages = [hit.passage.cite(hit.document.id) for hit in hits[:PASSAGES_FOR_MODEL]]
        read = _most_relevant(documents, hits)
        rows = self._comparer.rows(read, _aspects(question))
        if not any(map(found_cells, rows)):
            whole = self._comparer.rows(read, [question.query])
            rows = whole if any(map(found_cells, whole)) or not _doubts(rows) else rows
        told = list(tell_rows(rows, [columns[documents.index(document)] for document in read]))
        if found := [cell.citation for row in rows for cell in found_cells(row) if cell.citation]:
            return Material(told, found + passages, rows=rows)
        doubts = _doubts(rows)
        has_cause = any(cell.text == COULD_NOT_TELL for cell in doubts)
        if not has_cause and (answering := evidence.answering(query, hits, self._reader)):
            quotes = [evidence.excerpt(query, hit) for hit in answering]
            return Material(list(tell_quotes(quotes, columns)), passages)
        if doubts:
            return Material(told, [c.citation for c in doubts if c.citation] + passages, [_UNSURE])
        return _nothing(query, hits, columns)


def _doubts(rows: Sequence[Row]) -> list[Cell]:
    return [cell for row in rows for cell in row.cells if cell.status == "unsure"]


def _aspects(question: Question) -> Sequence[str]:
    """In "How many spaces does the tenant get?", the tenant is not a second thing asked for."""
    aspects = question.route.aspects
    return aspects if _LIST.search(question.query) else aspects[:1]


def _most_relevant(
    documents: Sequence[DocumentIndex], hits: Sequence[Hit]
) -> Sequence[DocumentIndex]:
    if len(documents) <= MOST_DOCUMENTS_READ:
        return documents
    relevant = list(dict.fromkeys(hit.document for hit in hits))[:MOST_DOCUMENTS_READ]
    return [document for document in documents if document in relevant]


def _nothing(query: str = "", hits: Sequence[Hit] = (), columns: Sequence[Column] = ()) -> Material:
    """The nearest passage is shown, so that the reader can overrule the verdict."""
    is_near = hits and hits[0].score >= evidence.NEAR
    nearest = evidence.excerpt(query, hits[0]) if is_near else None
    return Material([tell_nothing(nearest, columns)], [], [_NOT_FOUND])
