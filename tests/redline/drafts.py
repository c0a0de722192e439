"""Drafts set in different layouts, and what Word would make of their tracked changes."""

import io
import tempfile
import textwrap
from pathlib import Path

import docx
import pymupdf
from docx.oxml.ns import qn

from abreast.documents.pdf import read_pdf
from abreast.retrieval.index import DocumentIndex


def draft(name, paragraphs, width=80, lines_a_page=45, font="helv", header="Draft"):
    """Lines of at most `width` letters, under a running header and over a page number."""
    lines = [line for text in paragraphs for line in (*textwrap.wrap(text, width), "")]
    document = pymupdf.open()
    for number, start in enumerate(range(0, len(lines) - 1, lines_a_page), 1):
        page = document.new_page()
        page.insert_text((72, 44), header, fontsize=8)
        page.insert_text((72, 90), lines[start : start + lines_a_page], fontname=font, fontsize=10)
        page.insert_text((72, 805), f"{name}, sheet {number}", fontsize=8)
    with tempfile.TemporaryDirectory() as folder:
        document.save(path := Path(folder, "draft.pdf"))
        return DocumentIndex(name, f"{name}.pdf", "", read_pdf(path).passages)


def accepted(content):
    return _paragraphs(content, dropped=("del", "moveFrom"))


def rejected(content):
    return _paragraphs(content, dropped=("ins", "moveTo"))


def _paragraphs(content, dropped):
    tags, text = [qn(f"w:{tag}") for tag in dropped], ""
    for paragraph in docx.Document(io.BytesIO(content)).element.body.iter(qn("w:p")):
        for run in paragraph.iter(qn("w:r")):
            text += "" if run.getparent().tag in tags else run[0].text
        is_joined = any(mark.tag in tags for mark in paragraph.xpath("w:pPr/w:rPr/*"))
        text += "" if is_joined else "\n"
    return text.splitlines()
