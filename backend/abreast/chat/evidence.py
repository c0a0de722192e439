"""The sentences that answer a free-form question."""

import re
from collections.abc import Sequence

from abreast.compare.cells.clauses import body_of, clause
from abreast.compare.cells.source import source_of
from abreast.documents.passage import Citation
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.retriever import Hit
from abreast.text import terms

ANSWERS = -3.0
"""The retriever's score from which a passage bears on the question."""
NEAR_BEST = 4.0
MOST_QUOTES = 4
OVERVIEW_PASSAGES = 3

_OVERVIEW = re.compile(r"\b(?:summar|overview|tl;?dr|main points|key points|gist|about\W*$)", re.I)
_ONLY_ASKS = frozenset(
    terms("summarize summarise summary overview tldr main key points gist give tell brief short a")
    + terms("document file pdf both each all")
)


def asks_for_overview(query: str) -> bool:
    return bool(_OVERVIEW.search(query)) and _ONLY_ASKS.issuperset(terms(query))


def overview(document: DocumentIndex) -> list[Citation]:
    """The first real paragraphs."""
    source, found = source_of(document), []
    for position, passage in enumerate(document.passages):
        body = [] if passage.table else body_of(source, position)
        if (
            sum(len(s.text.split()) for s in body if s.text.endswith(".")) >= 25
            or len(document.passages) < 3
        ):
            found.append(
                passage.cite(document.id, *clause(body, 0).span)
                if body
                else passage.cite(document.id)
            )
        if len(found) == OVERVIEW_PASSAGES:
            break
    return found


def answering(query: str, hits: Sequence[Hit]) -> list[Citation]:
    """From each passage that bears on the question, the sentences or rows that do."""
    floor = max(ANSWERS, hits[0].score - NEAR_BEST) if hits else 0
    asked = set(terms(query))
    found = []
    for hit in [hit for hit in hits if hit.score >= floor][:MOST_QUOTES]:
        source = source_of(hit.document)
        body = body_of(source, hit.position) if not hit.passage.table else []
        body = body or source.sentences(hit.position)
        shared = [len(asked.intersection(term for term, _ in s.terms)) for s in body]
        first = shared.index(max(shared))
        last = body[min(first + (0 if hit.passage.table else 1), len(body) - 1)]
        span = max(body[first].offset, 0), last.offset + len(last.text)
        found.append(hit.passage.cite(hit.document.id, *span))
    return found
