"""ODT and ODS. What a reader would not see is taken out, and anydoc reads the rest."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from datetime import date
from decimal import Decimal, InvalidOperation
from functools import cache
from pathlib import Path
from zipfile import ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from abreast.documents.formats.anydoc_blocks import LOWER, RAISE, blocks_of, cell_text, parse
from abreast.documents.formats.appearance import (
    TRACKED,
    WHITE,
    Omitted,
    blends,
    box,
    in_font,
    warnings_for,
)
from abreast.documents.formats.blocks import ParsedFile
from abreast.documents.formats.number_formats import displayed
from abreast.documents.formats.package import open_package, protected, whole
from abreast.documents.formats.registry import unsupported
from abreast.documents.limits import FileLimits

_ODF = "{{urn:oasis:names:tc:opendocument:xmlns:{}:1.0}}".format
OFFICE, TEXT, TABLE, STYLE, DRAW, FORM, FO = map(
    _ODF, ("office", "text", "table", "style", "drawing", "form", "xsl-fo-compatible")
)
LAST_COLUMN, LAST_ROW = 16_384, 1_048_576

_PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")
_CELLS = (f"{TABLE}table-cell", f"{TABLE}covered-table-cell")
_NEVER_SEEN = (f"{OFFICE}annotation", f"{TEXT}tracked-changes", f"{TEXT}script")
_FAMILIES = {
    **dict.fromkeys(_PARAGRAPHS, "paragraph"),
    **dict.fromkeys((f"{TEXT}span", f"{TEXT}a"), "text"),
    **{f"{TABLE}{name}": name for name in ("table", "table-row", "table-cell")},
    f"{TEXT}section": "section",
}
_LINE = ("text-line-through-style", "text-line-through-type")
_DIGITS = re.compile(r"\d[\d.,'’\s]*\d|\d")
_MOST_STYLE_ANCESTORS = 20

Look = dict[str, str]
"""Properties of text by their names in the format, and "ground" for the colour behind it."""


def read_opendocument(path: Path, limits: FileLimits) -> ParsedFile:
    with open_package(path, limits) as archive:
        return _read_archive(archive, limits)


def _read_archive(archive: ZipFile, limits: FileLimits) -> ParsedFile:
    if any(True for _ in _part(archive, "META-INF/manifest.xml").iter("{*}encryption-data")):
        raise protected()
    content, styles = _part(archive, "content.xml"), _part(archive, "styles.xml")
    if (body := content.find(f"{OFFICE}body/{OFFICE}text")) is not None:
        return _read_text(body, content, styles)
    if (body := content.find(f"{OFFICE}body/{OFFICE}spreadsheet")) is not None:
        return _read_sheets(body, content, styles, limits)
    raise unsupported()


def _read_text(body: Element, content: Element, styles: Element) -> ParsedFile:
    warnings = [TRACKED] * (body.find(f"{TEXT}tracked-changes/*") is not None)
    _fill_in_controls(body)
    text_filter, margin_filter = _OpenDocumentFilter(styles, content), _OpenDocumentFilter(styles)
    page_colours = styles.iterfind(f".//{STYLE}page-layout-properties[@{FO}background-color]")
    is_white = all(
        own.get(f"{FO}background-color") in ("#ffffff", "transparent") for own in page_colours
    )
    paper = {"ground": WHITE if is_white else ""}
    text_filter.apply(body, paper)
    for margin in styles.iterfind(f"{OFFICE}master-styles/*/*"):
        if margin.get(f"{STYLE}display") != "false":
            margin_filter.apply(margin, {})
            note = etree.SubElement(etree.SubElement(body, f"{TEXT}p"), f"{TEXT}note")
            etree.SubElement(note, f"{TEXT}note-body").extend(map(deepcopy, margin))
    if next(body.iter(f"{DRAW}object", f"{DRAW}object-ole"), None) is not None:
        warnings.append("Charts and other embedded objects were left out.")
    document = parse(_packed(content, styles, "text"), "odt")
    return ParsedFile(blocks_of(document), (*warnings, *warnings_for(text_filter.omitted)))


def _fill_in_controls(body: Element) -> None:
    """A form's values are kept apart from the places that show them."""
    controls = {own.get(f"{FORM}id"): own for own in body.iterfind(f"{OFFICE}forms/*/*")}
    for place in body.iter(f"{DRAW}control"):
        if (control := controls.get(place.get(f"{DRAW}control"))) is None:
            continue
        if control.tag in (f"{FORM}checkbox", f"{FORM}radio"):
            states = control.get(f"{FORM}current-state"), control.get(f"{FORM}current-selected")
            text = box("checked" in states or "true" in states) + control.get(f"{FORM}label", "")
        elif (option := control.find(f"*[@{FORM}current-selected='true']")) is not None:
            text = option.get(f"{FORM}label", "")
        else:
            text = control.get(f"{FORM}current-value", "")
        place.tail = f" {text} {place.tail or ''}"
    for mark in body.iter("{*}fieldmark"):  # Word's form fields, as LibreOffice keeps them.
        settings = [(own.get(_named(own, "name")), own.get(_named(own, "value"))) for own in mark]
        chosen = dict(settings)
        options = [value or "" for name, value in settings if name == "Dropdown_ListEntry"]
        if (mark.get(_named(mark, "type")) or "").endswith("FORMCHECKBOX"):
            mark.tail = box(chosen.get("Checkbox_Checked") == "true") + (mark.tail or "")
        elif (number := whole(chosen.get("Dropdown_Selected"), 0)) < len(options):
            mark.tail = options[number] + (mark.tail or "")


