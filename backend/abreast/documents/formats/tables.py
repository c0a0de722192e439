"""Finding the titles, headers and tables among rows of cells: one table at a time, labels first."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from abreast.documents.formats.appearance import TICKED, UNTICKED
from abreast.documents.formats.blocks import (
    LABEL_COLUMN,
    LONGEST_LABEL,
    MINOR_HEADING,
    VALUE_COLUMN,
    Block,
    BlockCell,
    BlockTable,
    BlockText,
    CellRow,
    is_label,
    is_period,
    is_unit,
    is_value,
    text_block,
)
from abreast.text.numbers import is_figure

MOST_HEADER_ROWS = 3
MOST_PREAMBLE_ROWS = 12
"""Pairs such as "Exported by | Finance", which exports put above their table."""
LONGEST_CELL = 700
"""In characters. A longer one is prose that was laid out in a table, and may not fit a page."""

_CLAUSE_MARK = re.compile(r"[•●▪·]|\(\w{1,4}\)|\w{1,2}[.)]")
_BOXES = (TICKED, UNTICKED, "☑")
_NO_UNIT = re.compile(r"[-–—]+|n/?a|text|date|name|number|count|[dmy]{2,4}[./-].*", re.I)


_MEASURED = re.compile(r"[$€£¥%]|\d,\d{3}")


def table_blocks(rows: Sequence[CellRow]) -> Iterator[Block]:
    """An empty row stands for a gap. Gaps alone end no table, since people space their rows."""
    for table in _side_by_side([_joined(row) for row in rows]):
        yield from _blocks(table)


def names_periods(row: CellRow) -> bool:
    return len(row) > 1 and all(is_period(cell.text) for cell in row[1:])


def _blocks(rows: Sequence[CellRow]) -> Iterator[Block]:
    filled = [(number, row) for number, row in enumerate(rows) if row]
    header: list[CellRow] = []
    body: list[CellRow] = []
    merged: list[tuple[int, BlockCell]] = []
    shown: list[CellRow] = []

    def finished() -> Iterator[Block]:
        if body:
            yield _labels_first(BlockTable(header, body))
        elif header is not shown:
            yield from (block for row in header for block in _as_text(row))

    for position, (number, own) in enumerate(filled):
        below = [other for _, other in filled[position + 1 : position + 8]]
        # A cell that is merged down belongs to each of its rows.
        merged = [(end, cell) for end, cell in merged if end > number and body]
        row = sorted([*(cell for _, cell in merged), *own], key=lambda cell: cell.column)
        after_gap = number > 0 and not rows[number - 1]
        if header and not body and below and _gives_units(row, header[-1], below[0]):
            header = [*header[:-1], _with_units(header[-1], row)]
        elif _is_prose(row) or any(cell.holds_table for cell in row):
            yield from finished()
            yield from _as_text(row)
            header = shown = header if len(row) > 1 else []
            body = []
        elif not body and _heads(row, header, below):
            header = [*header, row]
        elif len(row) == 1 and not _is_section(row, body or header, below):
            yield from finished()
            yield from _as_text(row)
            header, body = [], []
        elif body and _heads_another(
            row, header + body[-MOST_PREAMBLE_ROWS - 1 :], below, after_gap
        ):
            yield from finished()
            header, body = [row], []
        else:
            body.append(row)
            merged += [(number + s.down, s) for s in own if s.down > 1 and _is_short(s)]
    yield from finished()


def _is_short(cell: BlockCell) -> bool:
    return len(cell.text.split()) <= LONGEST_LABEL


def _gives_units(row: CellRow, names: CellRow, following: CellRow) -> bool:
    """ "$" under "Fee" and "-" under "Seats". Under years, units are a header row like any."""
    columns = {cell.column for cell in names}
    if any(is_period(cell.text) for cell in names) or following[0].column < names[0].column:
        return False
    if not all(cell.column in columns for cell in row):
        return False
    # One word from the left edge on is a section's name, or units that lost their places.
    if row[0].column == names[0].column and len({cell.text for cell in row}) == 1:
        return False
    # Beside known units, a word in small letters is one too: "users".
    others = [cell for cell in row if not _only_units([cell])]
    are_words = all(cell.text.isalpha() and cell.text.islower() for cell in others)
    return not others or (are_words and 2 * len(others) <= len(row) and _has_values(following))


def _with_units(names: CellRow, units: CellRow) -> CellRow:
    under = {cell.column: cell.text.strip("()[]") for cell in units}
    return [
        replace(cell, text=f"{cell.text} ({unit})")
        if (unit := under.get(cell.column)) and not _NO_UNIT.fullmatch(unit)
        else cell
        for cell in names
    ]


def _has_values(row: CellRow) -> bool:
    return any(is_value(cell.text) for cell in row)


def _is_prose(row: CellRow) -> bool:
    is_clause = len(row) == 2 and _CLAUSE_MARK.fullmatch(row[0].text)
    return bool(is_clause) or any(len(cell.text) > LONGEST_CELL for cell in row)


def _heads(row: CellRow, header: list[CellRow], below: list[CellRow]) -> bool:
    wide = [other for other in below if len(other) > 1]
    if _has_values(row) or not wide or len(header) >= MOST_HEADER_ROWS:
        return False
    if row[0].column > min(other[0].column for other in wide) and not is_value(wide[0][-1].text):
        return not header or names_periods(row) or _has_values(wide[-1])
    if all(row[0].column > other[0].column for other in wide if _has_values(other)) and any(
        map(_has_values, wide)
    ):
        return True
    if len(row) == 1:
        return False
    if header:
        return _heads_under(row, header[-1], wide[0])
    if row[1].column > row[0].column + 1 and len(wide[0]) > 2 and not _has_values(wide[0]):
        return True  # names for groups of columns
    if len(row) > 2 or all(cell.bold for cell in row) or _names_columns(row):
        return True
    if row[0].text.lower().endswith((":", " date")) or row[1].text.startswith(_BOXES):
        return False
    # "Tenant | Acme" above "Rent | $900" and "Term | 5 years" is a row like them.
    return all(len(other) == 2 and is_value(other[1].text) for other in wide)


def _heads_under(row: CellRow, above: CellRow, following: CellRow) -> bool:
    """A second header row. The first names groups: fewer of them, or each several times."""
    if _names_columns(row) and len(above) <= len(row):
        return True
    is_grouped = len(row) > len({cell.text for cell in above})
    is_bold = all(cell.bold for cell in (*above, *row)) and not following[-1].bold
    has_figures = any(is_value(cell.text) or is_period(cell.text) for cell in following)
    if is_grouped and names_periods(row):
        return True
    return (is_grouped or is_bold) and has_figures and not (is_bold and is_period(row[-1].text))


def _names_columns(row: CellRow) -> bool:
    """ "Item | Value", or the other way round."""
    if len(row) != 2:
        return False
    first, second = row[0].text, row[1].text
    is_reversed = LABEL_COLUMN.fullmatch(second) and (
        VALUE_COLUMN.fullmatch(first) or is_period(first)
    )
    return bool(VALUE_COLUMN.fullmatch(second) or is_reversed)


def _heads_another(
    row: CellRow, above: list[CellRow], below: list[CellRow], after_gap: bool
) -> bool:
    if not _heads(row, [], below):
        return False
    if len(row) > 2 and len(above) <= MOST_PREAMBLE_ROWS and all(len(r) <= 2 for r in above):
        return True
    if _names_columns(row) and len(above) <= MOST_PREAMBLE_ROWS:
        return True
    is_marked = len(row) > 2 or all(cell.bold for cell in row) or names_periods(row)
    return is_marked and after_gap and _has_values(above[-1])


def _is_section(row: CellRow, above: list[CellRow], below: list[CellRow]) -> bool:
    """ "Operating expenses" inside a table, as opposed to the title of the next one."""
    if not above or not _is_short(row[0]):
        return False
    at = next((n for n, other in enumerate(below) if len(other) > 1), None)
    if at is None:
        return len(above[-1]) > 1 and row[0].column > above[-1][0].column
    return not (_heads(below[at], [], below[at + 1 :]) and any(map(_has_values, above[-3:])))


def _as_text(row: CellRow) -> Iterator[Block]:
    """Cells that only lay out a page give up what they hold."""
    for is_laid_out, group in groupby(row, lambda cell: cell.holds_table or _holds_heading(cell)):
        cells = list(group)
        if is_laid_out:
            yield from (block for cell in cells for block in cell.inner)
        else:
            yield from _as_lines(cells)


def _holds_heading(cell: BlockCell) -> bool:
    return any(
        isinstance(block, BlockText) and 0 < block.level < MINOR_HEADING for block in cell.inner
    )


def _as_lines(row: CellRow) -> Iterator[Block]:
    first, *others = " ".join(cell.text for cell in row).split("\n")
    for text in (first, *others):
        if text.strip():
            yield text_block(text, bold=len(row) == 1 and row[0].bold, locator=row[-1].locator)


def _joined(row: CellRow) -> CellRow:
    """Tables give "$", ")", "%" and an option's box cells of their own, to line them up."""
    boxes = [at for at, cell in enumerate(row) if cell.text in _BOXES]
    # Boxes under headers, or one beside a remark, are answers and not options.
    are_options = (boxes == [0] or len(boxes) > 1) and all(
        at + 1 < len(row) and row[at + 1].text not in _BOXES for at in boxes
    )
    if _only_units(row):
        return row
    joined: list[BlockCell] = []
    for cell in row:
        before = joined[-1].text if joined else ""
        if before in ("$", "€", "£", "(") and is_figure(cell.text):
            joined[-1] = replace(cell, text=before + cell.text)
        elif cell.text in (")", "%", ")%", "%)") and is_figure(before):
            joined[-1] = replace(joined[-1], text=before + cell.text)
        elif are_options and before in _BOXES:
            joined[-1] = replace(cell, text=f"{before} {cell.text}")
        else:
            joined.append(cell)
    return joined


