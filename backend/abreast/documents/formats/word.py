"""DOCX. python-docx passes over tracked insertions and clause numbers, so this reads the XML."""

import email
import io
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from abreast.documents.formats.appearance import (
    TICKED,
    TRACKED,
    UNTICKED,
    Omitted,
    box,
    in_font,
    raised,
    warnings_for,
)
from abreast.documents.formats.blocks import (
    Block,
    BlockTable,
    BlockText,
    CellRow,
    ParsedFile,
    filled_cell,
    text_block,
)
from abreast.documents.formats.decoding import read_decoded
from abreast.documents.formats.numbering import Numbering
from abreast.documents.formats.package import is_on, open_package, read_part, setting, whole
from abreast.documents.formats.plain import read_plain
from abreast.documents.formats.registry import WORD_BODY
from abreast.documents.formats.rtf import read_rtf
from abreast.documents.formats.tables import table_blocks
from abreast.documents.formats.web import read_html
from abreast.documents.formats.word_styles import Look, Styles
from abreast.documents.limits import UNLIMITED, FileLimits
from abreast.errors import UnreadableError

MOST_INSERTED_BYTES = 20 * 2**20
"""Of all the files inserted in one, unpacked: the limit on its own size cannot see into them."""
MOST_INSERTED_DEPTH = 3
LARGE_PICTURE = 8 * 914_400**2
"""Eight square inches, in Office's units. A logo or a signature is smaller."""

_BODY = re.compile(WORD_BODY)
_MARGINS = re.compile(r"word/(?:footnotes|endnotes|header\d*|footer\d*)\.xml")
# Fallback repeats a text box for older programs.
_GONE = ("del", "moveFrom", "Fallback")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PAGE_NUMBER = re.compile(r"\W*+(?:page)?\s*+\d*+(?:\s*+of\s*+\d*+)?\W*+", re.I)
_PROMPT = re.compile(r"\W*(?:click|choose|enter|select|type)\b", re.I)
_MIME_HEADER = re.compile(rb"^MIME-Version:", re.I | re.M)


def read_docx(path: Path, limits: FileLimits) -> ParsedFile:
    """The body, then the notes, headers and footers, each once."""
    with open_package(path, limits) as archive:
        return _DocxReader(archive, _Inserts()).parse()


