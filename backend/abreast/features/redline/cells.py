"""Tables compared cell by cell. As text, a tick reads the same in any column."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from abreast.features.redline.edits import Edit
from abreast.features.redline.spelling import plain
from abreast.features.redline.steps import Step, Wording
from abreast.features.redline.tables import VersionCell, VersionRow, VersionTable
from abreast.features.redline.version import Version
from abreast.text.diff import diff
from abreast.text.tokens import Span

Columns = list[tuple[int | None, int | None]]
"""Of two tables, from the left: each one's place in the earlier and in the later."""


@dataclass(frozen=True)
class RowPair:
    old_table: VersionTable
    new_table: VersionTable
    old: VersionRow
    new: VersionRow


def paired_columns(old: VersionTable, new: VersionTable) -> Columns:
    """Lined up by their names, or failing those by where they stand. Renamed ones pair in order."""
    was, now = _places(old, new) or (_names(old), _names(new))
    if sorted(was) == sorted(now):
        return [(at, at) for at in range(len(was))]
    columns: Columns = []
    for hunk in diff(was, now):
        gone, come = range(len(was))[hunk.old], range(len(now))[hunk.new]
        if len(gone) == len(come):
            columns += zip(gone, come, strict=True)
        else:
            columns += [*((at, None) for at in gone), *((None, at) for at in come)]
    return columns


def row_pairs(before: Version, after: Version, steps: Sequence[Step]) -> list[RowPair]:
    """The rows that share their clauses with each other alone, or else their label."""
    partners: dict[VersionRow, set[VersionRow | None]] = {}
    tables: dict[VersionRow, VersionTable] = {}
    for step in steps:
        sides = _rows_in(before, step.old), _rows_in(after, step.new)
        for own, other in (sides, sides[::-1]):
            for table, row in filter(None, own):
                tables[row] = table
                partners.setdefault(row, set()).update(found and found[1] for found in other)
                if len(own) > 1:
                    partners[row].add(None)
    pairs = [
        RowPair(table, tables[other], row, other)
        for table in before.tables
        for row in table.rows
        for other in partners.get(row, ())
        if other and partners[row] == {other} and partners[other] == {row}
    ]
    for old, new in dict.fromkeys((pair.old_table, pair.new_table) for pair in pairs):
        first, second = (_by_label(table, partners) for table in (old, new))
        for label in [label for label in first if label in second]:
            pairs.append(RowPair(old, new, first[label], second[label]))
            partners[first[label]] = partners[second[label]] = {None}
    return pairs


def with_rows_by_cell(
    wording: Wording, steps: Sequence[Step], pairs: Sequence[RowPair]
) -> Iterator[Step]:
    """The steps of each pair of rows become one, with the edits of its cells."""
    by_row = {row: pair for pair in pairs for row in (pair.old, pair.new)}
    groups: dict[RowPair, list[Step]] = {}
    owners = []
    for step in steps:
        version, at = (wording.after, step.new_at) if step.new else (wording.before, step.old_at)
        found = version.row_at(at)
        owners.append(pair := by_row.get(found[1]) if found and not step.is_layout else None)
        if pair:
            groups.setdefault(pair, []).append(step)
    tables = {(pair.old_table, pair.new_table) for pair in groups}
    columns = {both: _sure_columns(*both) for both in tables}
    rows = {
        pair: _row_step(wording, pair, columns[pair.old_table, pair.new_table], own)
        for pair, own in groups.items()
    }
    for step, pair in zip(steps, owners, strict=True):
        if not (pair and (row := rows[pair])):
            yield step
        elif step.new and step.new_at == pair.new.start:
            yield row


