"""What every Word file starts from, and its raw elements."""

import io
from datetime import UTC, datetime
from typing import cast

import docx
from docx.document import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Inches, RGBColor

from abreast.features.export.exported import xml_safe

QUIET = RGBColor(0x66, 0x6C, 0x72)
_TITLE_LENGTH = 255
"""The most that a document's properties may hold."""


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
