"""The answer to a query on a grid, or with several conditions: who matches, and their cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from abreast.documents.facts.clauses import abridged
from abreast.engine.answers.events import event
from abreast.engine.answers.material import UNSURE, Material
from abreast.engine.compare.comparison import Column
from abreast.engine.compare.rows import make_row
from abreast.engine.magnitudes import found_value, in_common_units
from abreast.engine.operations.query import OF_EVERY_CELL, CellTable, Criterion, Query, combined
from abreast.engine.operations.standards import LONGEST_NAME, Alternative
from abreast.engine.reading.cell import NOT_STATED, Cell
from abreast.engine.writing.markup import Citer, Paragraph, escape, pipe_table
from abreast.engine.writing.phrasing import degree, in_sentence
from abreast.errors import Notice
from abreast.text.words import listed, unpunctuated

MOST_LISTED = 40
MOST_NAMED = 8
WORDS_LISTED = 22
WORDS_ALONE = 200
"""Of a cell that is the whole answer."""
MOST_CELLS = 4
"""Of one row, where the question is about any of its cells."""

_ENDLESS = Alternative("perpetual")
_STATE_OF = re.compile(r"^(?:the )?(?:state|commonwealth|province) of ", re.I)
_DEVIATES, _FALLS_BACK = (Criterion("standing", text=own) for own in ("deviates", "fallback"))
_NO_PLAYBOOK = "No column of this grid has a standard, so nothing meets or deviates from one."


@dataclass(frozen=True)
class Selected:
    """The documents that match, and those for which it could not be told. Follow-ups are about
    the matches."""

    matches: tuple[str, ...]
    undecided: tuple[str, ...]


def answer_query(query: Query, table: CellTable, columns: Sequence[Column]) -> Material:
    """`columns` name the documents that the query is about."""
    return _QueryAnswer(query, table, columns).material()


class _QueryAnswer:
    def __init__(self, query: Query, table: CellTable, columns: Sequence[Column]) -> None:
        self._query, self._table, self._citer = query, table, Citer(columns)
        self._ids = self._citer.document_ids
        verdicts = {id: query.where.holds_for(id, table) for id in self._ids}
        self._matches = [id for id, verdict in verdicts.items() if verdict]
        self._undecided = [id for id, verdict in verdicts.items() if verdict is None]
        self._of_rows = [own for own in query.where.leaves if not own.column]
        if query.result in ("worst", "best"):
            self._of_rows += [_DEVIATES, _FALLS_BACK]

    def material(self) -> Material:
        query = self._query
        skipped = listed([f"“{own}”" for own in query.not_applied])
        said = f"Not applied: {skipped}. Put it another way, or ask it as a question of its own."
        notices = [Notice("not_applied", said)] * bool(skipped)
        if lacking := self._lacks_standard():
            return Material([Paragraph(lacking)], [], notices)
        if query.group:
            paragraphs = self._grouped()
        elif query.result in ("highest", "lowest"):
            paragraphs = self._ranked()
        elif query.result in ("worst", "best"):
            paragraphs = self._by_playbook()
        else:
            paragraphs = self._listed()
        if self._undecided and len(self._ids) > 1:
            doubt = f"Could not tell for {len(self._undecided):,}, which may change that:"
            paragraphs += [Paragraph(doubt), *self._rows(self._undecided, is_doubt=True)]
        paragraphs += map(Paragraph, filter(None, [" ".join(self._notes())]))
        notices += [UNSURE] * bool(self._undecided and not self._matches)
        selected = Selected(tuple(self._matches), tuple(self._undecided))
        return Material(paragraphs, [], notices, events=[event("selection", selected)])

    def _lacks_standard(self) -> str:
        asked = [*self._query.where.leaves, *self._of_rows]
        for own in (own for own in asked if own.kind == "standing"):
            if not own.column and not own.columns_of(self._table):
                return _NO_PLAYBOOK
            if own.column and not self._table.columns[own.column].standard:
                return (
                    f"The column “{escape(own.column)}” has no standard to hold its cells against."
                )
        return ""

    def _listed(self) -> list[Paragraph]:
        query, matches = self._query, self._matches
        if query.measure:
            cells = self._measured(matches)
            total = self._figure(cells)
            of = f"{len(cells):,} of the {len(self._ids):,} documents"
            lead = f"The {query.result} {self._name(query.measure)} is **{total}**, over {of}."
            if not total:
                lead = f"The {self._name(query.measure)} has no figures that give a {query.result}."
        elif len(self._ids) == 1 and query.where.leaves:
            verdict = "Yes" if matches else "Could not tell" if self._undecided else "No"
            return [Paragraph(f"**{verdict}**."), *self._rows(self._ids)]
        elif len(matches) == 1 == len(query.shown) and not query.where.leaves:
            name = query.shown[0]
            value = self._cell_text(matches[0], name, "**")
            return [self._citer.paragraph(f"{escape(name)} in {self._names(matches)}: {value}")]
        elif query.where.leaves:
            count = f"**{len(matches) or 'None'} of the {len(self._ids):,} documents**"
            clearly = "clearly " * bool(self._undecided)
            who = f": {self._names(matches)}" * bool(matches)
            lead = f"{count} {clearly}{'matches' if len(matches) == 1 else 'match'}{who}."
        else:
            lead = (
                f"**{len(matches):,} document{'s' * (len(matches) != 1)}**: {self._names(matches)}."
            )
        return [Paragraph(f"{lead} {self._by_column()}".strip()), *self._rows(matches)]

    def _ranked(self) -> list[Paragraph]:
        query = self._query
        cells, is_highest = self._measured(self._matches), query.result == "highest"
        sizes = _sizes(cells)
        order = sorted(sizes, key=sizes.__getitem__, reverse=is_highest)
        self._undecided += [c.document_id for c in cells if c.document_id not in sizes]
        first, last = (min(rank, len(order)) for rank in query.ranks)
        asked = {sizes[id] for id in order[first - 1 : last]}
        self._matches = top = [id for id in order if sizes[id] in asked]
        if not top:
            return [
                Paragraph(
                    f"**No document** that matches clearly states the {self._name(query.measure)}."
                )
            ]
        has_value = any(map(found_value, cells))
        how = (
            degree(make_row(query.measure, cells), is_highest, True) if has_value else "the longest"
        )
        what = f"{how} {self._name(query.measure)}"
        if first < last:
            lead = f"From {what}: **{self._names(top)}**."
        else:
            verb = (
                f"come{'s' * (len(top) == 1)} number {first} from"
                if first > 1
                else "has"
                if len(top) == 1
                else "have"
            )
            lead = (
                f"**{self._names(top)}** {verb} {what}: {self._cell_text(top[0], query.measure)}."
            )
        return [self._citer.paragraph(lead), *self._rows(order)]

    def _by_playbook(self) -> list[Paragraph]:
        """By deviations, and then by fallbacks."""
        table, is_worst = self._table, self._query.result == "worst"
        counts = {id: Counter(table.standing(id, n) for n in table.columns) for id in self._matches}
        scores = {id: (own["deviates"], own["fallback"]) for id, own in counts.items()}
        # A row with cells in doubt is not known to be the best.
        ranks = {
            id: (*own, 0 if is_worst else counts[id]["could_not_tell"])
            for id, own in scores.items()
        }
        order = sorted(ranks, key=ranks.__getitem__, reverse=is_worst)
        if not order:
            return [Paragraph("**No document** clearly matches.")]
        first, last = (min(rank, len(order)) for rank in self._query.ranks)
        asked = {ranks[id] for id in order[first - 1 : last]}
        self._matches = top = [id for id in order if ranks[id] in asked]
        deviations, fallbacks = scores[top[0]]
        if is_worst:
            self._undecided += [
                id
                for id in order
                if id not in top
                and (doubts := counts[id]["could_not_tell"])
                and (scores[id][0] + doubts, scores[id][1]) >= scores[top[-1]]
            ]
        tally = f"{_counted(deviations, 'deviation')} and {_counted(fallbacks, 'fallback')}"
        verb = "is" if len(top) == 1 else "are"
        how_far = "furthest from" if is_worst else "closest to"
        lead = f"**{self._names(top)}** {verb} {how_far} the playbook"
        lead += f", with {tally}." if len(asked) == 1 else "."
        if is_worst and not (deviations or fallbacks):
            lead = "**No document** clearly deviates or falls back."
        return [Paragraph(lead), *self._rows([id for id in order if id not in self._undecided])]

    def _grouped(self) -> list[Paragraph]:
        query, groups = self._query, defaultdict[str, list[str]](list)
        titles: dict[str, str] = {}
        column = self._table.columns.get(query.group)
        for id in list(self._matches):
            cell = self._table.cell(id, query.group)
            if cell.status == "unsure":
                self._matches.remove(id)
                self._undecided.append(id)
                continue
            is_several = column and column.type == "choices"
            for text in cell.worded.split("; ") if is_several else [_label(cell)]:
                groups[titles.setdefault(unpunctuated(text), text)].append(id)
        order = sorted(groups.items(), key=lambda group: -len(group[1]))
        if not order:
            return [Paragraph("**No document** clearly matches.")]
        tally = [f"**{escape(text)}** {len(ids):,}" for text, ids in order[:MOST_NAMED]]
        tally += [_counted(len(order) - len(tally), "other")] * (len(order) > len(tally))
        documents = _counted(len(self._matches), "document")
        lead = f"{documents} by {self._name(query.group)}: {listed(tally)}."
        header = [escape(query.group), "Count", "Documents"]
        header += [escape(f"{query.result.capitalize()} {query.measure}")] * bool(query.measure)
        body = []
        for text, ids in order[:MOST_LISTED]:
            who = [
                self._citer.name(id) + self._source(self._table.cell(id, query.group))
                for id in ids[:MOST_LISTED]
            ]
            who += [f"{len(ids) - len(who):,} more"] * (len(ids) > len(who))
            figure = [self._figure(self._measured(ids)) or "–"] if query.measure else []
            body.append([escape(text), f"{len(ids):,}", ", ".join(who), *figure])
        return [Paragraph(lead), self._citer.paragraph(pipe_table(header, body))]

    def _measured(self, ids: Sequence[str]) -> list[Cell]:
        """The found cells. Rows with an unsure one go among those in doubt."""
        cells = [self._table.cell(id, self._query.measure) for id in ids]
        self._undecided += [cell.document_id for cell in cells if cell.status == "unsure"]
        found = [cell for cell in cells if cell.status == "found"]
        if self._query.result not in ("highest", "lowest"):
            sizes = _sizes(found)
            odd = {
                c.document_id
                for c in found
                if not sizes.get(c.document_id, Decimal("NaN")).is_finite()
            }
            self._undecided += [id for id in ids if id in odd]
            found = [cell for cell in found if cell.document_id not in odd]
        if self._query.result in ("total", "average", "median") and not self._query.group:
            self._matches = [cell.document_id for cell in found]
        return found

    def _figure(self, cells: Sequence[Cell]) -> str:
        result = self._query.result
        if result in ("highest", "lowest"):
            sizes = _sizes(cells)
            end = (max if result == "highest" else min)(sizes, key=sizes.__getitem__, default=None)
            return next((escape(cell.text) for cell in cells if cell.document_id == end), "")
        return escape(combined(cells, result) or "")

    def _rows(self, ids: Sequence[str], is_doubt: bool = False) -> list[Paragraph]:
        names = self._query.columns
        if not ids or not (names or self._of_rows):
            return []
        body = [
            [
                self._citer.name(id),
                *(self._cell_text(id, name) for name in names),
                *([self._cells_concerned(id, is_doubt)] if self._of_rows else []),
            ]
            for id in ids[:MOST_LISTED]
        ]
        header = ["Document", *map(escape, names), *["Cells"] * bool(self._of_rows)]
        rest = [f"and {len(ids) - len(body):,} more", *[""] * (len(header) - 1)]
        return [self._citer.paragraph(pipe_table(header, body + [rest] * (len(ids) > len(body))))]

    def _concerned(self, id: str, is_doubt: bool = False) -> list[str]:
        """The columns that keep a row from being in order."""
        names = (
            name
            for own in self._of_rows
            for name in own.columns_of(self._table)
            if self._table.is_in_state(id, name, own.text)
            in (own.text not in OF_EVERY_CELL, None if is_doubt else ...)
        )
        return list(dict.fromkeys(names))

    def _cells_concerned(self, id: str, is_doubt: bool) -> str:
        names = self._concerned(id, is_doubt)
        if all(own.text == "reviewed" for own in self._of_rows):
            return ", ".join(map(escape, names)) or "All reviewed"
        cells = [f"{escape(name)}: {self._cell_text(id, name)}" for name in names[:MOST_CELLS]]
        return "; ".join([*cells, *map(escape, names[MOST_CELLS:])]) or "–"

    def _by_column(self) -> str:
        counts = Counter(name for id in self._matches for name in self._concerned(id))
        each = [f"{escape(name)} {count:,}" for name, count in counts.most_common(MOST_NAMED)]
        each += [_counted(len(counts) - len(each), "other column")] * (len(counts) > len(each))
        return f"That is {_counted(counts.total(), 'cell')}: {listed(each)}." * bool(counts)

    def _cell_text(self, id: str, name: str, emphasis: str = "") -> str:
        cell, stands = self._table.cell(id, name), self._table.standing(id, name)
        asked = (*self._query.where.leaves, *self._of_rows)
        is_asked = any(own.kind == "standing" and own.column in ("", name) for own in asked)
        note = f" ({stands})" if is_asked and stands in ("deviates", "fallback") else ""
        text = escape(abridged(cell.worded, WORDS_ALONE if emphasis else WORDS_LISTED))
        emphasis *= len(text.split()) <= LONGEST_NAME
        return f"{emphasis}{text}{emphasis}{note}{self._source(cell)}"

    def _source(self, cell: Cell) -> str:
        return " *(edited)*" * (cell.origin == "edited") + self._citer.mark(cell.citation)

    def _notes(self) -> Iterator[str]:
        query, table = self._query, self._table
        for name in query.columns:
            asked = [own for own in query.where.leaves if own.column == name]
            silent = [id for id in self._ids if table.cell(id, name).status == "not_stated"]
            who = f"{escape(name.rstrip('?'))} is not stated in {self._names(silent)}"
            if silent and any(own.kind == "present" for own in asked):
                yield f"{who}, which counts as no."
            elif silent and name == query.measure:
                yield f"{who}, which is left out."
            elif silent and any(own.kind in ("bound", "name") for own in asked):
                yield f"{who}, which counts as not having that value."
        if query.unlisted and table.columns:
            names = listed([f"“{escape(name)}”" for name in query.unlisted], "or")
            yield f"The grid has no column for {names}, so that was read from the documents."

    def _names(self, ids: Sequence[str]) -> str:
        names = [self._citer.name(id) for id in ids[:MOST_NAMED]]
        return listed(names + [f"{len(ids) - len(names):,} more"] * (len(ids) > len(names)))

    def _name(self, column: str) -> str:
        return f"“{escape(column)}”" if column.endswith("?") else in_sentence(column)


def _sizes(cells: Sequence[Cell]) -> dict[str, Decimal]:
    """In one unit, by document. "Perpetual" is more than any figure."""
    figures = [cell for cell in cells if found_value(cell)]
    sizes = in_common_units(figures * 2 if len(figures) == 1 else figures)
    known = {
        c.document_id: size for c, size in zip(figures, sizes, strict=False) if size is not None
    }
    return known | {c.document_id: Decimal("Infinity") for c in cells if _ENDLESS.holds_for(c)}


def _label(cell: Cell) -> str:
    """Clauses differ in their words, and are only there or not."""
    is_clause = not cell.answer and len(cell.text.split()) > LONGEST_NAME
    return (
        NOT_STATED
        if cell.status == "not_stated"
        else "Stated"
        if is_clause
        else _STATE_OF.sub("", cell.text)
    )


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'s' * (count != 1)}"
