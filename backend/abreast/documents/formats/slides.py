"""PPTX: what each slide shows, from its title down."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from lxml.etree import _Element as Element
from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.exc import PythonPptxError
from pptx.oxml.ns import qn
from pptx.shapes.autoshape import Shape
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.shapes.picture import Picture
from pptx.table import Table
from pptx.text.text import TextFrame

from abreast.documents.formats.appearance import Omitted, in_font, raised, warnings_for
from abreast.documents.formats.blocks import (
    Block,
    BlockCell,
    BlockText,
    CellRow,
    ParsedFile,
    is_label,
    is_value,
    text_block,
)
from abreast.documents.formats.numbering import numeral
from abreast.documents.formats.package import damaged, is_on, open_package, whole
from abreast.documents.formats.tables import table_blocks
from abreast.documents.limits import FileLimits

LINE = 180_000
"""Half a centimetre, in Office's units. Shapes whose tops are nearer stand side by side."""
LARGE_PICTURE = 0.25
"""Of the slide. One this large may hold text, and a logo is smaller."""

_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE)
_NUMERALS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
}


def read_pptx(path: Path, limits: FileLimits) -> ParsedFile:
    with open_package(path, limits):
        return _read_slides(path)


def _read_slides(path: Path) -> ParsedFile:
    with path.open("rb") as file:
        try:
            deck = Presentation(file)
            slides = list(deck.slides)
        except (PythonPptxError, ValueError, LookupError) as error:
            raise damaged() from error
    reader = _SlideReader(deck.slide_width or 0, deck.slide_height or 0)
    blocks: list[Block] = []
    left_out: dict[str, list[str]] = {}
    for number, slide in enumerate(slides, 1):
        if not is_on(slide.element.get("show", "1")):
            left_out.setdefault("Hidden slides", []).append(str(number))
            continue
        own = list(reader.blocks(filter(reader.is_on_slide, slide.shapes)))
        # Each slide starts a page, and a heading of its own ends the section of the one before.
        if own and not (isinstance(own[0], BlockText) and own[0].level):
            own.insert(0, BlockText(f"Slide {number}", level=2))
        if own and isinstance(first := own[0], BlockText):
            blocks += [replace(first, level=2 if blocks else 1, new_page=True), *own[1:]]
        if reader.has_unread:
            left_out.setdefault("Charts, diagrams and large pictures", []).append(str(number))
            reader.has_unread = False
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        if notes and notes.text.strip():
            left_out.setdefault("Speaker's notes", []).append(str(number))
    warnings = [
        f"{what} were left out: slide{'s' * (len(numbers) > 1)} {', '.join(numbers)}."
        for what, numbers in left_out.items()
    ]
    return ParsedFile(blocks, (*warnings, *warnings_for(reader.omitted)))


