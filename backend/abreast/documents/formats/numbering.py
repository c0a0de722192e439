"""Word's automatic clause numbers, which the file holds as rules and not as text."""

import re
from collections import defaultdict

from lxml.etree import _Element as Element

from abreast.documents.formats.appearance import TICKED, UNTICKED, in_font
from abreast.documents.formats.package import is_on, setting, whole

_ROMAN = tuple(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        strict=True,
    )
)


class Numbering:
    """Asked for each numbered paragraph in order."""

    def __init__(self, rules: Element) -> None:
        self._lists = {item.get("numId"): item for item in rules.findall("num")}
        self._schemes = {item.get("abstractNumId"): item for item in rules.findall("abstractNum")}
        # Lists that share a scheme continue one another, unless one says where it starts.
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()
        # An empty box is also an ornament. It is an option only where others are ticked.
        self._has_ticks = any(_box(level) == TICKED for level in rules.iter("lvl"))

    def next(self, list_id: str, depth: int) -> str:
        """The number as printed: "4.2", "(b)", "Article IV"."""
        own = self._lists.get(list_id)
        if own is None or (scheme := self._scheme(own)) is None:
            return ""
        counts, level = self._counts[scheme], _level(own, scheme, depth)
        restart = setting(own, f"lvlOverride[@ilvl='{depth}']/startOverride")
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = whole(restart, 1)
        else:
            counts[depth] = counts.get(depth, _start(level) - 1) + 1
        self._begun.add((list_id, depth))
        for deeper in [other for other in counts if other > depth]:
            if setting(_level(own, scheme, deeper), "lvlRestart") != "0":
                del counts[deeper]
        if setting(level, "numFmt") == "bullet":
            return _box(level) if self._has_ticks and _box(level) else "•"

        def part(found: re.Match[str]) -> str:
            above = _level(own, scheme, int(found[1]) - 1)
            style = None if is_on(setting(level, "isLgl")) else setting(above, "numFmt")
            return numeral(counts.setdefault(int(found[1]) - 1, _start(above)), style or "decimal")

        return re.sub(r"%(\d)", part, setting(level, "lvlText") or "")

    def _scheme(self, own: Element) -> Element | None:
        scheme = self._schemes.get(setting(own, "abstractNumId"))
        if link := setting(scheme, "numStyleLink"):
            linked = (s for s in self._schemes.values() if setting(s, "styleLink") == link)
            return next(linked, None)
        return scheme


def numeral(number: int, style: str) -> str:
    """`style` is Word's name for it."""
    if style == "none":
        return ""
    if style.endswith("Letter") and 0 < number < 800:
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif style.endswith("Roman") and 0 < number < 4000:
        text = ""
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            text += letters * times
    else:
        text = f"{number:02}" if style == "decimalZero" else str(number)
    return text.upper() if style.startswith("upper") else text


def _level(own: Element, scheme: Element, depth: int) -> Element | None:
    override = own.find(f"lvlOverride[@ilvl='{depth}']/lvl")
    return scheme.find(f"lvl[@ilvl='{depth}']") if override is None else override


def _box(level: Element | None) -> str:
    """The box that is its bullet, if one is. A bare tick is among Word's stock bullets."""
    fonts = None if level is None else level.find("rPr/rFonts")
    mark = (setting(level, "lvlText") or "").strip("ü\uf0fc").replace("☑", TICKED)
    mark = in_font(mark, None if fonts is None else fonts.get("ascii"))
    return mark if mark in (TICKED, UNTICKED) else ""


def _start(level: Element | None) -> int:
    return whole(setting(level, "start"), 1)
