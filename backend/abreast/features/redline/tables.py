"""A version's tables: rows of cells, each in the column that it stands in on the page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from math import inf

from abreast.documents.passage import Box
from abreast.features.redline.lines import PlacedLine, PlacedWord

CELL_GAP = 0.7
"""Of a word's height. A space is under a third of it, and a cell's padding about as much again."""
LONGEST_HEADER = 300
"""Characters."""


@dataclass
class VersionCell:
    lines: list[PlacedLine]
    """More than one, if reading took the rest of a wrapped cell for another row."""
    x0: float
    x1: float
    header: str = ""
    """What reading found above it."""
    column: int = 0
    is_wide: bool = False
    """It stands in several columns, of which that is the first."""
    start: int = 0
    end: int = 0
    """In the version's text."""

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    def overlaps(self, other: "VersionCell | _Column") -> bool:
        return min(self.x1, other.x1) > max(self.x0, other.x0)


@dataclass(eq=False)
class VersionRow:
    cells: list[VersionCell]
    """Those that are filled, from the left."""
    is_header: bool = False

    @property
    def start(self) -> int:
        return self.cells[0].start

    @property
    def end(self) -> int:
        return self.cells[-1].end

    @property
    def page(self) -> int:
        return self.cells[0].lines[0].passage.page

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


@dataclass(eq=False)
class VersionTable:
    rows: list[VersionRow]
    names: list[str]
    """Of every column. Empty where nothing stands above one."""

    @property
    def span(self) -> tuple[int, int]:
        return self.rows[0].start, self.rows[-1].end

    def extents(self) -> list[VersionCell]:
        """One cell for each column, as wide as all of those in it."""
        found = [VersionCell([], inf, -inf) for _ in self.names]
        for cell in (c for row in self.rows if len(row.cells) > 1 for c in row.cells):
            own = found[cell.column]
            own.x0, own.x1 = min(own.x0, cell.x0), max(own.x1, cell.x1)
        return found

    def name_of(self, cell: VersionCell) -> str:
        return cell.header or self.names[cell.column] or f"column {cell.column + 1}"


def rows_among(lines: Sequence[PlacedLine]) -> list[PlacedLine | VersionRow]:
    """The lines in order, with those of tables as rows."""
    found: list[PlacedLine | VersionRow] = []
    for _, group in groupby(lines, key=lambda line: id(line.passage)):
        is_inside = has_rows = False
        for line in group:
            table, row = line.passage.table, line.row
            if not table or line.is_note or line.mark:
                found.append(line)
            elif row:
                headers = {entry.start: entry.header for entry in row.entries}
                parts = line.parts(list(headers))
                found.append(
                    VersionRow([_cell(part, headers.get(part.start, "")) for part in parts])
                )
                is_inside = has_rows = True
            elif any(line.text == row.section for row in table.rows) or has_rows:
                found.append(VersionRow([_cell(line)]))
                is_inside = True
            elif not line.is_heading and len(cells := _cells_of(line)) > 1:
                found.append(VersionRow(cells, is_header=True))
                is_inside = True
            elif is_inside or (line.text not in table.caption and not line.is_heading):
                found.append(VersionRow([_cell(line)], line.text in table.caption))
            else:
                found.append(line)
    return list(_with_headers(found))


def _with_headers(blocks: list[PlacedLine | VersionRow]) -> Iterator[PlacedLine | VersionRow]:
    """Over rows that have no figure, reading may take the header for a heading or a sentence."""
    for block, below in pairwise([*blocks, None]):
        if isinstance(block, PlacedLine) and isinstance(below, VersionRow) and not below.is_header:
            cells = _cells_of(block) if len(block.text) < LONGEST_HEADER else []
            if len(cells) >= max(len(below.cells), 3):
                block = VersionRow(cells, is_header=True)
        if block:
            yield block


def levels_of(block: PlacedLine | VersionRow) -> list[list[VersionCell]]:
    """Its printed lines from the top, each cut at wide gaps and upright rules."""
    lines = (
        [block] if isinstance(block, PlacedLine) else [ln for c in block.cells for ln in c.lines]
    )
    parts = [part for line in lines for part in _printed_parts(line)]
    if isinstance(block, VersionRow):
        parts.sort(key=lambda part: (part[1].lines[0].passage.page, part[0].y0))
    levels: list[list[VersionCell]] = []
    for at, (word, cell) in enumerate(parts):
        if not at or not _is_level(parts[at - 1][0], word):
            levels.append([])
        levels[-1].append(cell)
    return levels


def stacked(cells: Sequence[VersionCell], parts: Sequence[VersionCell]) -> list[VersionCell]:
    """Each part at the end of the cell above it, or as a new one. None, if one is under two."""
    cells = list(cells)
    for part in parts:
        over = [at for at, cell in enumerate(cells) if part.overlaps(cell)]
        if len(over) > 1:
            return []
        if over:
            own = cells.pop(over[0])
            extent = min(own.x0, part.x0), max(own.x1, part.x1)
            part = VersionCell([*own.lines, *part.lines], *extent, own.header)
        cells.append(part)
    return sorted(cells, key=lambda cell: cell.x0)


def _cells_of(line: PlacedLine) -> list[VersionCell]:
    return stacked([], [cell for _, cell in _printed_parts(line)])


def _printed_parts(line: PlacedLine) -> Iterator[tuple[PlacedWord, VersionCell]]:
    """Each with its first word."""
    rules = [rule for rule in line.frame.rules if rule[3] - rule[1] > rule[2] - rule[0]]
    runs: list[list[PlacedWord]] = []
    for word in line.words():
        if not runs or _are_apart(runs[-1][-1], word, rules):
            runs.append([])
        runs[-1].append(word)
    for run in runs:
        part = replace(line, start=max(run[0].start, line.start), end=min(run[-1].end, line.end))
        yield run[0], VersionCell([part], min(w.x0 for w in run), max(w.x1 for w in run))


