"""Bytes into text, in whichever encoding they were saved."""

import codecs
import re
from contextlib import suppress

from charset_normalizer import from_bytes

from abreast.documents.formats.kinds import unsupported

# The mark of UTF-32 begins with that of UTF-16, so it goes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_DECLARED = re.compile(rb"""<(?:meta|\?xml)[^>]*(?:charset|encoding)=["']?([\w-]+)""", re.I)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FOREIGN_WORD = re.compile(rb"[\x80-\x9f\xa1-\xff]{4}")
_MAC_ACCENT = re.compile(rb"[a-z][\x8d-\x90]")
_SAMPLE = 65_536
MOST_CONTROL_CHARACTERS = 0.02
"""As a share. Random bytes have about 0.1, and a text has none."""


def decode(content: bytes) -> tuple[str, tuple[str, ...]]:
    """The text, with \\n for line ends, and a warning if its encoding was a guess."""
    encoding, warnings = _evident(content), []
    if _is_binary(content[:_SAMPLE].decode(encoding or "latin-1", errors="replace")):
        raise unsupported()
    if not encoding:
        guess = from_bytes(content).best()
        encoding = guess.encoding if guess else "cp1252"
        warnings.append(
            f"The file does not say its encoding, and was read as {encoding}. "
            "If letters look wrong, save it as UTF-8."
        )
    text = _TERMINAL_COLOUR.sub("", content.decode(encoding, errors="replace"))
    return re.sub(r"\r+\n|[\r\x85\u2028]", "\n", text).strip("\ufeff\x1a\x00"), tuple(warnings)


def _is_binary(sample: str) -> bool:
    sample = sample.rstrip("\x00")
    return len(_CONTROL.findall(sample)) > MOST_CONTROL_CHARACTERS * len(sample)


def _evident(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    head = content[:2048]
    for encoding, own, other in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        if head[own::2].count(0) > len(head) / 4 > 10 * head[other::2].count(0):
            return encoding
    lenient = content.decode("utf-8", errors="replace")
    if 10 * lenient.count("\ufffd") <= len(lenient) - len(lenient.encode("ascii", "ignore")):
        return "utf-8"
    if declared := _DECLARED.search(head):
        with suppress(LookupError, UnicodeError):
            # As in browsers, Latin-1 means Windows-1252.
            name = codecs.lookup(declared[1].decode()).name
            if name not in ("iso8859-1", "ascii") and not name.startswith("utf"):
                content.decode(name)
                return name
    # Detectors misjudge a few accents and currency signs, so they get only other scripts.
    if _FOREIGN_WORD.search(content):
        return None
    is_mac = _MAC_ACCENT.search(content) and b"\r\n" not in content
    return "mac-roman" if is_mac else "cp1252"
