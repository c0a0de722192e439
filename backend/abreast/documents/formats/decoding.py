"""Bytes into text, in whichever encoding they were saved."""

import re
from collections.abc import Callable
from pathlib import Path

import chardet
from chardet import EncodingEra

from abreast.documents.formats.blocks import ParsedFile
from abreast.documents.formats.registry import unsupported
from abreast.documents.limits import FileLimits

PLAUSIBLE = 1 / 3
"""Of the best guess's confidence. From there, "£45" goes before "Ł45"."""

_WESTERN = "Windows-1252"
# With the code pages of DOS among the choices, a lone "€" is taken for a Hebrew letter.
_IN_USE = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC
_POUND_OR_YEN = re.compile(rb"(?<![\w\x80-\xff])[\xa3\xa5](?=\d+(?:[.,]\d+)*[kmb]?n?\b)")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def read_text_file(
    path: Path, limits: FileLimits, read: Callable[[str], ParsedFile], is_markup: bool = False
) -> ParsedFile:
    limits.check_text(path.stat().st_size, is_markup)
    return read_decoded(path.read_bytes(), read)


def read_decoded(content: bytes, read: Callable[[str], ParsedFile]) -> ParsedFile:
    text, warnings = decode(content)
    parsed = read(text)
    return ParsedFile(parsed.blocks, warnings + parsed.warnings)


def decode(content: bytes) -> tuple[str, tuple[str, ...]]:
    """The text, with \\n for line ends, and a warning that names any encoding but Unicode."""
    encoding = _encoding_of(content)
    text = content.decode(encoding, errors="replace")
    if encoding == "utf-8" and text.encode() != content:
        return tidied(text), ("Some characters are not valid UTF-8, and are shown as \ufffd.",)
    if text.isascii() or encoding.lower().startswith("utf"):
        return tidied(text), ()
    return tidied(text), (
        f"The text is not Unicode, and was read as {encoding}. "
        "If letters or currency signs look wrong, save it as UTF-8.",
    )


def _encoding_of(content: bytes) -> str:
    """chardet weighs letters alone, and gives up on UTF-8 at its first bad byte."""
    guesses = chardet.detect_all(
        content,
        ignore_threshold=True,
        encoding_era=_IN_USE,
        max_bytes=len(content) + 1,
        prefer_superset=True,
    )
    if (best := guesses[0]["encoding"]) is None:
        raise unsupported()
    if best.lower().startswith("utf"):
        return best
    lenient = content.decode(errors="replace")
    if 0 < 10 * lenient.count("\ufffd") <= len(lenient) - len(lenient.encode("ascii", "ignore")):
        return "utf-8"
    least = PLAUSIBLE * guesses[0]["confidence"]
    may_be_western = any(g["encoding"] == _WESTERN and g["confidence"] >= least for g in guesses)
    signs = (own.decode(best, errors="replace") for own in set(_POUND_OR_YEN.findall(content)))
    return _WESTERN if may_be_western and any(map(str.isalpha, signs)) else best


def tidied(text: str) -> str:
    text = _TERMINAL_COLOUR.sub("", text)
    return re.sub(r"\r+\n|[\r\x85\u2028]", "\n", text).strip("\ufeff\x1a\x00")
