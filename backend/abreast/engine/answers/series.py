"""The answers to `series` and `breakdown`: a figure over the years, or split into its parts."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from abreast.documents.library.index import DocumentIndex
from abreast.engine.answers.events import event
from abreast.engine.answers.material import AnswerRequest, Material, Toolkit
from abreast.engine.compare.restated_figures import same_issuer
from abreast.engine.operations.calculation import Periods, direction_in, periods_in
from abreast.engine.operations.cells import Cells
from abreast.engine.operations.compute import CannotComputeError, over_years
from abreast.engine.reading.candidates import structure_of
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.charts import Line, Point, Series
from abreast.engine.writing.markup import Citer, Paragraph, escape, pipe_table
from abreast.engine.writing.phrasing import cited, in_sentence
from abreast.engine.writing.scales import on_one_scale
from abreast.text.words import listed, terms

MOST_YEARS = 8
MOST_MEMBERS = 3
MOST_SPLITS = 2
MOST_DOCUMENTS = 6
RESTATED = 0.0005
"""Two reports may round one figure differently by this share."""

_BASE = re.compile(r"\b(?:than|vs|versus|against|compared|since|from|between)\b(.*)", re.I)


def series(request: AnswerRequest, tools: Toolkit) -> Material | None:
    """None if no document gives the figure by year."""
    plan, documents, columns = request.plan, request.documents, request.columns
    periods, citer = periods_in(plan.question), Citer(columns)
    members = tools.glossary.members(plan.aspects[0])[:MOST_MEMBERS]
    paragraphs: list[Paragraph] = []
    events = []
    for name in members or plan.aspects[:1]:
        named = tools.glossary.formula(name)
        title, notes = named.title if named else tools.glossary.aspect(name).title, list[str]()
        stitched, verdicts = {}, []
        for ids, group in by_issuer(documents[:MOST_DOCUMENTS]):
            years = _stitched(name, group, periods, notes, citer, tools.comparer.cells)
            if compared := _years_compared(plan.condition, years):
                steps = pairwise(_number(years[year]) for year in compared)
                verdicts.append(all((b - a) * direction_in(plan.condition) > 0 for a, b in steps))
            years = {y: years[y] for y in sorted(compared)} or _chosen(years, periods)
            if len(years) > 1:
                stitched[listed([c.name for c in columns if c.document_id in ids])] = years
        if len(verdicts) == len(stitched) and len(set(verdicts)) == 1 and not members:
            paragraphs.append(Paragraph("**Yes**." if verdicts[0] else "**No**."))
        if stitched:
            stitched = _rescaled(stitched)
            asked = periods_in("") if verdicts else periods
            paragraphs += _series_paragraphs(title, stitched, asked, notes, citer)
            lines = (
                Line(who, tuple(Point(str(year), cell) for year, cell in years.items()))
                for who, years in stitched.items()
            )
            events.append(event("series", Series(title, True, tuple(lines))))
    return Material(paragraphs, [], events=events) if paragraphs else None


def breakdown(request: AnswerRequest, tools: Toolkit) -> Material | None:
    """None if no table has rows that add up to the figure."""
    plan, documents, columns = request.plan, request.documents, request.columns
    name, citer = plan.aspects[0], Citer(columns)
    year = max(periods_in(plan.question).years, default=None)
    words = terms("".join(re.findall(r" (?:by|per|across)( .*)", plan.question)))
    title = tools.glossary.aspect(name).title
    paragraphs, events = [], []
    splits = [
        (document, found)
        for document in documents[:MOST_DOCUMENTS]
        for found in tools.comparer.cells.figures(document).parts(name, year, words)[:MOST_SPLITS]
    ]
    for document, found in splits:
        total, *cells = on_one_scale([found[0], *(part.cell for part in found[1])])
        points = [Point(part.name, cell) for part, cell in zip(found[1], cells, strict=True)]
        when, who = (
            f" ({escape(total.period)})" if total.period else "",
            citer.name(document.id),
        )
        whole = f"{who}’s {in_sentence(title)} of {cited(total, citer)}{when}"
        paragraphs.append(citer.paragraph(f"{whole} has {len(points)} parts."))
        body = [[escape(p.label), cited(p.cell, citer), _share(p.cell, total)] for p in points]
        paragraphs.append(citer.paragraph(pipe_table(["Part", escape(title), "Share"], body)))
        own = next(column.name for column in columns if column.document_id == document.id)
        events.append(event("series", Series(title, False, (Line(own, tuple(points)),))))
    return Material(paragraphs, [], events=events) if paragraphs else None


def by_issuer(
    documents: Sequence[DocumentIndex],
) -> Iterator[tuple[set[str], list[DocumentIndex]]]:
    groups: list[list[DocumentIndex]] = []
    for document in documents:
        own = next((group for group in groups if same_issuer(group[0], document)), None)
        if own:
            own.append(document)
        else:
            groups.append([document])
    for group in groups:
        yield {d.id for d in group}, sorted(group, key=lambda d: structure_of(d).year or 0)


def _stitched(
    name: str,
    reports: Sequence[DocumentIndex],
    periods: Periods,
    notes: list[str],
    citer: Citer,
    cells: Cells,
) -> dict[int, Cell]:
    """Where two reports give one year, the later counts."""
    years: dict[int, Cell] = {}
    for report in reports:
        for year, cell in _years_in(name, report, periods, cells).items():
            earlier = years.get(year)
            if earlier and earlier.unit == cell.unit and _differ(earlier, cell):
                notes.append(
                    f"{citer.name(report.id)} restates {year}; "
                    f"{citer.name(earlier.document_id)} gave {escape(earlier.text)}."
                )
            years[year] = cell
    unit = years[max(years)].unit if years else None
    return {year: cell for year, cell in sorted(years.items()) if cell.unit == unit}


def _years_in(name: str, report: DocumentIndex, periods: Periods, cells: Cells) -> dict[int, Cell]:
    """The statements go back three years. A table that agrees with them may go further."""
    try:
        years = cells.computer(report).series(name)
        if not years:
            own = cells.computer(report).value(name, None)
            return {year: own} if (year := structure_of(report).year) else {}
        first = min(periods.every, default=max(years) + 1 - (periods.last or 0))
        if first < min(years):
            longer = cells.computer(report, True).series(name, [min(years) - 1, min(years)])
            if longer and not _differ(longer[min(years)], years[min(years)]):
                years = longer | years
    except CannotComputeError:
        return {}
    return years


def _chosen(years: dict[int, Cell], periods: Periods) -> dict[int, Cell]:
    wanted = (
        periods.every
        if len(periods.years) > 1
        else [y for y in years if y >= min(periods.years, default=0)]
    )
    kept = [year for year in wanted if year in years][-(periods.last or MOST_YEARS) :]
    return {year: years[year] for year in kept}


def _years_compared(question: str, years: Collection[int]) -> tuple[int, ...]:
    """The years that a yes/no question sets against each other, the base first, if at hand."""
    if not (question and years):
        return ()
    periods, against = periods_in(question), _BASE.search(question)
    bases = periods_in(against[1]).years[:1] if against else ()
    end = max(set(periods.years).difference(bases) or years)
    start = bases[0] if bases else end - (periods.last or 2) + 1
    compared: Sequence[int] = (start, end)
    if re.search(r"\b(?:each|every|consistently|steadily|always)\b", question, re.I):
        compared = range(start if bases or periods.last else min(years), end + 1)
    return tuple(compared) if start != end and all(year in years for year in compared) else ()


def _rescaled(stitched: dict[str, dict[int, Cell]]) -> dict[str, dict[int, Cell]]:
    return {
        who: dict(zip(years, on_one_scale(list(years.values())), strict=True))
        for who, years in stitched.items()
    }


def _series_paragraphs(
    title: str,
    stitched: dict[str, dict[int, Cell]],
    periods: Periods,
    notes: Sequence[str],
    citer: Citer,
) -> Iterator[Paragraph]:
    yield citer.paragraph(*(_trend(title, who, own, citer) for who, own in stitched.items()))
    years = sorted({year for own in stitched.values() for year in own})
    body = [
        [str(year), *(cited(own[year], citer) if year in own else "" for own in stitched.values())]
        for year in years
    ]
    header = [escape(title)] if len(stitched) == 1 else map(escape, stitched)
    yield citer.paragraph(pipe_table(["Year", *header], body))
    wanted = periods.every or range(years[-1] + 1 - (periods.last or 0), years[-1] + 1)
    if missing := [str(year) for year in wanted if year not in years]:
        notes = [*notes, f"No figure was found for {listed(missing)}."]
    if notes:
        yield Paragraph(" ".join(notes))


def _trend(title: str, who: str, years: dict[int, Cell], citer: Citer) -> str:
    (start, first), *_, (end, last) = years.items()
    ends, rates = {start: first, end: last}, []
    operations = ("change", "growth", "cagr")[: 1 if first.unit == "%" else 2 + (end - start > 1)]
    for operation in operations:
        try:
            rates.append(over_years(operation, ends).text + " a year" * (operation == "cagr"))
        except CannotComputeError:
            break
    moved = (
        "stayed"
        if last.value == first.value
        else "rose"
        if _number(last) > _number(first)
        else "fell"
    )
    by = f" ({escape(listed(rates, 'or'))})" if rates else ""
    return (
        f"In {escape(who)}, {in_sentence(title)} **{moved}** from {cited(first, citer)} in {start} "
        f"to {cited(last, citer)} in {end}{by}."
    )


def _share(part: Cell, total: Cell) -> str:
    return f"{_number(part) / _number(total):.1%}".replace("-", "−") if total.value else ""


def _differ(one: Cell, other: Cell) -> bool:
    return abs(_number(one) - _number(other)) > RESTATED * abs(_number(other))


def _number(cell: Cell) -> float:
    return float(str(cell.value))
