"""Answering one sub-question of a report: its figures, its answer, and what to quote."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from abreast.documents.library.index import DocumentIndex
from abreast.engine.answers.answerer import Answerer
from abreast.engine.answers.material import AnswerRequest, Material
from abreast.engine.answers.series import by_issuer
from abreast.engine.compare.comparison import Column, Row
from abreast.engine.compare.rows import found_cells
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.calculation import periods_in
from abreast.engine.operations.compute import CannotComputeError
from abreast.engine.planning.plan import Plan
from abreast.engine.reading.candidates import structure_of
from abreast.engine.reading.cell import Cell
from abreast.engine.search.retriever import Retriever
from abreast.engine.writing.markup import Paragraph
from abreast.features.reports.quotes import Quotes, Ranker
from abreast.features.reports.report import SectionPlan
from abreast.features.reports.segments import RESULT, Segments
from abreast.features.reports.trends import Trend, results, stitched
from abreast.platform.models.loading import Models
from abreast.text.words import terms

_BESIDE_FIGURES = ("novelty", "breakdown", "select")
_IN_ACCOUNTS = (*_BESIDE_FIGURES, "read", "judge", "list", "series")
"""The chat's explanations and overviews would mix the years that each report retells."""
_ANSWERED = (*_IN_ACCOUNTS, "explain", "compare", "summarize")
_SETTLED = ("read", "judge", "select")


@dataclass(frozen=True)
class SectionFindings:
    """All that was found for one section."""

    plan: SectionPlan
    trends: Sequence[Trend]
    rows: Sequence[Row]
    """The aspects that have no years."""
    answer: Sequence[Paragraph]
    """What the chat says, if it is sure and has more to say than those rows."""
    compared: Sequence[Row]
    """The table behind that answer, if it sets the documents side by side as wholes."""
    quotes: Quotes
    missing: Sequence[str]
    """The aspects that no document was found to state."""
    is_unsettled: bool
    """It asks for a value, or a yes or no, and none was found."""


