"""Typeset the sample PDFs from source/: `.venv/bin/python sample_docs/make.py [FOLDER]`.

Each <section> of a source file starts a page. Its class may be "cover", or "columns" for two
columns under its opening lines.
"""

import io
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import pymupdf

HERE = Path(__file__).parent
SOURCE = HERE / "source"
NOTICE = "Fictional sample. All names and figures are invented."

PAPER = pymupdf.paper_rect("letter")
BODY = pymupdf.Rect(60, 72, 552, 724)
GROUND = 430
COVER_TEXT_TOP = 470
GUTTER = 26
BLOCK_GAP = 10

Colour = tuple[float, float, float]
GREY: Colour = (0.36, 0.40, 0.43)
WHITE: Colour = (1, 1, 1)


@dataclass(frozen=True)
class Look:
    colour: Colour
    buildings: tuple[tuple[int, int], ...] = ()
    """The cover drawing, as the bays and floors of each building."""


LOOKS = {
    "Property_A": Look((0.11, 0.21, 0.34), ((3, 3), (10, 6), (3, 4))),
    "Property_B": Look((0.59, 0.26, 0.12), ((4, 3), (4, 3), (4, 3), (4, 3))),
    "Property_C": Look((0.09, 0.35, 0.29), ((5, 3), (6, 4), (5, 3))),
    "Lease_v1": Look(GREY),
    "Lease_v2": Look(GREY),
}


def inside(tag: str, html: str) -> str:
    return html.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


@dataclass(frozen=True)
class Block:
    """A subheading with its text. It is set whole, because a Story that breaks can lose lines."""

    html: str
    css: str

    def height(self, width: float) -> float:
        more, filled = pymupdf.Story(self.html, self.css).place((0, 0, width, BODY.height))
        if more:
            raise ValueError(f"Add a subheading: {self.html[:60]!r} is longer than a page.")
        return float(filled[3])

    def draw(self, device: object, x: float, y: float, width: float) -> float:
        """Return the height on the page at which the next block starts."""
        story = pymupdf.Story(self.html, self.css)
        story.place((x, y, x + width, y + BODY.height))
        story.draw(device)
        return y + self.height(width) + BLOCK_GAP


def blocks_of(html: str, css: str) -> list[Block]:
    return [Block(part, css) for part in re.split("(?=<h3>)", html) if part.strip()]


def set_flowing(writer: pymupdf.DocumentWriter, blocks: list[Block], top: float) -> None:
    device, y = writer.begin_page(PAPER), top
    for block in blocks:
        if y + block.height(BODY.width) > BODY.y1:
            writer.end_page()
            device, y = writer.begin_page(PAPER), BODY.y0
        y = block.draw(device, BODY.x0, y, BODY.width)
    writer.end_page()


def set_columns(writer: pymupdf.DocumentWriter, blocks: list[Block]) -> None:
    header, *text = blocks
    device = writer.begin_page(PAPER)
    top = header.draw(device, BODY.x0, BODY.y0, BODY.width) + BLOCK_GAP
    width = (BODY.width - GUTTER) / 2
    heights = [block.height(width) for block in text]
    cut = min(range(len(text)), key=lambda at: abs(sum(heights[:at]) - sum(heights[at:])))
    for x, column in ((BODY.x0, text[:cut]), (BODY.x1 - width, text[cut:])):
        y = top
        for block in column:
            y = block.draw(device, x, y, width)
    writer.end_page()


def draw_cover(page: pymupdf.Page, look: Look) -> None:
    bay, floor, gap = 26, 40, 14
    page.draw_rect((0, 0, PAPER.width, GROUND), color=None, fill=look.colour)
    page.draw_circle((490, 105), 42, color=None, fill=WHITE, fill_opacity=0.25)
    x = (PAPER.width - sum(bays * bay + 10 + gap for bays, _ in look.buildings) + gap) / 2
    for bays, floors in look.buildings:
        top, right = GROUND - floors * floor - 18, x + bays * bay + 10
        page.draw_rect((x, top, right, GROUND), color=None, fill=WHITE, fill_opacity=0.22)
        windows = page.new_shape()
        for column in range(bays):
            for row in range(floors):
                left, upper = x + 11 + column * bay, top + 16 + row * floor
                windows.draw_rect((left, upper, left + 14, upper + 24))
        windows.finish(color=None, fill=WHITE, fill_opacity=0.7)
        windows.commit()
        x = right + gap


def draw_margins(page: pymupdf.Page, number: int, look: Look) -> None:
    page.draw_line((BODY.x0, 740), (BODY.x1, 740), color=look.colour, width=0.6)
    page.insert_text((BODY.x0, 754), NOTICE, fontsize=8, color=GREY)
    label = f"Page {number}"
    left = BODY.x1 - pymupdf.get_text_length(label, fontsize=8)
    page.insert_text((left, 754), label, fontsize=8, color=GREY)
    if look.buildings:
        page.draw_rect((0, 0, PAPER.width, 22), color=None, fill=look.colour)


def typeset(name: str) -> bytes:
    html = (SOURCE / f"{name}.html").read_text(encoding="utf-8")
    css = (SOURCE / "base.css").read_text(encoding="utf-8") + inside("style", html)
    buffer = io.BytesIO()
    writer = pymupdf.DocumentWriter(buffer)
    for layout, section in re.findall(r'<section(?: class="(\w+)")?>(.*?)</section>', html, re.S):
        blocks = blocks_of(section, css)
        if layout == "columns":
            set_columns(writer, blocks)
        else:
            set_flowing(writer, blocks, COVER_TEXT_TOP if layout == "cover" else BODY.y0)
    writer.close()

    look = LOOKS[name]
    with pymupdf.open(stream=buffer.getvalue()) as document:
        if look.buildings:
            draw_cover(document[0], look)
        for number, page in enumerate(document.pages(), start=1):
            draw_margins(page, number, look)
        document.set_metadata({"title": inside("title", html), "subject": NOTICE})
        document.subset_fonts()
        # With no dates and no random id, the same sources give the same bytes.
        return bytes(document.tobytes(garbage=4, deflate=True, use_objstms=True, no_new_id=True))


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE
    for name in LOOKS:
        (folder / f"{name}.pdf").write_bytes(typeset(name))