class _DocxReader:
    def __init__(self, archive: ZipFile, inserts: "_Inserts") -> None:
        self._archive = archive
        self._inserts = inserts
        self._name = next(filter(_BODY.fullmatch, archive.namelist()))
        self._body = read_part(archive, self._name)
        self._styles = Styles(read_part(archive, "word/styles.xml"), self._body)
        self._numbering = Numbering(read_part(archive, "word/numbering.xml"))
        self._links: dict[str | None, str] = {}
        self._omitted: set[Omitted] = set()
        self._warnings: list[str] = []

    def parse(self) -> ParsedFile:
        blocks = list(self._part(self._name, self._body))
        known = {block for block in blocks if isinstance(block, BlockText)}
        gone = set(self._unmarked_notes())
        tables: set[str] = set()
        for name in sorted(filter(_MARGINS.fullmatch, self._archive.namelist())):
            part = read_part(self._archive, name)
            part[:] = [note for note in part if (note.tag, note.get("id")) not in gone]
            for block in self._part(name, part):
                if isinstance(block, BlockTable):
                    blocks += [block] * (repr(block) not in tables)
                    tables.add(repr(block))
                elif block not in known and not _PAGE_NUMBER.fullmatch(block.text):
                    blocks.append(block)
                    known.add(block)
        warnings = (*self._warnings, *warnings_for(self._omitted), *_unread_objects(self._body))
        return ParsedFile(blocks, tuple(dict.fromkeys(warnings)))

    def _part(self, name: str, part: Element) -> Iterator[Block]:
        if next(part.iter("ins", "del", "moveFrom", "cellDel"), None) is not None:
            self._warnings.append(TRACKED)
        links = read_part(self._archive, f"word/_rels/{posixpath.basename(name)}.rels")
        self._links = {link.get("Id"): link.get("Target", "") for link in links}
        for control in list(part.iter("sdt")):
            _fill_in(control)
        return self._blocks(part)

    def _unmarked_notes(self) -> Iterator[tuple[str, str | None]]:
        """A note goes with the text that holds its mark."""
        for mark in self._body.iter("footnoteReference", "endnoteReference"):
            run, paragraph = mark.getparent(), next(mark.iterancestors("p"), None)
            if run is not None and paragraph is not None:
                is_deleted = next(mark.iterancestors("del"), None) is not None
                if is_deleted or next(self._styles.looks(paragraph, [run])).omitted:
                    yield str(mark.tag).removesuffix("Reference"), mark.get("id")

    def _blocks(self, parent: Element) -> Iterator[Block]:
        carried: list[tuple[Element, Look]] = []
        for element in _within(parent, "p", "tbl", "altChunk"):
            if element.tag == "tbl":
                yield from table_blocks(self._rows(element))
            elif element.tag == "altChunk":
                inserted = self._inserts.read(self._archive, self._links.get(element.get("id"), ""))
                self._warnings += inserted.warnings
                yield from inserted.blocks
            else:
                runs = list(_within(element, "r"))
                carried += zip(runs, self._styles.looks(element, runs), strict=True)
                # A paragraph whose end was deleted runs into the next, and takes no number.
                if all(element.find(f"pPr/rPr/{gone}") is None for gone in _GONE):
                    yield from self._paragraph(element, carried)
                    carried = []
        if carried:
            yield from self._paragraph(parent, carried)

    def _paragraph(self, paragraph: Element, runs: list[tuple[Element, Look]]) -> Iterator[Block]:
        sources = self._styles.of_paragraph(paragraph)
        text, bold = self._text(runs)
        list_id, depth = (_inherited(sources, f"pPr/numPr/{name}") for name in ("numId", "ilvl"))
        number = ""
        if list_id and (text or not self._is_hidden(paragraph)):
            number = self._numbering.next(list_id, whole(depth, 0))
        for line in filter(str.strip, text.split("\n")):
            yield text_block(f"{number} {line}", _heading_level(sources), bold)
            number = ""
        for run, look in runs:
            for text_box in _within(run, "txbxContent"):
                if look.omitted is Omitted.HIDDEN:
                    self._omitted.add(look.omitted)
                else:
                    yield from self._blocks(text_box)

    def _is_hidden(self, paragraph: Element) -> bool:
        marks = self._styles.looks(paragraph, paragraph.findall("pPr"))
        return any(mark.omitted is Omitted.HIDDEN for mark in marks)

    def _text(self, runs: list[tuple[Element, Look]]) -> tuple[str, bool]:
        """And whether all of it is bold."""
        fields = _FieldCodes()
        seen: list[tuple[str, Look]] = []
        for run, look in runs:
            own = "".join(fields.shown(child, look.font) for child in run)
            if look.omitted and own.strip():
                self._omitted.add(look.omitted)
                # What is struck or white still takes up room.
                own = "" if look.omitted is Omitted.HIDDEN else re.sub(r"\S+", "", own)
            seen += [(own, look)] * bool(own)
        text = ""
        for is_raised, group in groupby(seen, lambda piece: piece[1].raised):
            own = "".join(piece for piece, _ in group)
            text += raised(own, text) if is_raised else own
        return text, all(look.bold for own, look in seen if own.strip() and not look.raised)

    def _rows(self, table: Element) -> list[CellRow]:
        rows: list[CellRow] = []
        tops: dict[int, tuple[CellRow, int]] = {}
        for row in _within(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            cells: CellRow = []
            column = whole(setting(row, "trPr/gridBefore"), 0)
            above, tops = tops, {}
            for cell in _within(row, "tc"):
                span = max(whole(setting(cell, "tcPr/gridSpan"), 1), 1)
                merge = setting(cell, "tcPr/vMerge")
                bold = is_on(setting(row, "trPr/tblHeader") or setting(cell, "p/r/rPr/b"))
                if merge not in (None, "restart") and column in above:
                    top, at = tops[column] = above[column]
                    top[at] = replace(top[at], down=top[at].down + 1)
                elif cell.find("tcPr/cellDel") is None and (
                    filled := filled_cell(list(self._blocks(cell)), column, span, bold)
                ):
                    tops |= {column: (cells, len(cells))} if merge else {}
                    cells.append(filled)
                column += span
            rows.append(cells)
        return rows


class _FieldCodes:
    """Fed a paragraph's content in order. A field is its code, then the result that is shown."""

    def __init__(self) -> None:
        self._open: list[str] = []
        self._covering = 0

    def shown(self, content: Element, font: str | None) -> str:
        if content.tag == "fldChar":
            return self._mark(content)
        if self._covering:
            return ""
        if content.tag == "t":
            return in_font(content.text or "", font)
        if content.tag == "sym" and re.fullmatch(r"[\da-fA-F]{1,4}", content.get("char", "")):
            return in_font(chr(int(content.get("char", ""), 16)), content.get("font"))
        return _CHARACTERS.get(str(content.tag), "")

    def _mark(self, mark: Element) -> str:
        kind = mark.get("fldCharType")
        if kind == "begin":
            choice = "" if self._covering else _choice(mark)
            self._open.append("choice" if choice else "code")
            self._covering += 1
            return choice
        if self._open and kind == "separate" and self._open[-1] == "code":
            self._open[-1] = "result"
            self._covering -= 1
        elif self._open and kind == "end":
            self._covering -= self._open.pop() != "result"
        return ""


def _choice(field: Element) -> str:
    """What a legacy check box or dropdown shows, which is in its settings and not in the text."""
    if (check := field.find("ffData/checkBox")) is not None:
        return box(is_on(setting(check, "checked") or setting(check, "default")))
    if (options := field.find("ffData/ddList")) is None:
        return ""
    chosen = whole(setting(options, "result") or setting(options, "default"), 0)
    return "".join(entry.get("val", "") for entry in options.findall("listEntry")[chosen:][:1])


def _fill_in(control: Element) -> None:
    """Leaves a content control with its value as its text, and no prompt to give one."""
    if (content := control.find("sdtContent")) is None:
        return
    check = control.find("sdtPr/checkbox")
    is_prompt = is_on(setting(control, "sdtPr/showingPlcHdr"))
    if check is None and not is_prompt:
        return
    text = "".join(own.text or "" for own in content.iter("t")).strip()
    # Programs that fill in a template often leave the flag of its prompt behind.
    is_styled = "placeholder" in (setting(content, ".//rStyle") or "").lower()
    if check is None and not (is_styled or _PROMPT.match(text)):
        return
    etree.strip_elements(content, "t", "sym")
    if check is not None:
        run = content.find(".//r")
        run = etree.SubElement(content, "r") if run is None else run
        is_ticked = text == TICKED or (text != UNTICKED and is_on(setting(check, "checked")))
        etree.SubElement(run, "t").text = box(is_ticked)


class _Inserts:
    """The whole files that a program put into a document, for Word to merge as it opens it."""

    def __init__(self) -> None:
        self._room = MOST_INSERTED_BYTES
        self._depth = 0

    def read(self, archive: ZipFile, target: str) -> ParsedFile:
        name = posixpath.normpath(posixpath.join("/word", unquote(target))).lstrip("/")
        try:
            self._take(archive.getinfo(name).file_size)
            return self._parse(archive.read(name), name)
        except (KeyError, UnreadableError, BadZipFile, etree.XMLSyntaxError):
            warning = (
                f"An inserted part ({posixpath.basename(name)}) could not be read, and was left "
                "out. Open the file in Word and save it again."
            )
            return ParsedFile([], (warning,))

    def _take(self, size: int) -> None:
        if size > self._room or self._depth >= MOST_INSERTED_DEPTH:
            raise UnreadableError("The inserted parts are too large.", "too_large")
        self._room -= size

    def _parse(self, content: bytes, name: str) -> ParsedFile:
        if content.startswith(b"PK"):
            return self._document(ZipFile(io.BytesIO(content)))
        if _MIME_HEADER.search(content[:1024]):
            return _web_archive(content)
        if content.startswith(b"{\\rtf"):
            return read_rtf(content, UNLIMITED)  # `_take` has limited its size.
        if name.endswith(".xml"):
            raise UnreadableError("No reader takes this part.", "unsupported")

        def read(text: str) -> ParsedFile:
            is_html = "htm" in name or text.lstrip().startswith("<")
            return read_html(text) if is_html else read_plain(text)

        return read_decoded(content, read)

    def _document(self, archive: ZipFile) -> ParsedFile:
        if not any(map(_BODY.fullmatch, archive.namelist())):
            raise UnreadableError("The part is no Word file.", "unsupported")
        parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".rels"))]
        self._take(sum(part.file_size for part in parts))
        self._depth += 1
        try:
            return _DocxReader(archive, self).parse()
        finally:
            self._depth -= 1