def _named(element: Element, attribute: str) -> str:
    return f"{{{etree.QName(element).namespace}}}{attribute}"


def _read_sheets(
    body: Element, content: Element, styles: Element, limits: FileLimits
) -> ParsedFile:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils.cell import get_column_letter

    from abreast.documents.formats.xls import add_sheet, merge, put_text, read_book

    text_filter, book, sheets = _OpenDocumentFilter(styles, content), Workbook(), {}
    warnings = []
    if next(body.iter(f"{DRAW}object", f"{DRAW}text-box", f"{DRAW}control"), None) is not None:
        warnings.append("Charts, text boxes and form controls were left out.")
    etree.strip_elements(body, f"{DRAW}*", f"{TABLE}shapes", with_tail=False)
    for number, table in enumerate(body.findall(f"{TABLE}table")):
        is_hidden = text_filter.look(table, {}).get("table-display") == "false"
        sheet = add_sheet(book, table.get(f"{TABLE}name", ""), is_hidden)
        if is_hidden:
            body.remove(table)
            continue
        table.set(f"{TABLE}name", str(number))
        sheets[str(number)] = sheet, _hidden(table, "row"), _hidden(table, "column")
        _filter_cells(table, text_filter)
    name = next(iter(sheets), "")  # anydoc gives an only sheet no heading.
    for block in parse(_packed(content, styles, "spreadsheet"), "ods").blocks:
        if not block.table:
            name = "".join(inline.text or "" for inline in block.content or ())
            continue
        sheet, hidden_rows, hidden_columns = sheets[name]
        grid = block.table.grid
        for row in (row for rows in hidden_rows for row in rows[: max(len(grid) - rows[0], 0)]):
            sheet.row_dimensions[row + 1].hidden = True
        width = max(map(len, grid), default=0)
        for column in (own for columns in hidden_columns for own in columns if own < width):
            sheet.column_dimensions[get_column_letter(column + 1)].hidden = True
        for row, places in enumerate(grid[:LAST_ROW]):
            for column, place in enumerate(places[:LAST_COLUMN]):
                if (cell := place.cell) and (found := cell_text(cell))[0]:
                    filled = put_text(sheet, row, column, found[0])
                    if found[1]:
                        filled.font = Font(b=True)
                    if cell.row_span > 1 or cell.col_span > 1:
                        columns = range(column, min(column + cell.col_span, LAST_COLUMN))
                        merge(sheet, range(row, min(row + cell.row_span, LAST_ROW)), columns)
    read = read_book(book, limits)
    return ParsedFile(read.blocks, (*read.warnings, *warnings, *warnings_for(text_filter.omitted)))


def _placed(elements: Iterator[Element], axis: str) -> Iterator[tuple[range, Element]]:
    """Each with the rows or the columns that it stands for."""
    start, last = 0, LAST_ROW if axis == "row" else LAST_COLUMN
    for element in elements:
        stop = start + whole(element.get(f"{TABLE}number-{axis}s-repeated"), 1)
        if start < min(stop, last):
            yield range(start, min(stop, last)), element
        start = stop


def _hidden(table: Element, axis: str) -> list[range]:
    lines = _placed(table.iter(f"{TABLE}table-{axis}"), axis)
    return [at for at, line in lines if line.get(f"{TABLE}visibility", "visible") != "visible"]


def _filter_cells(table: Element, text_filter: "_OpenDocumentFilter") -> None:
    by_default, own_style = f"{TABLE}default-cell-style-name", f"{TABLE}style-name"
    columns = _placed(table.iter(f"{TABLE}table-column"), "column")
    defaults = [column.get(by_default) for at, column in columns for _ in at]
    for row in table.iter(f"{TABLE}table-row"):
        for at, cell in _placed(row.iterchildren(*_CELLS), "column"):
            if cell.find(f"{TEXT}p") is None:
                continue
            default = row.get(by_default) or next(iter(defaults[at[0] : at[0] + 1]), None)
            cell.set(own_style, cell.get(own_style) or default or "")
            _respell(cell)
            text_filter.apply(cell, {"ground": WHITE})
            # anydoc would show the value of a cell whose text is gone.
            cell.attrib.pop(f"{OFFICE}value-type", "")