def _only_units(row: CellRow) -> bool:
    return all(is_unit(cell.text) or _NO_UNIT.fullmatch(cell.text) for cell in row)


def _side_by_side(rows: Sequence[CellRow]) -> Iterator[Sequence[CellRow]]:
    """The tables that an empty column keeps apart, each with its own rows."""
    if len(parts := _apart(rows)) > 1:
        yield from parts
        return
    whole: list[CellRow] = []
    for _, group in groupby(rows, bool):
        if len(parts := _apart(band := list(group))) > 1:
            yield from (whole, *parts)
            whole = []
        else:
            whole += _in_pairs(band)
    yield whole


def _labels_first(table: BlockTable) -> BlockTable:
    """Some tables have their values before the words that name them."""
    column = _late_labels(table)
    if column is None:
        return table
    first = min(row[0].column for row in table.header + table.rows)

    def moved(row: CellRow) -> CellRow:
        if len(row) == 1 and row[0].column == first and is_label(row[0].text):
            return row
        cells = (
            replace(cell, column=first if cell.column == column else cell.column + 1, span=1)
            for cell in row
        )
        return sorted(cells, key=lambda cell: cell.column)

    return BlockTable(list(map(moved, table.header)), list(map(moved, table.rows)))


def _apart(rows: Sequence[CellRow]) -> list[Sequence[CellRow]]:
    """A title that is alone in its row may span them all."""
    reach: dict[int, int] = {}
    for cell in (cell for row in rows if len(row) > 1 for cell in row):
        reach[cell.column] = max(reach.get(cell.column, 0), cell.column + cell.span)
    area_of: dict[int, int] = {}
    area = end = -1
    for column in sorted({cell.column for row in rows for cell in row}):
        area += column in reach and column > end
        area_of[column], end = max(area, 0), max(end, reach.get(column, -1))
    if area < 1:
        return [rows]
    areas: list[dict[int, CellRow]] = [defaultdict(list) for _ in range(area + 1)]
    for number, row in enumerate(rows):
        for cell in row:
            areas[area_of[cell.column]][number].append(cell)
    # An empty column also parts labels from values, or one year from the next.
    tables, has_values = areas[:1], _is_table(areas[0])
    for own in areas[1:]:
        is_table = _is_table(own)
        if is_table and has_values:
            tables.append(own)
        else:
            for number, cells in own.items():
                tables[-1][number] += cells
            has_values |= is_table or any(is_value(row[-1].text) for row in own.values())
    if len(tables) == 1:
        return [rows]
    return [[table.get(n, []) for n in range(min(table), max(table) + 1)] for table in tables]


