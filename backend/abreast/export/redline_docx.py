"""A redline as a Word document whose changes can be accepted and rejected."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import count, groupby

from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement

from abreast.export.exported import Exported, xml_safe
from abreast.export.word import element, new_document, saved
from abreast.redline.tracked import Piece, TrackedText

_TAGS = {"removed": "del", "added": "ins", "moved away": "moveFrom", "moved here": "moveTo"}


def redline_docx(tracked: TrackedText) -> Exported:
    title = f"Redline of {tracked.before.name} to {tracked.after.name}"
    document = new_document(title)
    heading_style = document.styles["Heading 2"].style_id
    revisions = _Revisions()
    page_setup = document.element.body[-1]
    for pieces, mark in _paragraphs(tracked.pieces):
        paragraph = element("p")
        properties = element("pPr")
        if all(piece.is_heading for piece in pieces if piece.text != " "):
            properties.append(element("pStyle", val=heading_style))
        if mark.fate != "same":
            properties.append(element("rPr", revisions.revision(mark)))
        paragraph.extend([properties, *revisions.runs(pieces)])
        page_setup.addprevious(paragraph)
    return Exported.named(saved(document), title, "docx")


def _paragraphs(pieces: Sequence[Piece]) -> Iterator[tuple[list[Piece], Piece]]:
    """Each with the break that ends it."""
    held: list[Piece] = []
    for piece in pieces:
        if piece.text != "\n":
            held.append(piece)
        elif held:
            yield held, piece
            held = []


class _Revisions:
    def __init__(self) -> None:
        self._ids = map(str, count(1))
        self._stamp = {"author": "Abreast", "date": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}

    def revision(self, piece: Piece, *runs: BaseOxmlElement) -> BaseOxmlElement:
        return element(_TAGS[piece.fate], *runs, id=next(self._ids), **self._stamp)

    def runs(self, pieces: Sequence[Piece]) -> Iterator[BaseOxmlElement]:
        for _, group in groupby(pieces, key=lambda piece: (piece.fate, piece.move)):
            first, *rest = group
            text = element("delText" if first.fate == "removed" else "t")
            text.text = xml_safe("".join(piece.text for piece in (first, *rest)))
            text.set(qn("xml:space"), "preserve")
            run = element("r", text)
            if first.move:
                yield from self._move(first, run)
            else:
                yield run if first.fate == "same" else self.revision(first, run)

    def _move(self, piece: Piece, run: BaseOxmlElement) -> Iterator[BaseOxmlElement]:
        """Word links the two ends of a move by the name of their ranges."""
        tag, id = _TAGS[piece.fate], next(self._ids)
        yield element(f"{tag}RangeStart", id=id, name=f"move{piece.move}", **self._stamp)
        yield self.revision(piece, run)
        yield element(f"{tag}RangeEnd", id=id)
