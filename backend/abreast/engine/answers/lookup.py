"""The answers to `read` and `judge`: values, or a yes or no, each with its words."""

from collections.abc import Callable, Iterator, Sequence

from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Citation, passage_cited
from abreast.engine.answers.material import NOT_FOUND, UNSURE, AnswerRequest, Material, Toolkit
from abreast.engine.answers.passages import (
    NEAREST,
    material_of,
    nearest_passages,
    pointed_passages,
    quotes,
)
from abreast.engine.compare.comparison import Row, cited_in
from abreast.engine.compare.rows import disputes, found_cells, is_clause, make_row
from abreast.engine.compare.sections import is_long
from abreast.engine.operations.evidence import NEAR, EvidenceClause
from abreast.engine.operations.yes_no import is_yes_no
from abreast.engine.planning.plan import Plan
from abreast.engine.reading.candidates import WHOLE_DOCUMENT
from abreast.engine.reading.cell import COULD_NOT_TELL, Cell
from abreast.engine.writing.extracts import describe_absence, describe_rows, describe_verdicts
from abreast.engine.writing.markup import Citer, Paragraph, escape
from abreast.engine.writing.scales import in_one_scale
from abreast.text.words import terms

MOST_DOCUMENTS_READ = 6
"""For an open question on more documents, the most relevant are read."""
WORDS_BESIDE_GUESSES = 190
WORDS_BESIDE_SILENCE = 70
MAY_ANSWER = -5.0
"""The score of a sentence from which the chat does not call the documents silent."""
SURELY_ABSENT = 0.6
"""A question in everyday words may share none with its answer, so the chat asks for more than a
table does."""
PLAIN_TERMS = 2


def read(request: AnswerRequest, tools: Toolkit) -> Material:
    plan, documents, columns = request.plan, request.documents, request.columns
    if pointed := pointed_passages(plan.question, documents):
        return material_of(pointed, columns)
    documents = _most_relevant(plan.question, documents, tools)
    excerpts = _excerpts(plan, documents, request.cited)
    rows = _near_first(excerpts, documents, lambda own: tools.comparer.rows(own, plan.aspects))
    rows = [in_one_scale(row) for row in rows]
    paragraphs, passages = list(describe_rows(rows, columns)), cited_in(rows)
    if any(map(found_cells, rows)):
        is_pair = len(rows) == len(plan.aspects) == 1 and len(rows[0].cells) == len(documents) == 2
        if is_pair:
            rows[0], others = with_nearest_words(rows[0], plan.aspects[0], documents, tools)
            paragraphs = [
                *describe_rows(rows, columns, True),
                *quotes(others, Citer(columns), WORDS_BESIDE_SILENCE),
            ]
        return Material([*paragraphs, *_disputed(rows)], passages, rows=rows)
    nearest = _nearest(plan, documents, excerpts, tools)
    is_silent = all(_is_surely_absent(cell) for row in rows for cell in row.cells)
    is_near = nearest and nearest[0].score >= MAY_ANSWER
    if is_silent and not (is_near or any(_may_hide(plan, own) for own in documents)):
        first = next((own.citation for own in nearest if own.score >= NEAR), None)
        return Material([describe_absence(first, columns)], [], [NOT_FOUND], rows=rows)
    doubts = [row for row in rows if any(cell.status == "unsure" for cell in row.cells)]
    lead = list(describe_rows(doubts, columns, is_brief=True)) or [Paragraph(NEAREST)]
    words = quotes(nearest, Citer(columns), WORDS_BESIDE_GUESSES)
    passages += [citation for paragraph in words for citation in paragraph.citations]
    return Material([*lead, *words], passages, [UNSURE], rows=rows)


def judge(request: AnswerRequest, tools: Toolkit) -> Material:
    plan, documents, columns = request.plan, request.documents, request.columns

    def judged(own: Sequence[DocumentIndex]) -> list[Row]:
        cells = [tools.comparer.cells.judged(plan.aspects[0], document) for document in own]
        return [make_row(plan.aspects[0], cells)]

    documents = _most_relevant(plan.question, documents, tools)
    excerpts = _excerpts(plan, documents, request.cited)
    rows = _near_first(excerpts, documents, judged)
    cells = rows[0].cells
    if found_cells(rows[0]):
        return Material([*describe_verdicts(cells, columns), *_disputed(rows)], [], rows=rows)
    nearest, citer = _nearest(plan, documents, excerpts, tools), Citer(columns)
    is_near = nearest and nearest[0].score >= MAY_ANSWER
    if all(cell.status == "not_stated" for cell in cells) and not is_near:
        near = quotes(
            [own for own in nearest[:1] if own.score >= NEAR], citer, WORDS_BESIDE_SILENCE
        )
        return Material([*describe_verdicts(cells, columns), *near], [], [NOT_FOUND], rows=rows)
    words = quotes(nearest, citer)
    passages = [citation for paragraph in words for citation in paragraph.citations]
    paragraphs = [Paragraph(NEAREST), *words] if words else list(describe_verdicts(cells, columns))
    return Material(paragraphs, passages, [UNSURE], rows=rows)


