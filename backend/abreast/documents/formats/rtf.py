"""RTF. What a reader would not see is taken out, and anydoc reads the rest."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from abreast.documents.formats.anydoc_blocks import LOWER, RAISE, blocks_of, parse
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
from abreast.documents.limits import FileLimits

_TOKEN = re.compile(
    r"(?P<text>(?:\\'[\da-fA-F]{2}|\\u-?\d+ ?|\\[\\{}~_-]|[^\\{}]++)++)"
    r"|\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\.|[{}]",
    re.S,
)
_CHARACTER = re.compile(r"\\u(-?\d+) ?(?:\\'..|[^\\])?|\\'(..)|\\?([^\r\n])")
_SYMBOL_FONT = re.compile(r"\\f(\d+)\\[^;]{0,200}?[ }](Wingdings(?: 2)?|Webdings|Symbol)[;{]")
_COLOURS = re.compile(r"\{\\colortbl([^{}]*(?:\{[^{}]*\}[^{}]*)*)")
_CHANNEL = re.compile(r"\\(?:red|green|blue)(\d+)")
_INSTRUCTION = re.compile(r"(?:(?!\\fldrslt|\\field).){0,20000}+", re.S)
_MARGIN = re.compile(r"(?:head|foot)er[lrf]?")
_CHARACTER_WORD = re.compile(r"e[mn]dash|bullet|[lr](?:dbl)?quote")
_NO_TEXT = ("fonttbl", "colortbl", "stylesheet", "info", "pict", "xe", "tc")
_TEXT_AGAIN = ("shptxt", "footnote")


@dataclass(frozen=True)
class _RtfStyle:
    """Each is the number after its control word, and holds until the end of its group."""

    f: int = -1
    v: int = 0
    strike: int = 0
    striked: int = 0
    deleted: int = 0
    mvf: int = 0
    super: int = 0
    cf: int = 0
    highlight: int = 0
    cb: int = 0
    chcbpat: int = 0


@dataclass
class _RtfGroup:
    look: _RtfStyle
    is_text: bool = True
    shading: int = 0
    is_on_paper: bool = True
    """False in a table or a shape, whose colour is not followed."""


def read_rtf_file(path: Path, limits: FileLimits) -> ParsedFile:
    return read_rtf(path.read_bytes(), limits)


def read_rtf(content: bytes, limits: FileLimits) -> ParsedFile:
    limits.check_text(len(content), is_markup=True)
    source = content.decode("latin-1")
    text_filter = _RtfFilter(source[source.find("{") :])
    document = parse(text_filter.seen().encode("latin-1"), "rtf")
    return ParsedFile(
        blocks_of(document), (*text_filter.warnings, *warnings_for(text_filter.omitted))
    )


class _RtfFilter:
    def __init__(self, source: str) -> None:
        self._source = source
        self._symbol_fonts = {int(number): name for number, name in _SYMBOL_FONT.findall(source)}
        table = _COLOURS.search(source)
        self._colours = dict(enumerate(map(_colour, table[1].split(";") if table else ())))
        self._groups = [_RtfGroup(_RtfStyle(), is_on_paper="\\background" not in source)]
        self.omitted: set[Omitted] = set()
        self.warnings: dict[str, None] = {}

    def seen(self) -> str:
        kept, position = [], 0
        while token := _TOKEN.search(self._source, position):
            position, word = token.end(), token["word"] or ""
            if word == "bin":
                position += max(int(token["number"] or 0), 0)
            elif token["text"] or _CHARACTER_WORD.fullmatch(word):
                kept.append(self._text(token[0]))
            elif word == "field":
                kept.append(self._text(self._control(position)) + token[0])
            elif _MARGIN.fullmatch(word):
                kept.append("\\footnote ")
            else:
                kept.append(token[0])
                self._follow(word or token[0], int(token["number"] or 1))
                if len(self._groups) == 1:
                    return "".join(kept)
        self.warnings["The file is cut short, so its end may be missing."] = None
        return "".join(kept) + "}" * (len(self._groups) - 1)

    def _follow(self, word: str, number: int) -> None:
        group = self._groups[-1]
        if word == "{":
            self._groups.append(replace(group))
        elif word == "}":
            self._groups.pop()
        elif word in _RtfStyle.__dataclass_fields__:
            group.look = replace(group.look, **{word: number})
        elif word in ("nosupersub", "sub"):
            group.look = replace(group.look, super=0)
        elif word == "plain":
            group.look = _RtfStyle()
        elif word in ("\\*", *_NO_TEXT, *_TEXT_AGAIN):
            group.is_text = word in _TEXT_AGAIN
        elif word == "cbpat":
            group.shading = number
        elif word == "intbl":
            group.shading = -1
        elif word == "pard":
            group.shading = 0
        elif word == "revised" and number:
            self.warnings[TRACKED] = None
        if word == "shptxt":
            group.is_on_paper = False

    def _text(self, text: str) -> str:
        group = self._groups[-1]
        look = group.look
        if not group.is_text or not text.strip("\r\n"):
            return text
        if look.deleted or look.mvf:
            self.warnings[TRACKED] = None
            return ""
        if cause := self._cause(group):
            self.omitted.update([cause] if text.strip() else [])
            return "{ }" * (cause is not Omitted.HIDDEN and text != text.strip(" "))
        if font := self._symbol_fonts.get(look.f):
            text = _escaped(in_font(_CHARACTER.sub(_unescaped, text), font))
        return _escaped(RAISE) + text + _escaped(LOWER) if look.super else text

    def _cause(self, group: _RtfGroup) -> Omitted | None:
        look = group.look
        if look.v:
            return Omitted.HIDDEN
        if look.strike or look.striked:
            return Omitted.STRUCK
        shading = look.highlight or look.cb or look.chcbpat or group.shading
        ground = self._colours.get(shading) if shading or not group.is_on_paper else WHITE
        return Omitted.WHITE if blends(self._colours.get(look.cf), ground) else None

    def _control(self, position: int) -> str:
        """In RTF, what a tick box, a dropdown or a symbol shows. Their results are empty."""
        found = _INSTRUCTION.match(self._source, position)
        instruction = found[0] if found else ""
        if symbol := re.search(r'SYMBOL (\d{1,4}) \\\\f "([^"]+)"', instruction):
            return _escaped(in_font(chr(int(symbol[1])), symbol[2]))
        # 25 stands for "as by default".
        settings = dict(re.findall(r"\\(ffres|ffdefres)(\d{1,3})", instruction))
        choice = settings.get("ffres", "25")
        chosen = int(settings.get("ffdefres", "0") if choice == "25" else choice)
        if "FORMCHECKBOX" in instruction:
            return _escaped(box(bool(chosen)))
        options = re.findall(r"\\ffl\b ?([^{}]*)", instruction) * ("FORMDROPDOWN" in instruction)
        return "{" + options[chosen] + "}" if chosen < len(options) else ""


def _colour(entry: str) -> str | None:
    return "".join(f"{int(channel):02X}" for channel in _CHANNEL.findall(entry)) or None


def _unescaped(character: re.Match[str]) -> str:
    if character[1]:
        return chr(int(character[1]) % 2**16)
    return chr(int(character[2], 16)) if character[2] else character[3]


def _escaped(text: str) -> str:
    units = memoryview(text.encode("utf-16", errors="replace")[2:]).cast("h")
    return "{\\uc0" + "".join(f"\\u{unit}" for unit in units) + "}" if text else ""
