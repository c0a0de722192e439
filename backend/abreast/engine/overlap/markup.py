"""What a Markdown text says, apart from how it is marked up: plain prose, and tables as sets of
labelled cells, in which order and orientation do not count."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from abreast.engine.overlap.claims import typed_tokens
from abreast.engine.overlap.decision import ContentType, Overlap

TableRows = list[list[str]]
# "Cap rate = NOI / price" is an equation; a sentence that mentions one has more words.
MOST_EQUATION_WORDS = 4

_CITATION = re.compile(r" ?\[[^\[\]:\n]{1,80}: ?pp?\.? ?\d[^\[\]\n]{0,80}\]")
_LINK = re.compile(r"\[([^\[\]\n]+)\]\([^()\s]+\)")
_LINE_MARK = re.compile(r"^ *(?:(?:#{1,6}|[-*+•]|\d{1,2}[.)]) +|> *(?![ \d$]))+", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![\w\\])(\*{1,3}|_{1,3}|`)(?=\S)(.{1,500}?)(?<=\S)\1(?!\w)")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
# `html.unescape` fails on a number of thousands of digits.
_ENTITY = re.compile(r"&#?\w{1,32};?")
_SOFT_BREAK = re.compile(r"(?<=[\w,]) ?\n(?=[a-z])")
_RULE = re.compile(r"(?=.*\|)(?=.*-)[|:\- ]+")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_DISPLAY_MATH = re.compile(r"\$\$.+\$\$|\\\[.+\\\]|\\begin\{.+\}", re.DOTALL)
_WORD = re.compile(r"(?<!\\)\b[^\W\d]{4,}")


def plain(text: str) -> str:
    """The text without citation marks and Markdown. Each list item stays on its own line."""
    text = _LINK.sub(r"\1", _CITATION.sub("", text))
    text = _LINE_MARK.sub("\n", text)
    text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), _ESCAPE.sub(r"\1", text))
    text = _SOFT_BREAK.sub(" ", text)
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())


def split_tables(text: str) -> tuple[str, list[TableRows]]:
    """The plain prose of a text, and its Markdown tables as rows of plain cells."""
    lines = text.splitlines()
    prose: list[str] = []
    grids: list[TableRows] = []
    at = 0
    while at < len(lines):
        end = at
        if at + 1 < len(lines) and _RULE.fullmatch(lines[at + 1].strip()):
            while end < len(lines) and "|" in lines[end]:
                end += 1
        if end - at > 2:
            grids.append([_cells(line) for line in [lines[at], *lines[at + 2 : end]]])
            at = end
        else:
            prose.append(lines[at])
            at += 1
    return plain("\n".join(prose)), grids


def content_type_of(text: str) -> ContentType:
    prose, grids = split_tables(text)
    if grids:
        return "table"
    if _DISPLAY_MATH.fullmatch(_CITATION.sub("", text).strip()):
        return "equation"
    if "=" in prose and len(_WORD.findall(prose)) <= MOST_EQUATION_WORDS:
        return "equation"
    return "paragraph"


@dataclass(frozen=True)
class _LabelledCell:
    corner: str
    """The top left heading, which may say what all the figures measure."""
    row: str
    column: str
    value: str
    record: frozenset[tuple[str, str]]
    """The whole row under its headings: the same wherever the label column stands."""


class TableCells:
    """The cells of some tables."""

    def __init__(self, grids: Sequence[TableRows]) -> None:
        self._cells = [cell for grid in grids for cell in _labelled_cells(grid)]
        self._records = {cell.record for cell in self._cells}
        self._values: dict[tuple[str | None, str, str], set[str]] = {}
        for cell in self._cells:
            # Transposing a table changes its corner ("Metric" to "Property"), so there it is free.
            for place in (cell.corner, cell.row, cell.column), (None, cell.column, cell.row):
                self._values.setdefault(place, set()).add(cell.value)

    def share_in(self, earlier: "TableCells") -> float:
        """The share of these cells that the earlier tables show too."""
        return sum(map(earlier._shows, self._cells)) / len(self._cells) if self._cells else 0.0

    def relate(self, earlier: "TableCells") -> Overlap:
        fresh = [cell for cell in self._cells if not earlier._shows(cell)]
        if not fresh:
            return Overlap("same", "Every cell was shown before.")
        if any(map(earlier._values_at, fresh)):
            return Overlap("conflicts", "A cell has a different value.")
        if len(fresh) < len(self._cells):
            return Overlap("adds", "It adds cells to an earlier table.")
        return Overlap("unrelated", "None of its cells was shown before.")

    def _shows(self, cell: _LabelledCell) -> bool:
        return cell.record in self._records or cell.value in self._values_at(cell)

    def _values_at(self, cell: _LabelledCell) -> set[str]:
        upright = self._values.get((cell.corner, cell.row, cell.column), set())
        return upright | self._values.get((None, cell.row, cell.column), set())


def _cells(line: str) -> list[str]:
    # The leading word keeps a cell such as "- 5" or "> budget" from being read as a list or quote.
    cells = _CELL_EDGE.split(line.strip().removeprefix("|").removesuffix("|"))
    return [plain(f"cell {cell}").removeprefix("cell").strip() for cell in cells]


def _labelled_cells(grid: TableRows) -> list[_LabelledCell]:
    heading, *rows = ([_normal(cell) for cell in row] for row in grid)
    cells = []
    for row in rows:
        labelled = list(zip_longest(heading, row, fillvalue=""))
        record = frozenset(labelled)
        cells += [
            _LabelledCell(heading[0], row[0], *pair, record) for pair in labelled[1:] or labelled
        ]
    return cells


def _normal(cell: str) -> str:
    """Only figures are respelled: in a cell, a bracket, an arrow or a lone "A" is content."""
    for token in typed_tokens(cell):
        if token.role == "figure":
            cell = cell.replace(token.text, token.key, 1)
    return cell.casefold()
