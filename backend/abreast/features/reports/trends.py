"""A figure over the years: as a table, a chart, a sentence, and what follows from it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from abreast.engine.compare.comparison import Row
from abreast.engine.operations.compute import CannotComputeError, over_years
from abreast.engine.reading.cell import Cell
from abreast.engine.writing.charts import Line, Point, Series
from abreast.engine.writing.markup import Citer, Paragraph, escape, pipe_table
from abreast.engine.writing.phrasing import cited, in_sentence
from abreast.engine.writing.scales import on_one_scale
from abreast.features.reports.segments import is_a_result, number

TABLE_YEARS = 4
"""More would push the latest year off the page."""
CHART_YEARS = 8


@dataclass(frozen=True)
class Trend:
    measure: str
    whose: str
    """A segment, or one of several issuers. Else empty."""
    years: Mapping[int, Cell]
    start: int
    """The year that the latest is set against."""
    whole: Mapping[int, Cell]
    """What it is a share of: the company's figure for a segment's, else its statement's base."""
    whole_name: str

    @property
    def title(self) -> str:
        return f"{self.whose}: {self.measure}" if self.whose else self.measure

    @property
    def last(self) -> Cell:
        return self.years[max(self.years)]

    @property
    def is_ratio(self) -> bool:
        return self.last.unit in ("%", "x") or (not self.last.unit and bool(self.last.formula))

    @property
    def is_a_segments(self) -> bool:
        return self.whole_name == self.measure and bool(self.whose)

    def share(self, year: int) -> str:
        """Empty unless it and the whole are two positive amounts."""
        own, whole = self.years[year], self.whole.get(year)
        if not whole or whole.unit != own.unit or own.per or whole.value == own.value:
            return ""
        is_positive = number(whole) > 0 and number(own) > 0
        return f"{number(own) / number(whole):.1%}" if is_positive and not self.is_ratio else ""

    @property
    def direction(self) -> int:
        return int(number(self.last).compare(number(self.years[self.start])))

    @property
    def change(self) -> Cell | None:
        """In percent, unless it starts from a loss or ends in one."""
        ends = {self.start: self.years[self.start], max(self.years): self.last}
        is_positive = all(number(cell) > 0 for cell in ends.values())
        with suppress(CannotComputeError):
            if len(ends) > 1:
                how = "growth" if is_positive and not self.is_ratio else "change"
                return over_years(how, ends)
        return None


def stitched(by_report: Iterable[Mapping[int, Cell]]) -> dict[int, Cell]:
    """Oldest report first. Where two give one year, the later counts."""
    years = dict(sorted({y: cell for own in by_report for y, cell in own.items()}.items()))
    kept = {y: cell for y, cell in years.items() if cell.unit == years[max(years)].unit}
    return dict(zip(kept, on_one_scale(list(kept.values())), strict=True)) if kept else {}


def results(trends: Sequence[Trend]) -> list[Trend]:
    """The profits and margins among them."""
    return [own for own in trends if is_a_result(own.measure)]


def trend_table(trends: Sequence[Trend], citer: Citer) -> Paragraph:
    years = _shown(trends, TABLE_YEARS)
    whose = trends[0].whose * (len({own.whose for own in trends}) == 1)
    body = [
        [
            escape(own.measure if whose else own.title) + " (computed)" * bool(own.last.formula),
            *(cited(own.years[year], citer) if year in own.years else "" for year in years),
            f"{escape(change.text)} since {own.start}" if (change := own.change) else "",
        ]
        for own in trends
    ]
    return citer.paragraph(
        pipe_table([escape(whose) or "Figure", *map(str, years), "Change"], body)
    )


def trend_chart(trend: Trend) -> Series:
    cells = {y: replace(c, candidates=(), operands=(), why=()) for y, c in trend.years.items()}
    points = tuple(Point(str(year), cells[year]) for year in _shown([trend], CHART_YEARS))
    return Series(trend.measure, True, (Line(trend.whose or "By year", points),))


def trend_rows(trend: Trend) -> Iterator[Row]:
    """What a language model's figures are held against."""
    yield from (Row(f"{trend.title} {year}", (cell,)) for year, cell in trend.years.items())
    if change := trend.change:
        yield Row(f"{trend.title}, change", (change,))


def trend_sentence(trend: Trend, citer: Citer, is_named: bool = True) -> str:
    """`is_named` says whose figure it is, which the sentence before may have done."""
    end, first, last = max(trend.years), trend.years[trend.start], trend.last
    title = escape(trend.title if is_named else trend.measure)
    if end == trend.start or not trend.direction:
        since = f", as in {trend.start}" * (end != trend.start)
        return f"{title} was **{escape(last.text)}**{citer.mark(last.citation)} in {end}{since}."
    moved = "rose" if trend.direction > 0 else "fell"
    if number(first) * number(last) < 0:
        moved = f"turned {'positive' if trend.direction > 0 else 'negative'},"
    said = f"{title} {moved} from {cited(first, citer)} in {trend.start} to "
    said += f"**{escape(last.text)}**{citer.mark(last.citation)} in {end}"
    said += f" ({escape(change.text)})" if (change := trend.change) else ""
    if end - 1 > trend.start and (before := trend.years.get(end - 1)):
        said += f", after {cited(before, citer)} in {end - 1}"
    if trend.is_a_segments and (share := trend.share(end)):
        said += f". In {end}, that was {share} of the company's"
    return f"{said}."


def inference(trend: Trend, citer: Citer) -> str:
    """What its own size does not show: a turn, a record, or its weight. Empty if nothing."""
    years, end, title = trend.years, max(trend.years), escape(trend.title)
    figures = {year: number(cell) for year, cell in years.items()}
    span = f"the {len(years)} years given"
    if trend.is_ratio:
        is_record = len(years) > 2 and [*figures.values()].count(figures[end]) == 1
        ends = {min(figures.values()): "lowest", max(figures.values()): "highest"}
        if is_record and figures[end] in ends:
            return f"{title} is at its {ends[figures[end]]} of {span}: {cited(trend.last, citer)}."
        return ""
    others = [year for year in years if (figures[year] > 0) != (figures[end] > 0)]
    if figures[end] < 0 or max(others, default=0) >= trend.start:
        state, mark = (
            "positive" if figures[end] > 0 else "negative",
            citer.mark(trend.last.citation),
        )
        if max(others, default=0) == end - 1:
            first = f", for the first time in {span}" * (len(others) == len(years) - 1 > 1)
            return f"{title} turned {state} in {end}{first}{mark}."
        since = min(year for year in years if year > max(others, default=0))
        return f"{title} has been {state} in every year given since {since}{mark}."
    shares = [trend.share(year) for year in dict.fromkeys((trend.start, end))]
    if len(shares) < 2 or not all(shares):
        return ""
    own, base = citer.mark(trend.last.citation), cited(trend.whole[end], citer)
    whole = "the company's" if trend.is_a_segments else f"{in_sentence(trend.whole_name)} of"
    return (
        f"{title} came to {shares[1]}{own} of {whole} {base} in {end}, "
        f"{'as' if shares[0] == shares[1] else f'against {shares[0]}'} in {trend.start}."
    )


def _shown(trends: Sequence[Trend], most: int) -> list[int]:
    years = sorted({year for own in trends for year in own.years})
    starts = {own.start for own in trends}
    others = [year for year in years if year not in starts]
    return sorted(starts.union(others[-max(most - len(starts), 1) :]))