class Researcher:
    """One for each report, since it holds on to the documents."""

    def __init__(
        self, answerer: Answerer, retriever: Retriever, models: Models, glossary: Glossary
    ) -> None:
        self.comparer = answerer.comparer
        self.glossary = glossary
        self._answerer = answerer
        self.ranker = Ranker(retriever, models, glossary)
        self._segments: dict[DocumentIndex, Segments] = {}
        self._series: dict[tuple[DocumentIndex, str], dict[int, Cell]] = {}

    def segments(self, document: DocumentIndex) -> Segments:
        if document not in self._segments:
            self._segments[document] = Segments(document, self.comparer.cells, self.glossary)
        return self._segments[document]

    def are_financial(self, documents: Sequence[DocumentIndex]) -> bool:
        return any(self.segments(own).revenue for own in documents)

    def research(
        self, plan: SectionPlan, documents: Sequence[DocumentIndex], columns: Sequence[Column]
    ) -> SectionFindings:
        glossary, is_financial = self.glossary, self.are_financial(documents)
        # Two offers are read side by side, though one of them also gives last year's figure.
        is_by_year = is_financial or len(documents) == 1
        trends = list(self._trends(plan, documents, columns)) if is_by_year else []
        undated = [name for name in plan.aspects if name not in {own.measure for own in trends}]
        # For a line that the statements lack, the reader would take a look-alike.
        lacking = [n for n in undated if glossary.is_accounted(n) and is_financial]
        read = self.comparer.rows(documents, [name for name in undated if name not in lacking])
        rows = [row for row in read if found_cells(row)]
        missing = [*lacking, *(row.aspect for row in read if row not in rows)]
        asked = self._planned(plan, documents)
        wanted = _BESIDE_FIGURES if trends else _IN_ACCOUNTS if is_financial else _ANSWERED
        is_wanted = asked and asked.operation in wanted and not (rows and asked.operation == "list")
        material = self._answered(asked, documents, columns) if asked and is_wanted else None
        if material and material.comparison:
            compared = material.comparison.rows
            return SectionFindings(plan, (), (), material.composed, compared, Quotes(), (), False)
        if material and material.rows and not any(c.answer for c in material.rows[0].cells):
            known = {cell.citation for row in rows for cell in found_cells(row)}
            new = [r for r in material.rows if {c.citation for c in found_cells(r)} - known]
            rows, material = [*new, *rows], None
        rows = list({row.aspect: row for row in rows}.values())
        answer = material.composed if material else ()
        is_pointed = bool(asked and asked.operation in _SETTLED)
        is_unsettled = is_pointed and not (trends or rows or answer)
        is_on_results = plan.segment and RESULT.search(plan.question)
        measures = [own.measure for own in (results(trends) if is_on_results else trends)]
        quotes = self.ranker.quotes(plan, measures, documents, is_financial)
        return SectionFindings(plan, trends, rows, answer, (), quotes, missing, is_unsettled)

    def _planned(self, section: SectionPlan, documents: Sequence[DocumentIndex]) -> Plan | None:
        if not section.question or section.segment:
            return None
        plan, _ = self._answerer.planner.plan(section.question, documents)
        if plan.operation != "compare":
            return plan
        if not plan.aspects:
            return None if section.aspects else plan
        # "What changed for the tenant?" does not ask who the tenant is.
        parties = self.glossary.terms_of("party_roles")
        is_open = all(parties.issuperset(terms(own)) for own in plan.aspects)
        return replace(plan, aspects=()) if is_open else replace(plan, operation="read")

    def _answered(
        self, plan: Plan, documents: Sequence[DocumentIndex], columns: Sequence[Column]
    ) -> Material | None:
        """None unless the chat is sure."""
        if not (used := [own for own in documents if own.id in plan.document_ids]):
            return None
        own = [column for column in columns if column.document_id in plan.document_ids]
        material = self._answerer.carry_out(AnswerRequest(plan, used, own))
        is_cited = any(paragraph.citations for paragraph in material.composed)
        return material if is_cited and not material.notices else None

    def _trends(
        self, plan: SectionPlan, documents: Sequence[DocumentIndex], columns: Sequence[Column]
    ) -> Iterator[Trend]:
        groups = list(by_issuer([own for own in documents if structure_of(own).year]))
        names = {column.document_id: column.name for column in columns}
        glossary, found = self.glossary, list[Trend]()
        bases = {glossary.aspect(own).sections: own for own in glossary.listed("bases")}
        named = [own.title for own in glossary.aspects_in(plan.question)]
        named += [name for own in glossary.topics_in(plan.question) for name in own.decided_by]
        for _, reports in groups:
            issuer = names[reports[-1].id] * (len(reports) < len(documents))
            parts = [self.segments(report).figures(plan.segment, named) for report in reports]
            for measure in parts[-1]:
                years = stitched(own.get(measure, {}) for own in parts)
                whole = self._years(measure, reports) if glossary.is_accounted(measure) else {}
                whose = f"{issuer} {plan.segment}".strip()
                start = _start(years, reports, plan.question)
                found.append(Trend(measure, whose, years, start, whole, measure))
            for name in plan.aspects:
                if years := self._years(name, reports):
                    base = bases.get(glossary.aspect(name).sections, glossary.listed("headline")[0])
                    whole = self._years(base, reports) if self.are_financial(reports) else {}
                    start = _start(years, reports, plan.question)
                    found.append(Trend(name, issuer, years, start, whole, base))
        # Two issuers' rows of one measure stand together.
        order = [own.measure for own in found]
        yield from sorted(found, key=lambda own: order.index(own.measure))

    def _years(self, name: str, reports: Sequence[DocumentIndex]) -> dict[int, Cell]:
        for report in reports:
            if (report, name) not in self._series:
                self._series[report, name] = self._read_years(name, report)
        return stitched(self._series[report, name] for report in reports)

    def _read_years(self, name: str, report: DocumentIndex) -> dict[int, Cell]:
        """Notes use a statement's labels again, and the reader only knows the usual ones."""
        line = self.segments(report).in_statement(name)
        if line and not self.glossary.is_accounted(name):
            return line
        try:
            return self.comparer.cells.computer(report).series(name) or line
        except CannotComputeError:
            return line


def _start(years: dict[int, Cell], reports: Sequence[DocumentIndex], question: str) -> int:
    """The year that the question names, or else that of the first of several reports."""
    periods, end = periods_in(question), max(years)
    first = structure_of(reports[0]).year
    wanted = (*periods.years[:1], end + 1 - (periods.last or 0), first)
    return next((year for year in wanted if year in years and year != end), min(years))
