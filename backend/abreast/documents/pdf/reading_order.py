"""The order in which a page is read.

Running headers, footers and page numbers are left out. Prose is read down each column, but a table
across its columns. In scripts that run from right to left, MuPDF orders the letters of a word, and
the words are put in order here.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise

from abreast.documents.pdf.lines import LinePiece, PrintedLine, lines_of
from abreast.documents.pdf.page import Page, Rule, Word
from abreast.documents.pdf.paragraphs import PrintedParagraph
from abreast.documents.pdf.printed import PrintedTable
from abreast.text.numbers import has_digit, is_figure

EDGE_LINES = 3
# Left and right pages may differ, and front matter often has none.
LEAST_SHARE_OF_PAGES = 0.3


# As a share of the page. Three columns of prose fit; the label column of a term sheet does not.
NARROWEST_COLUMN = 0.22
PROSE_WORDS = 4
MOSTLY_LEFTWARD = 3
"""Leftward words to each other one, on a page that is laid out from the right."""
TOUCHING = 0.1
"""In font sizes. MuPDF parts a word where its script changes, as before a full stop."""

_PAGE_NUMBER = re.compile(r"[-–—\s]*(?:page\s+)?(?:[A-Z]-)?\d{1,3}(?:\s+of\s+\d+)?[-–—\s]*", re.I)
_INTEGER = re.compile(r"(?<![\d.,$])\b\d{1,4}\b(?![.,]?\d|%)")

_Key = tuple[str, int, int]


_LEFTWARD = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LETTER = re.compile(r"[^\W\d_]")


def without_margins(pages: Sequence[tuple[int, list[PrintedLine]]]) -> list[list[PrintedLine]]:
    """Of each numbered page. A running line stays where it first appears, so it can be found."""
    counts = Counter(
        key
        for number, lines in pages
        for key in {key for line in _edges(lines) for key in _keys(line, number)}
    )
    least = max(3, LEAST_SHARE_OF_PAGES * len(pages))
    seen: set[_Key] = set()
    kept = []
    for number, lines in pages:
        dropped = []
        for line in _edges(lines):
            running = {key for key in _keys(line, number) if counts[key] >= least}
            if running & seen or (line is lines[-1] and _is_page_number(lines)):
                dropped.append(line)
            elif running:
                line.pieces = [line]  # its wide gaps are not a table's
            seen |= running
        kept.append([line for line in lines if line not in dropped] or lines)
    return kept


def column_runs(lines: list[PrintedLine], width: float) -> Iterator[list[PrintedLine]]:
    """Runs of lines in reading order, each within one column."""
    for x in _gutters(lines, width):
        runs = [(clear, list(run)) for clear, run in groupby(lines, partial(_clear, x=x))]
        for position, (clear, run) in enumerate(runs):
            if clear and (parts := _divided(run, x, width)):
                before = [line for _, earlier in runs[:position] for line in earlier]
                after = [line for _, later in runs[position + 1 :] for line in later]
                above, left, right, below = parts
                for part in (before + above, left, right, below + after):
                    yield from column_runs(part, width)
                return
    if lines:
        yield lines


def has_leftward(page: Page) -> bool:
    return bool(_LEFTWARD.search("".join([word.text for word in page.words])))


def facing_right(page: Page) -> Page:
    """A page that runs leftward is mirrored, so that labels and first columns stand on the left."""
    directions = list(map(_direction, page.words))
    if directions.count(-1) < MOSTLY_LEFTWARD * directions.count(1):
        return page
    width, (a, b, c, d, e, f) = page.width, page.to_display
    return replace(
        page,
        words=[word._replace(x0=width - word.x1, x1=width - word.x0) for word in page.words],
        rules=tuple(Rule(width - x1, y0, width - x0, y1) for x0, y0, x1, y1 in page.rules),
        to_display=(-a, -b, c, d, e + a * width, f + b * width),
    )


def in_reading_order(
    block: PrintedParagraph | PrintedTable, page: Page
) -> PrintedParagraph | PrintedTable:
    a, b, c, d, _, _ = page.to_display
    is_mirrored = a * d < b * c

    def ordered(words: Sequence[Word]) -> list[Word]:
        leftward = _runs_leftward(words) or (is_mirrored and not any(map(_direction, words)))
        lines = (line[::-1] if is_mirrored else line for line in _lines(words))
        return [word for line in lines for word in _ordered(line, leftward)]

    if isinstance(block, PrintedParagraph):
        return replace(block, words=ordered(block.words))
    for row in block.rows:
        row.label = row.label and LinePiece(ordered(row.label.words))
        row.entries = [LinePiece(ordered(entry.words)) for entry in row.entries]
    names = {p.text: LinePiece(ordered(p.words)).text for line in block.header for p in line.pieces}
    for row in block.rows:
        row.headers = [names.get(header, header) for header in row.headers]
    header = [[word for p in line.pieces for word in ordered(p.words)] for line in block.header]
    return PrintedTable(list(map(PrintedLine, header)), block.rows)


def _edges(lines: list[PrintedLine]) -> list[PrintedLine]:
    """The lines that white space sets off from the body, at the top and at the bottom."""
    edges: list[PrintedLine] = []
    for side in (lines, lines[::-1]):
        apart = [
            n
            for n in range(1, min(EDGE_LINES + 1, len(side)))
            if abs(side[n].y0 - side[n - 1].y0) > 1.8 * side[n - 1].size
        ]
        # Repeated column headers belong to their table.
        edges += [line for line in side[: max(apart, default=0)] if len(line.pieces) <= 3]
    return list(dict.fromkeys(edges))


def _keys(line: PrintedLine, number: int) -> Iterator[_Key]:
    """A number may change from page to page only if it counts the pages."""
    yield line.text, -1, round(line.y0 / 20)
    for found in _INTEGER.finditer(line.text):
        yield line.text[: found.start()] + "#" + line.text[found.end() :], int(found[0]) - number, 0


def _is_page_number(lines: list[PrintedLine]) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(lines[-1].text))


def _gutters(lines: list[PrintedLine], width: float) -> list[float]:
    """Just left of where several lines of words begin, away from the left margin."""
    margin = min((line.x0 for line in lines), default=0) + NARROWEST_COLUMN * width
    starts = Counter(
        round(piece.x0)
        for line in lines
        for piece in line.pieces
        if piece.x0 > margin and piece.text[0].isalpha()
    )
    return [x - 2.0 for x, count in starts.most_common(3) if count >= 2]


def _clear(line: PrintedLine, x: float) -> bool:
    return not any(word.x0 < x and word.x1 > x - 5 for word in line.words)


def _divided(
    run: list[PrintedLine], x: float, width: float
) -> tuple[list[PrintedLine], ...] | None:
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


def _is_prose(lines: list[PrintedLine], width: float) -> bool:
    full = [
        line
        for line in lines
        if len(line.words) >= PROSE_WORDS
        and len(line.pieces) == 1
        and line.x1 - line.x0 >= NARROWEST_COLUMN * width
    ]
    running_on = sum(line.text[0].islower() for line in lines)
    return len(full) >= max(2, 0.4 * len(lines)) and running_on >= max(1, len(full) / 4)


def _is_table(lines: list[PrintedLine]) -> bool:
    """With labels of its own, so that it loses nothing by being read apart."""
    rows = sum(
        len(line.pieces) > 1
        and not is_figure(line.pieces[0].text)
        and has_digit(line.pieces[-1].text)
        for line in lines
    )
    return rows >= max(2, 0.4 * len(lines))


def _direction(word: Word) -> int:
    """-1 for leftward, 1 for rightward, and 0 for figures and signs."""
    return -1 if _LEFTWARD.search(word.text) else int(bool(_LETTER.search(word.text)))


def _runs_leftward(words: Sequence[Word]) -> bool:
    return sum(map(_direction, words)) < 0


def _lines(words: Sequence[Word]) -> Iterator[list[Word]]:
    line = list(words[:1])
    for before, word in pairwise(words):
        if word.x0 < before.x0 or word.y0 > (before.y0 + before.y1) / 2:
            yield line
            line = []
        line.append(word)
    yield line


def _ordered(line: list[Word], leftward: bool) -> list[Word]:
    """From left to right on the page. A run of the other script is read from its other end."""
    if not leftward and min(map(_direction, line), default=0) >= 0:
        return line
    line = line[::-1] if leftward else line
    own, directions = -1 if leftward else 1, list(map(_direction, line))
    against = [False] * len(line)
    lettered = [n for n, direction in enumerate(directions) if direction]
    for direction, group in groupby(lettered, directions.__getitem__):
        if direction != own:
            run = list(group)
            against[run[0] : run[-1] + 1] = [True] * (run[-1] + 1 - run[0])
    read: list[Word] = []
    for is_against, places in groupby(range(len(line)), against.__getitem__):
        read += [line[n] for n in places][:: -1 if is_against else 1]
    return read[:1] + [
        word._replace(glued=max(word.x0 - before.x1, before.x0 - word.x1) < TOUCHING * word.size)
        for before, word in pairwise(read)
    ]
