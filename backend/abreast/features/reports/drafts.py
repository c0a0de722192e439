"""Each part of a report as it is computed, which a language model may then rewrite.

A section gives its findings, the summary answers the question, and the conclusion weighs that.
"""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from abreast.documents.facts.clauses import abridged
from abreast.documents.headings import SEPARATOR, topic
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import Citation
from abreast.engine.compare.clause_diff import full_text
from abreast.engine.compare.comparison import Column, Row
from abreast.engine.compare.ranking import round_robin
from abreast.engine.compare.rows import found_cells, is_clause
from abreast.engine.operations.calculation import direction_in, periods_in
from abreast.engine.operations.yes_no import is_yes_no
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.markup import Citer, Paragraph, escape, pipe_table
from abreast.engine.writing.phrasing import cited, in_sentence, is_question, quoted, ranked
from abreast.engine.writing.scales import in_one_scale
from abreast.features.reports.outliner import Outliner
from abreast.features.reports.quotes import Excerpt, QuotedText, quotations, tidied
from abreast.features.reports.report import Draft, Outline, SectionPlan
from abreast.features.reports.research import Researcher, SectionFindings
from abreast.features.reports.saved import Journal, SectionPlace
from abreast.features.reports.segments import number
from abreast.features.reports.trends import (
    Trend,
    inference,
    results,
    trend_chart,
    trend_rows,
    trend_sentence,
    trend_table,
)
from abreast.platform.settings import Settings
from abreast.text.words import listed, words

MOST_CHARTS = 2
CLAUSE_WORDS = 110
SPARE = 6
"""Sentences that a language model gets beyond those that would be quoted."""
ONE_PASS_QUOTES = 3

POINTS = 7
"""In a list. All the sub-questions of a summary share twice as many."""
SUMMARY_CLAUSE_WORDS = 45
QUOTE_WORDS = 70
LOOKED_AT = 12
"""Sentences that rank lower are no answer."""

MOST_COLUMNS = 4
"""With more documents, each gets a line of the table."""

_Paragraphs = tuple[Paragraph, ...]

_UNSETTLED = "No value or clause settles it; these come nearest."
_IN_PROFIT = re.compile(r"\bprofitable\b|\bmak\w+ (?:money|a profit)", re.I)
_FORESEES = re.compile(
    r"\b(?:will|should|would|afford|sustain\w*|future|likely|enough|worth|safe|healthy)\b", re.I
)


@dataclass(frozen=True)
class ComputedDraft:
    draft: Draft
    """As it stands with no language model."""
    computed: tuple[Paragraph, ...]
    """Those of its paragraphs that stay when a model rewrites the others."""
    rows: Sequence[Row]
    spare: Sequence[Citation] = ()
    is_thin: bool = False


