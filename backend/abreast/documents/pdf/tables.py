"""Finding the tables among a column's lines, and their rows, from where the words stand.

Rules are not needed. Values side by side, each with a caption over or under it, are a table too.
"""

import re
from collections.abc import Iterator, Sequence

from abreast.documents.pdf.lines import LinePiece, PrintedLine
from abreast.documents.pdf.printed import PERIOD, PrintedRow, PrintedTable, is_value
from abreast.text.numbers import has_digit, is_figure

# Section rows and wrapped labels between two rows of one table.
MOST_LINES_BETWEEN = 4
# In words, for a row with no figures. Longer, it is a line of prose.
LONGEST_LABEL = 10

_FILLED = re.compile(r"[a-z]: \w")
"""A field with its value, as in "State: Delaware", is no row's label."""


_UNFINISHED = re.compile(
    r"(?:[,(–—-]|\b(?:and|or|of|to|in|for|from|by|on|the|with|per|net))$", re.I
)
_NOTE_MARK = re.compile(r"\([a-z]\)|\*+|[$€£%)]")


_CAPTION = re.compile(
    r"\((?![Uu]naudited|[Ii]n |[Dd]ollars|[Rr]estated|[Aa]s |[Mm]illions)[A-Za-z]"
)


def tables_and_lines(lines: Sequence[PrintedLine]) -> Iterator[PrintedTable | PrintedLine]:
    """The lines in order, with those of each table replaced by the table."""
    start = position = 0
    while position < len(lines):
        if paired := _captioned_at(lines, position):
            yield from _between_forms(lines[start:position])
            yield paired[0]
            start = position = paired[1]
        else:
            position += 1
    yield from _between_forms(lines[start:])


def _between_forms(lines: Sequence[PrintedLine]) -> Iterator[PrintedTable | PrintedLine]:
    loose: list[PrintedLine] = []
    position = 0
    while position < len(lines):
        if paired := _key_figures_at(lines, position):
            yield from loose
            yield paired[0]
            loose, position = [], paired[1]
        elif not _starts_table(lines, position):
            loose.append(lines[position])
            position += 1
        else:
            header, start = _header(lines, position, loose)
            stop = _end(lines, start)
            yield from loose
            yield PrintedTable(header, _rows_of(lines[start:stop], header))
            loose, position = [], stop
    yield from loose


def _starts_table(lines: Sequence[PrintedLine], position: int) -> bool:
    """A wide gap alone is not enough: justified prose and filled-in blanks have them too."""
    line = lines[position]
    if len(line.pieces) < 2:
        return False
    if _is_data(line) and is_figure(line.pieces[-1].text):
        return True
    first, second = line.pieces[:2]
    if len(first.words) > LONGEST_LABEL or first.text[0].islower() or _FILLED.search(first.text):
        return False
    below = [other for other in lines[position + 1 : position + 8] if len(other.pieces) > 1]
    lined_up = any(_aligned(a, b) for o in below for a in line.pieces[1:] for b in o.pieces[1:])
    is_pair = (
        len(line.pieces) == 2 and second.x0 - first.x1 > 2 * line.size and len(second.words) < 8
    )
    return lined_up or any(map(_is_data, below[:3])) or is_pair


def _aligned(a: LinePiece, b: LinePiece) -> bool:
    return min(abs(a.x0 - b.x0), abs(a.x1 - b.x1), abs(a.x0 + a.x1 - b.x0 - b.x1) / 2) < 4


def _is_data(line: PrintedLine) -> bool:
    return len(line.pieces) > 1 and any(map(is_value, line.pieces[1:]))


def _names_periods(line: PrintedLine) -> bool:
    return not _is_data(line) and sum(bool(PERIOD.search(p.text)) for p in line.pieces) > 1


def _header(
    lines: Sequence[PrintedLine], position: int, loose: list[PrintedLine]
) -> tuple[list[PrintedLine], int]:
    """The header lines, some taken from the end of `loose`, and where the body starts."""
    ahead = range(position, min(position + 9, len(lines)))
    first = next((n for n in ahead if _is_data(lines[n])), None)
    if first is None:
        if stop := _worded_header_end(lines, position):
            return list(lines[position:stop]), stop
        row = lines[position]
        follows = position + 1 < len(lines) and len(lines[position + 1].pieces) > 1
        titled = follows and (row.bold or _names_periods(row)) and not lines[position + 1].bold
        return ([row], position + 1) if titled else ([], position)
    edge = lines[first].pieces[1].x0
    left = lines[first].x0
    over = [
        n for n in range(position, first) if len(lines[n].pieces) > 1 or lines[n].x0 > edge - 20
    ]
    if any(_crosses(line, left, edge) for line in lines[position:first]) or _are_pairs(
        [lines[n] for n in over], lines[first]
    ):
        return [], position
    start = max(over, default=position - 1) + 1
    header = list(lines[position:start])
    while loose and len(header) < 8:
        above, below = loose[-1], (header or [lines[position]])[0]
        stands_over_figures = above.x0 > (left + edge) / 2 and above.x1 > edge
        is_title = above.bold and not PERIOD.search(above.text) and len(above.words) > 3
        if stands_over_figures and not is_title and below.y0 - above.y1 < 1.5 * above.size:
            header.insert(0, loose.pop())
        elif not header and start == position and _is_label_above(loose, lines[position]):
            return _header_over_label(loose, edge), position
        else:
            break
    return header, start


