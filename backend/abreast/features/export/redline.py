"""A redline as a Word document whose changes can be accepted and rejected."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import count, groupby, pairwise

from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement

from abreast.features.export.exported import Exported, xml_safe
from abreast.features.export.word import element, new_document, saved
from abreast.features.redline.tracked import Fate, Piece, TrackedRow, TrackedTable, TrackedText

_TAGS = {"removed": "del", "added": "ins", "moved away": "moveFrom", "moved here": "moveTo"}
_CELL_TAGS = {"removed": "cellDel", "added": "cellIns"}
_TEXT_WIDTH = 9360
"""Between the page's margins, in twentieths of a point."""


def redline_docx(tracked: TrackedText) -> Exported:
    title = f"Redline of {tracked.before.name} to {tracked.after.name}"
    document = new_document(title)
    writer = _RevisionWriter(
        *(document.styles[name].style_id for name in ("Heading 2", "Table Grid"))
    )
    page_setup = document.element.body[-1]
    held: list[Piece] = []
    for part, following in pairwise([*tracked.parts, None]):
        made = []
        if isinstance(part, TrackedTable):
            # Word joins two tables that touch, and wants a paragraph after the last.
            made = [writer.table(part), *[element("p")] * (not isinstance(following, Piece))]
        elif part and part.text == "\n":
            made, held = writer.paragraph(held, part), []
        elif part:
            held.append(part)
        for block in made:
            page_setup.addprevious(block)
    return Exported.named(saved(document), title, "docx")


class _RevisionWriter:
    def __init__(self, heading_style: str, table_style: str) -> None:
        self._heading_style, self._table_style = heading_style, table_style
        self._ids = map(str, count(1))
        self._stamp = {"author": "Abreast", "date": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}

    def paragraph(self, pieces: Sequence[Piece], mark: Piece) -> list[BaseOxmlElement]:
        """If its mark moved too, the end of the move's range follows it: the mark is the end of
        the paragraph, and must lie inside that range (ISO 29500-1, 17.13.5.21)."""
        properties = element("pPr")
        if {piece.is_heading for piece in pieces if piece.text != " "} == {True}:
            properties.append(element("pStyle", val=self._heading_style))
        if mark.fate != "same":
            properties.append(element("rPr", self._revision(_TAGS[mark.fate])))
        runs = list(self._runs(pieces))
        range_end = [runs.pop()] if mark.move else []
        return [element("p", properties, *runs), *range_end]

    def table(self, table: TrackedTable) -> BaseOxmlElement:
        columns = len(table.rows[0].cells)
        width = str(_TEXT_WIDTH // columns)
        properties = element("tblStyle", val=self._table_style), element("tblW", w="0", type="auto")
        return element(
            "tbl",
            element("tblPr", *properties),
            element("tblGrid", *(element("gridCol", w=width) for _ in range(columns))),
            *(self._row(row, at == 0 and row.is_header) for at, row in enumerate(table.rows)),
        )

    def _row(self, row: TrackedRow, is_header: bool) -> BaseOxmlElement:
        properties = [element("tblHeader")] * is_header + self._tracked(row.fate, _TAGS)
        cells = (
            element(
                "tc",
                element("tcPr", *self._tracked(cell.fate, _CELL_TAGS)),
                *self.paragraph(cell.pieces, Piece(row.fate, "\n")),
            )
            for cell in row.cells
        )
        return element("tr", element("trPr", *properties), *cells)

    def _tracked(self, fate: Fate, tags: dict[str, str]) -> list[BaseOxmlElement]:
        return [] if fate == "same" else [self._revision(tags[fate])]

    def _revision(self, tag: str, *runs: BaseOxmlElement) -> BaseOxmlElement:
        return element(tag, *runs, id=next(self._ids), **self._stamp)

    def _runs(self, pieces: Sequence[Piece]) -> Iterator[BaseOxmlElement]:
        for _, group in groupby(pieces, key=lambda piece: (piece.fate, piece.move)):
            first, *rest = group
            text = element("delText" if first.fate == "removed" else "t")
            text.text = xml_safe("".join(piece.text for piece in (first, *rest)))
            text.set(qn("xml:space"), "preserve")
            run = element("r", text)
            if first.move:
                yield from self._move(first, run)
            else:
                yield run if first.fate == "same" else self._revision(_TAGS[first.fate], run)

    def _move(self, piece: Piece, run: BaseOxmlElement) -> Iterator[BaseOxmlElement]:
        """Word links the two ends of a move by the name of their ranges."""
        tag, id = _TAGS[piece.fate], next(self._ids)
        yield element(f"{tag}RangeStart", id=id, name=f"move{piece.move}", **self._stamp)
        yield self._revision(tag, run)
        yield element(f"{tag}RangeEnd", id=id)