def _is_table(area: dict[int, CellRow]) -> bool:
    """It has labels of its own, which unlike a column of states or units do not repeat."""
    wide = [row for row in area.values() if len(row) > 1]
    first = min(row[0].column for row in area.values())
    labels = {row[0].text for row in wide if row[0].column == first and is_label(row[0].text)}
    has_entries = any(len(row) == 2 or is_value(row[-1].text) for row in wide)
    return has_entries and len(labels) >= max(2, 0.7 * len(wide))


def _in_pairs(rows: list[CellRow]) -> list[CellRow]:
    """A form with several fields to a line, as one field to a line."""
    wide = [row for row in rows if len(row) > 2]
    if not wide or any(len(row) % 2 or not all(is_label(s.text) for s in row[::2]) for row in wide):
        return rows
    pairs = [pair for row in wide for pair in list(pairwise(row))[::2]]
    is_marked = all(label.text.endswith(":") or label.bold > value.bold for label, value in pairs)
    is_headless = len(wide) > 1 and wide[0] is next(row for row in rows if len(row) > 1)
    is_distinct = len({label.text for label, _ in pairs}) == len(pairs)
    if not (is_marked or (is_headless and is_distinct and any(is_value(s.text) for s in wide[0]))):
        return rows
    label, value = pairs[0]
    lines: list[CellRow] = []
    for row in rows:
        if len(row) == 1:
            lines.append(row)
        for own, other in list(pairwise(row))[::2]:
            lines.append([_at(own, label.column), _at(other, value.column)])
    return lines