class _SlideReader:
    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self.omitted: set[Omitted] = set()
        self.has_unread = False

    def is_on_slide(self, shape: BaseShape) -> bool:
        """Drafts are often parked beside it."""
        left, top, width, height = _box(shape)
        is_beyond = 0 < self._width <= left or 0 < self._height <= top
        if is_beyond or left + width < 0 or top + height < 0:
            self._leave_out(shape)
            return False
        return True

    def blocks(self, shapes: Iterable[BaseShape]) -> Iterator[Block]:
        for shape in _in_reading_order(shapes):
            if shape.element.xpath("*/p:cNvPr[@hidden='1' or @hidden='true']"):
                self._leave_out(shape)
            elif isinstance(shape, GroupShape):
                yield from self.blocks(shape.shapes)
            elif isinstance(shape, GraphicFrame) and shape.has_table:
                yield from table_blocks(list(self._rows(shape.table)))
            elif isinstance(shape, GraphicFrame):
                self.has_unread = True
            elif isinstance(shape, Picture):
                *_, width, height = _box(shape)
                self.has_unread |= width * height > LARGE_PICTURE * self._width * self._height
            elif isinstance(shape, Shape) and _role(shape) in _TITLES:
                if title := " ".join(line for line, _ in self._lines(shape.text_frame)):
                    yield text_block(title, level=2)
            elif isinstance(shape, Shape) and _role(shape) != PP_PLACEHOLDER.SLIDE_NUMBER:
                yield from (
                    text_block(line, 0, bold) for line, bold in self._lines(shape.text_frame)
                )

    def _leave_out(self, shape: BaseShape) -> None:
        if shape.element.xpath(".//a:t"):
            self.omitted.add(Omitted.HIDDEN)

    def _rows(self, table: Table) -> Iterator[CellRow]:
        for row in table.rows:
            cells = []
            for column, cell in enumerate(row.cells):
                if not cell.is_spanned and (lines := list(self._lines(cell.text_frame))):
                    text, bold = "\n".join(line for line, _ in lines), all(b for _, b in lines)
                    cells.append(
                        BlockCell(text, column, cell.span_width, bold, down=cell.span_height)
                    )
            yield cells

    def _lines(self, frame: TextFrame) -> Iterator[tuple[str, bool]]:
        """Each with whether it is bold. python-pptx tells nothing of striking or numbering."""
        counts: Counter[int] = Counter()
        for paragraph in frame.paragraphs:
            text, bold = "", True
            for run in paragraph._p.iterchildren(qn("a:r"), qn("a:fld"), qn("a:br")):
                own = "\n" if run.tag == qn("a:br") else self._run_text(run, text)
                bold &= not own.strip() or is_on(_setting(run, "b"))
                text += own
            if text.strip():
                mark = _mark(paragraph._p, paragraph.level, counts)
                yield from ((line, bold) for line in (mark + text).split("\n") if line.strip())

    def _run_text(self, run: Element, before: str) -> str:
        text = run.findtext(qn("a:t")) or ""
        if text.strip() and _setting(run, "strike") in ("sngStrike", "dblStrike"):
            self.omitted.add(Omitted.STRUCK)
            return ""
        if whole((_setting(run, "baseline") or "").removesuffix("%"), 0):
            return raised(text, before)
        is_symbol = any("\uf000" <= letter <= "\uf0ff" for letter in text)
        font = run.find(f"{qn('a:rPr')}/{qn('a:sym' if is_symbol else 'a:latin')}")
        return in_font(text, None if font is None else font.get("typeface"))


def _in_reading_order(shapes: Iterable[BaseShape]) -> Iterator[BaseShape]:
    """The title, then by lines. The file has them in the order in which they were drawn."""
    boxes = sorted(((_box(shape), shape) for shape in shapes), key=lambda own: own[0][1])
    places, line = [], None
    for (left, top, _, _), shape in boxes:
        line = top if line is None or top - line > LINE else line
        places.append(((_role(shape) not in _TITLES, line, left), shape))
    ordered = sorted(places, key=lambda own: own[0])
    lines = [[shape for _, shape in own] for _, own in groupby(ordered, lambda own: own[0][:2])]
    while lines:
        paired = _as_key_figures(*lines[:2]) if lines[1:] else []
        yield from paired or lines[0]
        del lines[: 1 + bool(paired)]


def _as_key_figures(upper: list[BaseShape], lower: list[BaseShape]) -> list[BaseShape]:
    """Key figures side by side, each with its name over or under it: each name, then its figure."""
    if not 1 < len(upper) == len(lower):
        return []
    for names, figures in ((upper, lower), (lower, upper)):
        pairs = list(zip(names, figures, strict=True))
        if all(
            is_label(_text(name))
            and is_value(_text(figure))
            and abs(_box(name)[0] - _box(figure)[0]) < max(_box(name)[2], _box(figure)[2]) / 2
            for name, figure in pairs
        ):
            return [shape for pair in pairs for shape in pair]
    return []


def _text(shape: BaseShape) -> str:
    return shape.text_frame.text.strip() if isinstance(shape, Shape) else ""


def _box(shape: BaseShape) -> tuple[int, int, int, int]:
    return shape.left or 0, shape.top or 0, shape.width or 0, shape.height or 0


def _role(shape: BaseShape) -> PP_PLACEHOLDER | None:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _setting(run: Element, name: str) -> str | None:
    properties = run.find(qn("a:rPr"))
    return None if properties is None else properties.get(name)


def _mark(paragraph: Element, level: int, counts: Counter[int]) -> str:
    """Its automatic number. A list starts again after any other paragraph of its level."""
    rule = paragraph.find(f"{qn('a:pPr')}/{qn('a:buAutoNum')}")
    for other in [other for other in counts if other >= level + (rule is not None)]:
        del counts[other]
    if rule is None:
        return ""
    counts[level] += 1
    scheme = rule.get("type", "")
    number = whole(rule.get("startAt"), 1) + counts[level] - 1
    text = numeral(number, _NUMERALS.get(scheme[:7], "decimal"))
    return "(" * scheme.endswith("Both") + text + (") " if "Paren" in scheme else ". ")