def _are_apart(before: PlacedWord, word: PlacedWord, rules: Sequence[Box]) -> bool:
    if not _is_level(before, word) or word.x0 - before.x1 > CELL_GAP * word.height:
        return True
    return any(
        before.x1 <= x <= word.x0 and y0 < word.y1 and word.y0 < y1 for x, y0, _, y1 in rules
    )


def _is_level(first: PlacedWord, second: PlacedWord) -> bool:
    return min(first.y1, second.y1) - max(first.y0, second.y0) > first.height / 2


def _cell(line: PlacedLine, header: str = "") -> VersionCell:
    boxes = line.boxes()
    return VersionCell([line], float(boxes[:, 2].min()), float(boxes[:, 4].max()), header)


def tables_among(blocks: Sequence[PlacedLine | VersionRow]) -> Iterator[PlacedLine | VersionTable]:
    """Rows that follow each other are one table, across pages too, until another header comes."""
    for is_row, group in groupby(blocks, key=lambda block: isinstance(block, VersionRow)):
        run = list(group)
        if is_row:
            yield from map(_table, _by_header([row for row in run if isinstance(row, VersionRow)]))
        else:
            yield from (line for line in run if isinstance(line, PlacedLine))


def _by_header(rows: list[VersionRow]) -> Iterator[list[VersionRow]]:
    start = 0
    for at, (above, row) in enumerate(pairwise(rows), 1):
        top = next((own for own in rows[start : start + 3] if own.is_header), rows[start])
        # Reading takes some rows of words for headers. Those have the columns of the row above.
        lines_up = len(row.cells) == len(top.cells) and row.page == above.page
        lines_up = lines_up and all(map(VersionCell.overlaps, row.cells, top.cells))
        if row.is_header and not above.is_header and row.texts != top.texts and not lines_up:
            yield rows[start:at]
            start = at
    yield rows[start:]


def _table(rows: list[VersionRow]) -> VersionTable:
    pages = [list(page) for _, page in groupby(rows, key=lambda row: row.page)]
    counts = {_set_columns(page) for page in pages}
    count = counts.pop() if len(counts) == 1 else _set_columns(rows)
    header = _header(rows)
    # What stands over several columns, such as "(in thousands)", tells none from another.
    titles = [c for row in header if len(row.cells) > 1 for c in row.cells if not c.is_wide]
    names = [" ".join(cell.text for cell in titles if cell.column == at) for at in range(count)]
    repeated = [row.texts for row in header]
    tops = {id(row) for page in pages[1:] for row in page[: len(header)]}
    body = (
        row
        for row in rows[len(header) :]
        if not (row.texts in repeated and (row.is_header or id(row) in tops))
    )
    return VersionTable([*header, *body], names)


def _header(rows: list[VersionRow]) -> list[VersionRow]:
    """Failing one that reading found, a first row of three or more cells that has no amount."""
    count = next((at for at, row in enumerate(rows) if not row.is_header), len(rows))
    first = rows[0].texts
    is_worded = len(first) > 2 and all(any(map(str.isalpha, text)) for text in first)
    return rows[: count or int(is_worded)]


@dataclass
class _Column:
    x0: float
    x1: float
    cells: list[VersionCell] = field(default_factory=list)
    rows: set[int] = field(default_factory=set)

    def take(self, other: "_Column") -> None:
        self.x0, self.x1 = min(self.x0, other.x0), max(self.x1, other.x1)
        self.cells += other.cells
        self.rows |= other.rows


def _set_columns(rows: list[VersionRow]) -> int:
    """Cells that stand above each other are a column. Gives the number of columns."""
    placed = [(at, cell) for at, row in enumerate(rows) for cell in row.cells]
    columns: list[_Column] = []
    others = []
    # The narrow ones first, so that a cell across two columns finds both there.
    for at, cell in sorted(placed, key=lambda pair: pair[1].x1 - pair[1].x0):
        own = _Column(cell.x0, cell.x1, [cell], {at})
        under = [column for column in columns if cell.overlaps(column)]
        is_shared = any(not a.rows.isdisjoint(b.rows) for a, b in pairwise([*under, own]))
        if is_shared or len(rows[at].cells) == 1:
            others.append(cell)
            continue
        for column in under[1:]:
            columns.remove(column)
            own.take(column)
        if under:
            under[0].take(own)
        else:
            columns = sorted([*columns, own], key=lambda column: column.x0)
    columns = _with_headers_joined(columns, len(_header(rows)))
    for number, column in enumerate(columns):
        for cell in column.cells:
            cell.column, cell.is_wide = number, False
    for cell in others:
        places = [number for number, column in enumerate(columns) if cell.overlaps(column)]
        left = sum(column.x1 < cell.x0 for column in columns)
        cell.column, cell.is_wide = min(places, default=max(left - 1, 0)), len(places) > 1
    return max(len(columns), 1)


def _with_headers_joined(columns: list[_Column], header_rows: int) -> list[_Column]:
    """In a wide column, a header that is flush left misses the figures that are flush right."""
    joined: list[_Column] = []
    for column in columns:
        sides = [*joined[-1:], column]
        is_bare = any(max(side.rows) < header_rows for side in sides)
        if is_bare and any(min(side.rows) >= header_rows for side in sides):
            joined[-1].take(column)
        else:
            joined.append(column)
    return joined
