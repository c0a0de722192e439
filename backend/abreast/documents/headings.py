"""Which heading a place in the document stands under."""

import re

SEPARATOR = " › "
MOST_LEVELS = 3
LARGER_BY = 0.6
"""In points. Less is a difference between two fonts of one size."""

_PART = re.compile(r"(?:item|note|article|schedule|exhibit|appendix|chapter)\s+[\dIVX]+", re.I)
_NUMBER = r"(?:(?:Section|SECTION|Article|ARTICLE)\s+)?(?:\d+(?:\.\d+)*\.?|\(\w{1,3}\)|[A-Z]\.)"
_TITLE = (
    r"[A-Z][\w’'/&-]*(?:[,;]? (?:[A-Z][\w’'/&-]*|and|or|of|to|for|the|on|in|by|with|not|&)){0,7}"
)
_RUN_IN = re.compile(rf"({_NUMBER}\s+)?({_TITLE})\s?[.:]\s+[A-Z(“\"]")
_CLAUSE = re.compile(r"(?:Section\s+)?\d{1,2}\.\s")


class HeadingStack:
    """Fed the document in order. A heading stands under the part, and under any larger heading."""

    def __init__(self) -> None:
        self._part = ""
        self._part_size = 0.0
        self._open: list[tuple[str, float]] = []
        self._stacking = False
        """No text has come since the last heading, so the next one stands under it."""
        self._run_in = ""

    @property
    def current(self) -> str:
        levels = [text for text, _ in self._open]
        if self._run_in:
            levels = [*levels[-1:], self._run_in]
        return SEPARATOR.join(filter(None, [self._part, *levels[-MOST_LEVELS:]]))

    def heading(self, text: str, size: float) -> None:
        if _PART.match(text):
            self._part, self._part_size, self._open = text, size, []
        else:
            if size > self._part_size + 1:
                self._part = ""
            if not self._stacking:
                self._open = [above for above in self._open if above[1] > size + LARGER_BY]
            self._open.append((text, size))
        self._stacking, self._run_in = True, ""

    def leave_cover(self) -> None:
        """The title would stand over every passage, and make them all look alike."""
        self._open = [(text, 0.0) for text, _ in self._open[1:][-1:]]
        self._stacking = False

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
    own = heading.rpartition(SEPARATOR)[2]
    bare = re.sub(
        rf"^(?:(?:item|note|article)\s+[\dIVX]+[A-Z]?\b|{_NUMBER}\s)\W*", "", own, flags=re.I
    )
    bare = bare.strip(" .:")
    return bare.capitalize() if bare.isupper() and len(bare) > 4 else bare


def without_parts(heading: str) -> str:
    """Without outer levels such as "Item 7. Management's Discussion", which span many subjects."""
    *outer, own = heading.split(SEPARATOR)
    kept = (level for level in outer if not (_PART.match(level) or level[:5].lower() == "part "))
    return SEPARATOR.join([*kept, own])