def _worded_header_end(lines: Sequence[PrintedLine], position: int) -> int:
    """Of a wrapped header over rows with no figures, or 0. It is bold, or runs on in lower case."""
    top = lines[position]
    for stop in range(position + 2, min(position + 4, len(lines))):
        line, row = lines[stop - 1], lines[stop]
        runs_on = all(piece.text[0].islower() for piece in line.pieces)
        if len(line.pieces) < 3 or has_digit(top.text + line.text):
            break
        if not (top.bold and line.bold) and not (
            runs_on and len(line.words) < 2 * len(line.pieces)
        ):
            break
        if len(row.pieces) >= len(line.pieces) and not row.bold and not row.text[0].islower():
            return stop
    return 0


def _is_label_above(loose: list[PrintedLine], row: PrintedLine) -> bool:
    """A single column headed "2025" above a section row or two."""
    return any(line.x0 > row.pieces[1].x0 - 20 and PERIOD.search(line.text) for line in loose[-3:])


def _header_over_label(loose: list[PrintedLine], edge: float) -> list[PrintedLine]:
    header = [line for line in loose[-3:] if line.x0 > edge - 20]
    loose[-3:] = [line for line in loose[-3:] if line not in header]
    return header


def _crosses(line: PrintedLine, left: float, edge: float) -> bool:
    """Prose runs from the labels into the figures."""
    return len(line.pieces) == 1 and line.x0 < left + 40 and line.x1 > edge + 30


def _are_pairs(candidates: list[PrintedLine], first: PrintedLine) -> bool:
    """ "Address | 5 Main Street" above "Price | $2M" is a row like it, not its header."""
    if not candidates or len(first.pieces) > 2:
        return False
    top = candidates[0]
    is_pair = len(top.pieces) == 2 and abs(top.x0 - first.x0) < 3
    if is_pair and top.pieces[0].text.lower().split()[-1] in ("built", "renovated", "founded"):
        return True
    styled = top.words[-1].bold and not first.words[-1].bold
    return is_pair and not styled and (len(candidates) > 1 or not PERIOD.search(top.text))


def _end(lines: Sequence[PrintedLine], start: int) -> int:
    """One past the last line of the table whose body starts here."""
    stop = start
    row: PrintedLine | None = None
    for position in range(start, len(lines)):
        line = lines[position]
        gap = line.y0 - lines[position - 1].y1 if position > start else 0
        if row and (gap > 3.5 * line.size or position - stop >= MOST_LINES_BETWEEN):
            break
        if len(line.pieces) > 1:
            if row and (_starts_another(line, row) if _is_data(row) else _strays(line, row)):
                break
            row, stop = line, position + 1
        elif row and position == stop and gap < 0.6 * line.size and _runs_on(line, row):
            stop = position + 1
        elif row and _stands_apart(line, row):
            break
    return max(stop, start + (row is None and start < len(lines)))


def _stands_apart(line: PrintedLine, row: PrintedLine) -> bool:
    """It is prose or a heading, or stands right of the label but under none of the entries."""
    if _crosses(line, row.x0, row.pieces[1].x0) or line.size > 1.15 * row.size:
        return True
    is_beside = not _is_data(row) and line.x0 > row.pieces[0].x1
    return is_beside and not any(_aligned(line, piece) for piece in row.pieces[1:])


def _starts_another(line: PrintedLine, row: PrintedLine) -> bool:
    worded = not any(has_digit(piece.text) or is_figure(piece.text) for piece in line.pieces[1:])
    return _names_periods(line) or (worded and len(line.pieces) > 2 and len(row.pieces) > 2)


def _strays(line: PrintedLine, row: PrintedLine) -> bool:
    return not _is_data(line) and not any(_aligned(a, b) for a in line.pieces for b in row.pieces)


def _runs_on(line: PrintedLine, row: PrintedLine) -> bool:
    """The line is the rest of the row's label, or of one of its entries."""
    if line.x0 > row.pieces[0].x1:
        under_entry = any(_aligned(line, piece) for piece in row.pieces[1:])
        return under_entry and (not is_figure(row.pieces[-1].text) or not line.text[0].isupper())
    return line.x1 < row.pieces[1].x0 and line.text[0].islower()