def consult_model(request: AnswerRequest, tools: Toolkit) -> Iterator[str]:
    """Has a language model, if there is one, read the cells ahead. Yields its progress."""
    plan, documents = request.plan, request.documents
    if not plan.follows and len(documents) <= MOST_DOCUMENTS_READ:
        yield from tools.comparer.consulting(documents, plan.aspects)


def with_nearest_words(
    row: Row, aspect: str, documents: Sequence[DocumentIndex], tools: Toolkit
) -> tuple[Row, list[EvidenceClause]]:
    """For each cell that was not found, the nearest words. Where those may answer, the cell
    does not say that its document is silent."""
    cells, nearest = [], []
    for cell, document in zip(row.cells, documents, strict=True):
        is_open = cell.status != "found" and not cell.formula and not is_yes_no(aspect)
        best = tools.comparer.cells.evidence(aspect, document)[:1] if is_open else []
        least = MAY_ANSWER if _is_surely_absent(cell) else NEAR
        if best and best[0].score >= least:
            nearest += best
            if cell.status == "not_stated" or is_clause(cell):
                cell = Cell(document.id, "unsure", COULD_NOT_TELL, citation=best[0].citation)
        cells.append(cell)
    return (make_row(row.aspect, cells) if tuple(cells) != row.cells else row), nearest


def _nearest(
    plan: Plan,
    documents: Sequence[DocumentIndex],
    excerpts: Sequence[DocumentIndex],
    tools: Toolkit,
) -> list[EvidenceClause]:
    """For a follow-up, the best words of the passage that was just cited come first."""
    near = nearest_passages(plan.aspects[0], excerpts, tools)[:1]
    others = nearest_passages(plan.question if plan.follows else plan.aspects[0], documents, tools)
    return list({own.sentence: own for own in (*near, *others)}.values())


def _most_relevant(
    query: str, documents: Sequence[DocumentIndex], tools: Toolkit
) -> Sequence[DocumentIndex]:
    if len(documents) <= MOST_DOCUMENTS_READ:
        return documents
    hits = tools.retriever.search(query, documents, 2 * MOST_DOCUMENTS_READ)
    relevant = list(dict.fromkeys(hit.document for hit in hits))[:MOST_DOCUMENTS_READ]
    return [document for document in documents if document in relevant] or documents[:1]


def _near_first(
    excerpts: Sequence[DocumentIndex],
    documents: Sequence[DocumentIndex],
    read: Callable[[Sequence[DocumentIndex]], list[Row]],
) -> list[Row]:
    """ "When did it close?" is about what was just quoted, so that is read before all the rest."""
    rows = read(excerpts) if excerpts else []
    return rows if any(map(found_cells, rows)) else read(documents)


def _excerpts(
    plan: Plan, documents: Sequence[DocumentIndex], cited: Sequence[Citation]
) -> list[DocumentIndex]:
    """For a follow-up, the passage that holds the first words cited from each, as a document."""
    firsts = {own.document_id: own for own in reversed(cited)} if plan.follows else {}
    return [
        DocumentIndex(document.id, document.name, document.title, [held])
        for document in documents
        if document.id in firsts and (held := passage_cited(firsts[document.id], document.passages))
    ]


def _disputed(rows: Sequence[Row]) -> list[Paragraph]:
    return [Paragraph(escape(note)) for row in rows for note in disputes(row.aspect, row.cells)]


def _may_hide(plan: Plan, document: DocumentIndex) -> bool:
    """The longer the document and the freer the question, the less a fruitless search shows."""
    is_free = plan.follows or len(terms(plan.aspects[0])) > PLAIN_TERMS
    return is_long(document) or (is_free and len(document.passages) > WHOLE_DOCUMENT)


def _is_surely_absent(cell: Cell) -> bool:
    return cell.status == "not_stated" and (cell.confidence or 1) >= SURELY_ABSENT
