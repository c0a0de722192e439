"""The material of each part of a report, gathered in the same way for either writer."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from abreast.documents.headings import SEPARATOR, topic
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column, Row
from abreast.engine.compare.rows import found_cells
from abreast.engine.writing.markup import Citer, Paragraph
from abreast.features.reports import overview, trends
from abreast.features.reports.inquiry import Inquirer, Reply
from abreast.features.reports.journal import Journal
from abreast.features.reports.outliner import Outliner
from abreast.features.reports.report import Draft, Outline, SectionPlan
from abreast.features.reports.saved import Place
from abreast.features.reports.statements import Said, Statement
from abreast.features.reports.telling import has_clauses, quotations, row_sentence, rows_table
from abreast.features.reports.trends import results
from abreast.platform.settings import Settings

MOST_CHARTS = 2
CLAUSE_WORDS = 110
SPARE = 6
"""Sentences that a language model gets beyond those that would be quoted."""
ONE_PASS_QUOTES = 3


@dataclass(frozen=True)
class Gathered:
    draft: Draft
    """As it stands with no language model."""
    computed: tuple[Paragraph, ...]
    """Those of its paragraphs that stay when a model rewrites the others."""
    rows: Sequence[Row]
    spare: Sequence[Citation] = ()
    is_thin: bool = False


class Findings:
    """Replies are worked out again after a restart, so that only the text needs saving."""

    def __init__(
        self, inquirer: Inquirer, journal: Journal, outline: Outline, settings: Settings
    ) -> None:
        self._inquirer = inquirer
        self._journal = journal
        self._outline = outline
        self._settings = settings
        self._replies: dict[object, Reply] = {}
        self._lock = threading.Lock()
        self._drafts: dict[int, Draft] = {}
        """Of the sections under way, so that those written side by side share no sentence."""

    def gather(self, place: Place, documents: Sequence[DocumentIndex]) -> Gathered:
        ids = {document.id for document in documents}
        columns = [own for own in self._journal.record.columns if own.document_id in ids]
        with self._lock:
            if place.part == "chapter":
                reply = self._reply(place.plan, documents, columns)
                gathered = self._section(reply, Citer(columns))
                self._drafts[place.number] = gathered.draft
                return gathered
            chapters = [
                (title, [self._reply(plan, documents, columns) for plan in plans])
                for title, plans in self._chapters(documents)
            ]
        replies = [reply for _, own in chapters for reply in own]
        if place.part == "conclusion":
            told = computed = overview.conclusion(replies, columns)
        else:
            quotes = 1 if self._outline.chapters else ONE_PASS_QUOTES
            told, computed = overview.summary(chapters, columns, quotes)
        spare = [c for reply in replies for own in reply.quotes.all[:2] for c in own.citations]
        return Gathered(Draft(told), computed, _rows(replies), spare)

    def _chapters(
        self, documents: Sequence[DocumentIndex]
    ) -> list[tuple[str, Sequence[SectionPlan]]]:
        """A report in one pass is the summary of the sections that it would have had."""
        if self._outline.chapters:
            return [(own.title, own.sections) for own in self._outline.chapters]
        question = self._journal.report.question
        planned = Outliner(self._inquirer, documents, self._settings).outline(question).chapters
        most = max(4 // (len(planned) or 1), 1)
        return [
            (own.title, own.sections[: None if own.sections[0].question else most])
            for own in planned
        ] or [("", [SectionPlan(question, question=question)])]

    def _reply(
        self, plan: SectionPlan, documents: Sequence[DocumentIndex], columns: Sequence[Column]
    ) -> Reply:
        key = plan, tuple(columns)
        if key not in self._replies:
            self._replies[key] = self._inquirer.reply(plan, documents, columns)
        return self._replies[key]

    def _section(self, reply: Reply, citer: Citer) -> Gathered:
        """Tables, the clauses that were read, and then sentences until it is long enough."""
        written = {number: own.shown for number, own in self._journal.written.items()}
        earlier = [p for own in (self._drafts | written).values() for p in own.paragraphs]
        tables = [trends.table(reply.trends, citer)] if reply.trends else []
        rows = [*reply.rows, *(row for row in reply.compared if found_cells(row))]
        tables += rows_table([row for row in rows if not has_clauses(row)], citer)
        tables = [own for own in tables if own not in earlier]
        clauses = [row_sentence(row, citer, CLAUSE_WORDS) for row in reply.rows if has_clauses(row)]
        # A question that comes back to an earlier table is answered in words.
        again = [] if tables else results(reply.trends)
        clauses += [trends.sentence(own, citer) for own in again]
        told = [*tables, *map(citer.paragraph, clauses), *reply.answer]
        said, target = Said([*earlier, *told]), reply.plan.target_words
        fresh = said.fresh(self._quotable(reply))
        room = max(target - Draft(tuple(told)).words, target * 2 // 3)
        chosen = list(_filling(fresh, target if reply.plan.question else room))
        charted = [own for own in reply.trends if len(own.years) > 2 and tables][:MOST_CHARTS]
        draft = Draft((*told, *quotations(chosen, citer)), (), tuple(map(trends.chart, charted)))
        spare = [citation for own in islice(fresh, SPARE) for citation in own.citations]
        is_thin = not reply.plan.question and draft.words < self._settings.report_section_words[0]
        return Gathered(draft, tuple(tables), _rows([reply]), spare, is_thin)

    def _quotable(self, reply: Reply) -> list[Statement]:
        """A heading that has a section of its own keeps its sentences for that."""
        titles = {own.title for chapter in self._outline.chapters for own in chapter.sections}
        reserved = set() if reply.plan.question else titles - {reply.plan.title}

        def owner(own: Statement) -> str:
            parts = map(topic, own.headings.split(SEPARATOR)[::-1])
            return next((part for part in parts if part in titles), "")

        return [own for own in reply.quotes.all if owner(own) not in reserved]


def _filling(statements: Iterator[Statement], room: int) -> Iterator[Statement]:
    while room > 0 and (own := next(statements, None)):
        room -= len(own.text.split()) + len(own.citations)
        yield own


def _rows(replies: Sequence[Reply]) -> list[Row]:
    rows = [row for own in replies for trend in own.trends for row in trends.rows_of(trend)]
    return [*rows, *(row for own in replies for row in (*own.rows, *own.compared))]
