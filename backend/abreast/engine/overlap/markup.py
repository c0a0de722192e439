"""Separates what a text says from how it is marked up."""

import html
import re

from abreast.engine.overlap.decision import ContentType

Grid = list[list[str]]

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
# "Cap rate = NOI / price" is an equation; a sentence that mentions one has more words.
MOST_EQUATION_WORDS = 4


def plain(text: str) -> str:
    """The text without citation marks and Markdown. Each list item stays on its own line."""
    text = _LINK.sub(r"\1", _CITATION.sub("", text))
    text = _LINE_MARK.sub("\n", text)
    text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), _ESCAPE.sub(r"\1", text))
    text = _SOFT_BREAK.sub(" ", text)
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())


def split_tables(text: str) -> tuple[str, list[Grid]]:
    """The plain prose of a text, and its Markdown tables as rows of plain cells."""
    lines = text.splitlines()
    prose: list[str] = []
    grids: list[Grid] = []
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


def _cells(line: str) -> list[str]:
    # The leading word keeps a cell such as "- 5" or "> budget" from being read as a list or quote.
    cells = _CELL_EDGE.split(line.strip().removeprefix("|").removesuffix("|"))
    return [plain(f"cell {cell}").removeprefix("cell").strip() for cell in cells]
