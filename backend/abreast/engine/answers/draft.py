"""The material for `draft`: what a language model drafts, translates or weighs something from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from abreast.documents.facts.clauses import cite
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Citation
from abreast.engine.answers.material import AnswerRequest, Material, Toolkit
from abreast.engine.compare.comparer import Comparer
from abreast.engine.compare.comparison import Row, cited_in
from abreast.engine.compare.rows import make_row
from abreast.engine.operations.evidence import pointed_to
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.markup import Paragraph

MOST_DOCUMENTS = 3
"""Whose cells are read. The search goes through all."""
KEY_CELLS = 12
"""Of all those documents together."""
PASSAGES = 8
LAST_CITED = 8

_NO_DRAFT = Paragraph("This could not be written. You can still ask what the documents say.")


def draft(request: AnswerRequest, tools: Toolkit) -> Material:
    """The passages that matter most come first."""
    plan, documents, cited, comparer = (
        request.plan,
        request.documents,
        request.cited,
        tools.comparer,
    )
    read = documents[:MOST_DOCUMENTS]
    asked, key = comparer.rows(read, plan.aspects), _key_rows(read, comparer)
    hits = tools.retriever.search(" ".join([plan.question, *plan.aspects]), documents, PASSAGES)
    passages = [
        *_named_sections(plan.question, read),
        *cited_in(asked),
        *[own for own in dict.fromkeys(cited) if own.document_id in plan.document_ids][:LAST_CITED],
        *(hit.passage.cite(hit.document.id) for hit in hits),
        *cited_in(key),
    ]
    return Material([_NO_DRAFT], list(dict.fromkeys(passages)), rows=[*asked, *key])


def _key_rows(documents: Sequence[DocumentIndex], comparer: Comparer) -> list[Row]:
    cells = defaultdict[str, list[Cell]](list)
    for document in documents:
        for title, cell in islice(comparer.key_cells(document), KEY_CELLS // len(documents)):
            cells[title].append(cell)
    return [make_row(title, own) for title, own in cells.items()]


def _named_sections(question: str, documents: Sequence[DocumentIndex]) -> Iterator[Citation]:
    for document in documents:
        if found := pointed_to(question, document):
            yield from cite(document.id, document.passages, found.clause.limited().places)
