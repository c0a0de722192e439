"""Paragraphs about a comparison, written from its cells and quotes with no language model."""

from collections.abc import Iterator, Sequence

from abreast.compare.cells.quotes import shortened
from abreast.compare.comparison import Comparison, Row
from abreast.compare.rows import is_clause
from abreast.documents.passage import Citation
from abreast.questions.question import Question
from abreast.text import listed, sentences, terms
from abreast.writing.conclusion import conclude
from abreast.writing.findings import describe
from abreast.writing.markup import Citer, Paragraph
from abreast.writing.phrasing import quoted

MOST_PARAGRAPHS = 3
MOST_ROWS = 6
"""The table holds the rest; prose that walks through twelve rows is not read."""
QUOTE_WORDS = 50


def compose(question: Question, comparison: Comparison) -> Iterator[Paragraph]:
    citer = Citer(comparison.columns)
    asked = [row for row in comparison.rows if not row.related]
    told = _worth_telling(comparison.rows, all_asked=len(asked) <= len(question.route.aspects))
    size = max(-(-len(told) // MOST_PARAGRAPHS), 1)
    for start in range(0, len(told), size):
        yield citer.paragraph(
            *(s for row in told[start : start + size] for s in describe(row, citer))
        )
    if not question.route.aspects:
        yield from _only_in_one(comparison.unpaired, citer)
    elif len(told) < MOST_PARAGRAPHS:
        yield from _own_words(asked[0], comparison, citer)
    yield conclude(asked, question.goal, citer)


def _worth_telling(rows: Sequence[Row], all_asked: bool) -> list[Row]:
    """A long clause is told only if it was asked for by name: the table already shows it."""
    if all_asked:
        return list(rows[: 2 * MOST_ROWS])
    values = [row for row in rows if not any(map(is_clause, row.cells))]
    differing = [row for row in values if not row.difference or row.difference.kind != "same"]
    return (differing or values)[:MOST_ROWS] or list(rows[:2])


def _own_words(row: Row, comparison: Comparison, citer: Citer) -> Iterator[Paragraph]:
    """How each document puts it, where that is a sentence with more to it than the value."""
    said = []
    for cell in row.cells:
        citation = cell.citation
        if cell.status != "found" or not citation or is_clause(cell):
            continue
        options = [citation] if citation.quote.endswith(".") else []
        options += [
            passage
            for match in comparison.matches
            for passage in match.passages
            if passage.document_id == cell.document_id
        ]
        wanted = set(terms(cell.text))
        for option in options:
            telling = [
                s for s in sentences(option.quote) if s.endswith(".") and wanted <= set(terms(s))
            ]
            if telling and len(telling[0].split()) > 8:
                text = quoted(shortened(telling[0], QUOTE_WORDS))
                said.append(f"{citer.name(cell.document_id)} says {text}{citer.mark(option)}.")
                break
    if said:
        yield citer.paragraph(*said)


def _only_in_one(unpaired: Sequence[Citation], citer: Citer) -> Iterator[Paragraph]:
    said = []
    for document_id in dict.fromkeys(citation.document_id for citation in unpaired):
        own = [citation for citation in unpaired if citation.document_id == document_id][:3]
        starts = [quoted(shortened(c.quote, 12)) + citer.mark(c) for c in own]
        said.append(f"Only {citer.name(document_id)} has {listed(starts)}.")
    if said:
        yield citer.paragraph(*said)
