"""A long document as the Word and PDF writers take it."""

from dataclasses import dataclass

CONTENTS = "Contents"
LISTED_HEADINGS = ("h2", "h3")


@dataclass(frozen=True)
class Paper:
    title: str
    byline: str
    """Plain text, like the title."""
    front: str
    """Markdown that stands before the contents."""
    body: str
    """Markdown with chapters as H2 and sections as H3. With neither, there are no contents."""
    appendix: str
    """Markdown in small type, under one H2."""