def _web_archive(content: bytes) -> ParsedFile:
    for part in email.message_from_bytes(content).walk():
        page = part.get_payload(decode=True)
        if part.get_content_type() == "text/html" and isinstance(page, bytes):
            return read_decoded(page, read_html)
    raise UnreadableError("The web archive has no page.", "no_text")


def _unread_objects(body: Element) -> Iterator[str]:
    if next(body.iter("chart", "relIds", "OLEObject", "control"), None) is not None:
        yield "Charts, diagrams and embedded objects were left out. To read them, save it as a PDF."
    sizes = body.xpath("//drawing/*[.//pic]/extent")
    if any(whole(s.get("cx"), 0) * whole(s.get("cy"), 0) > LARGE_PICTURE for s in sizes):
        yield "Pictures were left out. If one holds text, upload it as a file of its own."


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost such elements, through links, content controls and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _GONE:
            yield from _within(child, *tags)


def _inherited(sources: list[Element], path: str) -> str | None:
    return next(filter(None, (setting(source, path) for source in sources)), None)


def _heading_level(sources: list[Element]) -> int:
    if (_inherited(sources, "name") or "").lower() == "title":
        return 1
    outline = whole(_inherited(sources, "pPr/outlineLvl"), 9)
    return outline + 2 if outline < 9 else 0
