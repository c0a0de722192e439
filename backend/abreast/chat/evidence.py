"""The sentences that answer a free-form question."""

import re
from collections.abc import Sequence
from itertools import islice

from abreast.documents.facts.fact import Sentence
from abreast.documents.passage import Citation
from abreast.engine.reading.candidates import structure_of
from abreast.models.reader import Reader
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.retriever import Hit
from abreast.text import terms

# Chosen on 41 questions about a memo, a lease, an NDA and an annual report, half of them with no
# answer: none of those scored over -2.3, and none over NEAR had the reader sure.
ANSWERS = -1.5
"""The retriever's score from which a passage answers the question."""
NEAR = -9.0
READER_SURE = 3.0
MOST_READ = 2
NEAR_BEST = 4.0
MOST_QUOTES = 4
OVERVIEW_PASSAGES = 3
PARAGRAPH_WORDS = 25

_OVERVIEW = re.compile(r"\b(?:summar|overview|tl;?dr|main points|key points|gist|about\W*$)", re.I)
_ONLY_ASKS = frozenset(
    terms("summarize summarise summary overview tldr main key points gist give tell brief short a")
    + terms("document file pdf both each all")
)


def asks_for_overview(query: str) -> bool:
    return bool(_OVERVIEW.search(query)) and _ONLY_ASKS.issuperset(terms(query))


def overview(document: DocumentIndex) -> list[Citation]:
    """The first real paragraphs, or all of a very short document."""
    if len(document.passages) < OVERVIEW_PASSAGES:
        return [passage.cite(document.id) for passage in document.passages]
    structure = structure_of(document)
    bodies = (structure.body(n) for n, passage in enumerate(document.passages) if not passage.table)
    real = islice(filter(_is_paragraph, bodies), OVERVIEW_PASSAGES)
    return [
        body[0].passage.cite(document.id, body[0].place.start, body[-1].place.end) for body in real
    ]


def _is_paragraph(body: list[Sentence]) -> bool:
    return sum(len(s.text.split()) for s in body if s.text.endswith(".")) >= PARAGRAPH_WORDS


def answering(query: str, hits: Sequence[Hit], reader: Reader) -> list[Hit]:
    """The passages that answer. Where the reranker is in doubt, the reader model decides."""
    if hits and hits[0].score >= ANSWERS:
        floor = max(ANSWERS, hits[0].score - NEAR_BEST)
        return [hit for hit in hits[:MOST_QUOTES] if hit.score >= floor]
    doubtful = [hit for hit in hits[:MOST_READ] if hit.score >= NEAR]
    readings = reader.read(query, [hit.passage.text for hit in doubtful]) if doubtful else []
    pairs = zip(doubtful, readings, strict=True)
    return [hit for hit, reading in pairs if reading.score(*reading.best) >= READER_SURE][:1]


def excerpt(query: str, hit: Hit) -> Citation:
    """The row that shares most words with the question, or that sentence and the next."""
    structure, asked = structure_of(hit.document), set(terms(query))
    body = structure.body(hit.position) if not hit.passage.table else []
    body = body or structure.sentences(hit.position)
    shared = [len(asked.intersection(terms(sentence.text))) for sentence in body]
    first = shared.index(max(shared))
    last = body[min(first + (0 if hit.passage.table else 1), len(body) - 1)]
    span = max(body[first].offset, 0), last.offset + len(last.text)
    return hit.passage.cite(hit.document.id, *span)
