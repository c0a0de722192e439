"""Markdown as the Word and PDF writers read it. Links, images and HTML stay text."""

import re

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from abreast.features.export.exported import xml_safe

CONTENTS = "Contents"
LISTED_HEADINGS = ("h2", "h3")
MARK = re.compile(r"(\[Doc[A-Z]+:p\d+\])")

_READER = MarkdownIt("commonmark", {"html": False}).enable("table")
_READER.disable(["link", "image", "autolink", "reference"])


def blocks(markdown: str) -> list[SyntaxTreeNode]:
    return SyntaxTreeNode(_READER.parse(markdown)).children


def table_lines(table: SyntaxTreeNode) -> list[SyntaxTreeNode]:
    """The header first."""
    return [line for part in table.children for line in part.children]


def plain_text(node: SyntaxTreeNode) -> str:
    parts = (part.content for part in node.walk() if part.type in ("text", "code_inline"))
    return xml_safe("".join(parts))


def is_lead_in(node: SyntaxTreeNode) -> bool:
    """A paragraph that is all bold heads what follows it."""
    parts = node.children[0].children if node.type == "paragraph" else []
    return [part.type for part in parts if part.type != "text" or part.content] == ["strong"]


def as_html(node: SyntaxTreeNode) -> str:
    return xml_safe(_READER.renderer.render(node.to_tokens(), _READER.options, {}))
