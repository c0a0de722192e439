"""Outline, sections, summary and conclusion with no language model.

Nothing is remembered between calls, so a report can resume from its finished sections. Every
method cites the documents by their place in `documents`: give them in the same order each time.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from zlib import crc32

from abreast.compare.comparison import Row
from abreast.compare.rows import found_cells
from abreast.compare.turns import evenly
from abreast.glossary.glossary import Glossary
from abreast.models.fallbacks import collect_fallbacks
from abreast.models.loading import Models
from abreast.reports.briefing import overview
from abreast.reports.briefing.brief import Brief
from abreast.reports.briefing.choosing import Said, choose
from abreast.reports.briefing.outlining import Outliner, Shape
from abreast.reports.briefing.ranking import ranked
from abreast.reports.briefing.rows import Rows
from abreast.reports.briefing.statements import Statement
from abreast.reports.briefing.telling import Teller
from abreast.reports.briefing.twins import Finding
from abreast.reports.briefing.widening import further
from abreast.reports.report import Chapter, Draft, Outline, Section, SectionPlan
from abreast.retrieval.index import DocumentIndex
from abreast.retrieval.retriever import Hit, Retriever
from abreast.retrieval.search import RELEVANT
from abreast.text import listed
from abreast.writing.markup import Paragraph, escape

SHUFFLE = 1.5
"""The most points by which another attempt moves a statement."""
MOST_SEARCHES = 2
MOST_NAMED = 3
ONE_PASS_WORDS = 700
ONE_PASS_SECTIONS = 6


@dataclass(frozen=True)
class Support:
    passages: tuple[Hit, ...]
    """The relevant ones, best first, from each document in turn."""
    rows: tuple[Row, ...]
    """Those that some document states. Their cells are in the order of the documents."""


class Briefer:
    def __init__(
        self, retriever: Retriever, models: Models, glossary: Glossary, shape: Shape
    ) -> None:
        self._retriever = retriever
        self._reranker = models.reranker
        self._rows = Rows(retriever, models, glossary)
        self._shape = shape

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
    ) -> Support:
        """For any plan, a language model's too. `limit` is the most passages."""
        brief, by_id = Brief(question, documents), {d.id: d for d in documents}
        scores = ranked(brief, plan, Said(), self._reranker)
        best = sorted(scores, key=lambda statement: -scores[statement])
        hits = dict.fromkeys(Hit(by_id[s.document_id], s.position, scores[s]) for s in best)
        # A model words its queries in its own way, and can read tables too.
        known = {topic.query for topic in brief.kind.topics} if brief.kind else set()
        free = [query for query in plan.queries or (plan.title,) if query not in known]
        found = [self._retriever.search(query, documents, limit) for query in free[:MOST_SEARCHES]]
        searched = sorted((h for own in found for h in own), key=lambda hit: -hit.score)
        hits = dict.fromkeys([*(hit for hit in searched if hit.score > RELEVANT), *hits])
        passages = evenly(list(hits), lambda hit: hit.document.id)[:limit]
        return Support(tuple(passages), tuple(self._rows.stated(plan.aspects, documents)))

    def section(
        self,
        question: str,
        plan: SectionPlan,
        documents: Sequence[DocumentIndex],
        used: Iterable[Section | Draft] = (),
        attempt: int = 0,
        others: Sequence[SectionPlan] | None = None,
    ) -> Draft:
        """It quotes nothing that `used` does, and falls short of its target rather than pad.

        Given the outline's `others`, it also searches more widely, for what they do not cover.
        """
        brief = Brief(question, documents)
        said = Said(citation.quote for section in used for citation in section.citations)
        with collect_fallbacks() as warnings:
            figures = self._rows.paragraphs(brief, plan.aspects)
            scores = ranked(brief, plan, said, self._reranker)
            if others is not None:
                scores = further(brief, plan, others, self._retriever) | scores
        if attempt:
            scores = {s: score + _shuffle(s, attempt) for s, score in scores.items()}
        room = max(plan.target_words - Draft(tuple(figures)).words, plan.target_words // 3)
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
            rows = self._rows.read([*headline, *aspects], brief.documents)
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
                scores = ranked(brief, plan, said, self._reranker)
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
        return overview.headlines(brief, self._rows.stated(aspects, brief.documents))


def _findings(
    brief: Brief, scores: dict[Statement, float], said: Said, room: int, label: str = ""
) -> list[Paragraph]:
    """As many as fill the room, counted without their marks."""
    latest_first = brief.documents[:: -1 if brief.is_series else 1]
    teller, chosen, paragraphs = Teller(latest_first, brief.citer()), list[Finding](), []
    for finding in choose(brief, scores, said):
        chosen.append(finding)
        paragraphs = [teller.listing(label, chosen)] if label else teller.paragraphs(chosen)
        draft = Draft(tuple(paragraphs))
        if draft.words - len(draft.citations) >= room:
            break
    return paragraphs


def _shuffle(statement: Statement, attempt: int) -> float:
    return SHUFFLE * crc32(f"{attempt} {statement.text}".encode()) / 2**32
