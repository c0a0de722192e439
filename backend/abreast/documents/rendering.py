"""Pictures of pages. Call this through a `Sandbox`."""

from pathlib import Path

import pymupdf

WIDTH = 1400
"""Pixels: sharp in a 700-point panel on a high-density screen."""
MAX_HEIGHT = 4200
"""A page more than three times as tall as wide is drawn narrower, which bounds the memory."""


def render_page(path: Path, number: int) -> bytes:
    """A PNG of the page as displayed. Pages start at 1."""
    with pymupdf.open(path, filetype="pdf") as document:
        page = document[number - 1]
        zoom = min(WIDTH / page.rect.width, MAX_HEIGHT / page.rect.height)
        return bytes(page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom)).tobytes("png"))
