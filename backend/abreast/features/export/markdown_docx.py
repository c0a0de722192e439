"""Markdown as a Word document. Links, images and HTML are never made: they stay text."""

from collections.abc import Sequence

from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.shared import Pt
from docx.text.paragraph import Paragraph
from markdown_it.tree import SyntaxTreeNode

from abreast.features.export.exported import xml_safe
from abreast.features.export.markdown_tree import MARK, blocks, is_lead_in, table_lines
from abreast.features.export.word import QUIET, element, new_document, saved

_LIST_STYLES = ("List Bullet", "List Bullet 2", "List Bullet 3")
_UPRIGHT_COLUMNS = 5
"""With more, a column of an upright page is too narrow for a figure and its mark."""


def markdown_docx(markdown: str, title: str) -> bytes:
    document = new_document(title)
    add_markdown(document, markdown)
    return saved(document)


def add_markdown(document: Document, markdown: str, top_level: int = 1) -> None:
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
            run.font.size, run.font.color.rgb = Pt(8.5), QUIET
