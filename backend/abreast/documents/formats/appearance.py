"""What a person sees of formatted text, in any format: raised marks, ticks, white on white."""

import re
from collections.abc import Iterable
from enum import StrEnum

UNTICKED, TICKED = "☐", "☒"
WHITE = "FFFFFF"
TRACKED = "The file has tracked changes, and was read as if all were accepted."
LEAST_CONTRAST = 16
"""Of 255, in some channel. Word's palest grey, F2F2F2, cannot be read on white."""

_SYMBOL_FONTS = {
    "wingdings": {
        **dict.fromkeys("opqr¡¨", UNTICKED),
        **dict.fromkeys("x¤¥üýþ", TICKED),
        **dict.fromkeys("ln§Ø\x9f", "•"),
        "û": "✗",
    },
    "wingdings 2": {
        **dict.fromkeys("*05£\x99", UNTICKED),
        **dict.fromkeys("PQRST", TICKED),
        "O": "✗",
    },
    "webdings": {"c": UNTICKED, "a": TICKED, "r": "✗"},
    "symbol": dict(zip("-£³´·»¹abdmpDW", "−≤≥×•≈≠αβδµπΔΩ", strict=True)),
}
_PRIVATE_USE = {0xF000 + code: code for code in range(256)}
"""Where Office keeps the letters of a symbol font."""
_RAISED_DIGITS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_NOTE_MARK = re.compile(r"(?:[\[(]?(?:\d{1,3}+|[a-z](?![a-z]))[\])]?[,–\s-]*+)++")
_TAKES_POWER = re.compile(r"(?:(?:\b|\d)(?:[ckm]?m|ft|yd)|[×x·*]\s?10)$")
_WHOLE_PRICE = re.compile(r"[$€£]\s?\d[\d,]*\.?$")
_CENTS = re.compile(r"00|[2-9]\d")
"""A lower number is more likely that of a note."""
_TYPED_BOX = re.compile(r"(?<![\w\]])\[(?:( {1,2})| ?[xX✓✔] ?)\](?![(\[])")


class Omitted(StrEnum):
    """Why text does not count, as the warning says it."""

    STRUCK = "Struck-out text was left out."
    HIDDEN = "Hidden text was left out."
    WHITE = "Text in the colour of its background was left out."


def warnings_for(causes: Iterable[Omitted]) -> tuple[str, ...]:
    return tuple(cause.value for cause in Omitted if cause in causes)


def in_font(text: str, font: str | None) -> str:
    """A symbol font draws a ticked box where the file has "þ"."""
    symbols = _SYMBOL_FONTS.get((font or "").lower())
    if symbols is None:
        return text
    return "".join(symbols.get(letter, letter) for letter in text.translate(_PRIVATE_USE))


def box(is_ticked: bool) -> str:
    return f" {TICKED if is_ticked else UNTICKED} "


def with_boxes(text: str) -> str:
    """For "[x]" and "[ ]". Where only one of them occurs, it marks a blank to be filled in."""
    if len({bool(blank) for blank in _TYPED_BOX.findall(text)}) < 2:
        return text
    # The width stays, for columns that are lined up by spaces.
    return _TYPED_BOX.sub(
        lambda found: (UNTICKED if found[1] else TICKED).rjust(len(found[0])), text
    )


def raised(text: str, before: str) -> str:
    """A superscript, to follow `before`. The mark of a note would turn 1,020¹ into 10,201."""
    mark, before = text.strip(), before[-30:]
    if re.fullmatch(r"[-−]?\d\d?", mark) and _TAKES_POWER.search(before):
        return mark.translate(_RAISED_DIGITS) + text[len(text.rstrip()) :]
    if _CENTS.fullmatch(mark) and _WHOLE_PRICE.search(before):
        return "." * (before[-1] != ".") + text.lstrip()
    return " " * (text != mark) if _NOTE_MARK.fullmatch(mark) else text


def blends(colour: str | None, ground: str | None) -> bool:
    """Each is six hex digits. Anything else is a colour that is not known, and so may be seen."""
    if not (
        colour and ground and re.fullmatch(r"[\da-fA-F]{6} [\da-fA-F]{6}", f"{colour} {ground}")
    ):
        return False
    channels = zip(bytes.fromhex(colour), bytes.fromhex(ground), strict=True)
    return all(abs(own - other) < LEAST_CONTRAST for own, other in channels)