def _row_step(wording: Wording, pair: RowPair, columns: Columns, steps: list[Step]) -> Step | None:
    old, new = pair.old, pair.new
    if old.is_header and len(old.cells) == len(new.cells) == 1:
        return None  # It is centred over the others, and in no column of its own.
    if not (_is_regular(old) and _is_regular(new) and columns):
        return None
    edits: list[Edit] | None
    if _is_reordered(pair):
        edits = [] if _by_name(pair.old_table, old) == _by_name(pair.new_table, new) else None
    else:
        edits = list(_cell_edits(wording, old, new, columns))
    reads_the_same = all(step.old and step.new and not step.edits for step in steps)
    is_cut_otherwise = list(map(plain, old.texts)) != list(map(plain, new.texts))
    # Reading joins two cells that stand close, and then finds a column less.
    is_misread = len(pair.old_table.names) != len(pair.new_table.names) and is_cut_otherwise
    if edits is None or (reads_the_same and is_misread):
        return None
    shifted = tuple(edit.shifted(-old.start, -new.start) for edit in edits)
    moved = all(step.moved for step in steps)
    spans = (old.start, old.end), (new.start, new.end)
    return Step(*spans, old.start, new.start, shifted, moved)


def _cell_edits(
    wording: Wording, old: VersionRow, new: VersionRow, columns: Columns
) -> Iterator[Edit]:
    first: dict[int | None, VersionCell] = {cell.column: cell for cell in old.cells}
    second: dict[int | None, VersionCell] = {cell.column: cell for cell in new.cells}
    a, b = old.start, new.start
    for i, j in columns:
        was, now = first.get(i), second.get(j)
        if was and now:
            yield from wording.edits((was.start, was.end), (now.start, now.end))
        elif was or now:
            struck = (was.start, was.end) if was else (a, a)
            yield Edit(struck, (now.start, now.end) if now else (b, b), is_cell=True)
        a, b = was.end if was else a, now.end if now else b


def _rows_in(version: Version, span: Span | None) -> list[tuple[VersionTable, VersionRow] | None]:
    """The row of each of its lines, or None for one of prose."""
    if not span:
        return []
    if not version.has_rows(span):
        return [None]
    found, at = [], span[0]
    for line in version.text[slice(*span)].split("\n"):
        found.append(version.row_at(at))
        at += len(line) + 1
    return found


def _by_label(
    table: VersionTable, partners: dict[VersionRow, set[VersionRow | None]]
) -> dict[str, VersionRow]:
    """The rows with no partner, where one label is that of one row."""
    rows = [(plain(row.texts[0]), row) for row in table.rows if not row.cells[0].column]
    counts = Counter(label for label, _ in rows)
    return {label: row for label, row in rows if counts[label] == 1 and not partners.get(row)}


def _names(table: VersionTable) -> list[str]:
    return [plain(name).casefold() for name in table.names]


def _places(old: VersionTable, new: VersionTable) -> tuple[list[str], list[str]] | None:
    """Stand-ins for names, if one table has the other's columns where it has them, and more. With
    no header, a column is only seen while something stands in it."""
    if len(old.names) == len(new.names) or any(old.names) or any(new.names):
        return None
    narrow, wide = sorted((old.extents(), new.extents()), key=len)
    under = [[str(at) for at, other in enumerate(wide) if own.overlaps(other)] for own in narrow]
    places, every = [place for own in under for place in own], list(map(str, range(len(wide))))
    if any(len(own) != 1 for own in under) or len(set(places)) < len(places):
        return None
    return (places, every) if len(old.names) < len(new.names) else (every, places)


def _by_name(table: VersionTable, row: VersionRow) -> list[tuple[str, str]]:
    return sorted((plain(table.names[cell.column]), plain(cell.text)) for cell in row.cells)


def _is_regular(row: VersionRow) -> bool:
    """Each of its cells has a column to itself."""
    places = [cell.column for cell in row.cells]
    return places == sorted(set(places)) and not any(cell.is_wide for cell in row.cells)


def _is_reordered(pair: RowPair) -> bool:
    """Columns have traded places, which the header's own change says once for all rows."""
    was, now = _names(pair.old_table), _names(pair.new_table)
    is_body = pair.old is not pair.old_table.rows[0] and not pair.old.is_header
    return was != now and sorted(was) == sorted(now) and is_body


def _sure_columns(old: VersionTable, new: VersionTable) -> Columns:
    """None, if one table has a column more that may be only a cell that stands astray."""
    columns = paired_columns(old, new)
    gone = [old.names[i] for i, j in columns if i is not None and j is None]
    come = [new.names[j] for i, j in columns if j is not None and i is None]
    return columns if all(gone + come) or _places(old, new) else []
