"""The printed figures of one document, by name and year."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from decimal import Decimal

from abreast.documents.facts.fact import Fact
from abreast.documents.library.index import DocumentIndex
from abreast.engine.glossary.aspect import Aspect
from abreast.engine.operations.series import (
    Part,
    by_year,
    cells_by_year,
    named_alone,
    parts_of,
    year_of,
)
from abreast.engine.reading.candidates import Candidate, Pool
from abreast.engine.reading.cell import Cell
from abreast.engine.reading.reader import CellReader
from abreast.engine.reading.scoring import SURELY_RIGHT
from abreast.engine.reading.verdict import cell_of
from abreast.engine.search.retriever import DocumentSearch
from abreast.text.values.value import FIGURE_KINDS, YEAR_UNIT

MOST_WORDS = 0.75
LIKELY = 0.3
"""The reader's probability from which a figure is taken, if most of the words asked stand by it. It
was fitted with text among the rivals and with years that a document lacks, so it is too modest."""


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
            own = by_year(pool, fact)
            is_complete = len(own) > 1 and own.keys() >= set(years)
            return is_complete and year_of(fact) == max(years or own)

        best = self._best(name, max(years, default=None), fits)
        return cells_by_year(*best) if best else {}

    def parts(
        self, name: str, year: int | None, words: Sequence[str]
    ) -> list[tuple[Cell, list[Part]]]:
        """A total, with each set of rows that adds up to it."""
        best = self._best(name, year, lambda _, fact: not year or year_of(fact) == year)
        return [(cell_of(*best), parts) for parts in parts_of(*best, words)] if best else []

    def promise(self, name: str) -> float:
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
        judgement = self._reader.judge(pool, keep, lambda own: bool(named_alone(own.ranked, name)))
        if named := named_alone(judgement.ranked, name):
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
