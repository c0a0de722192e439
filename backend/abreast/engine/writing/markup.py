"""Markdown that cites. Whatever comes from a document or a user is escaped, and stays text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from abreast.documents.passage import Citation
from abreast.engine.compare.comparison import Column
from abreast.engine.overlap.decision import Decision
from abreast.engine.reading.cell import Cell

MARK = re.compile(r"(?<!\\)\[(Doc[A-Z]+):p(\d+)\]")
UNVERIFIED = "\n\n*Unverified: the documents do not confirm the paragraph above.*"

_SPECIAL = re.compile(
    r"[\\`*_\[\]<>|~]|&(?=#?\w+;)|^[#+-](?= )|^#|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )"
)
_LIVE_MARKUP = re.compile(r"\\.|(<|!(?=\[)|(?<=\])\()")
"""The start of HTML, an image or a link, unless it is escaped already."""


@dataclass(frozen=True)
class Paragraph:
    """Also its own JSON."""

    markdown: str
    citations: tuple[Citation, ...] = ()
    """One for each mark, in order."""
    flag: Decision | None = None
    verified: bool = True
    """Its figures and citations were computed from the documents, or checked against them."""
    doubts: tuple[str, ...] = ()
    """Why it is not verified."""


def escape(text: str) -> str:
    return _SPECIAL.sub(lambda found: "\\" + found[0], " ".join(text.split()))


def inert(markdown: str) -> str:
    """A language model may repeat a document's markup, and other viewers would act on it."""
    return _LIVE_MARKUP.sub(lambda found: "\\" * bool(found[1]) + found[0], markdown)


def pipe_table(header: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    """The entries are Markdown already."""
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *body])


def joined(*blocks: str) -> str:
    """Those that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, blocks))


def caution(text: str) -> str:
    return f"> {escape(text)}"


class Citer:
    """Writes marks such as [DocA:p5], and remembers their citations for the next paragraph."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns = {column.document_id: column for column in columns}
        self._pending: list[Citation] = []

    @property
    def document_ids(self) -> list[str]:
        return list(self._columns)

    def name(self, document_id: str) -> str:
        return escape(self._columns[document_id].name)

    def mark(self, citation: Citation | None) -> str:
        """With a space before it. Call it in the order in which the marks will be read."""
        if citation is None:
            return ""
        self._pending.append(citation)
        return f" [{self._columns[citation.document_id].tag}:p{citation.page}]"

    def marks(self, cells: Iterable[Cell]) -> str:
        return "".join(self.mark(cell.citation) for cell in cells)

    def paragraph(self, *sentences: str) -> Paragraph:
        citations, self._pending = tuple(self._pending), []
        return Paragraph(" ".join(filter(None, sentences)), citations)