def _respell(cell: Element) -> None:
    """The text is in the spelling of its writer's country, and the value says what it means."""
    paragraph = cell.find(f"{TEXT}p")
    if paragraph is None or len(paragraph) or not (text := paragraph.text):
        return
    if day := re.match(r"\d{4}-\d\d-\d\d", cell.get(f"{OFFICE}date-value", "")):
        if len(re.findall(r"\d+", text)) >= 3:
            time = re.search(r" \d\d?:\d\d.*", text)
            with suppress(ValueError):
                paragraph.text = displayed(date.fromisoformat(day[0]), "ymd")
                paragraph.text += time[0] if time else ""
    elif (value := cell.get(f"{OFFICE}value")) and len(found := _DIGITS.findall(text)) == 1:
        integer, _, decimals = found[0].partition(",")
        with suppress(InvalidOperation):
            meant = abs(Decimal(value)) * (100 if "%" in text else 1)
            as_comma = Decimal(re.sub(r"\D", "", integer) + f".{decimals}")
            if abs(as_comma - meant) * 10 ** len(decimals) <= Decimal("0.5"):
                spelt = re.sub(r"\D", ",", integer) + f".{decimals}" * bool(decimals)
                paragraph.text = text.replace(found[0], spelt)


class _OpenDocumentFilter:
    def __init__(self, styles: Element, content: Element | None = None) -> None:
        """Without `content`, it is for the headers and footers in `styles`."""
        automatic = (styles if content is None else content).iterfind(f"{OFFICE}automatic-styles/*")
        self._styles = {
            (own.get(f"{STYLE}family"), own.get(f"{STYLE}name")): own
            for own in (*styles.iterfind(f"{OFFICE}styles/*"), *automatic)
        }
        self._properties = cache(self._inherited)
        self.omitted: set[Omitted] = set()

    def look(self, element: Element, around: Look) -> Look:
        if str(element.tag).startswith(DRAW):
            return {"display": around.get("display", "")}  # Its colour is not followed.
        if (family := _FAMILIES.get(str(element.tag))) is None:
            return around
        name = element.get(f"{TEXT}style-name") or element.get(f"{TABLE}style-name")
        look = around | self._properties(family, name)
        return look | {"display": "none"} if element.get(f"{TEXT}display") == "none" else look

    def apply(self, element: Element, around: Look) -> None:
        look = self.look(element, around)
        element.text = self._text(element.text, look)
        for child in list(element):
            child.tail = self._text(child.tail, look)
            if child.tag in _NEVER_SEEN:
                child.clear(keep_tail=True)
            elif child.tag == f"{TEXT}note":
                self.apply(child, look if _cause(look) else {})
            elif _is_switched_off(child):
                self.apply(child, look | {"display": "none"})
                child.clear(keep_tail=True)
            else:
                self.apply(child, look)

    def _text(self, text: str | None, look: Look) -> str | None:
        if not text or text.isspace():
            return text
        if cause := _cause(look):
            self.omitted.add(cause)
            return None
        text = in_font(text, look.get("font-name", "").removesuffix("1"))
        is_raised = re.match(r"super|[1-9]", look.get("text-position", ""))
        return RAISE + text + LOWER if is_raised else text

    def _inherited(self, family: str, name: str | None) -> Look:
        look: Look = {}
        for _ in range(_MOST_STYLE_ANCESTORS):
            if name is None or (style := self._styles.get((family, name))) is None:
                break
            for properties in style:
                own = {etree.QName(key).localname: value for key, value in properties.items()}
                if any(key in own for key in _LINE):  # The one that it lacks is not inherited.
                    own = dict.fromkeys(_LINE, "") | own
                if properties.tag != f"{STYLE}text-properties":
                    own = {"table-display": own.get("display", "")} | _ground(own)
                if properties.tag == f"{STYLE}map":  # A rule may give it another colour.
                    own = {"ground": ""}
                look = own | _ground(own) | look
            name = style.get(f"{STYLE}parent-style-name")
        return look


def _ground(properties: Look) -> Look:
    colour = properties.get("background-color", "transparent")
    if properties.get("fill", "none") != "none":
        return {"ground": ""}
    return {} if colour == "transparent" else {"ground": colour.lstrip("#")}


def _cause(look: Look) -> Omitted | None:
    if look.get("display") == "none":
        return Omitted.HIDDEN
    # A line needs only one of the two, and "none" in either takes it away.
    line = set(filter(None, map(look.get, _LINE)))
    if line and "none" not in line:
        return Omitted.STRUCK
    is_automatic = look.get("use-window-font-color") == "true"
    colour = None if is_automatic else look.get("color", "").lstrip("#")
    return Omitted.WHITE if blends(colour, look.get("ground")) else None


def _is_switched_off(element: Element) -> bool:
    """By a condition that was met when the file was saved."""
    switch = f"{TEXT}hidden-paragraph[@{TEXT}is-hidden='true']"
    is_paragraph_off = element.tag in _PARAGRAPHS and element.find(switch) is not None
    return is_paragraph_off or element.get(f"{TEXT}is-hidden") == "true"


def _part(archive: ZipFile, name: str) -> Element:
    if name not in archive.namelist():
        return etree.Element("missing")
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    return etree.fromstring(archive.read(name), parser)


def _packed(content: Element, styles: Element, type: str) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr("mimetype", f"application/vnd.oasis.opendocument.{type}")
        archive.writestr("content.xml", etree.tostring(content, encoding="utf-8"))
        archive.writestr("styles.xml", etree.tostring(styles, encoding="utf-8"))
    return packed.getvalue()
