"""Outline, sections, summary and conclusion with no language model.

Nothing is remembered between calls, so a report can resume from its finished sections. Every
method cites the documents by their place in `documents`: give them in the same order each time.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from zlib import crc32

from abreast.compare.cells.reader import CellReader
from abreast.compare.cells.source import source_of
from abreast.compare.comparison import Cell, Row
from abreast.compare.differences import period_note
from abreast.compare.findings import RELEVANT, Finder
from abreast.compare.periods import period_of
from abreast.compare.rows import evenly, found_cells, has_clauses, with_periods_noted_once
from abreast.errors import UnavailableError
from abreast.glossary.glossary import Glossary
from abreast.models.fallbacks import collect_fallbacks, fall_back
from abreast.models.loading import Models
from abreast.reports.briefing import overview
from abreast.reports.briefing.brief import Brief
from abreast.reports.briefing.choosing import Said, choose
from abreast.reports.briefing.figures import ratio_line, table, without_guesses
from abreast.reports.briefing.outlining import Outliner, Shape
from abreast.reports.briefing.statements import Statement
from abreast.reports.briefing.telling import Teller
from abreast.reports.briefing.twins import Finding
from abreast.reports.report import Chapter, Draft, Outline, Section, SectionPlan
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.retriever import Hit, Retriever
from abreast.text import listed
from abreast.writing.markup import Paragraph, escape

SHORTLIST = 90
RERANKED = 24
RERANKER_WEIGHT = 0.25
"""Points for each logit. It knows what is on the topic, but not what is worth telling."""
TURN = 0.12
SHUFFLE = 1.5
"""The most points by which another attempt moves a statement."""
MOST_SEARCHES = 2
MOST_NAMED = 3
ONE_PASS_WORDS = 700
ONE_PASS_SECTIONS = 6


@dataclass(frozen=True)
class Evidence:
    passages: tuple[Hit, ...]
    """The relevant ones, best first, from each document in turn."""
    rows: tuple[Row, ...]
    """Those that some document states. Their cells are in the order of the documents."""


class Briefer:
    def __init__(
        self, retriever: Retriever, models: Models, glossary: Glossary, shape: Shape | None = None
    ) -> None:
        self._retriever = retriever
        self._reranker = models.reranker
        self._glossary = glossary
        self._finder = Finder(retriever, CellReader(models, glossary), 1)
        self._shape = shape or Shape()

    def outline(self, question: str, documents: Sequence[DocumentIndex]) -> Outline:
        """It has no chapters when the documents hold too few whole sentences."""
        brief = Brief(question, documents)
        chapters = Outliner(brief.documents, brief.kind, brief.focus, self._shape).chapters()
        names = {column.document_id: column.name for column in brief.columns}
        named = listed([names[document.id] for document in brief.documents])
        about = named if len(documents) <= MOST_NAMED else f"{len(documents)} documents"
        return Outline(f"Briefing on {about}", tuple(chapters))

    def evidence(
        self, question: str, plan: SectionPlan, documents: Sequence[DocumentIndex], limit: int = 10
    ) -> Evidence:
        """For any plan, a language model's too. `limit` is the most passages."""
        brief, by_id = Brief(question, documents), {d.id: d for d in documents}
        scores = self._scores(brief, plan)
        best = sorted(scores, key=lambda statement: -scores[statement])
        hits = dict.fromkeys(Hit(by_id[s.document_id], s.position, scores[s]) for s in best)
        # A model words its queries in its own way, and can read tables too.
        known = {topic.query for topic in brief.kind.topics} if brief.kind else set()
        free = [query for query in plan.queries or (plan.title,) if query not in known]
        found = [self._retriever.search(query, documents, limit) for query in free[:MOST_SEARCHES]]
        searched = sorted((h for own in found for h in own), key=lambda hit: -hit.score)
        hits = dict.fromkeys([*(hit for hit in searched if hit.score > RELEVANT), *hits])
        passages = evenly(list(hits), lambda hit: hit.document.id)[:limit]
        return Evidence(tuple(passages), tuple(self._stated(plan.aspects, documents)))

    def section(
        self,
        question: str,
        plan: SectionPlan,
        documents: Sequence[DocumentIndex],
        used: Iterable[Section | Draft] = (),
        attempt: int = 0,
    ) -> Draft:
        """It quotes nothing that `used` does, and falls short of its target rather than pad."""
        brief = Brief(question, documents)
        said = Said(citation.quote for section in used for citation in section.citations)
        with collect_fallbacks() as warnings:
            figures = self._figures(brief, plan.aspects)
            scores = self._scores(brief, plan, said)
        if attempt:
            scores = {s: score + _shuffle(s, attempt) for s, score in scores.items()}
        room = plan.target_words - Draft(tuple(figures)).words
        return Draft((*figures, *_findings(brief, scores, said, room)), tuple(warnings))

    def summary(
        self, question: str, documents: Sequence[DocumentIndex], chapters: Sequence[Chapter]
    ) -> Draft:
        brief = Brief(question, documents)
        with collect_fallbacks() as warnings:
            headlines = self._headlines(brief)
        top = overview.top_findings(brief, chapters)
        return Draft((*headlines, *top, overview.method(brief)), tuple(warnings))

    def conclusion(
        self, question: str, documents: Sequence[DocumentIndex], chapters: Sequence[Chapter]
    ) -> Draft:
        brief, told = Brief(question, documents), {chapter.perspective for chapter in chapters}
        perspectives = [
            p for p in (brief.kind.perspectives if brief.kind else ()) if p.name in told
        ]
        headline = brief.kind.headline if brief.kind else ()
        aspects = [a for p in perspectives for topic in p.topics for a in topic.aspects]
        with collect_fallbacks() as warnings:
            rows = self._rows([*headline, *aspects], brief.documents)
        wanted = brief.kind.expected if brief.kind else ()
        expected = [row for row in rows if row.aspect in wanted or found_cells(row)]
        paragraphs = (
            *overview.largest_differences(brief, rows),
            *overview.changes_in_wording(brief),
            overview.gaps(brief, expected, chapters),
        )
        return Draft(paragraphs, tuple(warnings))

    def one_pass(self, question: str, documents: Sequence[DocumentIndex]) -> Draft:
        """A short report without chapters: the best findings on the first topics."""
        brief, said = Brief(question, documents), Said()
        chapters = self.outline(question, documents).chapters
        asked = {perspective.name for perspective in brief.focus.perspectives}
        chapters = tuple(c for c in chapters if c.perspective in asked) or chapters
        plans = [(chapter.title, plan) for chapter in chapters for plan in chapter.sections]
        first = evenly(plans, lambda pair: pair[0])[:ONE_PASS_SECTIONS]
        with collect_fallbacks() as warnings:
            paragraphs = self._headlines(brief)
            for _, plan in sorted(first, key=plans.index):
                scores = self._scores(brief, plan, said)
                paragraphs += _findings(
                    brief, scores, said, ONE_PASS_WORDS // len(first), escape(plan.title)
                )
            paragraphs += [] if first else self._nearest(question, brief)
        return Draft((*paragraphs, overview.method(brief)), tuple(warnings))

    def _nearest(self, question: str, brief: Brief) -> list[Paragraph]:
        """For forms, tables and notes, which have too few sentences to choose from."""
        citer, paragraphs = brief.citer(), []
        for hit in self._retriever.search(question, brief.documents, ONE_PASS_SECTIONS):
            citation = hit.passage.cite(hit.document.id)
            quote = f"“{escape(citation.quote)}”{citer.mark(citation)}"
            paragraphs.append(citer.paragraph(f"{citer.name(hit.document.id)}:", quote))
        return paragraphs

    def _headlines(self, brief: Brief) -> list[Paragraph]:
        aspects = brief.kind.headline if brief.kind else ()
        return overview.headlines(brief, self._stated(aspects, brief.documents))

    def _scores(
        self, brief: Brief, plan: SectionPlan, said: Said | None = None
    ) -> dict[Statement, float]:
        queries = plan.queries or (plan.title,)
        # Topics that share a section take turns, or the richest would fill it.
        step = TURN * (len(queries) > 1)
        found = [
            (score - step * min(place, RERANKED), s, query)
            for query in queries
            for place, (s, score) in enumerate(
                sorted(brief.scores(query).items(), key=lambda p: -p[1])
            )
        ]
        found.sort(key=lambda entry: -entry[0])
        fresh = (entry for entry in found if not (said and said.covers(entry[1])))
        best = evenly(list(islice(fresh, 4 * SHORTLIST)), lambda e: e[1].document_id)[:SHORTLIST]
        scores = {statement: score for score, statement, _ in reversed(best)}
        if len(best) <= RERANKED // 2:
            return scores
        pairs = list(dict.fromkeys((query, s.text) for _, s, query in best))[:RERANKED]
        try:
            logits = dict(zip(pairs, self._reranker.score(pairs).tolist(), strict=True))
        except UnavailableError as error:
            fall_back("The reranker failed, so findings were chosen less carefully.", error)
            return scores
        unread = sorted(logits.values())[len(logits) // 3]
        return {
            s: score + RERANKER_WEIGHT * (logits.get((query, s.text), unread) - unread)
            for score, s, query in reversed(best)
        }

    def _figures(self, brief: Brief, aspects: Sequence[str]) -> list[Paragraph]:
        if not (rows := self._stated(aspects, brief.documents)):
            return []
        by_title, ratios = {row.aspect: row for row in rows}, []
        for title, part, whole in brief.kind.ratios if brief.kind else ():
            for base in self._stated([whole], brief.documents) if part in by_title else ():
                ratios.append(ratio_line(title, by_title[part], base, brief.is_series))
        figures = table(rows, list(filter(None, ratios)), brief.citer(), brief.is_series)
        # The columns of a series are for different periods as a matter of course.
        notes = [
            f"{escape(row.aspect)}: {escape(note)}"
            for row in with_periods_noted_once(rows)
            for note in row.notes
            if not (brief.is_series and note == period_note(row.cells))
        ]
        return [figures, Paragraph(" ".join(notes))] if notes else [figures]

    def _stated(self, aspects: Sequence[str], documents: Sequence[DocumentIndex]) -> list[Row]:
        return [row for row in self._rows(aspects, documents) if found_cells(row)]

    def _rows(self, aspects: Sequence[str], documents: Sequence[DocumentIndex]) -> list[Row]:
        """Read by labels and wording. A search for each cell would cost more than all the rest."""
        rows = []
        for aspect in map(self._glossary.aspect, dict.fromkeys(aspects)):
            row = Row(aspect.title, tuple(Cell(d.id, "not_stated", "") for d in documents))
            is_stated = self._finder.stated_in(aspect, documents)
            if is_stated or any(source_of(document).is_long for document in documents):
                read = without_guesses(self._finder.skim(aspect, documents).row)
                row = read if is_stated or all(map(period_of, read.cells)) else row
            rows += [] if has_clauses(row) else [row]
        return rows


def _findings(
    brief: Brief, scores: dict[Statement, float], said: Said, room: int, label: str = ""
) -> list[Paragraph]:
    """As many as fill the room, counted without their marks."""
    teller, chosen, paragraphs = Teller(brief.documents, brief.citer()), list[Finding](), []
    for finding in choose(brief, scores, said):
        chosen.append(finding)
        paragraphs = [teller.listing(label, chosen)] if label else teller.paragraphs(chosen)
        draft = Draft(tuple(paragraphs))
        if draft.words - len(draft.citations) >= room:
            break
    return paragraphs


def _shuffle(statement: Statement, attempt: int) -> float:
    return SHUFFLE * crc32(f"{attempt} {statement.text}".encode()) / 2**32
