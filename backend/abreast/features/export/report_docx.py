"""A paper as a Word document, with styles to restyle it by and contents that Word can update."""

from collections.abc import Sequence

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.shared import Inches, Pt
from docx.text.paragraph import Paragraph
from lxml.etree import _Element

from abreast.features.export.exported import xml_safe
from abreast.features.export.markdown_docx import add_markdown
from abreast.features.export.paper import CONTENTS, Paper
from abreast.features.export.word import QUIET, element, new_document, saved

_LEVELS = {"Heading1": 1, "Heading2": 2}
_SMALL = Pt(9)


def paper_docx(paper: Paper) -> bytes:
    document = new_document(paper.title)
    _add_styles(document)
    document.add_paragraph(xml_safe(paper.title), "Title")
    document.add_paragraph(xml_safe(paper.byline), "Byline")
    _add_part(document, paper.front, "Key")
    body = _add_part(document, paper.body)
    appendix = _add_part(document, paper.appendix, "Bibliography")
    if headings := [paragraph for paragraph in body if _style(paragraph) in _LEVELS]:
        _add_contents(body[0], headings + appendix[:1])
        for first in (body[0], *appendix[:1]):
            first.paragraph_format.page_break_before = True
    footer = document.sections[0].footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    _start_field(footer, "PAGE")
    _add_field_mark(footer, "end")
    return saved(document)


def _add_styles(document: Document) -> None:
    styles = document.styles
    styles["Title"].font.size = Pt(22)
    styles["Heading 1"].font.size = Pt(16)
    for name in ("Heading 1", "Heading 2", "TOC Heading"):
        styles[name].paragraph_format.space_after = Pt(6)
    for name in ("Byline", "Key", "Bibliography", "toc 1", "toc 2"):
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = styles["Normal"]
        style.paragraph_format.space_after = Pt(0 if name.startswith("toc") else 4)
        if name.startswith("toc"):
            stops = style.paragraph_format.tab_stops
            stops.add_tab_stop(Inches(6.5), WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.DOTS)
        else:
            style.font.size = _SMALL
    styles["Byline"].font.color.rgb = QUIET
    styles["Quote"].paragraph_format.space_before = Pt(8)
    styles["Bibliography"].paragraph_format.left_indent = Inches(0.2)
    styles["toc 1"].font.bold = True
    styles["toc 1"].paragraph_format.space_before = Pt(4)
    styles["toc 2"].paragraph_format.left_indent = Inches(0.2)


def _add_part(document: Document, markdown: str, item_style: str = "") -> list[Paragraph]:
    """The title has a style of its own, so a chapter is Heading 1."""
    before = len(document.paragraphs)
    add_markdown(document, markdown, top_level=2)
    added = document.paragraphs[before:]
    for paragraph in added:
        if item_style and _style(paragraph) == "ListBullet":
            paragraph.style = item_style
    return added


def _add_contents(body: Paragraph, headings: Sequence[Paragraph]) -> None:
    """Only Word knows the page numbers, and asking it to add them on opening shows a warning."""
    body.insert_paragraph_before(CONTENTS, "TOC Heading")
    for number, heading in enumerate(headings):
        anchor = f"_Toc{number:08}"
        _add(heading._p, "bookmarkStart", id=str(number), name=anchor)
        _add(heading._p, "bookmarkEnd", id=str(number))
        entry = body.insert_paragraph_before(style=f"toc {_LEVELS[_style(heading)]}")
        if number == 0:
            _start_field(entry, r'TOC \o "1-2" \h \z')
        _add(entry._p, "hyperlink", anchor=anchor).append(entry.add_run(heading.text)._r)
    _add_field_mark(entry, "end")


def _start_field(paragraph: Paragraph, instruction: str) -> None:
    _add_field_mark(paragraph, "begin")
    _add(paragraph.add_run()._r, "instrText").text = instruction
    _add_field_mark(paragraph, "separate")


def _add_field_mark(paragraph: Paragraph, kind: str) -> None:
    _add(paragraph.add_run()._r, "fldChar", fldCharType=kind)


def _add(parent: _Element, tag: str, **attributes: str) -> _Element:
    parent.append(child := element(tag, **attributes))
    return child


def _style(paragraph: Paragraph) -> str:
    """Its id, since finding its name takes a search of all styles."""
    return paragraph._p.style or ""
