"""The answer to `compare`: a table, a direct answer, the differences and a conclusion."""

from collections.abc import Iterator
from dataclasses import replace

from abreast.documents.passage import Citation
from abreast.engine.answers.lookup import with_nearest_words
from abreast.engine.answers.material import AnswerRequest, Material, Toolkit
from abreast.engine.answers.passages import quotes
from abreast.engine.compare.comparison import Comparison, cited_in
from abreast.engine.compare.rows import found_cells
from abreast.engine.planning.plan import Plan
from abreast.engine.writing.clauses import shortened
from abreast.engine.writing.composer import compose
from abreast.engine.writing.markup import Citer, Paragraph
from abreast.engine.writing.phrasing import level, ranked
from abreast.engine.writing.scales import in_one_scale
from abreast.errors import Notice

MOST_DOUBTS = 3
"""In a comparison of up to so many aspects, a cell in doubt gets its nearest words quoted."""
DOUBT_WORDS = 120
NAMED_CLAUSE_WORDS = 120
CLAUSE_WORDS = 190
"""Of all the clauses in a table: where the user named its rows, and where the documents did."""

_NOTHING_PAIRS = Notice(
    "no_paired_content", "The documents have no passages on this that correspond to each other."
)


def compare(request: AnswerRequest, tools: Toolkit) -> Material:
    plan, documents = request.plan, request.documents
    comparison = tools.comparer.compare(
        documents, plan.aspects, with_related=True, alike_first=plan.goal == "similarities"
    )
    rows, nearest = list(comparison.rows), []
    if sum(not row.related for row in rows) == len(plan.aspects) <= MOST_DOUBTS:
        for n, aspect in enumerate(plan.aspects):
            rows[n], own = with_nearest_words(rows[n], aspect, documents, tools)
            nearest += own
    comparison = replace(comparison, rows=tuple(map(in_one_scale, rows)))
    is_lined_up = comparison.matches or any(len(found_cells(r)) > 1 for r in comparison.rows)
    notices = [] if is_lined_up else [_NOTHING_PAIRS]
    *body, conclusion = compose(plan.aspects, plan.goal, comparison)
    words = quotes(nearest[: MOST_DOUBTS + 1], Citer(comparison.columns), DOUBT_WORDS)
    composed = [*_with_verdict(body, plan, comparison), *words, conclusion]
    room = NAMED_CLAUSE_WORDS if len(comparison.rows) <= len(plan.aspects) else CLAUSE_WORDS
    comparison = replace(comparison, rows=tuple(shortened(comparison.rows, room)))
    passages = [*_passages(comparison), *(c for own in words for c in own.citations)]
    return Material(composed, list(dict.fromkeys(passages)), notices, comparison)


def _with_verdict(body: list[Paragraph], plan: Plan, comparison: Comparison) -> list[Paragraph]:
    """ "Is Elm cheaper than Oak?" is about the document that it names first."""
    row = comparison.rows[0] if comparison.rows else None
    if not (plan.condition and body and row and len(ranked(row)) == len(row.cells)):
        return body
    leaders = level(row, ranked(row)[:: -1 if plan.goal == "lowest" else 1])
    verdict = "**Yes**." if leaders == [row.cells[0]] else "**No**."
    return [replace(body[0], markdown=f"{verdict} {body[0].markdown}"), *body[1:]]


def _passages(comparison: Comparison) -> Iterator[Citation]:
    yield from cited_in(comparison.rows)
    yield from (passage for match in comparison.matches for passage in match.passages)
    yield from (passage.citation for passage in comparison.unpaired)