def _at(cell: BlockCell, column: int) -> BlockCell:
    return replace(cell, column=column, span=1, down=1)


def _late_labels(table: BlockTable) -> int | None:
    """The column that names the rows, if it is not the first."""
    wide = [row for row in table.rows if len(row) > 1]
    if not wide:
        return None
    if not table.header:
        measured = sum(
            is_value(row[0].text) and bool(_MEASURED.search(row[0].text)) for row in wide
        )
        are_pairs = all(len(row) == 2 and is_label(row[1].text) for row in wide)
        are_level = len({row[1].column for row in wide}) == 1
        return wide[0][1].column if are_pairs and are_level and 2 * measured >= len(wide) else None
    header = table.header[-1]
    if LABEL_COLUMN.fullmatch(header[0].text) and not VALUE_COLUMN.fullmatch(header[0].text):
        return None
    if header[0].column > wide[0][0].column:
        named = []  # The labels' own column has no name.
    else:
        named = [cell for cell in header[1:] if LABEL_COLUMN.fullmatch(cell.text)]
    for column in [cell.column for cell in named[:1]] or [wide[0][-1].column]:
        before = [cell.text for cell in header if cell.column < column]
        own = [cell.text for row in wide for cell in row if cell.column == column]
        is_named = named and any(map(VALUE_COLUMN.fullmatch, before))
        follows_figures = all(is_period(text) or VALUE_COLUMN.fullmatch(text) for text in before)
        opens_with_figures = 2 * sum(is_value(row[0].text) for row in wide) > len(wide)
        is_worded = len(own) == len(wide) and all(map(is_label, own))
        if before and is_worded and (is_named or (follows_figures and opens_with_figures)):
            return column
    return None
