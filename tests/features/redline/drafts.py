"""Drafts set in different layouts, and what Word would make of their tracked changes."""

import io
import tempfile
import textwrap
from pathlib import Path

import docx
import pymupdf
from docx.oxml.ns import qn

from abreast.documents.library.index import DocumentIndex
from abreast.documents.pdf.reader import read_pdf
from tests.documents.reading import read_file


def draft(name, paragraphs, width=80, lines_a_page=45, font="helv", header="Draft"):
    """Lines of at most `width` letters, under a running header and over a page number."""
    lines = [line for text in paragraphs for line in (*textwrap.wrap(text, width), "")]
    document = pymupdf.open()
    for number, start in enumerate(range(0, len(lines) - 1, lines_a_page), 1):
        page = document.new_page()
        page.insert_text((72, 44), header, fontsize=8)
        page.insert_text((72, 90), lines[start : start + lines_a_page], fontname=font, fontsize=10)
        page.insert_text((72, 805), f"{name}, sheet {number}", fontsize=8)
    return _read(name, document)


def word_file(name, *blocks):
    """A text is a paragraph, and a list of rows a table."""
    made = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            made.add_paragraph(block)
            continue
        table = made.add_table(len(block), len(block[0]))
        for row, texts in zip(table.rows, block, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    with tempfile.TemporaryDirectory() as folder:
        made.save(path := Path(folder, "draft.docx"))
        return DocumentIndex(name, f"{name}.docx", "", read_file(path).passages)


def placed(name, *pages):
    """Each page is a list of (x, y, text) or (x, y, text, size), in points."""
    document = pymupdf.open()
    for texts in pages:
        page = document.new_page()
        for x, y, text, *size in texts:
            page.insert_text((x, y), text, fontsize=size[0] if size else 11)
    return _read(name, document)


def _read(name, document):
    with tempfile.TemporaryDirectory() as folder:
        document.save(path := Path(folder, "draft.pdf"))
        return DocumentIndex(name, f"{name}.pdf", "", read_pdf(path).passages)


def accepted(content):
    return _blocks(content, dropped=("del", "moveFrom", "cellDel"))


def rejected(content):
    return _blocks(content, dropped=("ins", "moveTo", "cellIns"))


def _blocks(content, dropped):
    """As `word_file` takes them."""
    tags, blocks, text = [qn(f"w:{tag}") for tag in dropped], [], ""

    def stays(element, marks):
        return not any(mark.tag in tags for mark in element.xpath(marks))

    def text_of(element):
        runs = element.iter(qn("w:r"))
        return "".join(run[0].text for run in runs if run.getparent().tag not in tags)

    for block in docx.Document(io.BytesIO(content)).element.xpath("w:body/w:p | w:body/w:tbl"):
        if block.tag == qn("w:p"):
            text += text_of(block)
            if stays(block, "w:pPr/w:rPr/*"):
                blocks, text = blocks + [text] * bool(text), ""
        elif rows := [row for row in block.tr_lst if stays(row, "w:trPr/*")]:
            assert not text, "A paragraph cannot run on into a table."
            cells = ([cell for cell in row.tc_lst if stays(cell, "w:tcPr/*")] for row in rows)
            blocks.append([list(map(text_of, row)) for row in cells])
    assert not text
    return blocks