class Drafter:
    """Findings are worked out again after a restart, so that only the text needs saving."""

    def __init__(
        self, researcher: Researcher, journal: Journal, outline: Outline, settings: Settings
    ) -> None:
        self._researcher = researcher
        self._journal = journal
        self._outline = outline
        self._settings = settings
        self._findings: dict[object, SectionFindings] = {}
        self._lock = threading.Lock()
        self._drafts: dict[int, Draft] = {}
        """Of the sections under way, so that those written side by side share no sentence."""

    def draft(self, place: SectionPlace, documents: Sequence[DocumentIndex]) -> ComputedDraft:
        ids = {document.id for document in documents}
        columns = [own for own in self._journal.record.columns if own.document_id in ids]
        with self._lock:
            if place.part == "chapter":
                findings = self._research(place.plan, documents, columns)
                section = self._section(findings, Citer(columns))
                self._drafts[place.number] = section.draft
                return section
            chapters = [
                (title, [self._research(plan, documents, columns) for plan in plans])
                for title, plans in self._chapters(documents)
            ]
        sections = [findings for _, own in chapters for findings in own]
        if place.part == "conclusion":
            paragraphs = computed = _conclusion(sections, columns)
        else:
            quotes = 1 if self._outline.chapters else ONE_PASS_QUOTES
            paragraphs, computed = _summary(chapters, columns, quotes)
        spare = [
            c for findings in sections for own in findings.quotes.all[:2] for c in own.citations
        ]
        return ComputedDraft(Draft(paragraphs), computed, _rows(sections), spare)

    def _chapters(
        self, documents: Sequence[DocumentIndex]
    ) -> list[tuple[str, Sequence[SectionPlan]]]:
        """A report in one pass is the summary of the sections that it would have had."""
        if self._outline.chapters:
            return [(own.title, own.sections) for own in self._outline.chapters]
        question = self._journal.report.question
        planned = Outliner(self._researcher, documents, self._settings).outline(question).chapters
        most = max(4 // (len(planned) or 1), 1)
        return [
            (own.title, own.sections[: None if own.sections[0].question else most])
            for own in planned
        ] or [("", [SectionPlan(question, question=question)])]

    def _research(
        self, plan: SectionPlan, documents: Sequence[DocumentIndex], columns: Sequence[Column]
    ) -> SectionFindings:
        key = plan, tuple(columns)
        if key not in self._findings:
            self._findings[key] = self._researcher.research(plan, documents, columns)
        return self._findings[key]

    def _section(self, findings: SectionFindings, citer: Citer) -> ComputedDraft:
        """Tables, the clauses that were read, and then sentences until it is long enough."""
        written = {number: own.shown for number, own in self._journal.written.items()}
        earlier = [p for own in (self._drafts | written).values() for p in own.paragraphs]
        tables = [trend_table(findings.trends, citer)] if findings.trends else []
        rows = [*findings.rows, *(row for row in findings.compared if found_cells(row))]
        tables += _rows_table([row for row in rows if not _has_clauses(row)], citer)
        tables = [own for own in tables if own not in earlier]
        clauses = [
            _row_sentence(row, citer, CLAUSE_WORDS) for row in findings.rows if _has_clauses(row)
        ]
        # A question that comes back to an earlier table is answered in words.
        again = [] if tables else results(findings.trends)
        clauses += [trend_sentence(own, citer) for own in again]
        paragraphs = [*tables, *map(citer.paragraph, clauses), *findings.answer]
        seen, target = QuotedText([*earlier, *paragraphs]), findings.plan.target_words
        fresh = seen.fresh(self._quotable(findings))
        room = max(target - Draft(tuple(paragraphs)).words, target * 2 // 3)
        chosen = list(_filling(fresh, target if findings.plan.question else room))
        charted = [own for own in findings.trends if len(own.years) > 2 and tables][:MOST_CHARTS]
        draft = Draft(
            (*paragraphs, *quotations(chosen, citer)), (), tuple(map(trend_chart, charted))
        )
        spare = [citation for own in islice(fresh, SPARE) for citation in own.citations]
        is_thin = (
            not findings.plan.question and draft.words < self._settings.report_section_words[0]
        )
        return ComputedDraft(draft, tuple(tables), _rows([findings]), spare, is_thin)

    def _quotable(self, findings: SectionFindings) -> list[Excerpt]:
        """A heading that has a section of its own keeps its sentences for that."""
        titles = {own.title for chapter in self._outline.chapters for own in chapter.sections}
        reserved = set() if findings.plan.question else titles - {findings.plan.title}

        def owner(own: Excerpt) -> str:
            parts = map(topic, own.headings.split(SEPARATOR)[::-1])
            return next((part for part in parts if part in titles), "")

        return [own for own in findings.quotes.all if owner(own) not in reserved]


def _filling(excerpts: Iterator[Excerpt], room: int) -> Iterator[Excerpt]:
    while room > 0 and (own := next(excerpts, None)):
        room -= len(own.text.split()) + len(own.citations)
        yield own


def _rows(sections: Sequence[SectionFindings]) -> list[Row]:
    rows = [row for own in sections for trend in own.trends for row in trend_rows(trend)]
    return [*rows, *(row for own in sections for row in (*own.rows, *own.compared))]


def _summary(
    chapters: Sequence[tuple[str, Sequence[SectionFindings]]],
    columns: Sequence[Column],
    quotes: int,
) -> tuple[_Paragraphs, _Paragraphs]:
    """Each sub-question with its answer, then each survey's leading figures or sentences. Gives
    all the paragraphs, and those of them that are computed."""
    citer, paragraphs, computed = Citer(columns), list[Paragraph](), list[Paragraph]()
    asked = [findings for _, own in chapters for findings in own if findings.plan.question]
    questions = [list(own) for _, own in groupby(asked, lambda findings: findings.plan.question)]
    given: set[str] = set()
    for sections in questions:
        first = sections[0]
        lead = f"**{escape(first.plan.question)}** " * (len(questions) > 1) + _verdict(sections)
        if points := _points(sections, max(2 * POINTS // len(asked), 3), given, citer):
            computed.append(citer.paragraph(_listing(lead + points[0], points[1:])))
            paragraphs.append(computed[-1])
        is_long = first.compared and len(first.answer) > 2 and quotes == 1
        for n, own in enumerate((first.answer[0], first.answer[-1]) if is_long else first.answer):
            paragraphs.append(replace(own, markdown=lead * (not (n or points)) + own.markdown))
        best = _support(sections, QuotedText(paragraphs), quotes)
        if points or first.answer:
            lead = ""
        elif first.is_unsettled or not best:
            paragraphs.append(
                Paragraph(lead + (_UNSETTLED if best else "Nothing was found on this."))
            )
            lead = ""
        paragraphs += quotations(best, citer, lead.strip())
    surveys = [(title, own) for title, own in chapters if not own[0].plan.question]
    for title, surveyed in surveys:
        if points := _leading(surveyed, citer):
            computed.append(
                citer.paragraph(_listing(f"**{escape(title)}.** {points[0]}", points[1:]))
            )
            paragraphs.append(computed[-1])
        elif not any(findings.compared for findings in asked):
            most = max(POINTS // len(surveys), 2)
            paragraphs += _in_words(title, surveyed[:most], QuotedText(paragraphs), citer)
    return tuple(paragraphs), tuple(computed)


def _conclusion(sections: Sequence[SectionFindings], columns: Sequence[Column]) -> _Paragraphs:
    citer = Citer(columns)
    distinct = {own.title: own for findings in sections for own in findings.trends}.values()
    notable = [own for own in distinct if inference(own, Citer(columns))]
    points = [inference(own, citer) for own in notable[:POINTS]]
    rows = [row for own in sections for row in (*own.rows, *own.compared)]
    points += _contrasts([row for row in rows if len(found_cells(row)) > 1], citer)
    follows = [citer.paragraph(_listing("**What follows.**", points))] if points else []
    limits = list(_limits(sections, citer)) or ["Anything that happened after they were written."]
    return (*follows, Paragraph(_listing("**What the documents cannot tell.**", limits)))


def _contrasts(rows: Sequence[Row], citer: Citer) -> Iterator[str]:
    """The gaps between figures, and then which of the other terms agree."""
    gaps = [row for row in rows if len({own.value for own in ranked(row)}) > 1]
    gaps = [row for row in gaps if not row.difference or _gap(row)]
    for row in map(in_one_scale, gaps[:POINTS]):
        first, *_, last = ranked(row)
        most = "higher" if len(row.cells) == 2 else "highest"
        above, below = citer.name(first.document_id), citer.name(last.document_id)
        yield (
            f"{escape(row.aspect)}: {most} in {above}{_gap(row)}, at "
            f"{cited(first, citer)} against {cited(last, citer)} in {below}."
        )
    kinds = {row.aspect: row.difference.kind for row in rows if row.difference and row not in gaps}
    for verb, is_same in (("differ", False), ("agree", True)):
        if named := [_named(name) for name, kind in kinds.items() if (kind == "same") == is_same]:
            yield f"The documents {verb} on {listed(named)}."


def _gap(row: Row) -> str:
    """Empty for dates and years, which are not higher but later."""
    text = row.difference.text if row.difference and row.difference.kind == "number" else ""
    return f" by {escape(text[1:])}" if text.startswith(("+", "−")) else ""


def _in_words(
    title: str, sections: Sequence[SectionFindings], seen: QuotedText, citer: Citer
) -> _Paragraphs:
    """The best short sentence of each section."""
    points = []
    for findings in sections:
        short = (own for own in findings.quotes.all if len(own.text.split()) <= QUOTE_WORDS)
        first = (own for own in short if "also" not in own.text.split()[:4])
        for own in islice(seen.fresh(first), 1):
            marks = "".join(map(citer.mark, own.citations))
            source = f"{escape(findings.plan.title)} ({citer.name(own.document.id)})"
            points.append(f"{source}: {quoted(own.text)}{marks}.")
    return (citer.paragraph(_listing(f"**{escape(title)}.**", points)),) if points else ()


def _points(
    sections: Sequence[SectionFindings], most: int, given: set[str], citer: Citer
) -> list[str]:
    """A question that comes back to figures already given gets what follows from their result."""
    points = []
    for findings in sections:
        new = [own for own in findings.trends if own.title not in given][:most]
        given.update(own.title for own in new)
        is_one = len({own.whose for some in sections for own in some.trends}) == 1
        points += [trend_sentence(own, citer, not (n and is_one)) for n, own in enumerate(new)]
        for own in [] if new else results(findings.trends)[:1]:
            points.append(inference(own, citer) or trend_sentence(own, citer))
        points += [_row_sentence(row, citer, SUMMARY_CLAUSE_WORDS) for row in findings.rows[:most]]
    return points


def _leading(sections: Sequence[SectionFindings], citer: Citer) -> list[str]:
    """The first figures of each section."""
    pairs = [(findings.plan.title, own) for findings in sections for own in findings.trends]
    leading = round_robin(pairs, lambda pair: pair[0])[:POINTS]
    points = [trend_sentence(own, citer) for title, own in pairs if (title, own) in leading]
    rows = [row for findings in sections for row in findings.rows if not _has_clauses(row)]
    return [*points, *(_row_sentence(row, citer) for row in rows[: POINTS - len(points)])]


def _support(sections: Sequence[SectionFindings], seen: QuotedText, quotes: int) -> list[Excerpt]:
    """The reasons behind figures. Else the nearest words of each document that gave no answer."""
    findings = sections[0]
    if findings.trends:
        most = quotes + ("why" in words(findings.plan.question))
        # A segment is also described at length, which answers nothing.
        others = [
            own
            for own in findings.quotes.others
            if own.specificity > 1 or not findings.plan.segment
        ]
        wanted = (own.quotes.reasons or others for own in sections)
        reasons = [own for some in wanted for own in islice(seen.fresh(some), most)]
        return [*reasons, *seen.fresh(findings.quotes.leads)]
    fresh = list(seen.fresh(findings.quotes.all[:LOOKED_AT]))
    found = [{cell.document_id for cell in found_cells(row)} for row in findings.rows]
    answered = set.intersection(*found) if found else set()
    answered |= {own.document_id for paragraph in findings.answer for own in paragraph.citations}
    fresh = [own for own in fresh if quotes > 1 or own.document.id not in answered]
    count = min(len({own.document.id for own in fresh}), MOST_COLUMNS)
    return round_robin(fresh, lambda own: own.document.id)[
        : count * max(quotes, 2 - bool(answered))
    ]


def _verdict(sections: Sequence[SectionFindings]) -> str:
    """Who leads, of several. Else only where the sign of a result decides."""
    question, trends = sections[0].plan.question, [own for r in sections for own in r.trends]
    is_open = _FORESEES.search(question) or direction_in(question) or periods_in(question).years
    is_of_one = len({own.whose for own in trends}) == 1
    if not is_of_one:
        return _leaders(trends)
    if is_open or not (is_yes_no(question) and _IN_PROFIT.search(question)):
        return ""
    answers = {number(own.last) > 0 for own in results(trends)}
    return "" if len(answers) != 1 else "**Yes**. " if answers.pop() else "**No**. "


def _leaders(trends: Sequence[Trend]) -> str:
    """For two measures that all of them give in one unit. A ratio is fairer than a size."""
    said, count = [], len({own.whose for own in trends})
    for measure in dict.fromkeys(own.measure for own in sorted(trends, key=lambda t: -t.is_ratio)):
        rivals = [own for own in trends if own.measure == measure]
        if len(rivals) == count and len({own.last.unit for own in rivals}) == 1:
            best = max(rivals, key=lambda own: number(own.last))
            is_level = len({max(own.years) for own in rivals}) == 1
            when = f"in {max(best.years)}" if is_level else "in its latest year"
            name = escape(in_sentence(measure))
            said.append(f"**{escape(best.whose)}** had the highest {name} {when}")
    return f"{', and '.join(said[:2])}. " if said else ""


def _limits(sections: Sequence[SectionFindings], citer: Citer) -> Iterator[str]:
    for question, findings in {own.plan.question: own for own in sections}.items():
        if findings.is_unsettled:
            yield f"No value or clause was found that settles {quoted(question)}"
        elif findings.trends and _FORESEES.search(question):
            yield f"{quoted(question)} is a judgement, and the figures show only the past."
    if missing := dict.fromkeys(name for findings in sections for name in findings.missing):
        yield f"Looked for and not found: {listed([*map(in_sentence, missing)])}."
    cells = [(row.aspect, cell) for own in sections for row in own.rows for cell in row.cells]
    for id in citer.document_ids:
        lacking = [name for name, c in cells if c.document_id == id and c.status != "found"]
        if named := [*map(_named, dict.fromkeys(lacking))]:
            yield f"No value or clause could be read in {citer.name(id)} for {listed(named)}."
    if years := {year for findings in sections for own in findings.trends for year in own.years}:
        gaps = [str(year) for year in range(min(years), max(years)) if year not in years]
        between = f", and there are none for {listed(gaps)}" if gaps else ""
        yield f"The figures end with {max(years)}{between}."


def _named(aspect: str) -> str:
    return quoted(aspect) if aspect.endswith("?") else in_sentence(aspect)


def _listing(lead: str, points: Sequence[str]) -> str:
    return "\n".join([lead, "", *(f"- {point}" for point in points)]).strip()


def _has_clauses(row: Row) -> bool:
    return any(map(is_clause, found_cells(row)))


def _row_sentence(row: Row, citer: Citer, words: int = 0) -> str:
    """`words` is the room for each clause."""

    def said(cell: Cell) -> str:
        name = citer.name(cell.document_id)
        if not is_clause(cell):
            return f"{name} gives **{escape(cell.text)}**{citer.mark(cell.citation)}"
        marks = "".join(map(citer.mark, (cell.citation, *cell.continued)))
        return f"{name} says {quoted(abridged(tidied(full_text(cell)), words))}{marks}"

    lead = "" if is_question(row) else f"{escape(row.aspect)}: "
    return f"{lead}{'; '.join(map(said, found_cells(in_one_scale(row))))}."


def _rows_table(rows: Sequence[Row], citer: Citer) -> list[Paragraph]:
    def shown(cell: Cell) -> str:
        missing = "Could not tell" if cell.status == "unsure" else "Not stated"
        return cited(cell, citer) if cell.status == "found" else missing

    if not (rows := [in_one_scale(row) for row in rows]):
        return []
    ids = citer.document_ids
    # The chat may have read only some of the documents.
    cells = [
        [next((c for c in row.cells if c.document_id == id), Cell(id, "unsure", "")) for id in ids]
        for row in rows
    ]
    aspects, names = [escape(row.aspect) for row in rows], list(map(citer.name, ids))
    if len(ids) > MOST_COLUMNS:
        header, lines = (
            ["Document", *aspects],
            zip(names, map(list, zip(*cells, strict=True)), strict=True),
        )
    else:
        header, lines = ["Metric", *names], zip(aspects, cells, strict=True)
    body = [[title, *map(shown, own)] for title, own in lines]
    return [citer.paragraph(pipe_table(header, body))]
