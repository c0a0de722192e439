"""Text without what a font or a line break decides."""

import re
import unicodedata

TYPOGRAPHY = str.maketrans("“”„‘’‐‑‒–—−", '"""\'\'------', "\u00ad")

# A line may break at any space or hyphen. Only a space between two figures says something.
_SPACE = r"(?<!\d) | (?!\d)"
_LAYOUT = re.compile(rf"(?<=[^\W\d])-|{_SPACE}")
_SPACES = re.compile(_SPACE)


def plain(text: str) -> str:
    return _LAYOUT.sub("", _regular(text))


def hyphenated(text: str) -> str:
    """`plain`, but with its hyphens."""
    return _SPACES.sub("", _regular(text))


def _regular(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(TYPOGRAPHY)
    return " ".join(text.split())
