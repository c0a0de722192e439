"""The printed figures of one document, by name and year.

A figure's other years, and the rows that add up to it, come from the row, column or sentence in
which the reader found it.
"""

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from abreast.documents.facts.fact import Fact, Relation
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.reading.candidates import Candidate, Pool
from abreast.engine.reading.cell import Cell, with_value
from abreast.engine.reading.reader import CellReader
from abreast.engine.reading.scoring import SURELY_RIGHT
from abreast.engine.reading.verdict import cell_of
from abreast.engine.search.retriever import DocumentSearch
from abreast.text.numbers import years_in
from abreast.text.values.dates import MONTH
from abreast.text.values.display import show
from abreast.text.values.periods import period_end
from abreast.text.values.value import FIGURE_KINDS, YEAR_UNIT
from abreast.text.words import terms

MOST_WORDS = 0.75
LIKELY = 0.3
"""The reader's probability from which a figure is taken, if most of the words asked stand by it. It
was fitted with text among the rivals and with years that a document lacks, so it is too modest."""
NAMED = 0.9
"""The fit from which a label is the one that was asked for."""
YEAR_REACH = 45
"""In characters: how far after a figure in a sentence its year may stand."""

_DATED = re.compile(rf"\b{MONTH}\b|[\W\d]", re.I)
_NOT_A_YEAR = re.compile(r"change|increase|decrease|growth|variance|\bvs\b", re.I)


@dataclass(frozen=True)
class BreakdownRow:
    name: str
    cell: Cell


class Figures:
    def __init__(
        self,
        reader: CellReader,
        document: DocumentIndex,
        aspect_of: Callable[[str], Aspect],
        search_for: Callable[[Aspect], DocumentSearch | None],
    ) -> None:
        self._document = document
        self._reader = reader
        self._aspect_of = aspect_of
        self._search_for = search_for

    def one(self, name: str, year: int | None) -> Cell | None:
        """With no year, the latest."""

        def fits(_: Pool, fact: Fact) -> bool:
            return not year or year_of(fact) in (year, None)

        if not (best := self._best(name, year, fits)):
            return None
        dated = cells_by_year(*best).get(year_of(best[1].fact) or 0)
        return dated or cell_of(*best)

    def over_years(self, name: str, years: Collection[int] = ()) -> dict[int, Cell]:
        """From one row that has all of `years`, so that scale and currency agree."""

        def fits(pool: Pool, fact: Fact) -> bool:
            own = _by_year(pool, fact)
            is_complete = len(own) > 1 and own.keys() >= set(years)
            return is_complete and year_of(fact) == max(years or own)

        best = self._best(name, max(years, default=None), fits)
        return cells_by_year(*best) if best else {}

    def parts(
        self, name: str, year: int | None, words: Sequence[str]
    ) -> list[tuple[Cell, list[BreakdownRow]]]:
        """A total, with each set of rows that adds up to it."""
        best = self._best(name, year, lambda _, fact: not year or year_of(fact) == year)
        return [(cell_of(*best), parts) for parts in _breakdowns(*best, words)] if best else []

    def label_fit(self, name: str) -> float:
        """How well a printed label fits the name. It takes no model."""
        pool = self._reader.pool(self._aspect_of(name), self._document, None)
        return max((c.match.fit for c in pool.candidates() if c.value), default=0)

    def _best(
        self, name: str, year: int | None, fits: Callable[[Pool, Fact], bool]
    ) -> tuple[Pool, Candidate] | None:
        aspect = self._aspect_of(name)
        kinds = tuple(kind for kind in aspect.kinds if kind in FIGURE_KINDS)
        aspect = replace(aspect, year=year, kinds=kinds, end=0)
        pool = self._reader.pool(aspect, self._document, self._search_for(aspect))

        def keep(candidate: Candidate) -> bool:
            value = candidate.value
            is_figure = value and isinstance(value.magnitude, Decimal) and not value.range
            is_year = value and value.unit == YEAR_UNIT and not candidate.fact.is_whole
            return bool(is_figure) and not is_year and fits(pool, candidate.fact)

        if plain := self._reader.in_statement(pool, keep):
            return plain[0], plain[1].ranked[0]
        judgement = self._reader.judge(pool, keep, lambda own: bool(_named_alone(own.ranked, name)))
        if named := _named_alone(judgement.ranked, name):
            return pool, named
        own = judgement.row
        has_words = (
            own.get("context.words_in_heading", 0) >= MOST_WORDS
            and own.get("context.keys_in_heading", 1) > 0.99
        )
        # A statement's heading stands over all of its lines, so there the label must fit too.
        has_words &= not aspect.is_listed or any(c.match.fit for c in judgement.ranked[:1])
        if judgement.ranked and judgement.right >= (LIKELY if has_words else SURELY_RIGHT):
            return pool, judgement.ranked[0]
        return None


def cells_by_year(pool: Pool, candidate: Candidate) -> dict[int, Cell]:
    """All share the unit and scale, which a table may print for only one of them."""
    read = {year: pool.read(fact) for year, fact in _by_year(pool, candidate.fact).items()}
    values = {year: own.value for year, own in read.items() if own.value}
    like = next((value for value in values.values() if value.unit), None)
    factors = [
        value.magnitude / _figure(own.fact)
        for own in read.values()
        if (value := own.value) and isinstance(value.magnitude, Decimal)
        if _figure(own.fact) and own.fact.is_whole
    ]
    cells = {}
    for year, value in values.items():
        if like and value.unit not in (like.unit, None):
            continue
        own = read[year]
        if own.fact.is_whole and factors and isinstance(value.magnitude, Decimal):
            size = abs(_figure(own.fact) * max(map(abs, factors)))
            value = replace(value, magnitude=size.copy_sign(value.magnitude))
        value = replace(value, kind=like.kind, unit=like.unit) if like else value
        cell = with_value(cell_of(pool, own), value)
        period = cell.period if year in _years(cell.period or "") else str(year)
        cells[year] = replace(cell, text=show(value), period=period)
    return cells


