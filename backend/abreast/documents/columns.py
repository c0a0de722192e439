"""Reading order: down each column of prose, but across the columns of a table."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from abreast.documents.lines import Line, is_figure, lines_of

# As a share of the page. Three columns of prose fit; the label column of a term sheet does not.
NARROWEST_COLUMN = 0.22
PROSE_WORDS = 4


def flows(lines: list[Line], width: float) -> Iterator[list[Line]]:
    """Runs of lines in reading order, each within one column."""
    for x in _gutters(lines, width):
        runs = [(clear, list(run)) for clear, run in groupby(lines, partial(_clear, x=x))]
        for position, (clear, run) in enumerate(runs):
            if clear and (parts := _divided(run, x, width)):
                before = [line for _, earlier in runs[:position] for line in earlier]
                after = [line for _, later in runs[position + 1 :] for line in later]
                above, left, right, below = parts
                for part in (before + above, left, right, below + after):
                    yield from flows(part, width)
                return
    if lines:
        yield lines


def _gutters(lines: list[Line], width: float) -> list[float]:
    """Just left of where several lines of words begin, away from the left margin."""
    margin = min((line.x0 for line in lines), default=0) + NARROWEST_COLUMN * width
    starts = Counter(
        round(piece.x0)
        for line in lines
        for piece in line.pieces
        if piece.x0 > margin and piece.text[0].isalpha()
    )
    return [x - 2.0 for x, count in starts.most_common(3) if count >= 2]


def _clear(line: Line, x: float) -> bool:
    return not any(word.x0 < x and word.x1 > x - 5 for word in line.words)


def _divided(run: list[Line], x: float, width: float) -> tuple[list[Line], ...] | None:
    """What stands above the columns, in the left, in the right and below, if they are columns."""
    beside = [n for n, line in enumerate(run) if line.x1 > x]
    if len(beside) < 2:
        return None
    start, stop = beside[0], beside[-1] + 1
    while stop < len(run) and run[stop].y0 - run[stop - 1].y1 < run[stop].size:
        stop += 1
    words = [word for line in run[start:stop] for word in line.words]
    left = lines_of(word for word in words if word.x0 < x)
    right = lines_of(word for word in words if word.x0 >= x)
    if not left or sum(not is_figure(line.pieces[0].text) for line in right) < 0.7 * len(right):
        return None
    stands_alone = _is_prose(left, width) or (_is_table(left) and len(right[0].words) > 1)
    if stands_alone and (_is_prose(right, width) or _is_table(right)):
        return run[:start], left, right, run[stop:]
    return None


def _is_prose(lines: list[Line], width: float) -> bool:
    full = [
        line
        for line in lines
        if len(line.words) >= PROSE_WORDS
        and len(line.pieces) == 1
        and line.x1 - line.x0 >= NARROWEST_COLUMN * width
    ]
    running_on = sum(line.text[0].islower() for line in lines)
    return len(full) >= max(2, 0.4 * len(lines)) and running_on >= max(1, len(full) / 4)


def _is_table(lines: list[Line]) -> bool:
    """With labels of its own, so that it loses nothing by being read apart."""
    rows = sum(
        len(line.pieces) > 1
        and not is_figure(line.pieces[0].text)
        and any(character.isdigit() for character in line.pieces[-1].text)
        for line in lines
    )
    return rows >= max(2, 0.4 * len(lines))