def _rows_of(lines: Sequence[PrintedLine], header: list[PrintedLine]) -> list[PrintedRow]:
    edge = min((line.pieces[1].x0 for line in lines if len(line.pieces) > 1), default=1e9)
    left = min((line.x0 for line in lines), default=0)
    rows: list[PrintedRow] = []
    for line in lines:
        pieces = [piece for piece in line.pieces if not _NOTE_MARK.fullmatch(piece.text)] or [line]
        labelled = pieces[0].x0 < (left + edge) / 2 or pieces[0].x1 < edge - 60
        if header and len(lines) == 1 and pieces[0].text[0] in "$€£":
            labelled = False  # A single record, which starts with an amount.
        row = PrintedRow(pieces[0], pieces[1:]) if labelled else PrintedRow(None, pieces)
        if not (rows and _merged(rows[-1], row)):
            rows.append(row)
    _assign_sections(rows)
    for row in rows:
        row.headers = [_header_of(entry, header) for entry in row.entries]
    return [row.with_worded_label() for row in rows]


def _assign_sections(rows: list[PrintedRow]) -> None:
    """A total closes its section. One with no label is the total of the section that it closes."""
    sections: list[str] = []
    follows_section = False
    for row in rows:
        label = row.label.text if row.label else ""
        if not row.entries:
            is_outermost = len(sections) == 1 and sections[0].isupper() and not label.isupper()
            sections = [*(sections if follows_section or is_outermost else sections[:-1]), label]
        row.section = sections[-1] if sections else ""
        if row.entries and (not label or label.lower().startswith("total")):
            sections = sections[:-1]
        follows_section = not row.entries


def _merged(above: PrintedRow, row: PrintedRow) -> bool:
    """Add the row to the one above, if it only continues it."""
    continues = row.label is None or row.label.text[0].islower()
    if above.label and not above.entries:
        text = above.label.text
        noted = row.label is not None and re.match(r"\([a-z]{3}", row.label.text)
        if not (continues or noted or _UNFINISHED.search(text)) or text.endswith(":"):
            return False
        above.entries = row.entries
    elif continues and above.entries and not any(map(is_value, row.entries)):
        for piece in row.entries:
            column = max(range(len(above.entries)), key=lambda n: above.entries[n].overlap(piece))
            above.entries[column] = LinePiece([*above.entries[column].words, *piece.words])
    else:
        return False
    if row.label:
        above.label = LinePiece([*(above.label.words if above.label else ()), *row.label.words])
    return True


def _header_of(entry: LinePiece, header: list[PrintedLine]) -> str:
    parts = []
    for line in header:
        piece = max(line.pieces, key=entry.overlap)
        is_last = line is header[-1]
        is_over = piece.overlap(entry) > (-25 if is_last else 0)
        # A period stands centred over several columns, and need not touch the outer ones.
        if is_over or (not is_last and PERIOD.search(piece.text)):
            parts.append(piece.text)
    return " ".join(parts)


def _stacked(lines: Sequence[PrintedLine], position: int) -> tuple[PrintedLine, PrintedLine] | None:
    """The line and the next, if their pieces stand one over the other."""
    if position + 1 >= len(lines) or len(lines[position].pieces) < 2:
        return None
    top, bottom = lines[position], lines[position + 1]
    aligned = len(top.pieces) == len(bottom.pieces) and all(
        a.overlap(b) > 0 for a, b in zip(top.pieces, bottom.pieces, strict=True)
    )
    is_close = bottom.y0 - top.y1 <= 1.5 * max(top.size, bottom.size)
    return (top, bottom) if aligned and is_close else None


def _captioned_at(lines: Sequence[PrintedLine], position: int) -> tuple[PrintedTable, int] | None:
    """A form's blanks side by side, each with its caption in parentheses under it."""
    pair = _stacked(lines, position)
    if not pair or not all(_CAPTION.match(piece.text) for piece in pair[1].pieces):
        return None
    captions, stop = list(pair[1].pieces), position + 2
    while stop < len(lines) and any(c.text.count("(") > c.text.count(")") for c in captions):
        if lines[stop].y0 - lines[stop - 1].y1 > pair[1].size:
            break
        for piece in lines[stop].pieces:
            column = max(range(len(captions)), key=lambda n: captions[n].overlap(piece))
            captions[column] = LinePiece([*captions[column].words, *piece.words])
        stop += 1
    return _paired(captions, pair[0].pieces), stop


def _key_figures_at(lines: Sequence[PrintedLine], position: int) -> tuple[PrintedTable, int] | None:
    """Large figures side by side with a caption over or under each, as on a cover page."""
    pair = _stacked(lines, position)
    for values, captions in (pair, pair[::-1]) if pair else ():
        if _are_key_figures(values, captions):
            return _paired(captions.pieces, values.pieces), position + 2
    return None


def _paired(labels: Sequence[LinePiece], values: Sequence[LinePiece]) -> PrintedTable:
    pairs = zip(labels, values, strict=True)
    return PrintedTable([], [PrintedRow(label, [value], "", [""]) for label, value in pairs])


def _are_key_figures(values: PrintedLine, captions: PrintedLine) -> bool:
    return (
        values.size > 1.15 * captions.size
        and all(has_digit(piece.text) for piece in values.pieces)
        and not any(is_figure(piece.text) for piece in captions.pieces)
    )
