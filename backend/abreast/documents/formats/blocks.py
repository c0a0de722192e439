"""What every format is read into before it has pages, and what the text of a table's cell is."""

import re
from dataclasses import dataclass

from abreast.documents.formats.appearance import TICKED, UNTICKED
from abreast.documents.pdf.paragraphs import LONGEST_HEADING
from abreast.text.numbers import RECENT_YEAR, SHORT_FISCAL_YEAR, is_figure, standing_alone

MINOR_HEADING = 4
"""The level of a heading that only its looks mark as one."""


LONGEST_LABEL = 10
"""In words. A longer cell that is alone in its row is a note."""

LABEL_COLUMN = re.compile(
    r"(?:line )?items?|field(?: name)?|label|key|name|metric|measure|parameter|attribute|property"
    r"|question|topic|term|account|line|description",
    re.I,
)
VALUE_COLUMN = re.compile(
    r"(?:values?|amounts?|details?|description|terms?|answer|response|entry|figure)(?: \(.*\))?",
    re.I,
)
_PERIOD = re.compile(f"{standing_alone(RECENT_YEAR)}|{SHORT_FISCAL_YEAR}", re.I)
_AMOUNT = re.compile(r"\(?-?(?:[$€£¥]|[A-Z]{3} )\s?\(?-?[1-9]")
_OPENS_WITH_WORD = re.compile(r"[^\W\d_]\S")
_TOTAL = re.compile(r"(?:grand |sub-? ?)?totals?\b|sum(?:me)?\b|gesamt", re.I)
_SIGN = r"(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF|CAD|AUD|JPY|INR|CNY|SEK|NOK|DKK|PLN)"
_SCALE = r"(?:['’]?000s?|k|mm?|bn|thousands?|millions?|billions?)"
_UNIT = re.compile(
    rf"(?:in )?(?:{_SIGN}(?: ?(?:in )?{_SCALE})?|{_SCALE}(?: ?{_SIGN})?|%|#|percent|no\.|count"
    r"|units?|number|qty|pcs|each|text|date|name|[dmy]{2,4}(?:[./-][dmy]{1,4}){1,2}|dollars|euros"
    r"|(?:hour|day|week|month|year|yr|hr)s?|sq\.? ?(?:ft|m)|sf|m[2²3³]|[kcm]?[gm]|lbs?|k?Wh?|°[CF])"
    r"(?: ?(?:/|per |p\.) ?[\w.²]+)?|per \w+|[(\[][^\d()\[\]]{1,12}[)\]]",
    re.I,
)


@dataclass(frozen=True)
class BlockText:
    text: str
    level: int = 0
    """0 for a paragraph, 1 for the largest heading."""
    locator: str = ""
    new_page: bool = False


@dataclass(frozen=True)
class BlockCell:
    """One filled cell of a table."""

    text: str
    column: int
    span: int = 1
    bold: bool = False
    locator: str = ""
    down: int = 1
    """The rows that it is merged over."""
    inner: tuple["Block", ...] = ()
    """The blocks that `text` was made of, in a format whose cells hold any."""

    @property
    def holds_table(self) -> bool:
        """Options that a table lines up are still the answer to the cell beside them."""
        return any(
            not row[0].text.startswith((TICKED, UNTICKED))
            for block in self.inner
            if isinstance(block, BlockTable)
            for row in block.rows
        )


CellRow = list[BlockCell]


@dataclass(frozen=True)
class BlockTable:
    header: list[CellRow]
    rows: list[CellRow]


Block = BlockText | BlockTable


@dataclass(frozen=True)
class ParsedFile:
    blocks: list[Block]
    warnings: tuple[str, ...] = ()


def filled_cell(blocks: list[Block], column: int, span: int, bold: bool) -> BlockCell | None:
    """The cell that holds these, if there are any."""
    lines: list[str] = []
    for block in blocks:
        if isinstance(block, BlockText):
            lines.append(block.text)
        else:
            lines += (" ".join(cell.text for cell in row) for row in block.header + block.rows)
    return BlockCell("\n".join(lines), column, span, bold, inner=tuple(blocks)) if lines else None


def text_block(text: str, level: int = 0, bold: bool = False, locator: str = "") -> BlockText:
    """Contracts give whole clauses a heading's style, and mark real headings by capitals."""
    words = text.split()
    text = " ".join(words)
    is_sentence = text.endswith((".", ",", ";")) and len(words) > 6
    is_worded = sum(map(str.isalpha, text)) >= max(3, len(text) / 3)
    if len(words) > LONGEST_HEADING or is_sentence:
        level = 0
    elif not level and is_worded and (bold or text.isupper()) and ": " not in text:
        level = MINOR_HEADING
    return BlockText(text, level, locator)


def is_value(text: str) -> bool:
    """A figure that names no period."""
    return (is_figure(text) or bool(_AMOUNT.match(text))) and not is_period(text)


def is_period(text: str) -> bool:
    return bool(_PERIOD.search(text))


def is_label(text: str) -> bool:
    is_short = len(text.split(maxsplit=LONGEST_LABEL)) <= LONGEST_LABEL
    return is_short and bool(_OPENS_WITH_WORD.match(text)) and not is_value(text)


def is_total(text: str) -> bool:
    return bool(_TOTAL.match(text))


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text) or _UNIT.fullmatch(text.strip("()[]")))
