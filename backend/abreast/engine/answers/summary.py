"""The answer to `summarize`: what the document is, whose it is, and its key values."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from abreast.documents.facts.clauses import Clause, abridged, cite
from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.engine.answers.material import AnswerRequest, Material, Toolkit
from abreast.engine.compare.comparer import Comparer
from abreast.engine.compare.rows import is_clause
from abreast.engine.compare.sections import is_boilerplate, is_long
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.compute import CannotComputeError, over_years
from abreast.engine.reading.candidates import structure_of
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.markup import Citer, Paragraph, escape
from abreast.engine.writing.phrasing import cited, quoted
from abreast.engine.writing.scales import on_one_scale

MOST_DOCUMENTS = 5
MOST_VALUES = 7
MOST_POINTS = 9
"""In the summary of one document. Several share twice as many."""
OPENING_WORDS = 55
CLAUSE_WORDS = 40
PARAGRAPH_WORDS = 20

_ABOUT = re.compile(r"overview|abstract|summary|introduction|business|general|about|purpose", re.I)


def summarize(request: AnswerRequest, tools: Toolkit) -> Material:
    documents, comparer, glossary = request.documents, tools.comparer, tools.glossary
    citer, paragraphs = Citer(request.columns), []
    shown = documents[:MOST_DOCUMENTS]
    room = min(MOST_POINTS, 2 * MOST_POINTS // len(shown) - 1)
    for document in shown:
        about = _paragraphs(document, glossary, _ABOUT) if is_long(document) else ()
        opening = next(chain(about, _paragraphs(document, glossary)), None)
        title = f" ({escape(document.title)})" if document.title else ""
        lead = f": {_quote(opening, OPENING_WORDS, document, citer)}" if opening else ""
        paragraphs.append(citer.paragraph(f"**{citer.name(document.id)}**{title}{lead}."))
        chosen = _key_cells(document, comparer, room)
        points = [f"{escape(n)}: {_point(n, c, document, comparer, citer)}" for n, c in chosen]
        spare = room - len(chosen) - sum(not is_clause(cell) for _, cell in chosen) // 2
        spare = max(spare, 2 * (room == MOST_POINTS and not is_long(document)))
        for own in islice(
            _uncited_paragraphs(document, glossary, opening, [c for _, c in chosen]), spare
        ):
            heading = escape(topic(own.passage.heading))
            words = _quote(own, CLAUSE_WORDS, document, citer)
            points.append(f"{heading}: {words}" if heading else words)
        if not (points or opening):
            first = (passage.cite(document.id) for passage in document.passages[:2])
            points = [quoted(abridged(own.quote, OPENING_WORDS)) + citer.mark(own) for own in first]
        paragraphs += [citer.paragraph("\n".join(f"- {point}" for point in points))] * bool(points)
    if rest := len(documents) - len(shown):
        paragraphs.append(Paragraph(f"{rest:,} more are attached. Name one to have it summarized."))
    return Material(paragraphs, [citation for own in paragraphs for citation in own.citations])


def _key_cells(document: DocumentIndex, comparer: Comparer, room: int) -> list[tuple[str, Cell]]:
    """Values, then a short document's clauses. A long one is read only as far as need be."""
    cells = comparer.key_cells(document)
    read = cells if is_long(document) else list(cells)
    values = list(islice((own for own in read if not is_clause(own[1])), min(MOST_VALUES, room)))
    clauses = [] if is_long(document) else [own for own in read if is_clause(own[1])]
    return [*values, *clauses][:room]


def _uncited_paragraphs(
    document: DocumentIndex, glossary: Glossary, opening: Clause | None, cells: Sequence[Cell]
) -> Iterator[Clause]:
    """What a short document is about stands first in it, whatever value was read there."""
    quotes = " ".join(cell.citation.quote for cell in cells if cell.citation)
    firsts = [c for c in _one_a_heading(list(_paragraphs(document, glossary))) if c is not opening]
    yield from (own for n, own in enumerate(firsts) if not n or own.text[:40] not in quotes)


def _point(name: str, cell: Cell, document: DocumentIndex, comparer: Comparer, citer: Citer) -> str:
    if is_clause(cell):
        return quoted(abridged(cell.text, CLAUSE_WORDS)) + citer.mark(cell.citation)
    said = cited(on_one_scale([cell])[0], citer)
    years = comparer.cells.figures(document, True).over_years(name) if cell.period else {}
    with suppress(CannotComputeError):
        if len(last := dict(list(years.items())[-2:])) > 1 and last[max(last)].value == cell.value:
            return (
                f"{said} in {max(last)}, {escape(over_years('growth', last).text)} on {min(last)}"
            )
    return said


def _paragraphs(
    document: DocumentIndex, glossary: Glossary, under: re.Pattern[str] | None = None
) -> Iterator[Clause]:
    """Real prose: no cover, no contents, no stock text."""
    structure = structure_of(document)
    for at, passage in enumerate(document.passages):
        if under and not under.search(passage.heading):
            continue
        is_cover = is_long(document) and passage.page == 1
        is_stock = is_boilerplate(topic(passage.heading), glossary) and not _ABOUT.search(
            passage.heading
        )
        if not (passage.table or is_cover or (is_stock and at)):
            for clause in structure.clauses(at):
                is_prose = len(clause.text.split()) >= PARAGRAPH_WORDS and "." in clause.text
                if (
                    is_prose
                    and clause.places[0].position == at
                    and "forward-looking" not in clause.text
                ):
                    yield clause


def _one_a_heading(paragraphs: Sequence[Clause]) -> list[Clause]:
    firsts = {own.passage.heading: own for own in reversed(paragraphs)}
    return list(firsts.values())[::-1] if len(firsts) > 2 else list(paragraphs)


def _quote(clause: Clause, words: int, document: DocumentIndex, citer: Citer) -> str:
    opening = clause.opening(words).limited()
    first, *_ = cite(document.id, document.passages, opening.places)
    return quoted(abridged(opening.text, words)) + citer.mark(first)
