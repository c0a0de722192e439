"""Both versions from start to end, as one series of steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from abreast.documents.library.index import DocumentIndex
from abreast.features.redline.cells import RowPair, row_pairs, with_rows_by_cell
from abreast.features.redline.clauses import (
    PAGE_NUMBER,
    VersionClause,
    clauses_of,
    without_page_numbers,
)
from abreast.features.redline.pairing import Pair, pair_up
from abreast.features.redline.spelling import plain
from abreast.features.redline.steps import Step, Wording
from abreast.features.redline.version import Version, versions_of
from abreast.platform.work import current_work


@dataclass(frozen=True)
class Alignment:
    before: Version
    after: Version
    steps: tuple[Step, ...]
    """In reading order. A moved clause is one step, at its new place."""
    rows: tuple[RowPair, ...]

    @property
    def kept(self) -> float:
        """The share of the two texts that both have, as it was or edited."""
        paired = sum(step.old[1] - step.old[0] for step in self.steps if step.old and step.new)
        return 2 * paired / max(len(self.before.text) + len(self.after.text), 1)

    def texts(self, step: Step) -> tuple[str, str]:
        old = self.before.text[slice(*step.old)] if step.old else ""
        new = self.after.text[slice(*step.new)] if step.new else ""
        return old.replace("\n", " "), new.replace("\n", " ")


def align(first: DocumentIndex, second: DocumentIndex) -> Alignment:
    before, after = versions_of(first, second)
    old, new = clauses_of(before, after)
    old, new = without_page_numbers(before, old), without_page_numbers(after, new)
    aligner = _Aligner(before, after, old, new)
    steps = list(aligner.steps())
    rows = row_pairs(before, after, steps)
    entries = {clause.start for clause in old if clause.key.endswith(PAGE_NUMBER)}
    compared = [pair for pair in rows if pair.old.start not in entries]
    by_cell = with_rows_by_cell(aligner.wording, steps, compared)
    return Alignment(before, after, tuple(by_cell), tuple(rows))


class _Aligner:
    def __init__(
        self,
        before: Version,
        after: Version,
        old: Sequence[VersionClause],
        new: Sequence[VersionClause],
    ) -> None:
        self._before, self._after, self._old, self._new = before, after, old, new
        self._pairs = pair_up(old, new)
        paired = ((old[pair.old.start], new[pair.new.start]) for pair in self._pairs)
        self.wording = Wording(before, after, paired)
        self._margins = {plain(line) for line in (*before.margins, *after.margins)}
        self._shared = {clause.key for clause in old} & {clause.key for clause in new}

    def steps(self) -> Iterator[Step]:
        paired = {i for pair in self._pairs for i in pair.old}
        left = {i for pair in self._pairs if pair.moved for i in pair.old}
        starting = {pair.new.start: pair for pair in self._pairs}
        i = j = 0
        while True:
            current_work().cancellation.check()
            # What was struck comes before what took its place.
            while i < len(self._old) and (i not in paired or i in left):
                yield from [self._removed(i, j)] if i not in paired else []
                i += 1
            if j == len(self._new):
                return
            if pair := starting.get(j):
                yield self._paired(pair)
                i, j = i if pair.moved else pair.old.stop, pair.new.stop
            else:
                yield self._added(i, j)
                j += 1

    def _removed(self, i: int, j: int) -> Step:
        clause = self._old[i]
        is_layout = self._is_layout(self._before, clause)
        span = clause.start, clause.end
        return Step(span, None, clause.start, _start(self._new, j), is_layout=is_layout)

    def _added(self, i: int, j: int) -> Step:
        clause = self._new[j]
        is_layout = self._is_layout(self._after, clause)
        span = clause.start, clause.end
        return Step(None, span, _start(self._old, i), clause.start, is_layout=is_layout)

    def _paired(self, pair: Pair) -> Step:
        first, second = self._old[pair.old.start], self._new[pair.new.start]
        old = first.start, self._old[pair.old[-1]].end
        new = second.start, self._new[pair.new[-1]].end
        is_header = pair.moved and self._is_column_header(self._after, second)
        moved = pair.moved and not (first.is_note or second.is_note)
        step = Step(old, new, first.start, second.start, moved=moved, is_layout=is_header)
        is_same = len(pair.old) == len(pair.new) == 1 and first.key == second.key
        if is_same and (first.key.endswith(PAGE_NUMBER) or first.body == second.body):
            return step
        edits = tuple(edit.shifted(-old[0], -new[0]) for edit in self.wording.edits(old, new))
        return replace(step, edits=edits, is_layout=False) if edits else step

    def _is_layout(self, version: Version, clause: VersionClause) -> bool:
        if plain(clause.label + clause.body) in self._margins:
            return True
        if version.is_note_mark((clause.start, clause.end)):
            return True
        return clause.key in self._shared and self._is_column_header(version, clause)

    @staticmethod
    def _is_column_header(version: Version, clause: VersionClause) -> bool:
        """It tops a page, as it does each page that its table runs over."""
        found = version.row_at(clause.start)
        above = version.page_at(max(clause.start - 1, 0))
        return bool(found and found[1].is_header and above < found[1].page)


def _start(clauses: Sequence[VersionClause], at: int) -> int:
    return clauses[min(at, len(clauses) - 1)].start if clauses else 0
