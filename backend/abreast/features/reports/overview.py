"""The summary, which answers the question, and the conclusion, which weighs the answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from abreast.engine.compare.comparison import Column, Row
from abreast.engine.compare.ranking import round_robin
from abreast.engine.compare.rows import found_cells
from abreast.engine.operations.calculation import direction_in, periods_in
from abreast.engine.operations.yes_no import is_yes_no
from abreast.engine.writing.markup import Citer, Paragraph, escape
from abreast.engine.writing.phrasing import cited, in_sentence, quoted, ranked
from abreast.engine.writing.scales import in_one_scale
from abreast.features.reports.inquiry import Reply
from abreast.features.reports.segments import number
from abreast.features.reports.statements import Said, Statement
from abreast.features.reports.telling import MOST_COLUMNS, has_clauses, quotations, row_sentence
from abreast.features.reports.trends import Trend, inference, results, sentence
from abreast.text.words import listed, words

Told = tuple[Paragraph, ...]

POINTS = 7
"""In a list. All the sub-questions of a summary share twice as many."""
CLAUSE_WORDS = 45
QUOTE_WORDS = 70
LOOKED_AT = 12
"""Sentences that rank lower are no answer."""

_UNSETTLED = "No value or clause settles it; these come nearest."
_IN_PROFIT = re.compile(r"\bprofitable\b|\bmak\w+ (?:money|a profit)", re.I)
_FORESEES = re.compile(
    r"\b(?:will|should|would|afford|sustain\w*|future|likely|enough|worth|safe|healthy)\b", re.I
)


def summary(
    chapters: Sequence[tuple[str, Sequence[Reply]]], columns: Sequence[Column], quotes: int
) -> tuple[Told, Told]:
    """Each sub-question with its answer, then each survey's leading figures or sentences. Gives
    all the paragraphs, and those of them that are computed."""
    citer, told, computed = Citer(columns), list[Paragraph](), list[Paragraph]()
    asked = [reply for _, own in chapters for reply in own if reply.plan.question]
    questions = [list(own) for _, own in groupby(asked, lambda reply: reply.plan.question)]
    given: set[str] = set()
    for replies in questions:
        first = replies[0]
        lead = f"**{escape(first.plan.question)}** " * (len(questions) > 1) + _verdict(replies)
        if points := _points(replies, max(2 * POINTS // len(asked), 3), given, citer):
            computed.append(citer.paragraph(_listing(lead + points[0], points[1:])))
            told.append(computed[-1])
        is_long = first.compared and len(first.answer) > 2 and quotes == 1
        for n, own in enumerate((first.answer[0], first.answer[-1]) if is_long else first.answer):
            told.append(replace(own, markdown=lead * (not (n or points)) + own.markdown))
        best = _support(replies, Said(told), quotes)
        if points or first.answer:
            lead = ""
        elif first.is_unsettled or not best:
            told.append(Paragraph(lead + (_UNSETTLED if best else "Nothing was found on this.")))
            lead = ""
        told += quotations(best, citer, lead.strip())
    surveys = [(title, own) for title, own in chapters if not own[0].plan.question]
    for title, surveyed in surveys:
        if points := _leading(surveyed, citer):
            computed.append(
                citer.paragraph(_listing(f"**{escape(title)}.** {points[0]}", points[1:]))
            )
            told.append(computed[-1])
        elif not any(reply.compared for reply in asked):
            most = max(POINTS // len(surveys), 2)
            told += _in_words(title, surveyed[:most], Said(told), citer)
    return tuple(told), tuple(computed)


def conclusion(replies: Sequence[Reply], columns: Sequence[Column]) -> Told:
    citer = Citer(columns)
    distinct = {own.title: own for reply in replies for own in reply.trends}.values()
    telling = [own for own in distinct if inference(own, Citer(columns))]
    points = [inference(own, citer) for own in telling[:POINTS]]
    rows = [row for own in replies for row in (*own.rows, *own.compared)]
    points += _contrasts([row for row in rows if len(found_cells(row)) > 1], citer)
    follows = [citer.paragraph(_listing("**What follows.**", points))] if points else []
    limits = list(_limits(replies, citer)) or ["Anything that happened after they were written."]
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


def _in_words(title: str, replies: Sequence[Reply], said: Said, citer: Citer) -> Told:
    """The best short sentence of each section."""
    points = []
    for reply in replies:
        short = (own for own in reply.quotes.all if len(own.text.split()) <= QUOTE_WORDS)
        first = (own for own in short if "also" not in own.text.split()[:4])
        for own in islice(said.fresh(first), 1):
            marks = "".join(map(citer.mark, own.citations))
            source = f"{escape(reply.plan.title)} ({citer.name(own.document.id)})"
            points.append(f"{source}: {quoted(own.text)}{marks}.")
    return (citer.paragraph(_listing(f"**{escape(title)}.**", points)),) if points else ()


def _points(replies: Sequence[Reply], most: int, given: set[str], citer: Citer) -> list[str]:
    """A question that comes back to figures already given gets what follows from their result."""
    points = []
    for reply in replies:
        new = [own for own in reply.trends if own.title not in given][:most]
        given.update(own.title for own in new)
        is_one = len({own.whose for some in replies for own in some.trends}) == 1
        points += [sentence(own, citer, not (n and is_one)) for n, own in enumerate(new)]
        for own in [] if new else results(reply.trends)[:1]:
            points.append(inference(own, citer) or sentence(own, citer))
        points += [row_sentence(row, citer, CLAUSE_WORDS) for row in reply.rows[:most]]
    return points


def _leading(replies: Sequence[Reply], citer: Citer) -> list[str]:
    """The first figures of each section."""
    pairs = [(reply.plan.title, own) for reply in replies for own in reply.trends]
    leading = round_robin(pairs, lambda pair: pair[0])[:POINTS]
    points = [sentence(own, citer) for title, own in pairs if (title, own) in leading]
    rows = [row for reply in replies for row in reply.rows if not has_clauses(row)]
    return [*points, *(row_sentence(row, citer) for row in rows[: POINTS - len(points)])]


def _support(replies: Sequence[Reply], said: Said, quotes: int) -> list[Statement]:
    """The reasons behind figures. Else the nearest words of each document that gave no answer."""
    reply = replies[0]
    if reply.trends:
        most = quotes + ("why" in words(reply.plan.question))
        # A segment is also described at length, which answers nothing.
        others = [own for own in reply.quotes.others if own.telling > 1 or not reply.plan.segment]
        wanted = (own.quotes.reasons or others for own in replies)
        reasons = [own for some in wanted for own in islice(said.fresh(some), most)]
        return [*reasons, *said.fresh(reply.quotes.leads)]
    fresh = list(said.fresh(reply.quotes.all[:LOOKED_AT]))
    found = [{cell.document_id for cell in found_cells(row)} for row in reply.rows]
    answered = set.intersection(*found) if found else set()
    answered |= {own.document_id for paragraph in reply.answer for own in paragraph.citations}
    fresh = [own for own in fresh if quotes > 1 or own.document.id not in answered]
    count = min(len({own.document.id for own in fresh}), MOST_COLUMNS)
    return round_robin(fresh, lambda own: own.document.id)[
        : count * max(quotes, 2 - bool(answered))
    ]


def _verdict(replies: Sequence[Reply]) -> str:
    """Who leads, of several. Else only where the sign of a result decides."""
    question, trends = replies[0].plan.question, [own for r in replies for own in r.trends]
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


def _limits(replies: Sequence[Reply], citer: Citer) -> Iterator[str]:
    for question, reply in {own.plan.question: own for own in replies}.items():
        if reply.is_unsettled:
            yield f"No value or clause was found that settles {quoted(question)}"
        elif reply.trends and _FORESEES.search(question):
            yield f"{quoted(question)} is a judgement, and the figures show only the past."
    if missing := dict.fromkeys(name for reply in replies for name in reply.missing):
        yield f"Looked for and not found: {listed([*map(in_sentence, missing)])}."
    cells = [(row.aspect, cell) for own in replies for row in own.rows for cell in row.cells]
    for id in citer.document_ids:
        lacking = [name for name, c in cells if c.document_id == id and c.status != "found"]
        if named := [*map(_named, dict.fromkeys(lacking))]:
            yield f"No value or clause could be read in {citer.name(id)} for {listed(named)}."
    if years := {year for reply in replies for own in reply.trends for year in own.years}:
        gaps = [str(year) for year in range(min(years), max(years)) if year not in years]
        between = f", and there are none for {listed(gaps)}" if gaps else ""
        yield f"The figures end with {max(years)}{between}."


def _named(aspect: str) -> str:
    return quoted(aspect) if aspect.endswith("?") else in_sentence(aspect)


def _listing(lead: str, points: Sequence[str]) -> str:
    return "\n".join([lead, "", *(f"- {point}" for point in points)]).strip()
