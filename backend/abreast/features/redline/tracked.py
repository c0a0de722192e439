"""Both versions as one text. Without what was added it is the earlier, and without what was
removed the later, to the letter: a clause's new number is tracked, though it is not a change."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from abreast.documents.library.index import DocumentIndex
from abreast.engine.compare.columns import columns_of
from abreast.engine.compare.comparison import Column
from abreast.features.redline.alignment import Alignment, align
from abreast.features.redline.cells import paired_columns
from abreast.features.redline.steps import Step
from abreast.features.redline.tables import VersionRow, VersionTable
from abreast.features.redline.version import Version
from abreast.text.diff import diff, matches
from abreast.text.tokens import COMPOUND, Span

Fate = Literal["same", "removed", "added", "moved away", "moved here"]

_TOKEN = re.compile(rf" ?(?:\([\w$.,%]{{1,20}}\)|{COMPOUND}|\S)|\s")
"""A word with the space before it."""
_BREAK = re.compile(r"(\n|^ | $)")


@dataclass(frozen=True)
class Piece:
    fate: Fate
    text: str
    """Words, a space, or a line break that ends a paragraph."""
    is_heading: bool = False
    move: int = 0
    """The same number at both ends of a move."""


@dataclass(frozen=True)
class TrackedCell:
    fate: Fate
    """That of its column."""
    pieces: tuple[Piece, ...]


@dataclass(frozen=True)
class TrackedRow:
    fate: Fate
    cells: tuple[TrackedCell, ...]
    is_header: bool


@dataclass(frozen=True)
class TrackedTable:
    rows: tuple[TrackedRow, ...]


Part = Piece | TrackedTable


@dataclass(frozen=True)
class TrackedText:
    before: Column
    after: Column
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class _Kept:
    """A clause or a table that both versions have."""

    old: Span
    new: Span
    tables: tuple[VersionTable, VersionTable] | None = None


def tracked_text(before: DocumentIndex, after: DocumentIndex) -> TrackedText:
    first, second = columns_of([before, after])
    return TrackedText(first, second, tuple(_parts(align(before, after))))


def _parts(alignment: Alignment) -> Iterator[Part]:
    before, after = alignment.before, alignment.after
    kept = _kept(alignment)
    moves, layout = _moves(alignment, kept), [s for s in alignment.steps if s.is_layout]
    old = _Side(
        before, "removed", [s.old for s in layout if s.old], {a: a[0] + 1 for a, _ in moves}
    )
    new = _Side(after, "added", [s.new for s in layout if s.new], {b: a[0] + 1 for a, b in moves})
    whole = {a[0] + 1 for a, b in moves if old.is_paragraph(a) and new.is_paragraph(b)}
    partners = {pair.new: pair.old for pair in alignment.rows}
    a = b = 0
    follows_words = False
    for item in [*kept, None]:
        old_end, new_end = (item.old[0], item.new[0]) if item else (old.end, new.end)
        struck, put = old.between(a, old_end, whole), new.between(b, new_end, whole)
        if _is_page_turn(old, struck, old_end, put) or _is_page_turn(new, put, new_end, struck):
            struck = put = [Piece("same", " ")]
        yield from _gap(struck, put, follows_words)
        if not item:
            return
        if item.tables:
            yield _table(before, after, *item.tables, partners)
        else:
            was, now = before.text[slice(*item.old)], after.text[slice(*item.new)]
            yield from _compared(was, now, after.is_heading(item.new))
        follows_words = not item.tables
        a, b = item.old[1] + (not follows_words), item.new[1] + (not follows_words)


def _kept(alignment: Alignment) -> list[_Kept]:
    """In the order of both versions. Each table is kept as one other at most."""
    items = [_Kept(*spans) for step in alignment.steps if (spans := _prose(alignment, step))]
    moved = {step.new for step in alignment.steps if step.moved}
    items = [item for item in items if item.new not in moved]
    taken: set[VersionTable] = set()
    shared = Counter((pair.old_table, pair.new_table) for pair in alignment.rows)
    for (old, new), _ in shared.most_common():
        if taken.isdisjoint((old, new)):
            taken.update((old, new))
            items.append(_Kept(old.span, new.span, (old, new)))
    items.sort(key=lambda item: item.new)
    places = [item.old[0] for item in items]
    return [items[at] for at, _ in matches(places, sorted(places))]


def _prose(alignment: Alignment, step: Step) -> tuple[Span, Span] | None:
    if not (step.old and step.new) or step.is_layout:
        return None
    has_rows = alignment.before.has_rows(step.old) or alignment.after.has_rows(step.new)
    return None if has_rows else (step.old, step.new)


def _moves(alignment: Alignment, kept: list[_Kept]) -> list[tuple[Span, Span]]:
    """The sentences of a paragraph move as one. One that was also edited is not a plain move."""
    stayed = {item.new for item in kept}
    moves: list[tuple[Span, Span]] = []
    for step in alignment.steps:
        if step.edits or step.new in stayed or not (spans := _prose(alignment, step)):
            continue
        old, new = spans
        if moves:
            first, second = moves[-1]
            gaps = (
                alignment.before.text[first[1] : old[0]],
                alignment.after.text[second[1] : new[0]],
            )
            if gaps == (" ", " "):
                moves.pop()
                old, new = (first[0], old[1]), (second[0], new[1])
        moves.append((old, new))
    before, after = alignment.before.text, alignment.after.text
    return [(a, b) for a, b in moves if "\n" not in before[slice(*a)] + after[slice(*b)]]


class _Side:
    """What one version has between two things that were kept."""

    def __init__(
        self, version: Version, fate: Fate, layout: list[Span], moves: dict[Span, int]
    ) -> None:
        self.version, self._fate, self._moves = version, fate, moves
        self._text = version.text + "\n" * bool(version.text)
        self.end = len(self._text)
        self._tables = {table.span: table for table in version.tables}
        left_out = [span for span in layout if self.is_paragraph(span)]
        left_out = [span for span in left_out if not version.has_rows(span)]
        self._spans = sorted({*self._tables, *moves, *left_out})

    def is_paragraph(self, span: Span) -> bool:
        return self._text[span[0] - 1] == self._text[span[1]] == "\n"

    def between(self, start: int, end: int, whole_moves: set[int]) -> list[Part]:
        moved: Fate = "moved away" if self._fate == "removed" else "moved here"
        parts: list[Part] = []
        for span in self._spans[slice(*(bisect_left(self._spans, (at, 0)) for at in (start, end)))]:
            parts += self._pieces(start, span[0], self._fate)
            move = self._moves.get(span, 0)
            # The end of a line goes with its table, or with a whole paragraph that moved.
            start = span[1] + (not move or move in whole_moves)
            if table := self._tables.get(span):
                columns: list[tuple[Fate, int]] = [("same", n) for n in range(len(table.names))]
                rows = (_lone_row(self.version, row, self._fate, columns) for row in table.rows)
                parts.append(TrackedTable(tuple(rows)))
            elif move:
                parts += (replace(p, move=move) for p in self._pieces(span[0], start, moved))
        return [*parts, *self._pieces(start, end, self._fate)]

    def _pieces(self, start: int, end: int, fate: Fate) -> Iterator[Piece]:
        for text in filter(None, _BREAK.split(self._text[start:end])):
            is_heading = not text.isspace() and self.version.is_heading((start, start + len(text)))
            yield Piece(fate, text, is_heading)
            start += len(text)


def _is_page_turn(side: _Side, own: list[Part], end: int, other: list[Part]) -> bool:
    """A page that ends with a sentence does not show whether its paragraph ends too."""
    if (list(map(_text, own)), list(map(_text, other))) != (["\n"], [" "]):
        return False
    return side.version.page_at(end - 1) < side.version.page_at(end)


def _text(part: Part) -> str | None:
    return part.text if isinstance(part, Piece) else None


def _gap(struck: list[Part], put: list[Part], follows_words: bool) -> Iterator[Part]:
    """First the rest of the paragraph that is open, then whole paragraphs and tables, and last
    the start of the next paragraph. So no table comes to stand inside a paragraph."""
    was, now = list(map(_text, struck)), list(map(_text, put))
    if follows_words and "\n" in was and "\n" in now:
        a, b = was.index("\n"), now.index("\n")
        yield from (*struck[:a], *put[:b], Piece("same", "\n"))
        struck, put = struck[a + 1 :], put[b + 1 :]
    elif was[:1] == now[:1] == [" "]:
        yield Piece("same", " ")
        struck, put = struck[1:], put[1:]
    a, b = _last_paragraph(struck), _last_paragraph(put)
    yield from (*struck[:a], *put[:b], *struck[a:], *put[b:])


def _last_paragraph(parts: list[Part]) -> int:
    return max((at + 1 for at, part in enumerate(parts) if _text(part) in ("\n", None)), default=0)


def _compared(old: str, new: str, is_heading: bool = False) -> Iterator[Piece]:
    first, second = ([old], [new]) if old == new else (_TOKEN.findall(old), _TOKEN.findall(new))
    runs: list[tuple[Fate, str]] = []
    for hunk in diff(first, second):
        struck, put = "".join(first[hunk.old]), "".join(second[hunk.new])
        if hunk.is_same:
            runs.append(("same", struck))
            continue
        # A space that both open with stays. So does a word that only gained or lost its space.
        start = " " * (struck[:1] == put[:1] == " ")
        struck, put = struck[len(start) :], put[len(start) :]
        end = min(struck, put, key=len) if struck.endswith(put) or put.endswith(struck) else ""
        end = end if f" {end}" in (struck[-len(end) - 1 :], put[-len(end) - 1 :]) else ""
        runs += ("same", start), ("removed", struck.removesuffix(end))
        runs += ("added", put.removesuffix(end)), ("same", end)
    for fate, text in runs:
        yield from (Piece(fate, part, is_heading) for part in re.split("(\n)", text) if part)


def _table(
    before: Version,
    after: Version,
    old: VersionTable,
    new: VersionTable,
    partners: dict[VersionRow, VersionRow],
) -> TrackedTable:
    """A row that moved is removed and added, for Word tracks no other move of one."""
    columns = paired_columns(old, new)
    fates: list[Fate] = [
        "added" if i is None else "removed" if j is None else "same" for i, j in columns
    ]
    first, second = (list(zip(fates, own, strict=True)) for own in zip(*columns, strict=True))
    place: dict[VersionRow | None, int] = {row: at for at, row in enumerate(old.rows)}
    places = [place.get(partners.get(row), -1) for row in new.rows]
    rows: list[TrackedRow] = []
    a = b = 0
    for i, j in [*matches(range(len(old.rows)), places), (len(old.rows), len(new.rows))]:
        rows += (_lone_row(before, row, "removed", first) for row in old.rows[a:i])
        rows += (_lone_row(after, row, "added", second) for row in new.rows[b:j])
        if i < len(old.rows):
            was, now = _texts(before, old.rows[i]), _texts(after, new.rows[j])
            own = (
                TrackedCell(fate, tuple(_compared(was.get(x, ""), now.get(y, ""))))
                for fate, (x, y) in zip(fates, columns, strict=True)
            )
            rows.append(TrackedRow("same", tuple(own), new.rows[j].is_header))
        a, b = i + 1, j + 1
    return TrackedTable(tuple(rows))


def _lone_row(
    version: Version, row: VersionRow, fate: Fate, columns: Sequence[tuple[Fate, int | None]]
) -> TrackedRow:
    texts = _texts(version, row)
    own = (
        TrackedCell(column, (Piece(fate, texts[at]),) if at in texts else ())
        for column, at in columns
    )
    return TrackedRow(fate, tuple(own), row.is_header)


def _texts(version: Version, row: VersionRow) -> dict[int | None, str]:
    """By column."""
    texts: dict[int | None, str] = {}
    column = 0
    for cell in row.cells:
        column = max(column, cell.column)
        texts[column] = f"{texts.get(column, '')} {version.text[cell.start : cell.end]}".lstrip()
    return texts