def year_of(fact: Fact) -> int | None:
    return place[0] if (place := _place(fact)) else None


def _by_year(pool: Pool, fact: Fact) -> dict[int, Fact]:
    """The fact and its like in other years, earliest first. Empty if it has no year."""
    if not (place := _place(fact)):
        return {}
    year, line = place
    groups: dict[int, list[Fact]] = {}
    for other in _neighbours(pool, fact):
        if (own := _place(other)) and own[1] == line:
            groups.setdefault(own[0], []).append(other)
    places = [other.places for other in groups.get(year, ())]
    if fact.places not in places:
        return {year: fact}
    # Under each year there may stand an amount and a percentage: the same one is taken of each.
    nth = places.index(fact.places)
    return {own: facts[nth] for own, facts in sorted(groups.items()) if nth < len(facts)}


def _named_alone(ranked: Sequence[Candidate], name: str) -> Candidate | None:
    """The one figure that bears the very label asked for, if no other does."""
    named = [own for own in ranked if own.match.fit >= NAMED and own.fact.is_whole and own.label]
    exact = [own for own in named if own.label and terms(own.label.text) == terms(name)]
    if exact and not ranked[0].features["context.usual_section"]:
        return exact[0] if len({own.answer for own in exact}) == 1 else None
    return ranked[0] if named and {own.answer for own in named} == {ranked[0].answer} else None


def _breakdowns(pool: Pool, total: Candidate, words: Collection[str]) -> list[list[BreakdownRow]]:
    """Each set of rows that adds up to a total, those with most of the words around them first."""
    digits = re.sub(r"[^\d.,]", "", total.fact.text)
    tables = []
    for position in pool.document.keywords.containing([digits]):
        for fact in pool.facts.values(position):
            if fact.is_whole and fact.value and re.sub(r"[^\d.,]", "", fact.text) == digits:
                has_words = sum(position in pool.document.keywords.containing([w]) for w in words)
                tables += [(has_words, rows) for rows in _adding_up(pool, fact)]
    tables.sort(key=lambda table: (-table[0], len(table[1])))
    distinct = {tuple(map(_figure, rows)): rows for _, rows in tables}
    return [
        [BreakdownRow(_row_label(fact), cell_of(pool, pool.read(fact))) for fact in rows]
        for rows in distinct.values()
    ]


def _adding_up(pool: Pool, total: Fact) -> Iterator[list[Fact]]:
    above = [
        fact
        for fact in _neighbours(pool, total)
        if fact.is_whole and fact.places < total.places and fact.around.order == total.around.order
        if fact.around.header == total.around.header and _row_label(fact)
    ]
    for start in range(len(above) - 2, -1, -1):
        if sum(map(_figure, above[start:])) == _figure(total):
            yield above[start:]
            return


def _figure(fact: Fact) -> Decimal:
    magnitude = fact.value and fact.value.magnitude
    return magnitude if isinstance(magnitude, Decimal) else Decimal(0)


def _neighbours(pool: Pool, fact: Fact) -> Iterator[Fact]:
    """A table may run over several passages of its page."""
    passages = pool.document.passages
    for position in range(max(fact.position - 1, 0), min(fact.position + 2, len(passages))):
        if passages[position].page == fact.passage.page:
            yield from (other for other in pool.facts.values(position) if other.value)


def _place(fact: Fact) -> tuple[int, Hashable] | None:
    """Its year, and what it shares with the same figure of other years."""
    value, around = fact.value, fact.around
    if not value or not isinstance(value.magnitude, Decimal) or value.range:
        return None
    if not fact.is_whole:
        year = None if value.unit == YEAR_UNIT else fact.year or _year_after(fact)
        return (year, (fact.sentence.place, value.kind)) if year else None
    if around.is_label:
        return None
    label = _row_label(fact)
    if len(years := set(_years(around.header))) == 1 and not _NOT_A_YEAR.search(around.header):
        return min(years), around.line or (fact.position, label)
    for dated in (label, around.section):
        if len(years := set(_years(dated))) == 1:
            return min(years), (around.header, around.order, _DATED.sub("", label).casefold())
    return None


def _years(heading: str) -> list[int]:
    """A year of 53 weeks that ends in the first days of January is the year before."""
    years = years_in(re.sub(r"\bF(?=\d\d\b)", "FY", heading))
    end = period_end(heading) if len(years) == 1 else None
    is_late = end and end.month == 1 and 1 < end.day < 6
    return [years[0] - 1] if is_late else years


def _row_label(fact: Fact) -> str:
    own = (label.text for label in fact.labels if label.relation in (Relation.ROW, Relation.LEFT))
    return next(own, "").strip(" :")


def _year_after(fact: Fact) -> int | None:
    end = fact.span[1]
    others = (m for m in fact.sentence.mentions if m.start >= end and m.value.kind is fact.kind)
    stop = min((m.start for m in others if m.value.unit != YEAR_UNIT), default=end + YEAR_REACH)
    return next(iter(years_in(fact.sentence.text[end : min(stop, end + YEAR_REACH)])), None)
