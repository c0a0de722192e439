"""Answers that are the documents' own words: `explain`, `list`, and the quotes of other answers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from abreast.documents.facts.clauses import Clause, abridged, cite
from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.engine.answers.material import NOT_FOUND, UNSURE, AnswerRequest, Material, Toolkit
from abreast.engine.compare.comparison import Column
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.evidence import (
    ANSWERING,
    CAUSE,
    ITEMS,
    EvidenceClause,
    evidence_for,
    pointed_to,
    referred_to,
)
from abreast.engine.planning.plan import Plan
from abreast.engine.reading.candidates import structure_of
from abreast.engine.search.query import phrases, text_query
from abreast.engine.search.retriever import PassageHit
from abreast.engine.search.rewording import widened, without_parties
from abreast.engine.writing.extracts import describe_absence
from abreast.engine.writing.markup import Citer, Paragraph
from abreast.engine.writing.phrasing import quoted
from abreast.text.words import terms

NEAR_BEST = 4.0
"""How far behind a sure answer another may be and still be quoted."""
WORDS = 230
"""Of all the quotes in an answer."""
FEWEST_WORDS = 35
MOST_QUOTES = 3
RERANKED = 14

NEAREST = "**Could not tell**. These passages come nearest."
_CAUSE_WORDS = phrases(["primarily due", "driven", "because", "result", "reflects", "attributable"])


def explain(request: AnswerRequest, tools: Toolkit) -> Material:
    is_why = not re.match(r"how (?!come)", request.plan.question, re.I)
    return _quoted(request, tools, CAUSE if is_why else None)


def list_items(request: AnswerRequest, tools: Toolkit) -> Material:
    return _quoted(request, tools, ITEMS)


def pointed_passages(question: str, documents: Sequence[DocumentIndex]) -> list[EvidenceClause]:
    """The sections or definitions that the question names."""
    return [found for document in documents if (found := pointed_to(question, document))]


def nearest_passages(
    question: str, documents: Sequence[DocumentIndex], tools: Toolkit
) -> list[EvidenceClause]:
    return _best_of([tools.comparer.cells.evidence(question, document) for document in documents])


def material_of(found: Sequence[EvidenceClause], columns: Sequence[Column]) -> Material:
    if not found:
        return Material([describe_absence(None, columns)], [], [NOT_FOUND])
    paragraphs = quotes(found, Citer(columns))
    passages = [citation for paragraph in paragraphs for citation in paragraph.citations]
    if found[0].score >= ANSWERING:
        return Material(paragraphs, passages)
    return Material([Paragraph(NEAREST), *paragraphs], passages, [UNSURE])


def quotes(found: Sequence[EvidenceClause], citer: Citer, words: int = WORDS) -> list[Paragraph]:
    """The first gets the most room, and what a short one leaves goes to the next."""
    paragraphs = []
    for n, own in enumerate(found):
        if n and words < FEWEST_WORDS:  # Exceptions are never cut, so the first may run over.
            break
        room = max(words * 3 // (2 * (len(found) - n) + 1), FEWEST_WORDS)
        clause = own.clause.opening(room)
        text = abridged(own.clause.text, room) if len(clause.text.split()) > room else clause.text
        words -= len(text.split())
        heading = topic(own.clause.passage.heading)
        under = f", under {quoted(heading)}," if 0 < len(heading.split()) <= 6 else ""
        name = citer.name(own.document.id)
        paragraphs.append(
            citer.paragraph(f"{name}{under} says {quoted(text)}{marks_of(own, clause, citer)}.")
        )
    return paragraphs


def marks_of(own: EvidenceClause, clause: Clause, citer: Citer) -> str:
    cited = cite(own.document.id, own.document.passages, clause.limited().places)
    return "".join(map(citer.mark, cited))


def _quoted(request: AnswerRequest, tools: Toolkit, mark: re.Pattern[str] | None) -> Material:
    """`mark` is what a sentence of the wanted kind has in it."""
    plan, glossary = request.plan, tools.glossary
    if pointed := pointed_passages(plan.question, request.documents):
        return material_of(pointed, request.columns)
    found = []
    for document in request.documents:
        question = without_parties(_as_printed(plan, document, glossary), document, glossary)
        question = widened(question, document, glossary)
        hits = _hits(question, document, mark is CAUSE, tools)
        found.append(evidence_for(question, hits, tools.models, mark))
    best = _best_of(found)
    best = [own.with_items() for own in best] if mark is ITEMS else best
    return material_of(best, request.columns)


def _as_printed(plan: Plan, document: DocumentIndex, glossary: Glossary) -> str:
    """The question with its subject under the name that this document uses most."""
    aspect = glossary.aspect(plan.aspects[0])
    having = document.keywords.containing

    def uses(name: str) -> int:
        texts = (document.passages[at].text.lower() for at in having(terms(name)))
        return sum(name.lower() in text for text in texts)

    name = max(aspect.labels, key=uses) if aspect.is_listed else plan.aspects[0]
    return plan.question.replace(plan.aspects[0], name)


def _hits(question: str, document: DocumentIndex, is_why: bool, tools: Toolkit) -> list[PassageHit]:
    query = text_query(question, tools.glossary, document.title)
    if is_why:
        # Reasons stand in the commentary on the latest year, not in the statements.
        years = query.years or tuple(map(str, filter(None, [structure_of(document).year])))
        query = replace(
            query, phrasings=(*query.phrasings, _CAUSE_WORDS), rows=(), sections=(), years=years
        )
    hits = tools.retriever.shortlisted(query, document, 2 * RERANKED)
    if is_why:
        hits.sort(key=lambda hit: not CAUSE.search(hit.passage.text))
    return tools.retriever.reranked(query, hits[:RERANKED])


def _best_of(by_document: Sequence[Sequence[EvidenceClause]]) -> list[EvidenceClause]:
    """Each document's best, if it is near the best of all, and others while there is room."""
    found = sorted((own for some in by_document for own in some), key=lambda own: -own.score)
    if not found:
        return []
    firsts = [
        some[0] for some in by_document if some and some[0].score > found[0].score - 2 * NEAR_BEST
    ]
    reach = NEAR_BEST * (1 + (found[0].score < ANSWERING))
    others = [own for own in found if own.score > found[0].score - reach]
    chosen = list({own.sentence: own for own in (*firsts, *others)}.values())
    chosen = sorted(chosen[: max(MOST_QUOTES, len(firsts))], key=lambda own: -own.score)
    chosen = chosen[: WORDS // FEWEST_WORDS]
    target = referred_to(chosen[0]) if len(chosen[0].sentence.split()) < FEWEST_WORDS else None
    return [chosen[0], target, *chosen[1:]] if target else chosen
