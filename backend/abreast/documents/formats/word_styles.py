"""How a run of a Word file looks, once its own settings and its styles are put together."""

from collections.abc import Iterator
from dataclasses import dataclass

from lxml.etree import _Element as Element

from abreast.documents.formats.appearance import WHITE, Omitted, blends
from abreast.documents.formats.package import is_on, setting, whole

MOST_STYLE_ANCESTORS = 20
LEAST_RAISE = 6
"""In half points. Converters from PDF nudge whole lines by less."""

_Settings = dict[str, Element]
_UNKNOWN = "unknown"


@dataclass(frozen=True)
class Look:
    omitted: Omitted | None
    bold: bool
    raised: bool
    font: str | None


class Styles:
    def __init__(self, styles: Element, document: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles.findall("style")}
        self._usual = {
            style.get("type"): name
            for name, style in self._styles.items()
            if is_on(style.get("default"))
        }
        self._defaults = _settings(styles.find("docDefaults/rPrDefault/rPr"))
        self._merged: dict[str | None, _Settings] = {}
        self._table_styles: dict[Element, str | None] = {}
        page = document.find("background")
        self._page = WHITE if page is None else page.get("color", _UNKNOWN)
        self._backdrops: dict[Element, bool] = {}

    def of_paragraph(self, paragraph: Element) -> list[Element]:
        """The paragraph, then its style and that one's ancestors."""
        return [paragraph, *self._ancestry(self._paragraph_style(paragraph))]

    def looks(self, paragraph: Element, runs: list[Element]) -> Iterator[Look]:
        table = next(paragraph.iterancestors("tbl"), None)
        outer = [
            self._run_settings(self._paragraph_style(paragraph)),
            self._run_settings(self._table_style(table)),
        ]
        for run in runs:
            own = _settings(run.find("rPr"))
            styled = [self._run_settings(_value(own, "rStyle")), *outer]
            yield self._look(paragraph, own, styled)

    def _look(self, paragraph: Element, own: _Settings, styled: list[_Settings]) -> Look:
        nearest = self._defaults | styled[2] | styled[1] | styled[0] | own

        def toggled(name: str) -> bool:
            """Two kinds of style that both set it cancel out (ISO 29500, 17.7.3)."""
            if name in own or name not in nearest:
                return is_on(_value(own, name))
            is_odd = sum(is_on(_value(style, name)) for style in styled) % 2 == 1
            return is_odd or all(is_on(_value(s, name)) for s in (self._defaults, nearest))

        omitted = None
        if toggled("vanish"):
            omitted = Omitted.HIDDEN
        elif toggled("strike") or is_on(_value(nearest, "dstrike")):
            omitted = Omitted.STRUCK
        elif self._blends(paragraph, nearest):
            omitted = Omitted.WHITE
        is_raised = _value(nearest, "vertAlign") == "superscript" or (
            whole(_value(nearest, "position"), 0) >= LEAST_RAISE
        )
        fonts = nearest.get("rFonts")
        font = None if fonts is None else fonts.get("ascii") or fonts.get("hAnsi")
        return Look(omitted, toggled("b"), is_raised, font)

    def _blends(self, paragraph: Element, run: _Settings) -> bool:
        """White on white, or text under a marker of its own colour."""
        colour = _value(run, "color")
        is_suspect = colour and (blends(colour, WHITE) or "highlight" in run or "shd" in run)
        return bool(is_suspect) and blends(colour, self._ground(paragraph, run))

    def _ground(self, paragraph: Element, run: _Settings) -> str:
        """The colour behind a run. That of a shape or a table's style is not worked out."""
        if (highlight := _value(run, "highlight") or "none") != "none":
            return {"white": WHITE, "black": "000000"}.get(highlight, _UNKNOWN)
        shades = [run.get("shd"), *(own.find("pPr/shd") for own in self.of_paragraph(paragraph))]
        if fill := next(filter(None, map(_fill, shades)), None):
            return fill
        for holder in paragraph.iterancestors("tc", "tr", "tbl", "txbxContent"):
            if holder.tag == "txbxContent":
                return _UNKNOWN
            first = holder[0]  # Its properties. A search would pass over every row.
            if fill := _fill(first.find("shd")):
                return fill
            styles = self._ancestry(self._table_style(holder)) if holder.tag == "tbl" else ()
            if any(_fill(shade) for style in styles for shade in style.iter("shd")):
                return _UNKNOWN
        return _UNKNOWN if self._has_backdrop(paragraph.getroottree().getroot()) else self._page

    def _has_backdrop(self, part: Element) -> bool:
        if part not in self._backdrops:
            self._backdrops[part] = bool(
                part.xpath(
                    "boolean(//anchor[@behindDoc='1' or @behindDoc='true']"
                    " | //pict/*[contains(@style, 'z-index:-')])"
                )
            )
        return self._backdrops[part]

    def _paragraph_style(self, paragraph: Element) -> str | None:
        return setting(paragraph, "pPr/pStyle") or self._usual.get("paragraph")

    def _table_style(self, table: Element | None) -> str | None:
        if table is not None and table not in self._table_styles:
            self._table_styles[table] = setting(table, "tblPr/tblStyle")
        return None if table is None else self._table_styles[table]

    def _run_settings(self, style_id: str | None) -> _Settings:
        if style_id not in self._merged:
            self._merged[style_id] = {
                name: value
                for style in reversed(list(self._ancestry(style_id)))
                for name, value in _settings(style.find("rPr")).items()
            }
        return self._merged[style_id]

    def _ancestry(self, style_id: str | None) -> Iterator[Element]:
        for _ in range(MOST_STYLE_ANCESTORS):
            if style_id is None or (style := self._styles.get(style_id)) is None:
                return
            yield style
            style_id = setting(style, "basedOn")


def _settings(properties: Element | None) -> _Settings:
    return {} if properties is None else {str(child.tag): child for child in properties}


def _value(settings: _Settings, name: str) -> str | None:
    return settings[name].get("val", "1") if name in settings else None


def _fill(shade: Element | None) -> str | None:
    if shade is None or shade.get("val") == "nil":
        return None
    if shade.get("val", "clear") != "clear":
        return _UNKNOWN  # a pattern
    fill = shade.get("fill", "auto")
    return fill if fill != "auto" else _UNKNOWN if shade.get("themeFill") else None
