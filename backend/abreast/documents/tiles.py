"""Values side by side, each with a caption over or under it, read as a table."""

import re
from collections.abc import Sequence

from abreast.documents.lines import Line, Piece, is_figure
from abreast.documents.printed import PrintedRow, PrintedTable, has_digit

_CAPTION = re.compile(
    r"\((?![Uu]naudited|[Ii]n |[Dd]ollars|[Rr]estated|[Aa]s |[Mm]illions)[A-Za-z]"
)


def _stacked(lines: Sequence[Line], position: int) -> tuple[Line, Line] | None:
    """The line and the next, if their pieces stand one over the other."""
    if position + 1 >= len(lines) or len(lines[position].pieces) < 2:
        return None
    top, bottom = lines[position], lines[position + 1]
    aligned = len(top.pieces) == len(bottom.pieces) and all(
        a.overlap(b) > 0 for a, b in zip(top.pieces, bottom.pieces, strict=True)
    )
    is_close = bottom.y0 - top.y1 <= 1.5 * max(top.size, bottom.size)
    return (top, bottom) if aligned and is_close else None


def captioned_at(lines: Sequence[Line], position: int) -> tuple[PrintedTable, int] | None:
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
            captions[column] = Piece([*captions[column].words, *piece.words])
        stop += 1
    return _paired(captions, pair[0].pieces), stop


def tiles_at(lines: Sequence[Line], position: int) -> tuple[PrintedTable, int] | None:
    """Large figures side by side with a caption over or under each, as on a cover page."""
    pair = _stacked(lines, position)
    for values, captions in (pair, pair[::-1]) if pair else ():
        if _are_tiles(values, captions):
            return _paired(captions.pieces, values.pieces), position + 2
    return None


def _paired(labels: Sequence[Piece], values: Sequence[Piece]) -> PrintedTable:
    pairs = zip(labels, values, strict=True)
    return PrintedTable([], [PrintedRow(label, [value], "", [""]) for label, value in pairs])


def _are_tiles(values: Line, captions: Line) -> bool:
    return (
        values.size > 1.15 * captions.size
        and all(has_digit(piece.text) for piece in values.pieces)
        and not any(is_figure(piece.text) for piece in captions.pieces)
    )
