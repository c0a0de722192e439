"""Carrying out a plan, and writing its answer."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial

from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Citation
from abreast.engine.compare.comparer import Comparer
from abreast.engine.compare.comparison import Column, Comparison, cited_in
from abreast.engine.compare.rows import found_cells
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.overlap.judge import Judge
from abreast.engine.overlap.repetition import RepetitionFilter
from abreast.engine.planning.plan import Plan
from abreast.engine.planning.planner import Planner
from abreast.engine.planning.subjects import figure_in
from abreast.engine.reading.cell import Cell
from abreast.engine.search.retriever import Retriever
from abreast.engine.writing.clauses import shortened
from abreast.engine.writing.composer import compose
from abreast.engine.writing.markup import Citer, Paragraph
from abreast.engine.writing.phrasing import level, ranked
from abreast.engine.writing.scales import in_one_scale
from abreast.errors import Notice
from abreast.features.chat.drafting import gathered
from abreast.features.chat.events import Event, event
from abreast.features.chat.figures import Trends
from abreast.features.chat.gate import Gate
from abreast.features.chat.history import History
from abreast.features.chat.lookup import Lookup
from abreast.features.chat.material import Material
from abreast.features.chat.passages import Passages, quotes
from abreast.features.chat.selection import selected
from abreast.features.chat.summary import summarized
from abreast.features.chat.written import ModelProse
from abreast.platform.llm.language import LanguageModel
from abreast.platform.models.loading import Models
from abreast.platform.settings import Settings
from abreast.text.words import terms

PASSAGES_FOR_MODEL = 8
MOST_DOUBTS = 3
"""In a comparison of up to so many aspects, a cell in doubt gets its nearest words quoted."""
DOUBT_WORDS = 120
NAMED_CLAUSE_WORDS = 120
CLAUSE_WORDS = 190
"""Of all the clauses in a table: where the user named its rows, and where the documents did."""

_NOTHING_PAIRS = Notice(
    "no_paired_content", "The documents have no passages on this that correspond to each other."
)


class Answerer:
    def __init__(
        self,
        planner: Planner,
        retriever: Retriever,
        comparer: Comparer,
        judge: Judge,
        models: Models,
        glossary: Glossary,
        model: LanguageModel | None,
        settings: Settings,
    ) -> None:
        self.planner = planner
        self.settings = settings
        self.comparer = comparer
        self._passages = Passages(comparer.cells, retriever, models, glossary)
        self._lookup = Lookup(retriever, comparer, self._passages)
        self._trends = Trends(comparer.cells, glossary)
        self._glossary = glossary
        self._retriever = retriever
        self._model = model
        self._new_filter = partial(RepetitionFilter, judge, models.embedder, settings)
        self._prose = ModelProse(models.entailment, self._new_filter)

    @property
    def can_draft(self) -> bool:
        return bool(self._model)

    def carry_out(
        self,
        plan: Plan,
        documents: Sequence[DocumentIndex],
        columns: Sequence[Column],
        history: History,
        cells: Sequence[Cell] = (),
    ) -> Material:
        """`cells` are those of a selection. An operation that finds nothing of its kind leaves the
        message to the open question."""
        material = None
        match plan.operation:
            case "compare":
                material = self._compare(plan, documents)
            case "judge":
                material = self._lookup.judge(plan, documents, columns, history.cited)
            case "select":
                material = selected(
                    plan, self._glossary.aspect(plan.aspects[0]).title, cells, columns
                )
            case "series":
                material = self._trends.series(plan, documents, columns)
            case "breakdown":
                material = self._trends.breakdown(plan, documents, columns)
            case "novelty":
                material = (
                    self._passages.novelties(plan, documents, columns) if plan.aspects else None
                )
                material = material or self._compare(plan, documents)
            case "summarize":
                material = summarized(documents, columns, self.comparer, self._glossary)
            case "draft":
                material = gathered(plan, documents, history.cited, self.comparer, self._retriever)
            case "explain" | "list":
                material = self._passages.explained(plan, documents, columns)
        if not material and plan.operation != "read" and terms(figure_in(plan.question)):
            plan = replace(plan, aspects=(plan.question,))
        material = material or self._lookup.read(plan, documents, columns, history.cited)
        if self._model and plan.operation in ("read", "explain", "list") and material.passages:
            hits = self._retriever.search(plan.question, documents, PASSAGES_FOR_MODEL)
            others = (hit.passage.cite(hit.document.id) for hit in hits)
            material = replace(material, passages=[*material.passages, *others])
        return material

    def write(
        self,
        message: str,
        columns: Sequence[Column],
        material: Material,
        history: History,
        plan: Plan,
    ) -> Generator[Event, None, None]:
        if self._model and material.passages:
            yield from self._prose.answer(self._model, message, plan, columns, material, history)
        else:
            yield from self._composed(material, history)

    def _composed(self, material: Material, history: History) -> Iterator[Event]:
        """A direct answer and a conclusion are always given, though they were given before."""
        if not material.comparison:
            yield from (event("paragraph", paragraph) for paragraph in material.composed)
            return
        *body, conclusion = material.composed
        yield from (event("paragraph", answer) for answer in body[:1])
        gate = Gate(self._new_filter, history.said)
        yield from gate.feed(body[1:])
        yield event("paragraph", conclusion)

    def _compare(self, plan: Plan, documents: Sequence[DocumentIndex]) -> Material:
        comparison = self.comparer.compare(
            documents, plan.aspects, with_related=True, alike_first=plan.goal == "similarities"
        )
        rows, nearest = list(comparison.rows), []
        if sum(not row.related for row in rows) == len(plan.aspects) <= MOST_DOUBTS:
            for n, aspect in enumerate(plan.aspects):
                rows[n], own = self._lookup.in_doubt(rows[n], aspect, documents)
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
