"""Word documents, from Markdown. Links, images and HTML are never made: they stay text."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import cast

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph
from lxml.etree import _Element
from markdown_it.tree import SyntaxTreeNode

from abreast.features.export.exported import ReportParts, xml_safe
from abreast.features.export.markdown import CONTENTS, MARK, blocks, is_lead_in, table_lines

_QUIET = RGBColor(0x66, 0x6C, 0x72)
_TITLE_LENGTH = 255
"""The most that a document's properties may hold."""
_LIST_STYLES = ("List Bullet", "List Bullet 2", "List Bullet 3")
_UPRIGHT_COLUMNS = 5
"""With more, a column of an upright page is too narrow for a figure and its mark."""
_LEVELS = {"Heading1": 1, "Heading2": 2}
_SMALL = Pt(9)


def markdown_docx(markdown: str, title: str) -> bytes:
    document = new_document(title)
    _add_markdown(document, markdown)
    return saved(document)


def report_docx(report: ReportParts) -> bytes:
    """With styles to restyle it by, and contents that Word can update."""
    document = new_document(report.title)
    _add_styles(document)
    document.add_paragraph(xml_safe(report.title), "Title")
    document.add_paragraph(xml_safe(report.byline), "Byline")
    _add_part(document, report.front, "Key")
    body = _add_part(document, report.body)
    appendix = _add_part(document, report.appendix, "Bibliography")
    if headings := [paragraph for paragraph in body if _style(paragraph) in _LEVELS]:
        _add_contents(body[0], headings + appendix[:1])
        for first in (body[0], *appendix[:1]):
            first.paragraph_format.page_break_before = True
    footer = document.sections[0].footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    _start_field(footer, "PAGE")
    _add_field_mark(footer, "end")
    return saved(document)


def new_document(title: str) -> Document:
    document = docx.Document()
    properties = document.core_properties
    properties.title = xml_safe(title)[:_TITLE_LENGTH]
    properties.author, properties.comments = "Abreast", ""
    properties.created = properties.modified = datetime.now(UTC)
    document.styles["Normal"].font.name = "Calibri"
    page = document.sections[0]
    page.left_margin = page.right_margin = Inches(1)
    return document


def saved(document: Document) -> bytes:
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def element(tag: str, *children: BaseOxmlElement, **attributes: str) -> BaseOxmlElement:
    made = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})
    made.extend(children)
    return cast(BaseOxmlElement, made)


def _add_markdown(document: Document, markdown: str, top_level: int = 1) -> None:
    """A heading of `top_level` becomes Heading 1."""
    for block in blocks(markdown):
        if block.type == "heading":
            _add_text(document.add_heading(level=max(int(block.tag[1]) - top_level, 0) + 1), block)
        else:
            _add_block(document, block)


def _add_block(document: Document, node: SyntaxTreeNode, style: str | None = None) -> None:
    match node.type:
        case "heading":
            _add_text(document.add_heading(level=int(node.tag[1])), node)
        case "paragraph":
            paragraph = document.add_paragraph(style=style)
            _add_text(paragraph, node)
            if is_lead_in(node):
                paragraph.paragraph_format.keep_with_next = True
        case "blockquote":
            for child in node.children:
                _add_block(document, child, "Quote")
        case "bullet_list" | "ordered_list":
            _add_list(document, node)
        case "table":
            _add_table(document, table_lines(node))
        case "fence" | "code_block":
            _add_words(document.add_paragraph(), node.content.rstrip(), {"code_inline"})


def _add_list(document: Document, node: SyntaxTreeNode) -> None:
    """Numbers are typed, because Word's own would run on from one list to the next."""
    depth = min(node.level // 2, len(_LIST_STYLES) - 1)
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        parts = item.children
        if node.type == "ordered_list" and parts and parts[0].type == "paragraph":
            _add_text(document.add_paragraph(f"{number}.\t", "List"), parts[0])
            parts = parts[1:]
        for block in parts:
            _add_block(document, block, _LIST_STYLES[depth])


def _add_table(document: Document, lines: Sequence[SyntaxTreeNode]) -> None:
    columns, page = len(lines[0].children), document.sections[0]
    if columns > _UPRIGHT_COLUMNS and page.orientation != WD_ORIENT.LANDSCAPE:
        page.orientation = WD_ORIENT.LANDSCAPE
        page.page_width, page.page_height = page.page_height, page.page_width
    table = document.add_table(len(lines), columns, "Light List Accent 1")
    for row, line in zip(table.rows, lines, strict=True):
        for cell, entry in zip(row.cells, line.children, strict=True):
            _add_text(cell.paragraphs[0], entry)
    # The header comes again on each page.
    table.rows[0]._tr.get_or_add_trPr().append(element("tblHeader"))
    document.add_paragraph()


def _add_text(paragraph: Paragraph, node: SyntaxTreeNode, *within: str) -> None:
    text = {"softbreak": " ", "hardbreak": "\n"}.get(node.type)
    if node.type in ("text", "code_inline"):
        text = node.content
    if text:
        _add_words(paragraph, text, {*within, node.type})
    for child in node.children:
        _add_text(paragraph, child, *within, node.type)


def _add_words(paragraph: Paragraph, text: str, within: set[str]) -> None:
    for part in filter(None, MARK.split(xml_safe(text))):
        run = paragraph.add_run(part)
        run.bold, run.italic = "strong" in within or None, "em" in within or None
        if "code_inline" in within:
            run.font.name = "Consolas"
        elif MARK.fullmatch(part):
            run.font.size, run.font.color.rgb = Pt(8.5), _QUIET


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
    styles["Byline"].font.color.rgb = _QUIET
    styles["Quote"].paragraph_format.space_before = Pt(8)
    styles["Bibliography"].paragraph_format.left_indent = Inches(0.2)
    styles["toc 1"].font.bold = True
    styles["toc 1"].paragraph_format.space_before = Pt(4)
    styles["toc 2"].paragraph_format.left_indent = Inches(0.2)


def _add_part(document: Document, markdown: str, item_style: str = "") -> list[Paragraph]:
    """The title has a style of its own, so a chapter is Heading 1."""
    before = len(document.paragraphs)
    _add_markdown(document, markdown, top_level=2)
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
