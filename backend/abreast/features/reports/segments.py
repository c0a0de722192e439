"""The figures that a report prints under names of its own: its segments, and its rows' labels."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from abreast.documents.headings import topic
from abreast.documents.library.index import DocumentIndex
from abreast.documents.passage import TableEntry, TableRow
from abreast.engine.glossary.glossary import Glossary
from abreast.engine.operations.cells import Cells
from abreast.engine.operations.figures import cells_by_year, year_of
from abreast.engine.reading.cell import Cell
from abreast.text.numbers import YEAR, years_in
from abreast.text.words import terms

MOST_MEASURES = 5

RESULT = re.compile(r"profit|\bloss|earnings|operating income|net income|margin|\bebit", re.I)
_ASIDE = re.compile(r"\([^)]*\)|[:$*]")
_BY_PART = re.compile(r" by [\w ]+$")
_DATE = re.compile(rf"\b{YEAR}\b")
_DEFINED = re.compile(r"((?:[A-Z][\w’'&-]+,? (?:and )?){2,9})\(([A-Z]{2,6})\)")
_RATE = re.compile(r"percent|change|growth|increase|%|\b(?:impact|mix|rate)\b", re.I)


@dataclass(frozen=True)
class _RowReading:
    """One way to read a row: its heading, section or label may name the segment."""

    segment: str
    measure: str
    position: int
    row: TableRow
    start: int
    """Of its first figure, since one row may give several measures."""


class Segments:
    """Of one document. A segment is whatever has a revenue of its own, below the whole's."""

    def __init__(self, document: DocumentIndex, cells: Cells, glossary: Glossary) -> None:
        self._document = document
        self._cells = cells
        self._glossary = glossary
        self._headline = glossary.listed("headline")[0]
        self._titles = {
            tuple(terms(label)): aspect.title
            for aspect in glossary.aspects()
            if glossary.is_accounted(aspect.title)
            for label in aspect.labels
        }

    @cached_property
    def revenue(self) -> dict[int, Cell]:
        """Empty unless it is a financial report."""
        has_row = any(self._title(line.measure) == self._headline for line in self._lines)
        return self._cells.computer(self._document).series(self._headline) if has_row else {}

    def named_in(self, text: str) -> list[str]:
        """In full. Or, if it is called a segment, by the word that it starts with."""
        asked, nouns = terms(text), self._glossary.terms_of("segment_nouns")
        ignored = nouns | self._glossary.terms_of("broad_words") | set(terms(self._document.title))
        best: dict[str, tuple[tuple[int, bool], str]] = {}
        for line in self._revenues:
            name = terms(self._spelt_out.get(line.segment, line.segment))
            own = terms(line.segment) if line.segment in text.split() else name
            if not (own := [term for term in own if term not in ignored]) or own[0] not in asked:
                continue
            is_segment = line.segment in self._spelt_out or not nouns.isdisjoint(name)
            fit = len(set(own).intersection(asked)), is_segment
            is_called_one = not nouns.isdisjoint(asked[asked.index(own[0]) + 1 :][:2])
            is_named = fit[0] == len(set(own)) or is_segment or is_called_one
            if is_named and fit > best.get(own[0], ((0, False), ""))[0] and self._is_a_part(line):
                best[own[0]] = fit, line.segment
        return [best[term][1] for term in sorted(best, key=asked.index)]

    def with_results(self) -> list[str]:
        """The segments that have a profit or loss of their own, the largest first."""
        named = (name for own in self._revenues for name in self.named_in(own.segment)[:1])
        read = {name: self.figures(name, ()) for name in dict.fromkeys(named)}
        sizes = {
            number(revenue[max(revenue)]): name
            for name, figures in reversed(read.items())
            if (revenue := figures.get(self._headline)) and any(map(is_a_result, figures))
        }
        return [sizes[size] for size in sorted(sizes, reverse=True)]

    def figures(self, segment: str, others: Collection[str]) -> dict[str, dict[int, Cell]]:
        """Its revenue, then its results, then those of `others` that it has."""
        name, nouns = "".join(self.named_in(segment)[:1]), self._glossary.terms_of("segment_nouns")
        # Under another name in another year, it is no longer the same business.
        if not name or not nouns >= set(terms(name)) ^ set(terms(segment)):
            return {}
        anchor = next(own for own in self._revenues if own.segment == name and self._is_a_part(own))
        lines = {self._headline: anchor}
        for line in self._lines:
            title = self._title(line.measure)
            is_result = RESULT.search(line.measure) and not _RATE.search(line.measure)
            if line.segment == name and (title in others or is_result):
                # A heading may run on over other tables.
                is_beside = self._page(line) == self._page(anchor)
                if is_beside or line.measure != _bare(line.row.label):
                    lines.setdefault(title or line.measure, line)
        ordered = sorted(lines, key=lambda own: (own != self._headline, not is_a_result(own)))
        read = {measure: self._years(lines[measure]) for measure in ordered[:MOST_MEASURES]}
        return {measure: years for measure, years in read.items() if years}

    def in_statement(self, name: str) -> dict[int, Cell]:
        """The row with its very label in its statement, or else in the income statement."""
        lines = self._statement_of(name if self._glossary.is_accounted(name) else self._headline)
        named = (own for own in lines if name in (own.measure, self._title(own.measure)))
        return next(map(self._years, named), {})

    def labels_in(self, text: str) -> list[str]:
        """The rows that a text names in full, and the glossary does not know. Longest first."""
        asked = f" {' '.join(terms(text))} "
        printed = {" ".join(terms(label)): label for label in self._labels}
        named = [said for said in printed if said and f" {said} " in asked]
        longest = [a for a in named if not any(a != b and a in b for b in named)]
        unknown = (printed[own] for own in longest if not self._glossary.knows(printed[own]))
        return list(dict.fromkeys([*unknown, *self._expenses_in(text)]))

    def _expenses_in(self, text: str) -> Iterator[str]:
        """A line of the income statement goes by its first word, unless many lines have that."""
        usual = {term for title in self._titles.values() for term in terms(title)} | {"other"}
        asked = set(terms(text)) - usual
        for line in self._statement_of(self._headline):
            if asked.intersection(terms(line.measure)[:1]) and not RESULT.search(line.measure):
                yield self._title(line.measure) or line.measure

    def _statement_of(self, title: str) -> Iterator[_RowReading]:
        headings = [set(terms(own)) for own in self._glossary.aspect(title).sections]
        for line in self._lines:
            if line.measure == _bare(line.row.label):
                above = set(terms(self._document.passages[line.position].heading))
                if any(own <= above for own in headings):
                    yield line

    @property
    def _labels(self) -> list[str]:
        """One word says too little, unless its row runs over the years."""
        rows = (row for own in self._document.passages if own.table for row in own.table.rows)
        labels = [_bare(row.label) for row in rows]
        dated = {_bare(line.row.label) for line in self._lines}
        return [own for own in labels if len(terms(own)) > 1 or own in dated][::-1]

    @cached_property
    def _lines(self) -> list[_RowReading]:
        return [
            line
            for position, passage in enumerate(self._document.passages)
            for row in (passage.table.rows if passage.table else ())
            if len({year for entry in row.entries for year in years_in(entry.header)}) > 1
            for line in _readings(position, _bare(topic(passage.heading)), row)
        ]

    @cached_property
    def _spelt_out(self) -> dict[str, str]:
        """Its abbreviations, as it first defines them: "North America Retail (NAR)"."""
        found = (match for own in self._document.passages for match in _DEFINED.finditer(own.text))
        return {match[2]: match[1] for match in reversed(list(found))}

    @cached_property
    def _revenues(self) -> list[_RowReading]:
        return [
            line
            for line in self._lines
            if self._title(line.measure) == self._headline and not _RATE.search(line.segment)
            if not (self._title(line.segment) or self._glossary.knows(line.segment))
            if not (RESULT.search(line.segment) or line.segment.startswith(("Total", "Other")))
        ]

    def _is_a_part(self, line: _RowReading) -> bool:
        own, whole = self._years(line), self.revenue
        year = max(own.keys() & whole.keys(), default=None)
        if year is None or own[year].unit != whole[year].unit:
            return False
        return 0 < number(own[year]) < Decimal("0.98") * number(whole[year])

    def _years(self, line: _RowReading) -> dict[int, Cell]:
        aspect = self._glossary.aspect(self._title(line.measure) or line.measure)
        pool = self._cells.reader.pool(aspect, self._document, None)
        for fact in pool.facts.values(line.position):
            is_in_row = fact.is_whole and line.start <= fact.places[0].start < line.row.end
            years = cells_by_year(pool, pool.read(fact)) if is_in_row and year_of(fact) else {}
            if len(years) > 1:
                return years
        return {}

    def _title(self, label: str) -> str:
        return self._titles.get(tuple(terms(label)), "")

    def _page(self, line: _RowReading) -> int:
        return self._document.passages[line.position].page


def _readings(position: int, heading: str, row: TableRow) -> Iterator[_RowReading]:
    label, section = _bare(row.label), _BY_PART.sub("", _bare(row.section))
    runs: list[list[TableEntry]] = []
    for entry in row.entries:
        if not runs or years_in(entry.header) == years_in(runs[-1][0].header):
            runs.append([])
        runs[-1].append(entry)
    # Where the years start again, the columns name the measures.
    if len(runs) > 1 and min(map(len, runs)) > 1:
        for run in runs:
            measure = max((_bare(_DATE.sub("", own.header)) for own in run), key=len)
            yield _RowReading(label, measure.rstrip("/ "), position, row, run[0].start)
    else:
        yield _RowReading(label, section or heading, position, row, row.start)
    yield from (
        _RowReading(name, label, position, row, row.start) for name in (heading, section) if name
    )


def is_a_result(measure: str) -> bool:
    return bool(RESULT.search(measure)) and not measure.startswith("Gross")


def number(cell: Cell) -> Decimal:
    return Decimal(str(cell.value))


def _bare(label: str) -> str:
    return " ".join(_ASIDE.sub(" ", label).split())
