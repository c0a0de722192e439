"""What every format is read into, before it has pages."""

from dataclasses import dataclass

from abreast.documents.paragraphs import LONGEST_HEADING

MINOR_HEADING = 4
"""The level of a heading that only its looks mark as one."""


@dataclass(frozen=True)
class Text:
    text: str
    level: int = 0
    """0 for a paragraph, 1 for the largest heading."""
    locator: str = ""
    new_page: bool = False


@dataclass(frozen=True)
class Slot:
    """One filled cell of a grid."""

    text: str
    column: int
    span: int = 1
    bold: bool = False
    locator: str = ""


Row = list[Slot]


@dataclass(frozen=True)
class Grid:
    header: list[Row]
    rows: list[Row]


Block = Text | Grid


@dataclass(frozen=True)
class Manuscript:
    blocks: list[Block]
    warnings: tuple[str, ...] = ()


def text_block(text: str, level: int = 0, bold: bool = False, locator: str = "") -> Text:
    """Contracts give whole clauses a heading's style, and mark real headings by capitals."""
    words = text.split()
    text = " ".join(words)
    is_sentence = text.endswith((".", ",", ";")) and len(words) > 6
    is_worded = sum(map(str.isalpha, text)) >= max(3, len(text) / 3)
    if len(words) > LONGEST_HEADING or is_sentence:
        level = 0
    elif not level and is_worded and (bold or text.isupper()) and ": " not in text:
        level = MINOR_HEADING
    return Text(text, level, locator)
