"""Which heading a place in the document stands under."""

import re

SEPARATOR = " › "
MOST_STACKED = 3

_PART = re.compile(r"(?:item|note|article|schedule|exhibit|appendix|chapter)\s+[\dIVX]+", re.I)
_NUMBER = r"(?:(?:Section|SECTION|Article|ARTICLE)\s+)?(?:\d+(?:\.\d+)*\.?|\(\w{1,3}\)|[A-Z]\.)"
_TITLE = (
    r"[A-Z][\w’'/&-]*(?:[,;]? (?:[A-Z][\w’'/&-]*|and|or|of|to|for|the|on|in|by|with|not|&)){0,7}"
)
_RUN_IN = re.compile(rf"({_NUMBER}\s+)?({_TITLE})\s?[.:]\s+[A-Z(“\"]")
_CLAUSE = re.compile(r"(?:Section\s+)?\d{1,2}\.\s")


class Outline:
    """Fed the document in order. It keeps two levels: the part, and the heading within it."""

    def __init__(self, body_size: float) -> None:
        self._body_size = body_size
        self._part = ""
        self._part_size = 0.0
        self._stacked: list[str] = []
        self._stacking = False
        self._run_in = ""

    @property
    def current(self) -> str:
        own = self._run_in or " · ".join(self._stacked[-MOST_STACKED:])
        return SEPARATOR.join(part for part in (self._part, own) if part)

    def heading(self, text: str, size: float) -> None:
        if not self._stacking:
            self._stacked = []
        if _PART.match(text):
            self._part, self._part_size, self._stacked = text, size, []
        else:
            if size > self._part_size + 1:
                self._part = ""
            self._stacked.append(text)
        self._stacking, self._run_in = True, ""

    def paragraph(self, text: str) -> bool:
        """True when it opens a clause of its own: "12. Governing Law. This Agreement…"."""
        self._stacking = self._stacking and text.startswith("(") and len(text) < 100
        found = _RUN_IN.match(text)
        if (
            found
            and (found[1] or len(found[2]) > 5)
            and not found[2].endswith(("Inc", "Corp", "Ltd", "No"))
        ):
            self._run_in = found[2]
            return True
        if _CLAUSE.match(text):
            self._run_in = ""
            return True
        return False

    def table(self) -> None:
        self._stacking = False


def topic(heading: str) -> str:
    """The innermost heading, without its number."""
    own = heading.rpartition(SEPARATOR)[2].rpartition(" · ")[2]
    bare = re.sub(
        rf"^(?:(?:item|note|article)\s+[\dIVX]+[A-Z]?\b|{_NUMBER}\s)\W*", "", own, flags=re.I
    )
    bare = bare.strip(" .:")
    return bare.capitalize() if bare.isupper() and len(bare) > 4 else bare
